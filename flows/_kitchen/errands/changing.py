"""The commands that write."""

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.data.rows import Row, checked
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.errands.finding import Found
from turnchart.flows._kitchen.errands.stocking import Stocking
from turnchart.flows._kitchen.names import is_a, is_grocery, items, key_of
from turnchart.flows._kitchen.subdomains import (
    HISTORY,
    INGREDIENTS,
    INVENTORY,
    MEALS,
    PARTS,
    PREFERENCES,
    RECIPES,
    SHOPPING,
    TASKS,
)

_EVERYWHERE = (SHOPPING, INVENTORY, TASKS, RECIPES)


class Changing(Stocking):
    def add(self, command: Command) -> None:
        table = command.table or SHOPPING
        meant = self.finder.meant(command.name)
        if meant and meant[0].table == RECIPES and table == SHOPPING:
            self.shop_for(command)
            return
        for name in [labels.name_of(self.shelves, one.table, one.row) for one in meant] if meant else [command.name]:
            if command.scope.ran_out:
                self._delete([Found(INVENTORY, row) for row in self.finder.named(name, INVENTORY)])
            if command.scope.unless_stocked and any(row["quantity"] for row in self.finder.named(name, INVENTORY)):
                self.say("in_stock", name=name)
            else:
                self._add(table, {"title" if table == TASKS else "name": name, **command.values})

    def remove(self, command: Command) -> None:
        self._delete(list(self._targets(command, _EVERYWHERE)))

    def clear(self, command: Command) -> None:
        table = command.table or SHOPPING
        found = self._every(table, command.scope, command)
        self.guessed |= bool(found)  # The user named no row.
        if not found:
            self.say(
                "nothing_ticked" if command.scope.done else "empty", place=command.scope.location or PARTS[table].title
            )
        self._delete(found)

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

    def shop_for(self, command: Command) -> None:
        for recipe in self._recipes(command):
            self.touch(recipe)
            lacking = self.shortfall(recipe)
            if lacking == []:
                self.say("nothing_missing", name=recipe.row["name"])
            skipped = items(command.scope.excepting)
            for one in (one for one in lacking or () if not any(is_a(one["name"], name) for name in skipped)):
                # Asking twice for one recipe buys nothing twice.
                twins = [row for row in self.finder.named(one["name"], SHOPPING) if not row["is_purchased"]]
                is_listed = any(row["source"] == recipe.row["name"] or row["quantity"] is None for row in twins)
                amount = {} if is_listed else {"quantity": one["quantity"], "unit": one["unit"]}
                self._add(SHOPPING, {"name": one["name"], "source": recipe.row["name"], **amount})

    def plan(self, command: Command) -> None:
        self._link(
            MEALS, evolve(command, values={**command.values, "meal_type": command.values["meal_type"] or "dinner"})
        )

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

    def write_down(self, command: Command) -> None:
        """A recipe in the user's own words. It is theirs to keep, whatever it has in it."""
        recipe = command.values
        if self.finder.named(recipe["name"], RECIPES):
            self.guessed = True
            self.say("same_name", name=recipe["name"])
        saved = self.editor.save_recipe(recipe)
        self.touch(Found(RECIPES, saved))
        self.say("saved", name=saved["name"])
        self.lines.append(labels.recipe_card(self.shelves, saved))
        if clashes := self.clashes(saved):
            self.say("clash", name=saved["name"], names=clashes, variant="warning")

    def substitute(self, command: Command) -> None:
        old, new = command.values["old"], command.values["new"]
        for recipe in self._recipes(command):
            if recipe.draft:
                raise InputError("That is not a saved recipe. Save it first.")
            self.touch(recipe)
            rows = [row for row in self.shelves.ingredients(recipe.row) if is_a(row["name"], old)]
            for row in rows:
                self.editor.update(INGREDIENTS, row, {"name": new})
                self.say("replaced", name=recipe.row["name"], old=row["name"], new=new)
            if not rows:
                self._miss(old, PARTS[INGREDIENTS].title)
            elif clashes := self.clashes(recipe.row):
                self.say("clash", name=recipe.row["name"], names=clashes, variant="warning")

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

    def _recipes(self, command: Command) -> list[Found]:
        found = list(self._targets(evolve(command, table=RECIPES), [RECIPES]))
        if other := next((one for one in found if one.table != RECIPES), None):
            raise InputError(f"{labels.label(self.shelves, other.table, other.row)} is not a recipe.")
        return found

    def _link_to(self, recipe: Row) -> Row:
        swapped = (f"{old} → {new}" for old, new in self.substituted(recipe).items())
        return {"recipe_id": recipe["id"], "notes": "; ".join(swapped)}

    def _link(self, table: str, command: Command) -> None:
        """A meal or a log entry, for a recipe or else under a note."""
        for name, found in self.finder.targets(command, [RECIPES]):
            if any(one.draft or one.table != RECIPES for one in found):
                raise InputError("That is not a saved recipe. Save it first.")
            if not found and table == HISTORY and not is_grocery(name):
                self._miss(name, PARTS[RECIPES].title)
                continue
            self.guessed |= any(one.inferred for one in found) or not (found or is_grocery(name))
            for link in [self._link_to(one.row) for one in found] or [{"notes": name}]:
                self._report("added", table, self.editor.create(table, {**command.values, **link}))
            for one in found:
                if table == MEALS and (clashes := self.clashes(one.row)):
                    self.say("clash", name=one.row["name"], names=clashes, variant="warning")


def _without_ingredients(draft: Row) -> Row:
    return {name: value for name, value in draft.items() if name != "ingredients"}
