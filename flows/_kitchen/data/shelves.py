"""One owner's rows. `Shelves` can only read, and `Editor` changes rows only by their ids."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from sqlalchemy import ColumnElement, Connection, func, select

from turnchart.engine import InputError
from turnchart.flows._kitchen.data.rows import Row, checked
from turnchart.flows._kitchen.data.tables import TABLES
from turnchart.flows._kitchen.subdomains import INGREDIENTS, LINKS, PREFERENCES, RECIPES

READ_LIMIT = 100
_BATCH = 500


class Shelves:
    def __init__(self, connection: Connection, owner: str) -> None:
        self._connection, self._owner = connection, owner

    def rows(
        self, table: str, *where: ColumnElement[bool], order: Sequence[Any] = (), limit: int | None = None
    ) -> list[Row]:
        """In the order in which they were added, unless `order` says otherwise."""
        stored = TABLES[table]
        columns = (column for column in stored.c if column.name not in ("owner", "position"))
        query = select(*columns).where(self._mine(table), *where).order_by(*order, stored.c.position).limit(limit)
        return [_with_whole_numbers(row) for row in self._connection.execute(query).mappings()]

    def count(self, table: str, *where: ColumnElement[bool]) -> int:
        return self._connection.scalar(select(func.count()).where(self._mine(table), *where)) or 0

    def get(self, table: str, id: str | None) -> Row | None:
        return next(iter(self.rows(table, TABLES[table].c.id == id)), None) if id else None

    def ingredients(self, recipe: Row) -> list[Row]:
        """Those of a stored recipe, or of a draft."""
        if "ingredients" in recipe:
            return list(recipe["ingredients"])
        return self.rows(INGREDIENTS, TABLES[INGREDIENTS].c.recipe_id == recipe["id"])

    def preferences(self) -> Row:
        """Without an id if none are stored."""
        return next(iter(self.rows(PREFERENCES)), None) or checked(PREFERENCES, {})

    def _mine(self, table: str) -> ColumnElement[bool]:
        return TABLES[table].c.owner == self._owner


class Editor(Shelves):
    def __init__(self, connection: Connection, owner: str, seed: str) -> None:
        """New ids follow from `seed`, so that a rehearsal and the real thing give the same ones."""
        super().__init__(connection, owner)
        self._ids = (derived_id(f"{seed}/{number}") for number in itertools.count())

    def all_or_nothing(self) -> AbstractContextManager[object]:
        return self._connection.begin_nested()

    def create(self, table: str, values: Mapping[str, Any]) -> Row:
        row = {"id": next(self._ids), **self._linked(checked(table, values))}
        self.insert(table, [row])
        return _with_whole_numbers(row)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        """Rows that are checked already, and have their ids."""
        last = self._connection.scalar(select(func.max(TABLES[table].c.position)).where(self._mine(table))) or 0
        placed = [{**row, "owner": self._owner, "position": place} for place, row in enumerate(rows, last + 1)]
        if placed:
            self._connection.execute(TABLES[table].insert(), placed)

    def update(self, table: str, row: Row, changes: Mapping[str, Any]) -> Row:
        kept = {name: value for name, value in row.items() if name != "id"}
        changed = {"id": row["id"], **self._linked(checked(table, {**kept, **changes}))}
        self.replace(table, changed)
        return _with_whole_numbers(changed)

    def replace(self, table: str, row: Row) -> None:
        stored = TABLES[table]
        self._connection.execute(stored.update().where(self._mine(table), stored.c.id == row["id"]).values(row))

    def set_preferences(self, changes: Mapping[str, Any]) -> Row:
        row = self.preferences()
        return self.update(PREFERENCES, row, changes) if "id" in row else self.create(PREFERENCES, changes)

    def save_recipe(self, draft: Mapping[str, Any]) -> Row:
        recipe = self.create(
            RECIPES, {name: value for name, value in draft.items() if name not in ("id", "ingredients")}
        )
        for ingredient in draft["ingredients"]:
            self.create(INGREDIENTS, {**ingredient, "recipe_id": recipe["id"]})
        return recipe

    def delete(self, table: str, ids: Iterable[str]) -> None:
        """A recipe's ingredients go with it. Whatever else pointed at a deleted row stays, without the link."""
        waiting = iter(ids)
        while batch := list(itertools.islice(waiting, _BATCH)):
            for other, stored in TABLES.items():
                for link in (link for link, target in LINKS.items() if target == table and link in stored.c):
                    change = stored.delete() if other == INGREDIENTS else stored.update().values({link: None})
                    self._connection.execute(change.where(self._mine(other), stored.c[link].in_(batch)))
            self._connection.execute(TABLES[table].delete().where(self._mine(table), TABLES[table].c.id.in_(batch)))

    def _linked(self, row: Row) -> Row:
        for link, target in LINKS.items():
            if row.get(link) and not self.get(target, row[link]):
                raise InputError(f"Its {link} names a row that is not in {target}.")
        return row


def derived_id(seed: str) -> str:
    return str(uuid5(NAMESPACE_OID, seed))


def _with_whole_numbers(row: Mapping[Any, Any]) -> Row:
    return {
        str(name): int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in row.items()
    }
