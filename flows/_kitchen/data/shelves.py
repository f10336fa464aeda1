"""One owner's rows. `Shelves` can only read, and `Editor` changes rows only by their ids."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from operator import itemgetter
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from attrs import frozen
from sqlalchemy import ColumnElement, Connection, func, select

from turnchart.engine import InputError
from turnchart.flows._kitchen.data.rows import Row, checked
from turnchart.flows._kitchen.data.tables import TABLES
from turnchart.flows._kitchen.subdomains import INGREDIENTS, LINKS, PREFERENCES, RECIPES

READ_LIMIT = 100
_BATCH = 500


@frozen
class Change:
    """One row before and after, with its position. None where it did not exist."""

    table: str
    id: str
    before: Row | None
    after: Row | None

    def reversed(self) -> "Change":
        return Change(self.table, self.id, self.after, self.before)


class Shelves:
    def __init__(self, connection: Connection, owner: str) -> None:
        self._connection, self._owner = connection, owner
        self._names: dict[str, dict[str, str]] = {}

    def names(self, table: str) -> Mapping[str, str]:
        """Each row's name, by its id. A search reads these once, and then only the rows that fit."""
        if table not in self._names:
            self._names[table] = dict(self.columns(table, "id", "name" if "name" in TABLES[table].c else "title"))
        return self._names[table]

    def among(self, table: str, ids: Iterable[str], *where: ColumnElement[bool]) -> list[Row]:
        return [row for batch in _batches(ids) for row in self.rows(table, TABLES[table].c.id.in_(batch), *where)]

    def columns(self, table: str, *names: str) -> Sequence[Any]:
        """Some columns of every row, as tuples, which are far quicker to read than whole rows."""
        stored = TABLES[table].c
        query = select(*(stored[name] for name in names)).where(self._mine(table)).order_by(stored.position)
        return self._connection.execute(query).all()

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

    def all_ingredients(self) -> dict[str, list[Row]]:
        """By their recipes' ids, with the columns that say what is needed."""
        names = ("recipe_id", "name", "quantity", "unit", "is_optional")
        found: dict[str, list[Row]] = {}
        for row in self.columns(INGREDIENTS, *names):
            found.setdefault(row[0], []).append(dict(zip(names, row, strict=True)))
        return found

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
        self._before: dict[str, dict[str, Row | None]] = {table: {} for table in TABLES}

    def changes(self) -> list[Change]:
        """All that has changed since this editor was made."""
        found = []
        for table, before in self._before.items():
            after = self.stored(table, before)
            found += [Change(table, id, row, after.get(id)) for id, row in before.items() if row != after.get(id)]
        return found

    def stored(self, table: str, ids: Iterable[str]) -> dict[str, Row]:
        """Rows as a `Change` holds them."""
        return {row["id"]: row for batch in _batches(ids) for row in self._whole(table, TABLES[table].c.id.in_(batch))}

    def apply(self, changes: Sequence[Change]) -> None:
        """Leave each row as it is after its change."""
        for table, stored in TABLES.items():
            self.delete(table, [one.id for one in changes if one.table == table and not one.after])
            rows = {one.id: one.after for one in changes if one.table == table and one.after}
            for batch in _batches(rows):
                self._remember(table, stored.c.id.in_(batch))
                self._connection.execute(stored.delete().where(self._mine(table), stored.c.id.in_(batch)))
            self._put(table, list(rows.values()))

    def all_or_nothing(self) -> AbstractContextManager[object]:
        return self._connection.begin_nested()

    def create(self, table: str, values: Mapping[str, Any]) -> Row:
        row = {"id": next(self._ids), **self._linked(checked(table, values))}
        self.insert(table, [row])
        return _with_whole_numbers(row)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        """Rows that are checked already, and have their ids."""
        last = self._connection.scalar(select(func.max(TABLES[table].c.position)).where(self._mine(table))) or 0
        self._put(table, [{**row, "position": place} for place, row in enumerate(rows, last + 1)])

    def update(self, table: str, row: Row, changes: Mapping[str, Any]) -> Row:
        kept = {name: value for name, value in row.items() if name != "id"}
        changed = {"id": row["id"], **self._linked(checked(table, {**kept, **changes}))}
        self.replace(table, changed)
        return _with_whole_numbers(changed)

    def replace(self, table: str, row: Row) -> None:
        stored = TABLES[table]
        self._remember(table, stored.c.id == row["id"])
        self._note_name(table, row)
        self._connection.execute(stored.update().where(self._mine(table), stored.c.id == row["id"]).values(row))

    def set_all(self, table: str, ids: Iterable[str], values: Row) -> None:
        """Values that need no check."""
        for batch in _batches(ids):
            self._remember(table, where := TABLES[table].c.id.in_(batch))
            self._connection.execute(TABLES[table].update().where(self._mine(table), where).values(values))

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
        for batch in _batches(ids):
            for other, stored in TABLES.items():
                for link in (link for link, target in LINKS.items() if target == table and link in stored.c):
                    self._remember(other, stored.c[link].in_(batch))
                    change = stored.delete() if other == INGREDIENTS else stored.update().values({link: None})
                    self._connection.execute(change.where(self._mine(other), stored.c[link].in_(batch)))
            self._remember(table, TABLES[table].c.id.in_(batch))
            self._connection.execute(TABLES[table].delete().where(self._mine(table), TABLES[table].c.id.in_(batch)))
            for id in batch:
                self._names.get(table, {}).pop(id, None)

    def _put(self, table: str, rows: Sequence[Row]) -> None:
        for row in rows:
            self._before[table].setdefault(row["id"], None)
            self._note_name(table, row)
        if rows:
            self._connection.execute(TABLES[table].insert(), [{**row, "owner": self._owner} for row in rows])

    def _note_name(self, table: str, row: Row) -> None:
        if table in self._names:
            self._names[table][row["id"]] = row.get("name") or row["title"]

    def _remember(self, table: str, where: ColumnElement[bool]) -> None:
        for row in self._whole(table, where):
            self._before[table].setdefault(row["id"], row)

    def _whole(self, table: str, where: ColumnElement[bool]) -> list[Row]:
        columns = [column for column in TABLES[table].c if column.name != "owner"]
        names = [str(column.name) for column in columns]
        found = self._connection.execute(select(*columns).where(self._mine(table), where)).all()
        return sorted((dict(zip(names, row, strict=True)) for row in found), key=itemgetter("position"))

    def _linked(self, row: Row) -> Row:
        for link, target in LINKS.items():
            if row.get(link) and not self.get(target, row[link]):
                raise InputError(f"Its {link} names a row that is not in {target}.")
        return row


def _batches(ids: Iterable[str]) -> Iterator[list[str]]:
    waiting = iter(ids)
    while batch := list(itertools.islice(waiting, _BATCH)):
        yield batch


def derived_id(seed: str) -> str:
    return str(uuid5(NAMESPACE_OID, seed))


def _with_whole_numbers(row: Mapping[Any, Any]) -> Row:
    return {
        str(name): int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in row.items()
    }
