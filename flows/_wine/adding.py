"""Handlers and guards from "Add to Cellar" to the stored bottle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from attrs import evolve

from turnchart.engine import Done, InputError, Refusal
from turnchart.flows._wine import form_readers, showing
from turnchart.flows._wine.actions import SelectMatch
from turnchart.flows._wine.checks import all_checked, checked
from turnchart.flows._wine.context import Draft, Recent, WineTurn
from turnchart.flows._wine.effects import AddBottle, FindDuplicate, FindMatches
from turnchart.flows._wine.forms import STEP1, STEP2
from turnchart.flows._wine.phrases.follow_ups import read_additions
from turnchart.flows._wine.values import Bottle, Match


def note_wish(turn: WineTurn) -> WineTurn:
    """Keep what a sentence says of the bottles. Whatever cannot be used is asked for by the form."""
    texts = read_additions(re.sub(r"(?i)\b(?:yes|no)\b", "", turn.event.text), turn.today).texts
    wanted = {"quantity": "1", **turn.context.wanted}
    for name, text in texts.items():
        with suppress(InputError):
            wanted |= checked(name, text, turn.today)
    return turn.set(wanted=wanted)


def preset_purchase(turn: WineTurn) -> WineTurn:
    wanted = note_wish(turn).context.wanted
    fields = {field.name: wanted[field.name] for field in STEP2.fields if field.name in wanted}
    return _preset(turn, fields)


def correct_first_step(turn: WineTurn) -> WineTurn:
    fields = all_checked(form_readers.corrected(turn, turn.event.text), turn.today)
    if isinstance(fields, Refusal):
        return turn.say(fields.key, variant="warning", **fields.params).ask_again()
    return _preset(turn, fields)


def _preset(turn: WineTurn, fields: dict[str, str]) -> WineTurn:
    noted = [showing.value(turn, name, fields) for name in fields if name != "currency"]
    return (STEP1.preset(turn, fields).say("Noted: {values}.", values=noted) if noted else turn).ask_again()


def start_draft(turn: WineTurn) -> WineTurn:
    wanted = dict(turn.context.wanted)
    count = int(wanted.pop("quantity", 1))
    turn = STEP1.preset(STEP1.clear(turn), wanted | ({"quantity": str(count)} if count > 1 else {}))
    return renew_draft(turn).set(wanted={}).say("adding", variant="info", count=count)


def renew_draft(turn: WineTurn) -> WineTurn:
    return turn.set(draft=Draft(turn.fresh_id("bottle")))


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
    exact = [match for match in matches if match.exact]
    is_plain = len(exact) == 1 or any(match.name == find_matches(turn).name for match in exact)
    return bool(matches) and not is_plain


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
    found = next((match.id for match in event.result if match.exact), None) if isinstance(event, Done) else None
    return _draft(
        turn, matches=(), **{f"{_kind(turn)}_id": event.match_id if isinstance(event, SelectMatch) else found}
    )


def needs_no_details(turn: WineTurn) -> bool:
    return turn.context.enrichment is not None or turn.context.draft.wine_id is not None


def add_bottle(turn: WineTurn) -> AddBottle:
    context, draft = turn.context, turn.context.draft
    values = dict(STEP1.values(turn))
    quantity, bottle = int(values.pop("quantity", 1)), Bottle(**values)
    ids = draft.wine_id, draft.region_id, draft.producer_id
    return AddBottle(
        draft.id, context.wine, bottle, _region(turn), *ids, context.enrichment, draft.duplicate is None, quantity
    )


def say_added(turn: WineTurn) -> WineTurn:
    title = turn.context.wine.title
    return turn.set(recent=Recent(title)).say("added", variant="success", wine=title, count=turn.event.result)


def _kind(turn: WineTurn) -> Literal["region", "producer"]:
    return "region" if turn.state.endswith("region") else "producer"


def _region(turn: WineTurn) -> str:
    return turn.context.wine.region or turn.context.wine.country or "Unknown Region"


def _draft(turn: WineTurn, **changes: Any) -> WineTurn:
    return turn.set(draft=evolve(turn.context.draft, **changes))
