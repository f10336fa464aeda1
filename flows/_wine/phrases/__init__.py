"""What a message means in the wine conversation: a command, an answer, a vintage or some fields."""

from turnchart.flows._wine.phrases.answers import WineAnswer, read_wine_answer
from turnchart.flows._wine.phrases.commands import WINE_COMMANDS, read_wine_command
from turnchart.flows._wine.phrases.fields import read_fields
from turnchart.flows._wine.phrases.vintages import read_vintage, split_vintage

__all__ = [
    "WINE_COMMANDS",
    "WineAnswer",
    "read_fields",
    "read_vintage",
    "read_wine_answer",
    "read_wine_command",
    "split_vintage",
]
