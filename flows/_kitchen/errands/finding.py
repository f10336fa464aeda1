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
from turnchart.flows._kitchen.foods import stem, stems
from turnchart.flows._kitchen.phrases.clauses import items
from turnchart.flows._kitchen.phrases.pointers import without_noun
from turnchart.flows._kitchen.subdomains import INVENTORY, PARTS, RECIPES, SHOPPING, TABLE_OF_KIND, TASKS
from turnchart.flows.parts.entities import Entity

_SMALL_WORDS = frozenset(words("the a an my our some any of for all one ones"))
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


def key_of(name: str) -> frozenset[str]:
    """Equal for "the Eggs" and "egg"."""
    return frozenset(stem(word) for word in words(name) if word not in _SMALL_WORDS)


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
        """Rows whose names hold the words, or are of that kind. Any but an exact name is inferred."""
        named = [
            (row, labels.name_of(self._shelves, table, row)) for row in self._shelves.rows(table, *within(table, scope))
        ]
        wanted = key_of(name)
        if not wanted:
            return [Found(table, row) for row, _ in named] if scope.since or scope.meal_type else []
        bare = key_of(without_noun(name)[1]) or wanted
        found = [Found(table, row, key_of(text) not in (wanted, bare)) for row, text in named if bare <= key_of(text)]
        return found or [Found(table, row, True) for row, text in named if bare <= self._described(table, row, text)]

    def named(self, name: str, table: str, scope: Scope = Scope()) -> list[Row]:  # noqa: B008
        return [found.row for found in self.like(name, table, scope) if not found.inferred]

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
        if not _is_plural(name):
            found = [one for one in found if not one.inferred] or found
        if command.verb in ("tick", "untick", "buy"):
            found = [
                one for one in found if one.row[PARTS[one.table].done or ""] == (command.verb == "untick")
            ] or found
        return [one for one in found if one.table == scope.topic] or found

    def _described(self, table: str, row: Row, name: str) -> set[str]:
        texts = [name, *labels.entity(self._shelves, table, row).traits]
        return set(stems(" ".join(texts))) if table in (RECIPES, INVENTORY, SHOPPING) else set()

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


def _is_plural(name: str) -> bool:
    """ "All the milk" and "the fish recipes" mean every row that fits."""
    return not {"all", "both", "ones"}.isdisjoint(words(without_noun(name)[1]))
