"""Handlers and guards from "Add to Cellar" to the stored bottle."""

from collections.abc import Iterator
from typing import Any, Literal

from attrs import evolve

from turnchart.engine import Done
from turnchart.flows._wine.actions import SelectMatch
from turnchart.flows._wine.bottle_form import STEP1
from turnchart.flows._wine.context import Draft, WineTurn
from turnchart.flows._wine.effects import AddBottle, FindDuplicate, FindMatches
from turnchart.flows._wine.values import Bottle, Match


def start_draft(turn: WineTurn) -> WineTurn:
    return STEP1.clear(turn).set(draft=Draft(turn.fresh_id("bottle"))).say("adding", variant="info")


def drop_draft(turn: WineTurn) -> WineTurn:
    return STEP1.clear(turn).set(draft=Draft(), unfinished=None, retryable=False)


def find_duplicate(turn: WineTurn) -> FindDuplicate:
    return FindDuplicate(turn.context.wine)


def found_duplicate(turn: WineTurn) -> bool:
    return turn.event.result is not None


def keep_duplicate(turn: WineTurn) -> WineTurn:
    return _draft(turn, duplicate=turn.event.result)


def has_duplicate(turn: WineTurn) -> bool:
    return turn.context.draft.duplicate is not None


def ask_about_duplicate(turn: WineTurn) -> WineTurn:
    duplicate = turn.context.draft.duplicate
    return turn.say("duplicate_wine", wine=turn.context.wine.title, count=duplicate and duplicate.bottles)


def join_duplicate(turn: WineTurn) -> WineTurn:
    duplicate = turn.context.draft.duplicate
    return _draft(turn, wine_id=duplicate and duplicate.wine_id)


def find_matches(turn: WineTurn) -> FindMatches:
    kind = _kind(turn)
    return FindMatches(kind, _region(turn) if kind == "region" else turn.context.wine.producer or "")


def needs_choice(turn: WineTurn) -> bool:
    matches: tuple[Match, ...] = turn.event.result
    return len(matches) > 1 or any(not match.exact for match in matches)


def keep_matches(turn: WineTurn) -> WineTurn:
    return _draft(turn, matches=turn.event.result)


def ask_which_match(turn: WineTurn) -> WineTurn:
    kind, matches = _kind(turn), turn.context.draft.matches
    return turn.say(
        f"match_{kind}",
        "form",
        form_type="match_selection",
        form_data={"entity_type": kind, "matches": matches},
        name=find_matches(turn).name,
    )


def match_options(turn: WineTurn) -> Iterator[tuple[str, dict[str, int]]]:
    return ((match.name, {"match_id": match.id}) for match in turn.context.draft.matches)


def is_offered(turn: WineTurn) -> bool:
    return any(match.id == turn.event.match_id for match in turn.context.draft.matches)


def resolve_match(turn: WineTurn) -> WineTurn:
    """Take the one exact match, or the user's choice. With neither, the entry is made new when the bottle is saved."""
    event = turn.event
    found = event.result[0].id if isinstance(event, Done) and event.result else None
    return _draft(
        turn, matches=(), **{f"{_kind(turn)}_id": event.match_id if isinstance(event, SelectMatch) else found}
    )


def needs_no_details(turn: WineTurn) -> bool:
    return turn.context.enrichment is not None or turn.context.draft.wine_id is not None


def add_bottle(turn: WineTurn) -> AddBottle:
    context, draft = turn.context, turn.context.draft
    bottle = Bottle(**STEP1.values(turn))
    ids = draft.wine_id, draft.region_id, draft.producer_id
    return AddBottle(draft.id, context.wine, bottle, _region(turn), *ids, context.enrichment, draft.duplicate is None)


def say_added(turn: WineTurn) -> WineTurn:
    return turn.say("added", variant="success", wine=turn.context.wine.title, count=turn.event.result)


def _kind(turn: WineTurn) -> Literal["region", "producer"]:
    return "region" if turn.state.endswith("region") else "producer"


def _region(turn: WineTurn) -> str:
    return turn.context.wine.region or turn.context.wine.country or "Unknown Region"


def _draft(turn: WineTurn, **changes: Any) -> WineTurn:
    return turn.set(draft=evolve(turn.context.draft, **changes))
