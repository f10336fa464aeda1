"""Handlers and guards from the user's words or picture to a result."""

from attrs import asdict, evolve

from turnchart.engine import SubmitImage
from turnchart.engine.text import fold, words
from turnchart.flows._wine import result
from turnchart.flows._wine.checks import all_checked
from turnchart.flows._wine.context import Search, Tasting, WineTurn
from turnchart.flows._wine.effects import Identify
from turnchart.flows._wine.forms import MANUAL, STEP1
from turnchart.flows._wine.phrases.changes import Request, read_change
from turnchart.flows._wine.values import Wine

_LINES_KEPT = 10


def forget(turn: WineTurn) -> WineTurn:
    return MANUAL.clear(STEP1.clear(evolve(turn, context=Tasting())))


def is_one_word(turn: WineTurn) -> bool:
    return len(turn.event.text.split()) == 1


def has_kept_word(turn: WineTurn) -> bool:
    return bool(turn.context.kept_word)


def hold_text(turn: WineTurn) -> WineTurn:
    return turn.set(unsent=turn.event.text.strip()).ask_anew()


def keep_word(turn: WineTurn) -> WineTurn:
    return turn.set(kept_word=turn.context.unsent)


def search_held_text(turn: WineTurn) -> WineTurn:
    text, wanted = turn.context.unsent, {}
    purchase = read_change(text, turn.today)
    if isinstance(purchase, Request) and purchase.kind in ("add", "restock") and purchase.words:
        fields = all_checked(purchase.texts, turn.today)
        text, wanted = (
            purchase.words,
            {"quantity": str(purchase.count or 1)} | (fields if isinstance(fields, dict) else {}),
        )
    return forget(turn).set(search=Search((text,)), wanted=wanted)


def new_search(turn: WineTurn) -> WineTurn:
    text = turn.event.text.strip()
    picture = turn.event.picture if isinstance(turn.event, SubmitImage) else None
    return forget(turn).set(search=Search((text,) if text else (), picture))


def join_kept_word(turn: WineTurn) -> WineTurn:
    """As `new_search`, after the word that the user promised to add to."""
    kept, text = turn.context.kept_word, turn.event.text.strip()
    joined = text if set(words(kept)) <= set(words(text)) else f"{kept} {text}".strip()
    return new_search(evolve(turn, event=turn.event.model_copy(update={"text": joined})))


def add_to_search(turn: WineTurn) -> WineTurn:
    search = turn.context.search
    lines = (*search.lines, turn.event.text.strip())[-_LINES_KEPT:]
    return turn.set(search=Search(lines, search.picture, search.rejected))


def search_by_fields(turn: WineTurn) -> WineTurn:
    wine = turn.context.wine
    query = " ".join(filter(None, (wine.title, wine.region, wine.country, wine.type)))
    return turn.set(search=evolve(turn.context.search, query=query, harder=False))


def can_try_harder(turn: WineTurn) -> bool:
    return not turn.context.search.tried_harder


def try_harder(turn: WineTurn) -> WineTurn:
    return turn.set(search=evolve(turn.context.search, query="", harder=True))


def identify(turn: WineTurn) -> Identify:
    search = turn.context.search
    text = search.query or "\n".join(" ".join(line.split()) for line in search.lines)
    return Identify(text, turn.today.year, search.picture, search.harder, search.rejected)


def found_a_name(turn: WineTurn) -> bool:
    wine = _found(turn)
    return bool(wine.producer or wine.wine_name)


def found_grapes(turn: WineTurn) -> bool:
    return bool(_found(turn).grapes)


def keep_result(turn: WineTurn) -> WineTurn:
    search = turn.context.search
    search = evolve(search, harder=False, tried_harder=search.tried_harder or search.harder)
    return turn.set(wine=_found(turn), typed=_still_typed(turn), search=search, confirmed=False, enrichment=None)


def keep_nothing(turn: WineTurn) -> WineTurn:
    return keep_result(turn).set(wine=Wine(), unfinished="identify", retryable=True)


def is_trying_harder(turn: WineTurn) -> bool:
    return turn.context.search.harder


def keep_earlier_result(turn: WineTurn) -> WineTurn:
    return turn.set(search=evolve(turn.context.search, harder=False)).say("harder_failed", variant="warning")


def _found(turn: WineTurn) -> Wine:
    return result.with_fields(turn.event.result, _still_typed(turn))


def _still_typed(turn: WineTurn) -> dict[str, str]:
    """A typed field outranks a result, unless the user has since typed the result's own value."""
    search, found = turn.context.search, turn.event.result
    latest = f" {fold(search.lines[-1])} " if len(search.lines) > 1 and not (search.query or search.harder) else ""
    retyped = {name for name, value in asdict(found).items() if isinstance(value, str) and f" {fold(value)} " in latest}
    return {name: value for name, value in turn.context.typed.items() if name not in retyped}
