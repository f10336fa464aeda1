"""Which rows a command means."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen
from sqlalchemy import ColumnElement, func

from turnchart.engine.text import fold, words
from turnchart.flows._kitchen.commands import Command, Meaning, Scope
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import Shelves
from turnchart.flows._kitchen.data.tables import TABLES
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.foods import stems, traits
from turnchart.flows._kitchen.names import is_a, items, key_of
from turnchart.flows._kitchen.phrases.pointers import is_pointer, without_noun
from turnchart.flows._kitchen.subdomains import INVENTORY, PARTS, RECIPES, SHOPPING, TABLE_OF_KIND, TASKS
from turnchart.flows.parts.entities import Entity

# Mayonnaise has egg in it, but only these groups have members that go by the group's name.
_CLASSES = frozenset(stems("fish shellfish seafood meat pork poultry dairy nut fruit vegetable alcohol"))
_MAX_OPTIONS = 12


@frozen
class Found:
    table: str
    row: Row
    inferred: bool = False
    draft: Entity | None = None


class AmbiguousError(Exception):
    def __init__(self, phrase: str, candidates: Sequence[Entity]) -> None:
        self.phrase, self.candidates = phrase, tuple(candidates)


def within(table: str, scope: Scope) -> Iterator[ColumnElement[bool]]:
    part, columns = PARTS[table], TABLES[table].c
    for name, value in (("location", scope.location), ("meal_type", scope.meal_type), (part.done, scope.done)):
        if value is not None and name and name in columns:
            yield columns[name] == value
    if part.day and scope.since:
        yield columns[part.day] >= scope.since
    if part.day and scope.until:
        yield func.substr(columns[part.day], 1, 10) <= scope.until


class Finder:
    def __init__(self, shelves: Shelves, meanings: Sequence[Meaning]) -> None:
        self._shelves = shelves
        self._meanings = {fold(meaning.phrase): meaning for meaning in meanings}

    def meant(self, phrase: str) -> list[Found] | None:
        """The rows that the conversation has settled a phrase on, as far as they still exist."""
        if not (meaning := self._meanings.get(fold(phrase))):
            return None
        found = []
        for entity in meaning.entities:
            table = TABLE_OF_KIND[entity.kind]
            if row := entity.draft or self._shelves.get(table, entity.id):
                found.append(Found(table, row, meaning.inferred, entity if entity.draft else None))
        return found

    def like(self, name: str, table: str, scope: Scope) -> list[Found]:
        """Rows of that name or that kind. Any but an exact name is inferred."""
        wanted, where = key_of(name), list(within(table, scope))
        if not wanted:
            is_dated = scope.since or scope.meal_type
            return [Found(table, row) for row in self._shelves.rows(table, *where)] if is_dated else []
        rest = without_noun(name)[1]
        bare = key_of(rest) or wanted
        if table in (INVENTORY, SHOPPING, TASKS, RECIPES):
            names = self._shelves.names(table)
        else:
            names = {row["id"]: labels.name_of(self._shelves, table, row) for row in self._shelves.rows(table, *where)}
        sharing = {id: text for id, text in names.items() if not bare.isdisjoint(key_of(text))}
        if table in (INVENTORY, SHOPPING) and not is_pointer(name):
            ids = [id for id, text in sharing.items() if key_of(text) in (wanted, bare) or is_a(text, rest)]
        else:
            ids = [id for id, text in sharing.items() if bare <= key_of(text)]
        rows = self._shelves.among(table, ids, *where)
        found = [Found(table, row, key_of(names[row["id"]]) not in (wanted, bare)) for row in rows]
        return found or [Found(table, row, True) for row in self._of_a_kind(bare, table, where)]

    def named(self, name: str, table: str) -> list[Row]:
        wanted = key_of(name)
        ids = [id for id, text in self._shelves.names(table).items() if key_of(text) == wanted]
        return self._shelves.among(table, ids if wanted else [])

    def wanted_for(self, name: str) -> list[Found]:
        """What is still to buy that this food will do for, as whole milk does for milk."""
        ids = [id for id, text in self._shelves.names(SHOPPING).items() if is_a(name, text)]
        return [
            Found(SHOPPING, row) for row in self._shelves.among(SHOPPING, ids, *within(SHOPPING, Scope(done=False)))
        ]

    def targets(self, command: Command, tables: Sequence[str]) -> Iterator[tuple[str, list[Found]]]:
        """Each thing that the command names, with its rows. Raises AmbiguousError where one name fits several."""
        names = [command.name]
        if self.meant(command.name) is None and not self._search(command.name, command, tables):
            names = items(command.name) or names
        for name in names:
            if (found := self.meant(name)) is None:
                found = self._search(name, command, tables)
                if len(found) > 1 and not _is_plural(name):
                    raise AmbiguousError(name, [self._option(one, found) for one in found[:_MAX_OPTIONS]])
            yield name, found

    def _search(self, name: str, command: Command, tables: Sequence[str]) -> list[Found]:
        scope = command.scope
        if command.table:
            tables = [command.table]
        elif nouns := [table for table in without_noun(name)[0] if table in tables]:
            tables = nouns
        elif scope.near in tables:
            tables = [table for table in tables if table == scope.near or table not in (SHOPPING, INVENTORY, TASKS)]
        found = [one for table in tables for one in self.like(name, table, scope)]
        if exact := [one for one in found if not one.inferred]:
            holding = {one.table for one in exact}
            found = [one for one in found if one.table in holding] if _is_plural(name) else exact
        if command.verb in ("tick", "untick", "buy"):
            found = [
                one for one in found if one.row[PARTS[one.table].done or ""] == (command.verb == "untick")
            ] or found
        if command.verb == "put_away" and any(one.table == INVENTORY for one in found):
            found = [one for one in found if one.row.get("is_purchased") is not False]
        return [one for one in found if one.table == scope.topic] or found

    def _of_a_kind(self, wanted: frozenset[str], table: str, where: Sequence[ColumnElement[bool]]) -> list[Row]:
        """The rows that "fish" or "Thai" describes, though their names lack the word."""
        if table in (INVENTORY, SHOPPING) and wanted <= _CLASSES:
            names = self._shelves.names(table).items()
            return self._shelves.among(table, (id for id, text in names if wanted <= _stems(traits(text))), *where)
        if table != RECIPES:
            return []
        parts = self._shelves.all_ingredients()
        return [
            row
            for row in self._shelves.rows(table, *where)
            if (whole := labels.entity(self._shelves, table, {**row, "ingredients": parts.get(row["id"], [])}))
            and wanted <= _stems([whole.label, *whole.traits])
        ]

    def _option(self, one: Found, among: Sequence[Found]) -> Entity:
        """Labelled so that it can be told from the rest."""
        entity = labels.entity(self._shelves, one.table, one.row)
        if len({other.table for other in among}) > 1:
            return evolve(
                entity, label=f"{labels.describe(self._shelves, one.table, one.row)} in your {PARTS[one.table].title}"
            )
        names = [key_of(labels.label(self._shelves, other.table, other.row)) for other in among[:_MAX_OPTIONS]]
        is_twin = names.count(key_of(entity.label)) > 1
        return evolve(entity, label=labels.describe(self._shelves, one.table, one.row)) if is_twin else entity


def _stems(texts: Sequence[str]) -> set[str]:
    return set(stems(" ".join(texts)))


def _is_plural(name: str) -> bool:
    """ "All the milk" and "the fish recipes" mean every row that fits."""
    return not {"all", "both", "ones"}.isdisjoint(words(without_noun(name)[1]))
