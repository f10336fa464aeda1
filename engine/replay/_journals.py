"""A store's journals to recordings."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from turnchart.engine._errors import StoreError
from turnchart.engine._runtime.log import FORMAT
from turnchart.engine.replay._recording import Event, Recording
from turnchart.engine.replay._schema import checked
from turnchart.engine.stores import Row, Store, open_store
from turnchart.engine.stores._sqlite import ReadOnlyStore


def read_store(
    store: str | Path | Store, *, conversation: str | None = None, reference: str | None = None
) -> Iterator[Recording]:
    """The conversations in a store, which is neither created nor changed. A journal holds no attempt that raised."""
    with reading(store) as opened:
        rows = opened.conversations()[::-1] if conversation is None else [opened.load(conversation)]
        for row in filter(None, rows):
            try:
                recording = Recording.of(map(checked, _events(opened, row)))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise StoreError(f"The journal of {row.id!r} is damaged: {error}.") from error
            if reference is None or reference in recording.references:
                yield recording


def reading(store: str | Path | Store) -> AbstractContextManager[Store]:
    """A store to read, which is not created if it is missing."""
    if isinstance(store, Store):
        return nullcontext(store)
    return closing(open_store(store, create=False) if "://" in str(store) else ReadOnlyStore(Path(store)))


def _events(store: Store, row: Row) -> Iterator[Event]:
    snapshot = json.loads(row.snapshot)
    names = {"conversation": row.id, "chart": row.chart, "owner": row.owner, "seed": snapshot["seed"]}
    for turn, text in store.journal(row.id):
        record = json.loads(text)
        checkpoint = record.pop("checkpoint", snapshot if turn == row.turn else None)
        event = {"turnchart": FORMAT, **names, "turn": turn, "step": record}
        yield {**event, "checkpoint": checkpoint} if checkpoint else event
