"""What a plain command says, and what comes of looking it up in the project."""

from typing import Literal, get_args

from attrs import Factory, frozen

from turnchart.engine.models import ToolCall
from turnchart.flows.parts import Option

ItemVerb = Literal["add", "delete", "replace", "move", "rotate", "lock", "unlock", "duplicate"]
FittingVerb = Literal["set", "protect", "fit", "unfit"]
ConnectorVerb = Literal["connect", "reconnect", "disconnect", "measure", "accept"]
SheetVerb = Literal["add_sheet", "open_sheet", "rename_sheet", "remove_sheet"]
Topic = Literal["validate", "show", "list_sheets", "library", "load", "unconnected", "overloads", "count", "bill"]
LookingVerb = Literal[Topic, "options", "details", "suppose", "tell"]
Verb = Literal[ItemVerb, FittingVerb, ConnectorVerb, SheetVerb, LookingVerb, "tidy", "fix"]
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
    """A point's key; or a way ("out2") or a phase ("Red Phase") of an HTPN, which are several."""
    ids: tuple[str, ...] = ()
    """What the user chose when asked which."""
    without: tuple[str, ...] = ()
    """The words for those that are excepted."""
    ratings: dict[str, str] = Factory(dict)
    """As in "the 2 kW geyser"."""
    loose: bool = False
    """Only those that nothing feeds."""

    @property
    def is_plain(self) -> bool:
        """Whether the rules know every word of it."""
        return bool(self.kinds or self.recent or self.many or not self.text) and not self.words


def is_at(point: str, key: str) -> bool:
    """Whether a mention's `point` takes in the point with this key."""
    return point in (key, *key.split("_"))


@frozen
class Command:
    verb: Verb
    text: str
    """The clause that it was read from."""
    subject: Mention = Mention()
    target: Mention = Mention()
    values: dict[str, str] = Factory(dict)
    part: str = ""
    """What of the subject is meant, such as its "incomer"; or how, such as "between"."""
    sign: int = 0
    """1 or -1 if the value is to be added to the present one, or taken from it."""

    @property
    def changes(self) -> bool:
        return self.verb not in get_args(LookingVerb)

    @property
    def is_plain(self) -> bool:
        """Whether it can be told, without the project, that every word was understood."""
        return self.subject.is_plain and self.target.is_plain and (self.verb != "add" or bool(self.subject.kinds))

    @property
    def names_a_part(self) -> bool:
        return bool(self.subject.kinds or self.part or (self.verb == "connect" and self.subject.many))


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
class Said:
    """A key of the wording, and its parameters."""

    key: str
    params: dict[str, str]


@frozen
class Plan:
    """The calls that carry a command out, and what to say; or a doubt; or a problem, in words for the user."""

    calls: tuple[ToolCall, ...] = ()
    subjects: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    doubt: Doubt | None = None
    problem: str = ""
    failing: int = 0
    """Which of the message's commands has the problem."""
    said: tuple[Said, ...] = ()
    remedy: str = ""
    """Commands that would get past the problem, or finish the job."""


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
