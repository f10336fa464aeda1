"""What a kitchen conversation remembers."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve, field, frozen

from turnchart.engine import Turn
from turnchart.flows._kitchen.commands import Command, Earlier, Line, Meaning
from turnchart.flows._kitchen.constraints import Constraint, swaps
from turnchart.flows._kitchen.effects import Briefing, Errand
from turnchart.flows._kitchen.plans import Step, Tally
from turnchart.flows._kitchen.understanding import Understanding
from turnchart.flows.parts.entities import Entities


@frozen
class Request:
    """One message, on its way from Understand to Reply."""

    text: str = ""
    seed: str = ""
    today: str = ""
    understanding: Understanding = field(factory=Understanding)
    commands: tuple[Command, ...] = ()
    meanings: tuple[Meaning, ...] = ()
    signals: tuple[str, ...] = ()
    unread: str | None = None
    problem: str | None = None
    lacking: str | None = None
    may_delete: tuple[str, ...] = ()
    proposal: str = ""
    changes: tuple[Line, ...] = ()
    """The proposal, if the rules made it."""
    agreed: bool = False

    # A model's plan
    steps: tuple[Step, ...] = ()
    findings: tuple[str, ...] = ()
    """What each finished step found, for those after it."""
    tally: Tally = field(factory=Tally)
    changed: bool = False

    lines: tuple[Line, ...] = ()
    """What the reply has yet to say."""


@frozen
class Dictation:
    recipe: Mapping[str, Any]
    part: str
    """Where the next line goes: "ingredients" or "steps". It is "review" while the whole is read back."""


@frozen
class Kitchen:
    entities: Entities = field(factory=Entities)
    constraints: tuple[Constraint, ...] = ()
    recent: tuple[tuple[str, str], ...] = ()
    """The last two messages, each with the start of its reply."""
    last: Command | None = None
    request: Request = field(factory=Request)
    failed: str | None = None
    """A message that failed for a passing reason before it changed anything."""
    gathered: Command | None = None
    """What a task has just finished asking for."""
    dictation: Dictation | None = None
    earlier: Earlier | None = None


KitchenTurn = Turn[Kitchen]


def amend(turn: KitchenTurn, **changes: Any) -> KitchenTurn:
    """Change fields of the request."""
    return turn.set(request=evolve(turn.context.request, **changes))


def add_line(turn: KitchenTurn, key: str, **params: Any) -> KitchenTurn:
    return amend(turn, lines=(*turn.context.request.lines, Line(key, params)))


def as_earlier(request: Request) -> Earlier | None:
    """With a name in place of each "it", which by the next message may point elsewhere."""
    names = {one.phrase: one.entities[0].label for one in request.meanings if len(one.entities) == 1}
    commands = [evolve(one, name=names.get(one.name, one.name)) for one in request.commands if one.verb != "write_down"]
    return Earlier(tuple(commands), request.seed, request.lacking) if commands else None


def errand(turn: KitchenTurn) -> Errand:
    request = turn.context.request
    return Errand(request.commands, request.meanings, request.today, request.seed, swaps(turn.context.constraints))


def briefing(turn: KitchenTurn) -> Briefing:
    kitchen, request = turn.context, turn.context.request
    restated, referenced = request.understanding.processed_message, tuple(request.understanding.referenced_entities)
    return Briefing(
        request.text, restated, referenced, kitchen.entities, kitchen.constraints, kitchen.recent, request.today
    )
