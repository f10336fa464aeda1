"""The one way to a language model. Importing this package does not import litellm."""

from turnchart.engine.models._budget import Budget, Ledger, Spend
from turnchart.engine.models._encoder import Encoder
from turnchart.engine.models._gateway import Gateway
from turnchart.engine.models._prompt import Completion, Picture, Prompt, Round, Source
from turnchart.engine.models._prompt import Completion as Reply  # Its name in 1.0.0.
from turnchart.engine.models._reading import TextReader
from turnchart.engine.models._shapes import Shape, explain
from turnchart.engine.models._tools import Tool, ToolCall

__all__ = [
    "Budget",
    "Completion",
    "Encoder",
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
    "explain",
]
