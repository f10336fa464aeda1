"""The commands that read. This is all that quick mode can reach."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from turnchart.flows._kitchen.amounts import convert, spell
from turnchart.flows._kitchen.commands import READS, Command, Line, Meaning, Outcome, Scope
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import READ_LIMIT, Shelves
from turnchart.flows._kitchen.data.tables import TABLES
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.errands.finding import Finder, Found, key_of, within
from turnchart.flows._kitchen.foods import holds, ruled_out, traits
from turnchart.flows._kitchen.phrases.clauses import items
from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PARTS, PREFERENCES, RECIPES
from turnchart.flows.parts.entities import Entity

_SUGGESTIONS = 5
# "Large eggs" are eggs, where "coconut milk" is not milk.
_QUALITIES = key_of("""large small medium fresh ripe whole plain organic chopped sliced diced minced grated melted
    softened cold warm boneless skinless fillet clove unsalted salted extra virgin finely free range to taste""")


class Looking:
    def __init__(self, shelves: Shelves, meanings: Sequence[Meaning], today: str) -> None:
        self.shelves, self.today = shelves, today
        self.finder = Finder(shelves, meanings)
        self.lines: list[Line] = []
        self.touched: list[Entity] = []
        self.gone: list[Entity] = []
        self.lacks_a_recipe = False

    def run(self, command: Command) -> None:
        if command.verb not in READS:
            raise ValueError(f"{command.verb} is not a read")
        getattr(self, command.verb)(command)

    def outcome(self) -> Outcome:
        return Outcome(tuple(self.lines), tuple(self.touched), tuple(self.gone))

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

    def explain(self, command: Command) -> None:
        for found in self.recipes(command):
            self.touch(found)
            if found.table == RECIPES:
                self.lines.append(labels.recipe_card(self.shelves, found.row))
            else:
                self.say(
                    "found_row",
                    rows=labels.describe(self.shelves, found.table, found.row),
                    place=PARTS[found.table].title,
                )

    def search(self, command: Command) -> None:
        wanted = " ".join(word for word in command.name.split() if word.lower() not in ("recipe", "for"))
        named = {found.row["id"] for found in self.finder.like(wanted, RECIPES, Scope())}
        rows = [row for row in self.shelves.rows(RECIPES) if row["id"] in named or holds(self._text_of(row), wanted)]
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
            if (lacking := self.shortfall(found)) is not None:
                names = [" ".join(filter(None, (spell(one["quantity"], one["unit"]), one["name"]))) for one in lacking]
                self.say("missing" if names else "nothing_missing", name=found.row["name"], names=names)

    def cookable(self, command: Command) -> None:
        stock, barred = self.shelves.rows(INVENTORY), [*self.forbidden(), *command.values.get("avoid", ())]
        ranked = [
            (row, _lacking(needed, stock))
            for row in self.shelves.rows(RECIPES)
            if (needed := self.shelves.ingredients(row)) and not any(holds(self._text_of(row), food) for food in barred)
        ]
        best = sorted(ranked, key=lambda pair: len(pair[1]))[:_SUGGESTIONS]
        lines = (
            f"{number}. {row['name']} (needs {', '.join(one['name'] for one in lacking) or 'nothing more'})"
            for number, (row, lacking) in enumerate(best, 1)
        )
        self.lines.append(Line("cookable", {"rows": "\n".join(lines)}, "rows") if best else Line("nothing_cookable"))
        self.touched += [labels.entity(self.shelves, RECIPES, row) for row, _ in best]
        self.lacks_a_recipe |= not best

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

    def shortfall(self, recipe: Found) -> list[Row] | None:
        """None, and said, if the recipe lists no ingredients."""
        if needed := self.shelves.ingredients(recipe.row):
            return _lacking(needed, self.shelves.rows(INVENTORY))
        self.say("no_ingredients", name=recipe.row["name"])
        return None

    def forbidden(self) -> list[str]:
        stated = self.shelves.preferences()
        return ruled_out([*stated["allergies"], *stated["dietary_restrictions"]])

    def clashes(self, recipe: Row) -> list[str]:
        return [food for food in self.forbidden() if holds(self._text_of(recipe), food)]

    def _text_of(self, recipe: Row) -> str:
        return " and ".join([recipe["name"], *(one["name"] for one in self.shelves.ingredients(recipe))])


def _lacking(needed: Sequence[Row], stock: Sequence[Row]) -> list[Row]:
    """Each ingredient, or part of one, that is not in stock. Stock in another measure counts as enough."""
    lacking = []
    for one in needed:
        held = [row for row in stock if row["quantity"] and _serves(row["name"], one["name"])]
        amounts = [convert(row["quantity"], row["unit"], one["unit"]) for row in held]
        if one["is_optional"] or key_of(one["name"]) - _QUALITIES == key_of("water"):
            continue
        if not held:
            lacking.append(one)
        elif one["quantity"] and None not in amounts and (short := one["quantity"] - sum(filter(None, amounts))) > 0:
            lacking.append({**one, "quantity": round(short, 3)})
    return lacking


def _serves(held: str, wanted: str) -> bool:
    """Basmati rice serves for rice, but neither rice vinegar nor peanut butter serves for anything else."""
    one, other = key_of(held) - _QUALITIES, key_of(wanted) - _QUALITIES
    ends_alike = key_of(held.split()[-1]) <= other
    return bool(other) and (one == other or (other < one and ends_alike and traits(held) == traits(wanted)))
