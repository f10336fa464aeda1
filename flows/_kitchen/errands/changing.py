"""The commands that write."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._kitchen.amounts import PIECE, convert, spell
from turnchart.flows._kitchen.commands import Command, Meaning, Scope
from turnchart.flows._kitchen.data.rows import Row, checked
from turnchart.flows._kitchen.data.shelves import Editor
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.errands.finding import Found, key_of, within
from turnchart.flows._kitchen.errands.looking import Looking
from turnchart.flows._kitchen.foods import is_grocery
from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PARTS, PREFERENCES, RECIPES, SHOPPING, TASKS

_EVERYWHERE = (SHOPPING, INVENTORY, TASKS, RECIPES)
_NAMED = 10


class Changing(Looking):
    def __init__(
        self, editor: Editor, meanings: Sequence[Meaning], today: str, may_delete: Collection[str] | None
    ) -> None:
        """`may_delete` holds the only rows that can be deleted, each as `table/id`. A rehearsal gives None."""
        super().__init__(editor, meanings, today)
        self.editor, self._may_delete = editor, may_delete
        self.deleted: list[Found] = []
        self.summary: list[str] = []

    def run(self, command: Command) -> None:
        getattr(self, command.verb)(command)

    def add(self, command: Command) -> None:
        table = command.table or SHOPPING
        meant = self.finder.meant(command.name)
        if meant and meant[0].table == RECIPES and table == SHOPPING:
            self.shop_for(command)
            return
        for name in [labels.name_of(self.shelves, one.table, one.row) for one in meant] if meant else [command.name]:
            if command.scope.unless_stocked and any(row["quantity"] for row in self.finder.named(name, INVENTORY)):
                self.say("in_stock", name=name)
            else:
                self._add(table, {"title" if table == TASKS else "name": name, **command.values})

    def remove(self, command: Command) -> None:
        self._delete(list(self._targets(command, _EVERYWHERE)))

    def clear(self, command: Command) -> None:
        table = command.table or SHOPPING
        # The user named no row, so each is inferred.
        found = [Found(table, row, True) for row in self.shelves.rows(table, *within(table, command.scope))]
        if not found:
            self.say(
                "nothing_ticked" if command.scope.done else "empty", place=command.scope.location or PARTS[table].title
            )
        self._delete(found)

    def tick(self, command: Command) -> None:
        if command.name:
            found = list(self._targets(command, (SHOPPING, TASKS)))
        else:
            table = command.table if command.table == TASKS else SHOPPING
            found = [Found(table, row) for row in self.shelves.rows(table, *within(table, Scope(done=False)))]
            if not found:
                self.say("nothing_to_tick", place=PARTS[table].title)
        for one in found:
            self._mark(one, done=True)

    def untick(self, command: Command) -> None:
        for one in self._targets(command, (SHOPPING, TASKS)):
            self._mark(one, done=False)

    def buy(self, command: Command) -> None:
        """What was on the list is ticked off. Anything else goes into the pantry."""
        values = {name: value for name, value in command.values.items() if name != "stock"}
        for name, found in self.finder.targets(command, [SHOPPING]):
            listed = [one for one in found if one.table == SHOPPING]
            for one in listed:
                if "stock" in command.values:
                    self._stock(one, values)
                else:
                    self._mark(one, done=True, **values)
            if not listed and (is_grocery(name) or "stock" in command.values):
                self._add(INVENTORY, {"name": name, **values})
            elif not listed:
                self.say("not_found", name=name, place=PARTS[SHOPPING].title)

    def change(self, command: Command) -> None:
        values = command.values
        tables = (
            (SHOPPING, INVENTORY)
            if "quantity" in values
            else (TASKS, MEALS, INVENTORY)
            if "day" in values
            else _EVERYWHERE
        )
        for one in self._targets(command, tables):
            columns = {"day": PARTS[one.table].day, "name": "title" if one.table == TASKS else "name"}
            changes = {columns.get(name) or name: value for name, value in values.items() if value is not None}
            if one.draft:
                draft = {
                    **checked(RECIPES, {**_without_ingredients(one.row), **changes}),
                    "ingredients": one.row["ingredients"],
                }
                self.touched.append(evolve(one.draft, label=draft["name"], draft=draft))
                self.lines.append(labels.recipe_card(self.shelves, draft))
            else:
                self._report("changed", one.table, self.editor.update(one.table, one.row, changes))

    def use(self, command: Command) -> None:
        quantity, unit = command.values.get("quantity"), command.values.get("unit")
        for one in self._targets(command, (INVENTORY, SHOPPING)):
            held = one.row.get("quantity")
            used = convert(quantity, unit, one.row.get("unit")) if quantity else held
            if held is not None and used is None:
                raise InputError(
                    f"I can't take {spell(quantity, unit)} from {spell(held, one.row['unit'])} of {one.row['name']}."
                )
            if held is not None and used is not None and used < held:
                self._report(
                    "changed", one.table, self.editor.update(one.table, one.row, {"quantity": round(held - used, 4)})
                )
            else:
                self._delete([one])

    def put_away(self, command: Command) -> None:
        if command.name:
            found = list(self._targets(command, (INVENTORY, SHOPPING)))
        elif not (
            found := [Found(SHOPPING, row) for row in self.shelves.rows(SHOPPING, *within(SHOPPING, Scope(done=True)))]
        ):
            self.say("nothing_ticked", place=PARTS[SHOPPING].title)
        for one in found:
            if one.table == SHOPPING:
                self._stock(one, command.values)
            else:
                self._report("changed", one.table, self.editor.update(one.table, one.row, command.values))

    def shop_for(self, command: Command) -> None:
        for recipe in self._recipes(command):
            self.touch(recipe)
            lacking = self.shortfall(recipe)
            if lacking == []:
                self.say("nothing_missing", name=recipe.row["name"])
            listed = self.shelves.rows(SHOPPING, *within(SHOPPING, Scope(done=False)))
            for one in lacking or ():
                # Asking twice for one recipe buys nothing twice.
                twins = [row for row in listed if key_of(row["name"]) == key_of(one["name"])]
                is_listed = any(row["source"] == recipe.row["name"] or row["quantity"] is None for row in twins)
                amount = {} if is_listed else {"quantity": one["quantity"], "unit": one["unit"]}
                self._add(SHOPPING, {"name": one["name"], "source": recipe.row["name"], **amount})

    def plan(self, command: Command) -> None:
        self._link(MEALS, command)

    def log(self, command: Command) -> None:
        self._link(HISTORY, command)

    def save(self, command: Command) -> None:
        for one in self._recipes(command):
            if not one.draft:
                self.touch(one)
                self.say("already_saved", name=one.row["name"])
            elif clashes := self.clashes(one.row):
                raise InputError(f"{one.row['name']} has {', '.join(clashes)}, which your preferences rule out.")
            else:
                saved = self.editor.save_recipe(one.row)
                self.touched.append(evolve(labels.entity(self.shelves, RECIPES, saved), ref=one.draft.ref))
                self.say("saved", name=saved["name"])

    def prefer(self, command: Command) -> None:
        column = command.values["column"]
        held = self.shelves.preferences()[column]
        if not isinstance(held, list):
            self.editor.set_preferences({column: command.name})
        elif key_of(command.name) not in map(key_of, held):
            self.editor.set_preferences({column: [*held, command.name]})
        self.say("preferred", name=command.name, column=column.replace("_", " "))

    def unprefer(self, command: Command) -> None:
        lists = {column: held for column, held in self.shelves.preferences().items() if isinstance(held, list)}
        holding = [column for column, held in lists.items() if key_of(command.name) in map(key_of, held)]
        for column in (column for column in holding if command.values.get("column") in (None, column)):
            self.editor.set_preferences({column: [one for one in lists[column] if key_of(one) != key_of(command.name)]})
            self.say("unpreferred", name=command.name, column=column.replace("_", " "))
            return
        self.say("not_found", name=command.name, place=PARTS[PREFERENCES].title)

    def _targets(self, command: Command, tables: Sequence[str]) -> Iterator[Found]:
        for name, found in self.finder.targets(command, tables):
            yield from found
            if not found:
                table = command.table or command.scope.near
                place = command.scope.location or (PARTS[table].title if table else "kitchen")
                self.say("not_found", name=name or "that meal", place=place)

    def _recipes(self, command: Command) -> list[Found]:
        found = list(self._targets(evolve(command, table=RECIPES), [RECIPES]))
        if other := next((one for one in found if one.table != RECIPES), None):
            raise InputError(f"{labels.label(self.shelves, other.table, other.row)} is not a recipe.")
        return found

    def _add(self, table: str, given: Mapping[str, Any], key: str = "added") -> None:
        """Onto a row of the same name where there is one that it can join."""
        values = {name: value for name, value in given.items() if name != "recount" and value is not None}
        if table == INVENTORY:
            values = {"quantity": 1, "unit": PIECE, **values}
        done, name = PARTS[table].done, values.get("name") or values["title"]
        twins = self.finder.named(name, table)
        for row in sorted(twins, key=lambda row: bool(done and row[done])):
            if any(values.get(one, row.get(one)) != row.get(one) for one in ("location", "expiry_date", "due_date")):
                continue
            if done and row[done]:
                if table == SHOPPING:
                    continue  # What was bought still waits to be put away.
                self._report(key, table, self.editor.update(table, row, {done: False}))
            elif given.get("quantity") is None and (table != INVENTORY or (key == "added" and row["quantity"])):
                self._report("already_there", table, row)
            elif "recount" in given or not row["quantity"]:
                amount = {"quantity": values["quantity"], "unit": given.get("unit") or values.get("unit")}
                self._report("changed", table, self.editor.update(table, row, amount))
            elif (more := convert(values["quantity"], values.get("unit"), row["unit"])) is not None:
                total = self.editor.update(table, row, {"quantity": round(row["quantity"] + more, 4)})
                self._report("topped_up" if key == "added" else key, table, total)
            else:
                continue
            return
        self._report(key, table, self.editor.create(table, values))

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

    def _link(self, table: str, command: Command) -> None:
        """A meal or a log entry, for a recipe or else under a note."""
        for name, found in self.finder.targets(command, [RECIPES]):
            if any(one.draft or one.table != RECIPES for one in found):
                raise InputError("That is not a saved recipe. Save it first.")
            if not found and table == HISTORY and not is_grocery(name):
                self.say("not_found", name=name, place="recipes")
                continue
            for link in [{"recipe_id": one.row["id"]} for one in found] or [{"notes": name}]:
                self._report("added", table, self.editor.create(table, {**command.values, **link}))
            for one in found:
                if table == MEALS and (clashes := self.clashes(one.row)):
                    self.say("clash", name=one.row["name"], names=clashes, variant="warning")

    def _delete(self, found: Sequence[Found]) -> None:
        allowed = [one for one in found if self._may_delete is None or mark_of(one) in self._may_delete]
        for table in dict.fromkeys(one.table for one in allowed):
            gone = [one.draft or labels.entity(self.shelves, table, one.row) for one in allowed if one.table == table]
            self.editor.delete(table, [entity.id for entity in gone if entity.id])
            self.gone += gone
            names = _some_of([entity.label for entity in gone])
            self.summary.append(f"{', '.join(names)} from your {PARTS[table].title}")
            self.say("removed", names=names, place=PARTS[table].title)
        self.deleted += allowed
        if len(allowed) < len(found):
            self.say("spared", count=len(found) - len(allowed))

    def _report(self, key: str, table: str, row: Row) -> None:
        self.touched.append(labels.entity(self.shelves, table, row))
        shown = {name: value for name, value in row.items() if name not in ("location", "is_purchased", "completed")}
        self.say(
            key, names=[labels.describe(self.shelves, table, shown)], place=row.get("location") or PARTS[table].title
        )


def mark_of(found: Found) -> str:
    return f"{found.table}/{found.draft.ref if found.draft else found.row['id']}"


def _some_of(names: Sequence[str]) -> list[str]:
    return list(names) if len(names) <= _NAMED else [*names[:_NAMED], f"and {len(names) - _NAMED:,} more"]


def _without_ingredients(draft: Row) -> Row:
    return {name: value for name, value in draft.items() if name != "ingredients"}
