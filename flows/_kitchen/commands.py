"""What the rules make of a request, and what comes of carrying it out."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import field, frozen

from turnchart.flows.parts.entities import Entity

MAX_STEPS = 8
MAX_ITEMS = 100

Verb = Literal[
    "show", "find", "search", "explain", "missing", "cookable",
    "add", "remove", "clear", "tick", "untick", "buy", "change", "use", "put_away",
    "shop_for", "plan", "log", "save", "prefer", "unprefer",
    "write_down", "substitute", "undo", "redo", "retract",
]  # fmt: skip
LOOKUPS = frozenset({"show", "find"})
READS = LOOKUPS | {"search", "explain", "missing", "cookable"}


@frozen
class Scope:
    """Which rows a command is about, beyond its name."""

    location: str | None = None
    done: bool | None = None
    meal_type: str | None = None
    since: str | None = None
    until: str | None = None
    near: str | None = None
    """The table that another part of the sentence names."""
    topic: str | None = None
    """The table of the last request, which settles a name that two tables hold."""
    unless_stocked: bool = False
    ran_out: bool = False
    """What is added to the list also leaves the stock."""
    or_add: bool = False
    """What is to be moved is added, if there is none."""
    excepting: str = ""
    told: bool = False
    """It was reported and not ordered, so it may be about nothing in the kitchen."""


@frozen
class Command:
    verb: Verb
    table: str | None = None
    """Where `name` is looked for or, for `add`, written. None leaves that open."""
    name: str = ""
    values: Mapping[str, Any] = field(factory=dict)
    scope: Scope = Scope()
    doubtful: bool = False
    """Some of its words were not read, or it names what may be no food. It needs a yes."""


@frozen
class Earlier:
    """The request before, which the next message may complete or correct."""

    commands: tuple[Command, ...]
    seed: str
    lacking: str | None = None
    """The name that it was asked about, which may be empty. None if no question is open."""


@frozen
class Meaning:
    """What a phrase of the request stands for."""

    phrase: str
    entities: tuple[Entity, ...]
    inferred: bool = False


@frozen
class Line:
    """One thing for the reply to say: a key of the wording, and its parameters."""

    key: str
    params: Mapping[str, Any] = field(factory=dict)
    category: str = "text"


@frozen
class Outcome:
    lines: tuple[Line, ...] = ()
    touched: tuple[Entity, ...] = ()
    gone: tuple[Entity, ...] = ()
