"""What a message means in the wine conversation: a command, a correction, a vintage or some fields."""

from turnchart.flows._wine.phrases.commands import WINE_COMMANDS, read_wine_command
from turnchart.flows._wine.phrases.fields import read_fields
from turnchart.flows._wine.phrases.replies import is_a_name, read_correction
from turnchart.flows._wine.vintages import read_vintage, split_vintage

__all__ = [
    "WINE_COMMANDS",
    "is_a_name",
    "read_correction",
    "read_fields",
    "read_vintage",
    "read_wine_command",
    "split_vintage",
]
