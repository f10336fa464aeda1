"""An owner's conversations as a list with titles, which any store can give."""

import json
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

from turnchart.engine import Chart
from turnchart.engine.interpreter import Record, transcript
from turnchart.engine.stores import Row, Store
from turnchart.engine.text import fold

TITLE_LENGTH = 80
_OPENING_STEPS = 20


def conversations(store: Store, chart: Chart, owner: str, search: str, offset: int, limit: int) -> dict[str, Any]:
    """The latest first. With `search`, those in which the user said each of its words."""
    wanted = fold(search).split() or search.split()
    if wanted:
        rows: Iterable[Row] = (row for row in _all(store, chart, owner) if _mentions(store, chart, row, wanted))
    else:
        rows = store.conversations(chart.name, owner, offset + limit + 1)
    page = list(islice(rows, offset, offset + limit + 1))
    listed = [
        {"conversation": row.id, "turn": row.turn, "state": row.state, "updated": row.updated}
        | {"title": _title(store, chart, row)}
        for row in page[:limit]
    ]
    return {"conversations": listed, **({"more": True} if len(page) > limit else {})}


def _all(store: Store, chart: Chart, owner: str) -> Iterator[Row]:
    """Most searches end early, so it asks for more only as they are needed."""
    seen: set[str] = set()
    for power in count(2):
        rows = store.conversations(chart.name, owner, 10**power)
        yield from [row for row in rows if row.id not in seen]
        seen.update(row.id for row in rows)
        if len(rows) < 10**power:
            return


def _title(store: Store, chart: Chart, row: Row) -> str | None:
    """The first thing that the user said."""
    first = next(_said(chart, store.steps(row.id, 0, _OPENING_STEPS)), "")
    title = " ".join(first[: 10 * TITLE_LENGTH].split())
    return title[: TITLE_LENGTH - 1] + "…" if len(title) > TITLE_LENGTH else title or None


def _mentions(store: Store, chart: Chart, row: Row, wanted: list[str]) -> bool:
    said = " ".join(_said(chart, store.journal(row.id)))
    spellings = f"{fold(said)} {said}"
    return all(word in spellings for word in wanted)


def _said(chart: Chart, journal: Iterable[tuple[int, str]]) -> Iterator[str]:
    for record in (json.loads(text) for _, text in journal if '"user"' in text):
        for message in transcript(chart, record):
            if message.role == "user":
                yield caption(record) or message.text


def caption(record: Record) -> str:
    """The words that were sent with a picture."""
    action = record["input"].get("action") or {}
    return str(action.get("text") or "").strip() if action.get("type") == "submit_image" else ""
