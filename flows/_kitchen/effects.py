"""The outside work that the kitchen chart asks for."""

from typing import Any

from attrs import frozen

from turnchart.engine import Effect, Retry, Write
from turnchart.engine.models import Completion, Round, ToolCall
from turnchart.flows._kitchen.commands import Command, Line, Meaning, Outcome
from turnchart.flows._kitchen.constraints import Constraint
from turnchart.flows._kitchen.plans import Plan, Step, Tally
from turnchart.flows._kitchen.understanding import Understanding
from turnchart.flows.parts.entities import Entities, Entity

_MODEL_TIMEOUT = 300.0


@frozen
class Errand:
    """A request that the rules have read."""

    commands: tuple[Command, ...]
    meanings: tuple[Meaning, ...]
    today: str
    seed: str
    swaps: tuple[tuple[str, str], ...] = ()
    """Each ingredient to replace in recipes, and its substitute. An empty name stands for the main protein."""


@frozen
class Look(Effect[Outcome | None]):
    """Quick mode's one read. None if that does not settle the request."""

    errand: Errand


@frozen
class Rehearsal:
    deletes: tuple[str, ...] = ()
    summary: str = ""
    """What would be deleted, in words. Only version 1.0.0 gave it, in place of `changes`."""
    inferred: bool = False
    """A row was guessed at, or a part of the request fits nothing."""
    phrase: str = ""
    candidates: tuple[Entity, ...] = ()
    """The rows that `phrase` could mean, if it is ambiguous."""
    problem: str | None = None
    lacks_a_recipe: bool = False
    changes: tuple[Line, ...] = ()
    """What would change, to be put to the user."""
    lines: tuple[Line, ...] = ()
    """The reply, if nothing would change."""


@frozen
class Rehearse(Effect[Rehearsal]):
    """Carry the commands out, keep nothing, and tell what would have to be asked first."""

    errand: Errand


@frozen
class Perform(Write[Outcome]):
    """Carry out all the commands or none. No row is deleted that the rehearsal did not list."""

    retry = Retry(attempts=3)

    errand: Errand
    may_delete: tuple[str, ...]


@frozen
class Briefing:
    """What a model is told of the conversation. Its service shows it the entities' refs, and never their ids."""

    text: str
    restated: str
    referenced: tuple[str, ...]
    entities: Entities
    constraints: tuple[Constraint, ...]
    recent: tuple[tuple[str, str], ...]
    today: str


@frozen
class Interpret(Effect[Understanding]):
    timeout = _MODEL_TIMEOUT
    asks_model = ("structured",)

    briefing: Briefing


@frozen
class MakePlan(Effect[Plan]):
    timeout = _MODEL_TIMEOUT
    asks_model = ("structured",)

    briefing: Briefing


@frozen
class ChooseTools(Effect[Completion]):
    """The model's next move in one step of a plan."""

    timeout = _MODEL_TIMEOUT
    asks_model = ("tools",)

    briefing: Briefing
    step: Step
    findings: tuple[str, ...]
    rounds: tuple[Round, ...]


@frozen
class Used:
    results: tuple[Any, ...]
    """One for each call, as the model sees it."""
    entities: Entities
    tally: Tally
    lines: tuple[Line, ...] = ()
    """What happened, for the reply."""
    changed: bool = False


@frozen
class UseTools(Write[Used]):
    retry = Retry(attempts=3)

    calls: tuple[ToolCall, ...]
    step: Step
    tally: Tally
    entities: Entities
    constraints: tuple[Constraint, ...]
    findings: tuple[str, ...]
    seed: str = ""
    """That of the request. All that one request changes is undone together."""
