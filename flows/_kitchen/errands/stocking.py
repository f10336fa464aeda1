"""The commands that tick off, buy, use and put away."""

from collections.abc import Mapping
from typing import Any

from turnchart.engine import InputError
from turnchart.flows._kitchen.amounts import convert, spell
from turnchart.flows._kitchen.commands import Command, Line, Scope
from turnchart.flows._kitchen.data.shelves import READ_LIMIT
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.errands.editing import Editing
from turnchart.flows._kitchen.errands.finding import Found
from turnchart.flows._kitchen.names import is_a, is_grocery, is_wholly_known
from turnchart.flows._kitchen.subdomains import (
    INVENTORY,
    PARTS,
    SHOPPING,
    TASKS,
)

_AMOUNT = ("quantity", "unit", "share")


class Stocking(Editing):
    def tick(self, command: Command) -> None:
        if command.name:
            for one in list(self._targets(command, (SHOPPING, TASKS))):
                self._mark(one, done=True)
            return
        table = command.table if command.table == TASKS else SHOPPING
        rows = [one.row for one in self._every(table, Scope(done=False), command)]
        self.editor.set_all(table, [row["id"] for row in rows], {PARTS[table].done or "": True})
        self.touched += [labels.entity(self.shelves, table, row) for row in rows[:READ_LIMIT]]
        names = [labels.label(self.shelves, table, row) for row in rows]
        self.lines.append(labels.some_of("ticked" if rows else "nothing_to_tick", table, names, len(rows)))

    def untick(self, command: Command) -> None:
        for one in self._targets(command, (SHOPPING, TASKS)):
            self._mark(one, done=False)

    def buy(self, command: Command) -> None:
        """What was on the list is ticked off. Part of it, or anything else, goes into the pantry."""
        values = {name: value for name, value in command.values.items() if name not in ("stock", "share")}
        for name, found in self.finder.targets(command, [SHOPPING]):
            listed = [
                one for one in found if one.table == SHOPPING and (not one.inferred or is_a(one.row["name"], name))
            ]
            if not listed:
                listed = self.finder.wanted_for(name)[:1]
                self.guessed |= not (is_wholly_known(name) or self.finder.named(name, INVENTORY))
            for one in listed:
                if (part := self._part(one, command.values, must_convert=False)) is not None:
                    self._take(one, part, "still_to_buy")
                    self._add(INVENTORY, {**values, "name": one.row["name"], "quantity": part, "unit": one.row["unit"]})
                elif "stock" in command.values:
                    self._stock(one, values)
                else:
                    self._mark(one, done=True, **values)
                    self.lines = [*(line for line in self.lines if line.key != "to_put_away"), Line("to_put_away")]
            if listed:
                continue
            if is_grocery(name) or self.finder.named(name, INVENTORY) or "stock" in command.values:
                self._add(INVENTORY, {"name": name, **values})
            else:
                self._miss(name, PARTS[SHOPPING].title)

    def use(self, command: Command) -> None:
        for one in self._targets(command, (INVENTORY, SHOPPING)):
            if (part := self._part(one, command.values)) is None:
                self._delete([one])
            else:
                self._take(one, part, "changed")

    def put_away(self, command: Command) -> None:
        where = {name: value for name, value in command.values.items() if name not in _AMOUNT}
        if not command.name:
            if not (found := self._every(SHOPPING, Scope(done=True), command)):
                self.say("nothing_ticked", place=PARTS[SHOPPING].title)
        elif command.scope.or_add and not any(rows for _, rows in self.finder.targets(command, (INVENTORY, SHOPPING))):
            self.guessed |= not is_grocery(command.name)
            self._add(INVENTORY, {"name": command.name, **where})
            return
        else:
            found = list(self._targets(command, (INVENTORY, SHOPPING)))
        for one in found:
            if one.table not in (INVENTORY, SHOPPING):
                raise InputError("Only food can be put away.")
            if (part := self._part(one, command.values)) is not None:
                self._take(one, part, "changed")
                kept = {name: one.row.get(name) for name in ("name", "unit", "expiry_date")}
                self._add(INVENTORY, {**kept, "quantity": part, **where}, besides=one.row["id"])
            elif one.table == SHOPPING:
                self._stock(one, {name: value for name, value in command.values.items() if name != "share"})
            else:
                self._report("changed", one.table, self.editor.update(one.table, one.row, where))

    def _part(self, one: Found, amount: Mapping[str, Any], *, must_convert: bool = True) -> float | None:
        """How much of the row is meant, in its own unit. None if that is all of it."""
        held, unit, quantity = one.row.get("quantity"), one.row.get("unit"), amount.get("quantity")
        if held is None or not (quantity or amount.get("share")):
            self.guessed |= "share" in amount
            return None
        part = convert(quantity, amount.get("unit"), unit) if quantity else held * amount["share"]
        if part is None and must_convert:
            raise InputError(
                f"I can't take {spell(quantity, amount.get('unit'))} from {spell(held, unit)} of {one.row['name']}."
            )
        self.guessed |= part is None
        return round(part, 4) if part is not None and part < held else None

    def _take(self, one: Found, part: float, key: str) -> None:
        left = {"quantity": round(one.row["quantity"] - part, 4)}
        self._report(key, one.table, self.editor.update(one.table, one.row, left))

    def _stock(self, bought: Found, values: Mapping[str, Any]) -> None:
        self.gone.append(labels.entity(self.shelves, SHOPPING, bought.row))
        self.editor.delete(SHOPPING, [bought.row["id"]])
        carried = {name: bought.row[name] for name in ("name", "quantity", "unit", "notes")}
        self._add(INVENTORY, {**carried, **values}, "moved")

    def _mark(self, one: Found, *, done: bool, **amount: Any) -> None:
        if not (column := PARTS[one.table].done):
            raise InputError("Only shopping and tasks can be ticked off.")
        self._report(
            "ticked" if done else "unticked",
            one.table,
            self.editor.update(one.table, one.row, {column: done, **amount}),
        )
