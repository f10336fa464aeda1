"""An owner's latest changes, kept in the transaction that made them, so that they can be undone and redone."""

from collections.abc import Sequence

from attrs import astuple, evolve
from sqlalchemy import ColumnElement, Connection, select

from turnchart.flows._kitchen.data.shelves import Change, Editor
from turnchart.flows._kitchen.data.tables import CHANGES

KEPT = 50
RECIPE_FILE, TABLES_FILE = "recipe file/", "tables file/"
"""How the request of an import starts."""


class OvertakenError(Exception):
    """A row that the change was to has since been written with no record, as release 1.0.0 writes."""


class History:
    def __init__(self, connection: Connection, owner: str) -> None:
        self._connection, self._owner = connection, owner

    def record(self, request: str, changes: Sequence[Change]) -> None:
        """Changes that follow others of the same request join them. Nothing can be redone afterwards."""
        if not changes:
            return
        self._drop(CHANGES.c.undone)
        latest = select(CHANGES.c.number, CHANGES.c.request).where(self._mine()).order_by(CHANGES.c.number.desc())
        number, earlier = self._connection.execute(latest.limit(1)).first() or (0, None)
        if earlier == request:
            joined = {(one.table, one.id): one for one in self._changes(number)}
            for one in changes:
                joined[one.table, one.id] = evolve(joined.get((one.table, one.id), one), after=one.after)
            changes = [one for one in joined.values() if one.before != one.after]
        else:
            number += 1
        self._drop((CHANGES.c.number == number) | (CHANGES.c.number <= number - KEPT))
        rows = [astuple(one, recurse=False) for one in changes]
        entry = {"owner": self._owner, "number": number, "request": request, "undone": False, "rows": rows}
        self._connection.execute(CHANGES.insert(), entry)

    def next(self, *, back: bool) -> tuple[int, str] | None:
        """The number and the request of the latest change, or of the one undone last."""
        query = select(CHANGES.c.number, CHANGES.c.request).where(self._mine(), CHANGES.c.undone != back)
        found = self._connection.execute(query.order_by(CHANGES.c.number.desc() if back else CHANGES.c.number)).first()
        return (found.number, found.request) if found else None

    def step(self, editor: Editor, number: int, *, back: bool) -> list[Change]:
        """Undo or redo the `next` change, and give what that changed."""
        changes = self._apply(editor, number, back=back)
        self._connection.execute(CHANGES.update().where(self._mine(), CHANGES.c.number == number).values(undone=back))
        return changes

    def retract(self, editor: Editor, request: str) -> list[Change]:
        """Reverse what the request changed, if anything, as part of a new change."""
        done = select(CHANGES.c.number).where(self._mine(), CHANGES.c.request == request, ~CHANGES.c.undone)
        return self._apply(editor, number, back=True) if (number := self._connection.scalar(done)) else []

    def _apply(self, editor: Editor, number: int, *, back: bool) -> list[Change]:
        changes = [one.reversed() if back else one for one in self._changes(number)]
        for table in {one.table for one in changes}:
            expected = {one.id: one.before for one in changes if one.table == table}
            if editor.stored(table, expected) != {id: row for id, row in expected.items() if row}:
                raise OvertakenError
        editor.apply(changes)
        return changes

    def _changes(self, number: int) -> list[Change]:
        rows = self._connection.scalar(select(CHANGES.c.rows).where(self._mine(), CHANGES.c.number == number))
        return [Change(*one) for one in rows or ()]

    def _drop(self, where: ColumnElement[bool]) -> None:
        self._connection.execute(CHANGES.delete().where(self._mine(), where))

    def _mine(self) -> ColumnElement[bool]:
        return CHANGES.c.owner == self._owner
