"""What the sld conversation remembers. The drawing is the owner's, and the tool loop's rounds are in the notes."""

from attrs import Factory, frozen

from turnchart.engine import Turn
from turnchart.flows._sld.commands.values import Command, Doubt, Recent


@frozen
class Line:
    speaker: str
    text: str


@frozen
class Drafting:
    group: str = ""
    """Names the current message, whose edits undo takes back together."""
    commands: tuple[Command, ...] = ()
    """Those of the message that have yet to run."""
    untouched: str = ""
    """The message, until one of its commands has run."""
    doubt: Doubt | None = None
    recent: Recent = Factory(Recent)
    lines: tuple[Line, ...] = ()
    """The last things said, so that a model can follow "yes, do that"."""
    remedy: str = ""
    """What "fix it" means, straight after a command that could not be done or that overloaded something."""


SldTurn = Turn[Drafting]
