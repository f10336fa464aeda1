"""One owner's rows, within one transaction."""

import hashlib
from collections.abc import Sequence
from typing import Any

from attrs import frozen
from sqlalchemy import Connection, Row, Table, func, select

from turnchart.engine import ServiceError, from_json, to_json
from turnchart.flows._story.canvas.tables import changes, documents, passages
from turnchart.flows._story.values import Document, Node


@frozen
class Desk:
    connection: Connection
    owner: str

    def nodes(self, *, deleted: bool = False) -> list[Node]:
        c = documents.c
        query = select(c.id, c.label, c.format, c.node_type, c.words).where(c.owner == self.owner).order_by(c.position)
        rows = self.connection.execute(query.where(c.document.is_(None) if deleted else c.document.is_not(None)))
        return [Node(*row) for row in rows]

    def get(self, id: str | None) -> Document | None:
        stored = self.connection.scalar(select(documents.c.document).where(*self._row(id)))
        return None if stored is None else from_json(stored, Document)

    def require(self, id: str) -> Document:
        if (document := self.get(id)) is None:
            raise ServiceError("not_found", advice="That document is no longer there.")
        return document

    def text(self, keys: Sequence[str]) -> str:
        query = select(passages.c.key, passages.c.text).where(passages.c.owner == self.owner, passages.c.key.in_(keys))
        found = {row.key: row.text for row in self.connection.execute(query)} if keys else {}
        return "\n\n".join(found[key] for key in keys)

    def keep_passage(self, text: str) -> str:
        text = text.replace("\0", "")  # PostgreSQL cannot store it.
        key = hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
        if not self.connection.scalar(
            select(passages.c.key).where(passages.c.owner == self.owner, passages.c.key == key)
        ):
            self.connection.execute(passages.insert().values(owner=self.owner, key=key, text=text))
        return key

    def put(self, document: Document) -> None:
        """Store it, with no entry in the history."""
        node = document.node
        values = {"label": node.label, "format": node.format, "node_type": node.node_type, "words": node.words}
        values["document"] = to_json(document)
        if not self.connection.execute(documents.update().where(*self._row(node.id)).values(values)).rowcount:
            position = self._next(documents, "position")
            self.connection.execute(
                documents.insert().values(owner=self.owner, id=node.id, position=position, **values)
            )

    def save(self, document: Document, what: str) -> None:
        self._record(document.id, what)
        self.put(document)

    def delete(self, id: str, what: str) -> None:
        self._record(id, what)
        self.connection.execute(documents.update().where(*self._row(id)).values(document=None))

    def latest_change(self, *, undone: bool = False, among: Sequence[str] | None = None) -> Row[Any] | None:
        """The next to undo or, with `undone`, to redo."""
        query = select(changes).where(changes.c.owner == self.owner, changes.c.undone == undone)
        if among is not None:
            query = query.where(changes.c.document_id.in_(among))
        return self.connection.execute(
            query.order_by(changes.c.number if undone else changes.c.number.desc()).limit(1)
        ).first()

    def revert(self, change: Row[Any]) -> None:
        """Swap the document with the change's other version. Neither way does this ever take a document away."""
        entry = (changes.c.owner == self.owner, changes.c.number == change.number)
        current = self.get(change.document_id)
        if change.other is not None:
            self.put(from_json(change.other, Document))
        if current is None or change.other is None:
            self.connection.execute(changes.delete().where(*entry))
        else:
            self.connection.execute(
                changes.update().where(*entry).values(undone=not change.undone, other=to_json(current))
            )

    def _record(self, id: str, what: str) -> None:
        self.connection.execute(changes.delete().where(changes.c.owner == self.owner, changes.c.undone))
        entry = {"document_id": id, "what": what, "undone": False, "other": to_json(self.get(id))}
        self.connection.execute(
            changes.insert().values(owner=self.owner, number=self._next(changes, "number"), **entry)
        )

    def _row(self, id: str | None) -> tuple[Any, Any]:
        return documents.c.owner == self.owner, documents.c.id == id

    def _next(self, table: Table, column: str) -> int:
        return (self.connection.scalar(select(func.max(table.c[column])).where(table.c.owner == self.owner)) or 0) + 1
