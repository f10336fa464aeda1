"""The replayable log: one structlog event for each committed step, and one for each handler that raises."""

import json
import secrets
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

from turnchart.engine._errors import InputError
from turnchart.engine._interpreter.record import Record
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input, Step
from turnchart.engine._runtime.unread import unread_text
from turnchart.engine._secrecy import without_secrets
from turnchart.engine.stores import Row, Store

FORMAT = 1
CHECKPOINT_EVERY = 25
_CONVERSATIONS_REMEMBERED = 10_000

Redactor = Callable[[dict[str, Any]], dict[str, Any]]


class Logger(Protocol):
    """Any structlog logger."""

    def info(self, event: str, /, **fields: Any) -> Any: ...
    def error(self, event: str, /, **fields: Any) -> Any: ...


class Log:
    def __init__(self, target: str | Path | Logger, redact: Redactor | None = None, unread: bool = False) -> None:
        self._file, self._logs_unread = None, unread
        if isinstance(target, str | Path):
            import structlog

            self._file = _append_to(Path(target))
            writer, render = structlog.WriteLogger(self._file), structlog.processors.JSONRenderer()
            target = structlog.BoundLogger(writer, [render], {})
        self._logger, self._redact = target, redact
        self._logged: dict[str, int] = {}
        self._lock = threading.Lock()

    def step(self, row: Row, snapshot: Mapping[str, Any], record: Record, *, checkpoint: bool = False) -> None:
        fields = {"step": record}
        # Records hold only changes, so the first checkpoint is what tells a replay of the context's defaults.
        if checkpoint or row.turn == 1 or row.turn % CHECKPOINT_EVERY == 0:
            fields["checkpoint"] = dict(snapshot)
        self._logger.info("turnchart.step", **self._event(row, snapshot, fields))
        with self._lock:  # Only now, so that a step whose line was not written is logged again before the next.
            self._logged[row.id] = max(row.turn, self._logged.pop(row.id, 0))
            if len(self._logged) > _CONVERSATIONS_REMEMBERED:
                del self._logged[next(iter(self._logged))]

    def take_over(self, row: Row, snapshot: Mapping[str, Any], store: Store) -> None:
        """Log the last step again unless it was ours: its writer may have died between the commit and the log."""
        if self._logged.get(row.id, 0) < row.turn:
            for _, record in store.journal(row.id, row.turn - 1)[:1]:
                self.step(row, snapshot, json.loads(record), checkpoint=True)

    def failure(self, row: Row, snapshot: Mapping[str, Any], attempt: Mapping[str, Any], error: Exception) -> None:
        """`attempt` holds the time, input and reference of a step that raised after turn `row.turn`."""
        trace = without_secrets("".join(traceback.format_exception(error)))
        failure = {**attempt, "raised": type(error).__name__, "error": trace}
        fields = {"failure": failure, "checkpoint": dict(snapshot)}
        self._logger.error("turnchart.failure", **self._event(row, snapshot, fields))

    def unread(self, row: Row, before: Snapshot, input: Input, step: Step, now: float) -> None:
        """A refused text commits no step, so it has an event of its own. Its id tells a doubled line from a retry."""
        if self._logs_unread and (text := unread_text(before, input, step)) is not None:
            unread = {"id": secrets.token_hex(8), "at": now, "state": before.state, "text": text}
            self._logger.info("turnchart.unread", **self._event(row, {"seed": before.seed}, {"unread": unread}))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _event(self, row: Row, snapshot: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
        # Details are nested, because log shippers add their own "input", "path" and "version" at the top.
        names = {"conversation": row.id, "turn": row.turn, "chart": row.chart, "owner": row.owner}
        event = {"turnchart": FORMAT, **names, "seed": snapshot["seed"], **fields}
        return event if self._redact is None else _redacted(event, self._redact)


def open_log(target: str | Path | Logger | None, redact: Redactor | None, unread: bool) -> Log | None:
    if unread and target is None:
        raise InputError("Unread texts go to the log, so give one too: --log FILE, or `log` in Python.")
    return None if target is None else Log(target, redact, unread)


def _redacted(event: dict[str, Any], redact: Redactor) -> dict[str, Any]:
    """The hook's event, with a list of the parts that it changed, so that a replay knows what it can still check."""
    text = json.dumps(event)
    original, edited = json.loads(text), redact(json.loads(text))
    kind = next(kind for kind in ("step", "failure", "unread") if kind in original)
    record = edited.get(kind, {})
    changed = [part for part, value in original[kind].items() if record.get(part) != value]
    if "messages" in changed:
        # A digest of a short secret gives it away to anyone who tries every value.
        changed += [part for part in ("wording", "chips") if record.pop(part, None)]
    if edited.get("checkpoint") != original.get("checkpoint"):
        changed.append("checkpoint")
    return {**edited, "redacted": changed} if changed else edited


def _append_to(path: Path) -> Any:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("a", encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write the log {path}: {error.strerror}.") from error
