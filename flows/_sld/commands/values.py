"""What a plain command says, and what comes of looking it up in the project."""

from typing import Literal

from attrs import Factory, frozen

from turnchart.engine.models import ToolCall
from turnchart.flows.parts import Option

ItemVerb = Literal["add", "delete", "set", "move", "rotate", "lock", "unlock", "duplicate"]
ConnectorVerb = Literal["connect", "disconnect", "measure"]
SheetVerb = Literal["add_sheet", "open_sheet", "rename_sheet", "remove_sheet"]
Verb = Literal[ItemVerb, ConnectorVerb, SheetVerb, "validate", "tidy", "show", "list_sheets", "library", "options"]
Role = Literal["subject", "target"]


@frozen
class Mention:
    """Some items or a sheet, as the user named them."""

    text: str = ""
    kinds: tuple[str, ...] = ()
    """The library names that it could mean."""
    words: tuple[str, ...] = ()
    """The other words, which must be in the item's label or room, or begin its id."""
    numbers: tuple[str, ...] = ()
    """The words that gave `position` and `count`. In "the first floor DB" they are part of a label instead."""
    position: int | None = None
    """Among the items that fit, from 1, or from the end if negative."""
    many: bool = False
    count: int | None = None
    recent: bool = False
    """It is "it" or "them"."""
    point: str = ""
    ids: tuple[str, ...] = ()
    """What the user chose when asked which."""

    @property
    def is_plain(self) -> bool:
        """Whether the rules know every word of it."""
        return bool(self.kinds or self.recent) and not self.words


@frozen
class Command:
    verb: Verb
    text: str
    """The clause that it was read from."""
    subject: Mention = Mention()
    target: Mention = Mention()
    values: dict[str, str] = Factory(dict)


@frozen
class Recent:
    """What "it" and "them" can mean: ids, with the latest last."""

    mentioned: tuple[str, ...] = ()
    together: tuple[str, ...] = ()
    """The subjects of one message."""
    message: str = ""


@frozen
class Doubt:
    """A mention fits several things."""

    role: Role
    question: str
    options: tuple[Option, ...]
    several: bool = False
    echoes: tuple[str, ...] = ()


@frozen
class Plan:
    """The calls that carry a command out; or a doubt; or a problem, in words for the user."""

    calls: tuple[ToolCall, ...] = ()
    subjects: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    doubt: Doubt | None = None
    problem: str = ""


_DIRECT: dict[Verb, str] = {
    "validate": "validate_diagram",
    "tidy": "auto_layout_active_sheet",
    "show": "get_diagram_state_json",
    "list_sheets": "list_sheets",
    "library": "list_available_items",
    "add_sheet": "add_sheet",
}


def direct_call(command: Command) -> ToolCall | None:
    """The call of a command that names nothing to look up."""
    return ToolCall("command", _DIRECT[command.verb], command.values) if command.verb in _DIRECT else None
