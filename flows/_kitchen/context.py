"""What a kitchen conversation remembers."""

from typing import Any

from attrs import evolve, field, frozen

from turnchart.engine import Turn
from turnchart.flows._kitchen.commands import Command, Line, Meaning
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


KitchenTurn = Turn[Kitchen]


def amend(turn: KitchenTurn, **changes: Any) -> KitchenTurn:
    """Change fields of the request."""
    return turn.set(request=evolve(turn.context.request, **changes))


def add_line(turn: KitchenTurn, key: str, **params: Any) -> KitchenTurn:
    return amend(turn, lines=(*turn.context.request.lines, Line(key, params)))


def errand(turn: KitchenTurn) -> Errand:
    request = turn.context.request
    return Errand(request.commands, request.meanings, request.today, request.seed, swaps(turn.context.constraints))


def briefing(turn: KitchenTurn) -> Briefing:
    kitchen, request = turn.context, turn.context.request
    restated, referenced = request.understanding.processed_message, tuple(request.understanding.referenced_entities)
    return Briefing(
        request.text, restated, referenced, kitchen.entities, kitchen.constraints, kitchen.recent, request.today
    )
