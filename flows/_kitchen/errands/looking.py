"""The commands that read. This is all that quick mode can reach."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from attrs import evolve

from turnchart.flows._kitchen.amounts import read_item, spell_item
from turnchart.flows._kitchen.commands import READS, Command, Line, Outcome, Scope
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import READ_LIMIT, Shelves
from turnchart.flows._kitchen.data.tables import TABLES
from turnchart.flows._kitchen.effects import Errand
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.errands.cooking import Stock, substitutes
from turnchart.flows._kitchen.errands.finding import Finder, Found, within
from turnchart.flows._kitchen.foods import holds, ruled_out
from turnchart.flows._kitchen.names import is_a, items
from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PARTS, PREFERENCES, RECIPES, SHOPPING
from turnchart.flows.parts.entities import Entity

_SUGGESTIONS = 5


class Looking:
    def __init__(self, shelves: Shelves, errand: Errand) -> None:
        self.shelves, self.errand, self.today = shelves, errand, errand.today
        self.finder = Finder(shelves, errand.meanings)
        self.lines: list[Line] = []
        self.touched: list[Entity] = []
        self.gone: list[Entity] = []
        self.lacks_a_recipe = False

    def run(self, command: Command) -> None:
        if command.verb not in READS:
            raise ValueError(f"{command.verb} is not a read")
        getattr(self, command.verb)(command)

    def outcome(self) -> Outcome:
        return Outcome(tuple(self.lines), tuple(self.touched[:READ_LIMIT]), tuple(self.gone))

    def show(self, command: Command) -> None:
        table, scope = command.table or INVENTORY, command.scope
        if table == MEALS and not scope.since:
            scope = evolve(scope, since=self.today)
        where, part = list(within(table, scope)), PARTS[table]
        day = TABLES[table].c[part.day or "position"]
        order: list[Any] = (
            [day.desc().nulls_last()] if table == HISTORY else [day] if table == MEALS or scope.until else []
        )
        order += [TABLES[table].c[part.done]] if part.done else []
        rows = self.shelves.rows(table, *where, order=order, limit=READ_LIMIT)
        if table == MEALS and not rows and not command.scope.since:
            where, rows = [], self.shelves.rows(table, order=[day.desc()], limit=READ_LIMIT)
        place, is_expiry = scope.location or part.title, table == INVENTORY and scope.until
        if rows and labels.describe(self.shelves, table, rows[0]):
            key = "expiring" if is_expiry else "rows"
            self.lines.append(
                labels.listing(self.shelves, table, rows, key, self.shelves.count(table, *where), place=place)
            )
            self.touched += [labels.entity(self.shelves, table, row) for row in rows]
        else:
            self.say(
                "nothing_expiring" if is_expiry else "nothing_then" if command.scope.since else "empty", place=place
            )

    def find(self, command: Command) -> None:
        table, scope = command.table or RECIPES, command.scope
        if not command.name or table == PREFERENCES:
            self.show(command)
        elif table == RECIPES or self.finder.meant(command.name) is not None:
            self.explain(command)
        elif scope.done and (due := self.finder.like(command.name, table, Scope(done=False))):
            self.say("still_to_buy", names=[labels.describe(self.shelves, table, one.row) for one in due])
        else:
            whole = self.finder.like(command.name, table, scope)
            for name in [command.name] if whole else items(command.name.replace(" or ", " and ")):
                rows = [found.row for found in self.finder.like(name, table, scope)][:READ_LIMIT]
                described = "; ".join(labels.describe(self.shelves, table, row) for row in rows)
                self.say(
                    "found" if rows else "not_found",
                    name=name,
                    rows=described,
                    place=scope.location or PARTS[table].title,
                )
                self.touched += [labels.entity(self.shelves, table, row) for row in rows]
                if table == INVENTORY and not rows and (bought := self.finder.like(name, SHOPPING, Scope(done=True))):
                    self.say("not_put_away")
                    self.touch(bought[0])

    def explain(self, command: Command) -> None:
        for found in self.recipes(command):
            self.touch(found)
            if found.table == RECIPES:
                self.lines.append(labels.recipe_card(self.shelves, {**found.row, "ingredients": self.needs(found.row)}))
            else:
                self.say(
                    "found_row",
                    rows=labels.describe(self.shelves, found.table, found.row),
                    place=PARTS[found.table].title,
                )

    def search(self, command: Command) -> None:
        wanted = " ".join(word for word in command.name.split() if word.lower() not in ("recipe", "for"))
        named = {found.row["id"] for found in self.finder.like(wanted, RECIPES, Scope())}
        parts = self.shelves.all_ingredients()
        rows = [
            row
            for row in self.shelves.rows(RECIPES)
            if row["id"] in named or holds(_text_of(row["name"], parts.get(row["id"], [])), wanted)
        ]
        self.touched += [labels.entity(self.shelves, RECIPES, row) for row in rows[:READ_LIMIT]]
        if rows:
            self.lines.append(
                labels.listing(self.shelves, RECIPES, rows[:READ_LIMIT], "matching", len(rows), name=wanted)
            )
        else:
            self.lacks_a_recipe = True
            self.say("not_found", name=wanted, place="recipes")

    def missing(self, command: Command) -> None:
        for found in self.recipes(command):
            self.touch(found)
            if (lacking := self.shortfall(found, command.values.get("having", ()))) is not None:
                names = list(map(spell_item, lacking))
                self.say("missing" if names else "nothing_missing", name=found.row["name"], names=names)

    def cookable(self, command: Command) -> None:
        """Those that use the foods that the command names come first, and then those that lack least."""
        stock, barred = Stock(self.shelves), [*self.forbidden(), *command.values.get("avoid", ())]
        parts, ranked = self.shelves.all_ingredients(), []
        having = [read_item(one).name for one in command.values.get("having", ())]
        for id, name in self.shelves.names(RECIPES).items():
            needed = _swapped(parts.get(id, []), substitutes(parts.get(id, []), self._swaps))
            if needed and not any(holds(_text_of(name, needed), food) for food in barred):
                others = [
                    one
                    for one in needed
                    if not any(is_a(food, one["name"]) or is_a(one["name"], food) for food in having)
                ]
                lacking = [one["name"] for one in stock.lacking(others)]
                ranked.append(((len(others) - len(needed), len(lacking)), id, name, lacking))
        best = sorted(ranked, key=lambda one: one[0])[:_SUGGESTIONS]
        lines = (
            f"{number}. {name} (needs {', '.join(lacking) or 'nothing more'})"
            for number, (_, _, name, lacking) in enumerate(best, 1)
        )
        self.lines.append(Line("cookable", {"rows": "\n".join(lines)}, "rows") if best else Line("nothing_cookable"))
        rows = (self.shelves.get(RECIPES, id) for _, id, _, _ in best)
        self.touched += [labels.entity(self.shelves, RECIPES, row) for row in rows if row]
        self.lacks_a_recipe |= not best or bool(having and best[0][0][0] == 0)

    # Shared with the commands that write

    def say(self, key: str, **params: object) -> None:
        self.lines.append(Line(key, params))

    def touch(self, found: Found) -> None:
        self.touched.append(found.draft or labels.entity(self.shelves, found.table, found.row))

    def recipes(self, command: Command) -> list[Found]:
        """What the command names. Whatever is not there is said."""
        every = []
        for name, found in self.finder.targets(command, [RECIPES]):
            every += found
            if not found:
                self.lacks_a_recipe = True
                self.say("not_found", name=name, place="recipes")
        return every

    def shortfall(self, recipe: Found, having: Sequence[str] = ()) -> list[Row] | None:
        """None, and said, if the recipe lists no ingredients."""
        if needed := self.needs(recipe.row):
            return Stock(self.shelves, having).lacking(needed)
        self.say("no_ingredients", name=recipe.row["name"])
        return None

    def needs(self, recipe: Row) -> list[Row]:
        """Its ingredients with the user's substitutions, each of which is said."""
        return _swapped(self.shelves.ingredients(recipe), self.substituted(recipe))

    def substituted(self, recipe: Row) -> dict[str, str]:
        found = substitutes(self.shelves.ingredients(recipe), self._swaps) if self.errand.swaps else {}
        for old, new in found.items():
            self.say("substituted", name=recipe["name"], old=old, new=new)
        for new in (new for old, new in self.errand.swaps if (old, new) not in self._swaps):
            self.say("not_substituted", new=new, variant="warning")
        return found

    @cached_property
    def _swaps(self) -> list[tuple[str, str]]:
        """No substitution overrides an allergy or a diet."""
        return [swap for swap in self.errand.swaps if not any(holds(swap[1], food) for food in self.forbidden())]

    def forbidden(self) -> list[str]:
        stated = self.shelves.preferences()
        return ruled_out([*stated["allergies"], *stated["dietary_restrictions"]])

    def clashes(self, recipe: Row) -> list[str]:
        text = _text_of(recipe["name"], self.shelves.ingredients(recipe))
        return [food for food in self.forbidden() if holds(text, food)]


def _text_of(name: str, needed: Sequence[Row]) -> str:
    return " and ".join([name, *(one["name"] for one in needed)])


def _swapped(needed: Sequence[Row], names: dict[str, str]) -> list[Row]:
    return [{**one, "name": names[one["name"]]} if one["name"] in names else one for one in needed]
