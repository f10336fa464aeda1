"""The replayable log: one event for each committed step, and one for each handler that raises."""

import json
import logging
import secrets
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

from turnchart.engine._copying import changed
from turnchart.engine._errors import InputError
from turnchart.engine._interpreter.compacting import PARTS, expand_from
from turnchart.engine._interpreter.record import Record
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input, Step
from turnchart.engine._runtime.unread import unread_text
from turnchart.engine._secrecy import without_secrets
from turnchart.engine.stores import Row, Store
from turnchart.engine.stores._forks import ForkAware, watch_forks

FORMAT = 2
"""Only an event with `edits` says 2. Any other says 1, and can be read by a turnchart that knows no more."""
CHECKPOINT_EVERY = 25
SMALL_SNAPSHOT = 10_000
"""Characters up to which a snapshot is logged whenever that may help."""
SHARED = "shared"
"""Marks the input of a step that was committed together with the one before it."""
_CONVERSATIONS_REMEMBERED = 10_000

Redactor = Callable[[dict[str, Any]], dict[str, Any]]


class Logger(Protocol):
    """Any structlog logger, or one of the standard library's."""

    def info(self, event: str, /, *args: Any, **fields: Any) -> Any: ...
    def error(self, event: str, /, *args: Any, **fields: Any) -> Any: ...


