"""The one way to a language model. Importing this package does not import litellm."""

from turnchart.engine.models._budget import Budget, Ledger, Spend
from turnchart.engine.models._gateway import Gateway
from turnchart.engine.models._prompt import Picture, Prompt, Reply, Round, Source
from turnchart.engine.models._reading import TextReader
from turnchart.engine.models._shapes import Shape
from turnchart.engine.models._tools import Tool, ToolCall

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
