"""The one way to a language model. Importing this package does not import litellm."""

from turnchart.engine.models.budget import Budget, Ledger, Spend
from turnchart.engine.models.gateway import Gateway
from turnchart.engine.models.prompt import Picture, Prompt, Reply, Round, Source
from turnchart.engine.models.reading import TextReader
from turnchart.engine.models.shapes import Shape
from turnchart.engine.models.tools import Tool, ToolCall

__all__ = [
    "Budget",
    "Gateway",
    "Ledger",
    "Picture",
    "Prompt",
    "Reply",
    "Round",
    "Shape",
    "Source",
    "Spend",
    "TextReader",
    "Tool",
    "ToolCall",
]
