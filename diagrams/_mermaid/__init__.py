"""Mermaid state diagrams: reading them as Mermaid 11 does, and writing text that it reads back unchanged."""

from turnchart.diagrams._mermaid.escaping import escape, safe_id
from turnchart.diagrams._mermaid.model import TERMINAL, Diagram, Edge, Mention, Node
from turnchart.diagrams._mermaid.reader import parse

__all__ = ["TERMINAL", "Diagram", "Edge", "Mention", "Node", "escape", "parse", "safe_id"]
