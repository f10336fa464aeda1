"""Handlers and guards from a request about the cellar to the bottles that it means."""

import re
from typing import Any

from attrs import evolve

from turnchart.engine import Refusal
from turnchart.engine.text import pick, words
from turnchart.flows._wine import searching
from turnchart.flows._wine.checks import all_checked
from turnchart.flows._wine.context import Errand, Recent, Search, WineTurn
from turnchart.flows._wine.effects import FindBottles
from turnchart.flows._wine.holdings import PAGE, Holding
from turnchart.flows._wine.phrases.changes import Request, loosely, read_change
from turnchart.flows._wine.phrases.questions import wants_details
from turnchart.flows._wine.phrases.sentences import EACH, only_points, points_back
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.values import Wine

_PLACE_IN_LIST = re.compile(
    r"(?i)(?:the )?(?:(?:first|second|third|\w+th|last|\d+(?:st|nd|rd))(?: one| wine)?|(?:number|no\.?) \w+)"
)


def is_idle(turn: WineTurn) -> bool:
    """Whether there is no question that is worth coming back to."""
    if turn.state.startswith("cellar") and turn.state != "cellar.browsing":
        return turn.context.errand.idle
    if turn.state.endswith(("brief_confirm", "awaiting_correction")):
        return turn.context.wine == Wine()
    return turn.state in ("greeting", "awaiting_input", "complete", "cellar.browsing")


def last_mentioned(turn: WineTurn) -> Recent:
    wine, recent = turn.context.wine, turn.context.recent
    return recent if (recent.words or recent.listed) and (is_idle(turn) or not wine.title) else Recent(wine.title)


def begin_search(turn: WineTurn) -> WineTurn:
    text, shelf, last = turn.event.text, turn.event.shelf, last_mentioned(turn)
    is_nounless = (
        re.match(r"(?i)how many (?:are|do|have|left)\b[\w ]{0,20}\W*$", text)
        and len(last.listed) < 2
        and not re.search(r"(?i)total|all|altogether|cellar", text)
    )
    if points_back(text) or is_nounless or re.match(r"(?i)(?:just|only) ", text):
        text, shelf = f"{last.words} {text}", last.shelf if shelf == "held" and "have" not in words(text) else shelf
    return turn.set(errand=Errand("find", text, shelf, details=wants_details(turn.event.text), idle=is_idle(turn)))


def turn_page(turn: WineTurn) -> WineTurn:
    recent = turn.context.recent
    return turn.set(errand=Errand("find", recent.words, recent.shelf, recent.offset + PAGE, recent.details, idle=True))


def has_more(turn: WineTurn) -> bool:
    return turn.context.recent.has_more


def begin_change(turn: WineTurn) -> WineTurn:
    text, kind, idle = turn.event.text, turn.event.kind, is_idle(turn)
    request = read_change(text, turn.today)
    if not isinstance(request, Request) or request.kind != kind:
        request = loosely(kind, text, turn.today)
    fields = request.problem or all_checked(request.texts, turn.today)
    if isinstance(fields, Refusal):
        return turn.set(errand=Errand(idle=idle)).say(fields.key, variant="warning", **fields.params)
    said, kind, last = request.words, request.kind, last_mentioned(turn)
    is_new = kind in ("add", "restock") or (
        kind == "drink" and names_a_wine(said) and not re.match("(?i)the |my ", said)
    )
    otherwise = "" if not (idle and is_new) else text if kind == "drink" else said
    chosen = pick(said, last.listed) if _PLACE_IN_LIST.fullmatch(said) else ()
    if chosen or only_points(said):
        said, otherwise = last.listed[chosen[0]] if chosen else last.words, ""
        kind = {("add", "held"): "restock", ("restock", "remembered"): "add"}.get((kind, last.shelf), kind)
        if last.shelf == "remembered":
            kind = {"remove": "forget", "move": "add"}.get(kind, kind)
            fields = {name: it for name, it in fields.items() if (name, it) != ("location", "cellar")}
    shelf: Any = "remembered" if kind in ("add", "forget") else "held"
    errand = Errand(kind, said, shelf, count=request.count, every=request.every, fields=fields)
    return turn.set(errand=evolve(errand, id=turn.fresh_id("change"), idle=idle, otherwise=otherwise))


