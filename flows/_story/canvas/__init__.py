"""An owner's documents, their text, and the history that undo reads."""

from turnchart.flows._story.canvas.service import Canvas

__all__ = ["Canvas"]
