"""Importing and exporting a canvas: our JSON, and manuscripts in Markdown or plain text."""

from turnchart.flows._story.files.data import StoryData

__all__ = ["StoryData"]
