"""Handlers and guards for a wine's details, and for remembering it."""

from typing import Literal

from turnchart.engine import to_json
from turnchart.flows._wine.context import Recent, WineTurn
from turnchart.flows._wine.effects import Enrich
from turnchart.flows._wine.values import Enrichment, NearMatch

_CACHE_BY_ACTION: dict[str, Literal["ask", "accept", "skip"]] = {
    "learn": "ask",
    "confirm_cache_match": "accept",
    "force_refresh": "skip",
    "enrich_now": "skip",
}


def choose_cache(turn: WineTurn) -> WineTurn:
    return turn.set(cache=_CACHE_BY_ACTION[turn.event.type])


def enrich(turn: WineTurn) -> Enrich:
    return Enrich(turn.context.wine, turn.today.isoformat(), turn.context.cache)


def needs_approval(turn: WineTurn) -> bool:
    return isinstance(turn.event.result, NearMatch) and turn.context.cache == "ask"


def keep_near_match(turn: WineTurn) -> WineTurn:
    return turn.set(near=turn.event.result)


def ask_about_cache(turn: WineTurn) -> WineTurn:
    return turn.say("near_match", **to_json(turn.context.near))


def keep_details(turn: WineTurn) -> WineTurn:
    details = turn.event.result
    if not isinstance(details, Enrichment):
        return turn.say("error.enrichment_error", variant="warning")
    window = details.drink_window
    return turn.set(enrichment=details, near=None).say(
        "enrichment",
        "enrichment",
        **to_json(details),
        title=turn.context.wine.title,
        blend=[f"{g.grape} {g.percentage}%" if g.percentage else g.grape for g in details.grape_varieties],
        window="–".join(str(year) for year in (window.start, window.end) if year) if window else None,
        maturity=window and window.maturity,
        scores=[f"{score.critic} {score.score}" for score in details.critic_scores],
    )


def is_enriched(turn: WineTurn) -> bool:
    return turn.context.enrichment is not None


def is_not_enriched(turn: WineTurn) -> bool:
    return not is_enriched(turn)


def say_remembered(turn: WineTurn) -> WineTurn:
    title = turn.context.wine.title
    return turn.set(recent=Recent(title, "remembered")).say("remembered", variant="success", wine=title)
