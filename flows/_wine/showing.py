"""Handlers that say what a search of the cellar found."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from attrs import asdict

from turnchart.flows._wine.context import Recent, WineTurn
from turnchart.flows._wine.holdings import Batch, Holding
from turnchart.flows._wine.phrases.questions import speaks_of_wine
from turnchart.flows.values import Amount, Date, Money


def say_found(turn: WineTurn) -> WineTurn:
    errand = turn.context.errand
    found: Holding = turn.event.result
    if found.ignored:
        turn = turn.say("ignored", variant="info", words=found.ignored)
    lines = "\n".join(_line(turn, batch, errand.details) for batch in found.batches)
    category, listed = ("remembered", "wines") if errand.shelf == "remembered" else ("cellar", "bottles")
    turn = turn.say(
        f"{errand.shelf}.{'matching' if found.sought else 'all'}{'' if found.total else '.none'}",
        category,
        count=found.total,
        sought=found.sought,
        lines=lines,
        data={listed: found.entries, "total": found.total},
    )
    if errand.details and found.total and errand.shelf != "remembered":
        sums = [_money(turn, amount, currency) for currency, amount in found.paid.items()]
        turn = turn.say("paid", sums=sums) if sums else turn
        turn = turn.say("unpriced", variant="info", count=found.unpriced) if found.unpriced else turn
    labels = tuple(batch.label for batch in found.batches)
    return turn.set(recent=Recent(errand.words, errand.shelf, labels, errand.offset, errand.details, found.more > 0))


def say_none(turn: WineTurn) -> WineTurn:
    sought, shelf = turn.event.result.sought, turn.context.errand.shelf
    if sought.islower() and not speaks_of_wine(sought):  # "I had a terrible day"
        return turn.say("no_wine_named", variant="info")
    return turn.say(f"{shelf}.{'matching' if sought else 'all'}.none", variant="warning", sought=sought)


def ask_which(turn: WineTurn) -> WineTurn:
    found = turn.context.errand.found
    return turn.say("which_of_many" if found.more else "which_bottle", count=found.total)


def value(turn: WineTurn, name: str, fields: Mapping[str, str]) -> str:
    """A field's stored text as it is read back."""
    text = fields[name]
    if text and name == "price":
        return _money(turn, text, fields.get("currency"))
    if text and name in ("purchase_date", "consumed_on"):
        return Date().show(date.fromisoformat(text), turn.locale)
    return text


def _line(turn: WineTurn, batch: Batch, details: bool) -> str:
    """Only data, so that it reads the same in any language."""
    fields = asdict(batch.bottle) | {"consumed_on": batch.consumed_on or ""}
    names = (*(("price", "source", "purchase_date") if details else ()), "consumed_on")
    parts = [batch.label, *(value(turn, name, fields) for name in names if fields[name])]
    return (f"{batch.count} × " if batch.ids else "") + " · ".join(parts)


def _money(turn: WineTurn, amount: str, currency: str | None) -> str:
    return Money().show(Amount(Decimal(amount), currency or None), turn.locale)
