"""Handlers and guards that show a result, judge its quality, and complete or correct it."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict, evolve

from turnchart.engine import InputError, Refusal
from turnchart.flows._wine.checks import refusal
from turnchart.flows._wine.context import WineTurn
from turnchart.flows._wine.forms import MANUAL
from turnchart.flows._wine.phrases import read_vintage
from turnchart.flows._wine.reference import place
from turnchart.flows._wine.values import HIGH_CONFIDENCE, MAX_LENGTH, Wine

_REJECTED_KEPT = 5


def with_fields(wine: Wine, fields: Mapping[str, str]) -> Wine:
    changes: dict[str, Any] = dict(fields)
    if "grapes" in fields:
        changes["grapes"] = tuple(filter(None, map(str.strip, fields["grapes"].split(","))))
    if fields.get("region", wine.region) != wine.region:
        known = place(fields["region"])
        changes = {"appellation": None, "country": known.country if known else wine.country, **changes}
    return evolve(wine, **changes)


def show(turn: WineTurn) -> WineTurn:
    wine = turn.context.wine
    origin = ", ".join(dict.fromkeys(filter(None, (wine.appellation, wine.region, wine.country))))
    return turn.say(
        "wine_result" if wine.confidence else "wine_entered",
        "wine_result",
        **asdict(wine),
        title=wine.title,
        origin=origin,
    )


# A guard is asked before the handlers run, so these judge the result as the action would leave it.


def is_complete(turn: WineTurn) -> bool:
    return not _amended(turn).missing


def is_confident(turn: WineTurn) -> bool:
    return turn.context.wine.confidence >= HIGH_CONFIDENCE


def amend(turn: WineTurn) -> WineTurn:
    before, after = turn.context.wine, _amended(turn)
    enrichment = turn.context.enrichment if after.title == before.title else None
    turn = turn.set(wine=after, typed={**turn.context.typed, **_entered(turn)}, enrichment=enrichment)
    return turn if turn.event.type == "correct" else show(turn)


def start_form(turn: WineTurn) -> WineTurn:
    """With what is known of a result on screen."""
    wine = turn.context.wine
    known = {**asdict(wine), "wine_type": wine.type, "grapes": ", ".join(wine.grapes)}
    return MANUAL.preset(MANUAL.clear(turn), {one.name: known[one.name] for one in MANUAL.fields if known[one.name]})


def take_form(turn: WineTurn) -> WineTurn:
    typed = {name.replace("wine_type", "type"): value for name, value in MANUAL.values(turn).items()}
    return show(MANUAL.clear(turn).set(wine=with_fields(Wine(), typed), typed=typed, enrichment=None))


def is_wanted(turn: WineTurn) -> bool:
    return bool(turn.context.wanted)


def ask_what_next(turn: WineTurn) -> WineTurn:
    wanted = turn.context.wanted
    return turn.say("add_them", count=int(wanted["quantity"])) if wanted else turn.say("what_next")


def confirm(turn: WineTurn) -> WineTurn:
    return turn.set(confirmed=True)


def reject(turn: WineTurn) -> WineTurn:
    search = turn.context.search
    rejected = (*search.rejected, turn.context.wine)[-_REJECTED_KEPT:]
    return turn.set(confirmed=False, search=evolve(search, rejected=rejected))


def has_bad_vintage(turn: WineTurn) -> bool:
    return bool(_vintage_problem(turn))


def explain_bad_value(turn: WineTurn) -> WineTurn:
    if problem := _vintage_problem(turn):
        turn = turn.say(problem.key, variant="warning", **problem.params)
    elif lacks_only_vintage(turn):
        turn = turn.say("not_a_vintage", variant="warning")
    else:
        turn = turn.say("not_a_name", variant="warning", limit=MAX_LENGTH["wine_name"])
    return turn.ask_again()


def is_more_detail(turn: WineTurn) -> bool:
    return lacks_only_vintage(turn) and len(turn.event.text.split()) > 1 and not has_bad_vintage(turn)


def lacks_only_producer(turn: WineTurn) -> bool:
    return turn.context.wine.missing == ("producer",)


def lacks_only_vintage(turn: WineTurn) -> bool:
    return turn.context.wine.missing == ("vintage",)


def lacks_vintage(turn: WineTurn) -> bool:
    return not turn.context.wine.vintage


def lacks_more_than_vintage(turn: WineTurn) -> bool:
    return not lacks_only_vintage(turn)


def lacks_name_or_several(turn: WineTurn) -> bool:
    return not lacks_only_vintage(turn) and not lacks_only_producer(turn)


def can_use_producer(turn: WineTurn) -> bool:
    return bool(turn.context.wine.producer) and not turn.context.wine.wine_name


def can_use_grape(turn: WineTurn) -> bool:
    return bool(turn.context.wine.grapes) and not turn.context.wine.wine_name


def could_do_better(turn: WineTurn) -> bool:
    return not is_confident(turn) and not turn.context.search.tried_harder


def has_name(turn: WineTurn) -> bool:
    return bool(turn.context.wine.producer or turn.context.wine.wine_name)


def found_nothing(turn: WineTurn) -> bool:
    return turn.context.wine == Wine()


def found_something(turn: WineTurn) -> bool:
    return not found_nothing(turn)


def could_do_otherwise(turn: WineTurn) -> bool:
    return found_something(turn) and not turn.context.search.tried_harder


def invite(turn: WineTurn) -> WineTurn:
    return turn.set(invited=True).ask_anew()


def end_invitation(turn: WineTurn) -> WineTurn:
    return turn.set(invited=False)


def ask_for_field(turn: WineTurn) -> WineTurn:
    wine = turn.context.wine
    if turn.context.invited:
        return turn.say(f"type_{wine.missing[0]}")
    if not has_name(turn) and wine.grapes:
        return turn.say("only_grapes", grapes=wine.grapes)
    return turn.say(f"missing_{wine.missing[0]}")


def ask_for_correction(turn: WineTurn) -> WineTurn:
    return turn.say(
        "tell_more" if turn.context.invited else "nothing_found" if found_nothing(turn) else "what_is_wrong"
    )


def _entered(turn: WineTurn) -> dict[str, str]:
    if turn.event.type == "nv_vintage":
        return {"vintage": "NV"}
    fields = turn.event.model_dump(exclude={"type", "text"}, exclude_none=True)
    return {name.replace("wine_type", "type"): value for name, value in fields.items()}


def _amended(turn: WineTurn) -> Wine:
    wine = turn.context.wine
    if turn.event.type == "use_producer_name":
        return evolve(wine, wine_name=wine.producer)
    if turn.event.type == "use_grape_as_name":
        return evolve(wine, wine_name=wine.grapes[0])
    return with_fields(wine, _entered(turn))


def _vintage_problem(turn: WineTurn) -> Refusal | None:
    """Why the vintage in a `set_fields` or `submit_text` cannot be right, if it cannot."""
    text = turn.event.text if turn.event.type == "submit_text" else turn.event.vintage
    try:
        read = read_vintage(text or "", turn.today.year)
    except InputError as error:
        return refusal(error)
    return Refusal("not_a_vintage") if text and not read and turn.event.type == "set_fields" else None