def has_errand(turn: WineTurn) -> bool:
    return bool(turn.context.errand.kind)


def came_idle(turn: WineTurn) -> bool:
    return turn.context.errand.idle


def finish(turn: WineTurn) -> WineTurn:
    return turn.set(errand=Errand(idle=turn.context.errand.idle))


def give_up(turn: WineTurn) -> WineTurn:
    return finish(turn).say("unchanged", variant="info")


def find(turn: WineTurn) -> FindBottles:
    errand = turn.context.errand
    said, place = f"{errand.words} {errand.narrowing}".strip(), errand.fields.get("location", "")
    return FindBottles(said, turn.today.isoformat(), errand.shelf, errand.offset, errand.kind != "find", place)


def only_asked(turn: WineTurn) -> bool:
    return turn.context.errand.kind == "find"


def found_none(turn: WineTurn) -> bool:
    return not turn.event.result.total


def was_narrowing(turn: WineTurn) -> bool:
    return bool(turn.context.errand.narrowing)


def may_be_new(turn: WineTurn) -> bool:
    return bool(turn.context.errand.otherwise)


def widen(turn: WineTurn) -> WineTurn:
    return changed(turn, narrowing="").say("not_offered", variant="warning")


def identify_instead(turn: WineTurn) -> WineTurn:
    errand = turn.context.errand
    if errand.kind == "drink":
        turn = turn.say("not_owned", variant="info")
    wanted = {} if errand.kind == "drink" else _wanted(errand)
    return searching.forget(turn).set(search=Search((errand.otherwise,)), wanted=wanted)


def keep_found(turn: WineTurn) -> WineTurn:
    errand = turn.context.errand
    found: Holding = evolve(turn.event.result, entries=())
    fields = errand.fields | ({"location": found.place} if found.place else {})
    return changed(turn, found=found, fields=fields, words=find(turn).words, narrowing="")


def needs_choice(turn: WineTurn) -> bool:
    errand = turn.context.errand
    found = errand.found
    if len(found.batches) == 1:
        return False
    of_one_wine = not found.more and len({batch.wine for batch in found.batches}) == 1
    if of_one_wine and errand.kind == "restock":
        return False
    return not (can_take_all(turn) and (errand.every or errand.count == found.total or names_each(errand)))


def names_each(errand: Errand) -> bool:
    """Whether the words name as many wines as were found, as "the Grange and the Muga" may."""
    named = len(EACH.split(errand.words))
    return 1 < named == len({batch.wine for batch in errand.found.batches}) == len(errand.found.batches)


def can_take_all(turn: WineTurn) -> bool:
    return turn.context.errand.kind != "restock" and bool(turn.context.errand.found.ids)


def options(turn: WineTurn) -> list[tuple[str, dict[str, int]]]:
    return [(batch.label, {"option": at}) for at, batch in enumerate(turn.context.errand.found.batches)]


def is_offered(turn: WineTurn) -> bool:
    return bool(0 <= turn.event.option < len(turn.context.errand.found.batches))


def take_batch(turn: WineTurn) -> WineTurn:
    batch = turn.context.errand.found.batches[turn.event.option]
    return changed(turn, found=Holding(batch.count, (batch,), ids=batch.ids))


def take_all(turn: WineTurn) -> WineTurn:
    return changed(turn, every=True, count=None)


def is_to_be_added(turn: WineTurn) -> bool:
    return turn.context.errand.kind == "add"


def is_whole_wine(turn: WineTurn) -> bool:
    return not turn.context.errand.found.batches[0].wine.missing


def take_up_wine(turn: WineTurn) -> WineTurn:
    """A remembered wine was confirmed before it was remembered."""
    errand = turn.context.errand
    wine = evolve(errand.found.batches[0].wine, confidence=100)
    turn = searching.forget(turn).set(wine=wine, confirmed=not wine.missing, wanted=_wanted(errand))
    return turn.say("from_remembered", variant="info", wine=wine.title)


def changed(turn: WineTurn, **changes: Any) -> WineTurn:
    return turn.set(errand=evolve(turn.context.errand, **changes))


def _wanted(errand: Errand) -> dict[str, str]:
    return errand.fields | {"quantity": str(errand.count or 1)}