class Log(ForkAware):
    def __init__(self, target: str | Path | Logger, redact: Redactor | None = None, unread: bool = False) -> None:
        self._file, self._logs_unread = None, unread
        if isinstance(target, str | Path):
            target = self._file = _FileLogger(Path(target))
        elif isinstance(target, logging.Logger | logging.LoggerAdapter):
            target = _StandardLogger(target)
        self._logger, self._redact = target, redact
        self._logged: dict[str, int] = {}
        self._lock = threading.Lock()
        watch_forks(self)

    def in_child(self) -> None:
        self._lock = threading.Lock()

    def step(self, row: Row, snapshot: Mapping[str, Any], record: Record, *, checkpoint: bool = False) -> None:
        fields = {"step": record}
        if checkpoint or _is_checkpoint_due(row):
            fields["checkpoint"] = dict(snapshot)
        self._logger.info("turnchart.step", **self._event(row, snapshot, fields))
        with self._lock:  # Only now, so that a step whose line was not written is logged again before the next.
            self._logged[row.id] = max(row.turn, self._logged.pop(row.id, 0))
            if len(self._logged) > _CONVERSATIONS_REMEMBERED:
                del self._logged[next(iter(self._logged))]

    def take_over(self, row: Row, snapshot: Mapping[str, Any], store: Store) -> None:
        """Log the last commit again unless it was ours: its writer may have died between the commit and the log."""
        if (ours := self._logged.get(row.id, 0)) >= row.turn:
            return
        records: list[Record] = []
        for turn in range(row.turn, ours, -1):
            # A fork from a checkpoint lacks its first turns.
            found = [json.loads(record) for at, record in store.journal(row.id, turn - 1)[:1] if at == turn]
            records += found
            if not (found and found[0]["input"].get(SHARED)):
                break
        for back, record in reversed(list(enumerate(records))):
            if not back:
                # At first sight this log may be all there is. After that, workers may alternate at every turn.
                self.step(row, snapshot, record, checkpoint=not ours or len(row.snapshot) <= SMALL_SNAPSHOT)
            elif self._redact is None or "edits" not in record:  # A hook needs whole values, which are gone.
                event = self._event(changed(row, turn=row.turn - back), snapshot, {"step": record})
                self._logger.info("turnchart.step", **event)

    def trouble(self, chart: str, error: BaseException) -> None:
        """An error that belongs to no step, and so is not replayed."""
        self._logger.error("turnchart.error", chart=chart, raised=type(error).__name__, error=_trace(error))

    def failure(self, row: Row, snapshot: Mapping[str, Any], attempt: Mapping[str, Any], error: Exception) -> None:
        """`attempt` holds the time, input and reference of a step that raised after turn `row.turn`."""
        failure = {**attempt, "raised": type(error).__name__, "error": _trace(error)}
        fields = {"failure": failure, "checkpoint": dict(snapshot)}
        self._logger.error("turnchart.failure", **self._event(row, snapshot, fields))

    def unread(self, row: Row, before: Snapshot, input: Input, step: Step, now: float) -> None:
        """A refused text commits no step, so it has an event of its own. Its id tells a doubled line from a retry."""
        if self._logs_unread and (text := unread_text(before, input, step)) is not None:
            unread = {"id": secrets.token_hex(8), "at": now, "state": before.state, "text": text}
            self._logger.info("turnchart.unread", **self._event(row, {"seed": before.seed}, {"unread": unread}))

    def write(self, level: str, name: str, fields: Mapping[str, Any]) -> None:
        """An event that another log has made, and redacted."""
        (self._logger.error if level == "error" else self._logger.info)(name, **fields)

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _event(self, row: Row, snapshot: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
        # Details are nested, because log shippers add their own "input", "path" and "version" at the top.
        names = {"conversation": row.id, "turn": row.turn, "chart": row.chart, "owner": row.owner}
        event = {"turnchart": 1, **names, "seed": snapshot["seed"], **fields}
        if "edits" not in event.get("step", ()):
            return event if self._redact is None else _redacted(event, self._redact)
        if self._redact is None:
            return {**event, "turnchart": FORMAT}
        # A hook looks for a value under its name, so it gets the values whole. If it changes one, they stay whole.
        record = event["step"]
        event = _redacted({**event, "step": expand_from(record, snapshot)}, self._redact)
        if "step" not in event or not set(PARTS).isdisjoint(event.get("redacted", ())):
            return event
        rest = {part: value for part, value in event["step"].items() if part not in PARTS}
        step = rest | {part: record[part] for part in (*PARTS, "edits") if part in record}
        return {**event, "turnchart": FORMAT, "step": step}


def _is_checkpoint_due(row: Row) -> bool:
    """Records hold only changes, so the first checkpoint is what tells a replay of the context's defaults.

    A snapshot ten times as large is logged a tenth as often, but always at turns 25, 250, 2,500 and so on.
    """
    every, size = CHECKPOINT_EVERY, SMALL_SNAPSHOT
    while len(row.snapshot) > size and row.turn > every:
        every, size = every * 10, size * 10
    return row.turn == 1 or row.turn % every == 0


def _trace(error: BaseException) -> str:
    return without_secrets("".join(traceback.format_exception(error)))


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


def _line(event: str, fields: Mapping[str, Any]) -> str:
    return json.dumps({**fields, "event": event}, default=repr)


class _FileLogger:
    """Each line is one unbuffered write, so that threads and processes can share the file with no lock."""

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("ab", buffering=0)
        except OSError as error:
            raise InputError(f"Cannot write the log {path}: {error.strerror}.") from error

    def info(self, event: str, /, *args: Any, **fields: Any) -> None:
        rest = f"{_line(event, fields)}\n".encode()
        while rest:
            rest = rest[self._file.write(rest) :]

    error = info

    def close(self) -> None:
        self._file.close()


class _StandardLogger:
    """The event is the message, as JSON, since a formatter leaves out the fields that it does not know."""

    def __init__(self, logger: "logging.Logger | logging.LoggerAdapter[Any]") -> None:
        self._logger, self._has_warned = logger, False

    def info(self, event: str, /, *args: Any, **fields: Any) -> None:
        if self._logger.isEnabledFor(logging.INFO):
            self._logger.info(_line(event, fields))
        elif not self._has_warned:
            self._has_warned = True
            self._logger.warning("turnchart logs its steps at the level INFO, which %r drops.", self._logger.name)

    def error(self, event: str, /, *args: Any, **fields: Any) -> None:
        self._logger.error(_line(event, fields))
