"""Handlers and guards for a change whose bottles are known: completing it, reading it back and reporting it."""

import re
from datetime import date
from typing import Any

from attrs import evolve

from turnchart.engine import Refusal
from turnchart.flows._wine import showing
from turnchart.flows._wine.checks import LABELS, all_checked
from turnchart.flows._wine.context import Errand, Recent, WineTurn
from turnchart.flows._wine.effects import ChangeBottles, Forget
from turnchart.flows._wine.errands import changed, names_each
from turnchart.flows._wine.holdings import Batch
from turnchart.flows._wine.phrases.amendments import Amendment, read_amendment
from turnchart.flows._wine.values import MOST_AT_ONCE


def needs_value(turn: WineTurn) -> bool:
    return turn.context.errand.kind in ("move", "correct") and not turn.context.errand.fields


def ask_for_value(turn: WineTurn) -> WineTurn:
    return turn.say(f"ask.{turn.context.errand.kind}", bottles=_lines(turn.context.errand))


def needs_new_search(turn: WineTurn) -> bool:
    """For other bottles, or for the cellar's own spelling of a place."""
    amendment = _amendment(turn)
    return bool(amendment.words) or ("location" in amendment.texts and len(turn.context.errand.found.batches) == 1)


def look_again(turn: WineTurn) -> WineTurn:
    """At "which one?" the words narrow the choice. At the read-back they name other bottles."""
    amendment, batch = _amendment(turn), turn.context.errand.found.batches[0]
    turn = changed(amend(turn), otherwise="")
    if turn.state.endswith("choosing"):
        return changed(turn, narrowing=amendment.words)
    kept = "" if amendment.is_whole else batch.wine.title if amendment.words else batch.label
    if re.search(r"\d{4}|older|younger|newer|other", amendment.words):
        kept = re.sub(r"\b\d{4}\b", "", kept)
    return changed(turn, words=f"{kept} {amendment.words}".strip())


def amend(turn: WineTurn) -> WineTurn:
    amendment, errand = _amendment(turn), turn.context.errand
    fields = amendment.problem or all_checked(amendment.texts, turn.today)
    if isinstance(fields, Refusal):
        return turn.say(fields.key, variant="warning", **fields.params)
    if amendment == Amendment():
        return turn.say("not_understood", variant="warning")
    if amendment.count or amendment.every:
        batches = tuple(evolve(batch, asked=None) for batch in errand.found.batches)
        turn = changed(turn, found=evolve(errand.found, batches=batches))
        turn = changed(turn, count=amendment.count, every=amendment.every)
    return changed(turn, fields=errand.fields | fields)


def read_back(turn: WineTurn) -> WineTurn:
    errand = turn.context.errand
    if errand.kind == "forget":
        return turn.say("confirm.forget", wine=errand.found.batches[0].wine.title)
    effect = change(turn)
    count = effect.quantity if errand.kind == "restock" else len(effect.bottle_ids)
    if errand.count and errand.count > count:
        turn = turn.say("only_so_many", variant="info", count=count)
    day = showing.value(turn, "consumed_on", {"consumed_on": effect.day or ""})
    place = effect.fields.get("location")
    turn = turn.say(f"confirm.{errand.kind}", count=count, bottles=_lines(errand), day=day, place=place)
    for name in effect.fields if errand.kind != "move" else ():
        if name != "currency" or "price" not in effect.fields:
            turn = turn.say("{label}: {cause}", label=LABELS[name], cause=showing.value(turn, name, effect.fields))
    return turn


def is_forgetting(turn: WineTurn) -> bool:
    return turn.context.errand.kind == "forget"


def forget(turn: WineTurn) -> Forget:
    return Forget(turn.context.errand.found.batches[0].wine)


def say_forgotten(turn: WineTurn) -> WineTurn:
    return turn.set(recent=Recent()).say("forgotten", variant="success", wine=forget(turn).wine.title)


def is_settled(turn: WineTurn) -> bool:
    return turn.context.errand.change is not None


def change(turn: WineTurn) -> ChangeBottles:
    errand = turn.context.errand
    return errand.change or evolve(_change(errand, turn.today), request=errand.id)


def _change(errand: Errand, today: date) -> ChangeBottles:
    kind: Any = errand.kind
    fields = dict(errand.fields)
    if kind in ("drink", "give"):
        return ChangeBottles(kind, _ids(errand), day=fields.get("consumed_on") or today.isoformat())
    if fields.get("price") and "currency" not in fields:
        fields["currency"] = _chosen(errand)[0][0].bottle.currency or "GBP"
    if kind == "restock":
        return ChangeBottles(kind, errand.found.batches[-1].ids[-1:], fields, quantity=_chosen(errand)[0][1])
    return ChangeBottles(kind, _ids(errand), fields)


def say_changed(turn: WineTurn) -> WineTurn:
    done, effect = turn.event.result, change(turn)
    if not done.count:
        return turn.say("bottle_gone", variant="warning")
    facts = {"kind": effect.kind, "count": done.count, "wine": done.wine, "place": effect.fields.get("location")}
    turn = turn.say(f"changed.{effect.kind}", "cellar_change", variant="success", **facts)
    if done.wine and effect.kind not in ("move", "correct"):
        turn = turn.say("now_held" if done.held else "none_held", count=done.held, wine=done.wine)
    return turn if is_settled(turn) else turn.set(recent=Recent(done.wine))


def _amendment(turn: WineTurn) -> Amendment:
    return read_amendment(turn.event.text, turn.context.errand.kind, turn.today, turn.state.rpartition(".")[2])


def _chosen(errand: Errand) -> list[tuple[Batch, int]]:
    """With no count, one bottle is drunk, given or removed, but all that are alike are moved or corrected."""
    batches = errand.found.batches
    if errand.kind == "restock":
        return [(batches[-1], min(errand.count or 1, MOST_AT_ONCE))]
    takes_all = errand.every or errand.kind in ("move", "correct")
    each = (MOST_AT_ONCE if takes_all else 1) if names_each(errand) or not errand.count else errand.count
    return [(batch, min(batch.count, batch.asked or each)) for batch in batches]


def _ids(errand: Errand) -> tuple[int, ...]:
    if errand.found.more:
        return errand.found.ids
    return tuple(id for batch, count in _chosen(errand) for id in batch.ids[:count])


def _lines(errand: Errand) -> str:
    lines = [f"{count} × {batch.label}" for batch, count in _chosen(errand)]
    return "\n".join([*lines, "…"] if errand.found.more else lines)
