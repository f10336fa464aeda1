"""The engine in two halves, between which a host carries JSON: a request one way, and its status the other.

The host gives each call a `Store` that holds the conversation. It applies a conversation's requests one at a time,
makes what they commit durable, and only then runs the row's `effect`.
"""

import base64
import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from attrs import evolve

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import ReadText
from turnchart.engine._chart.wording import Message
from turnchart.engine._codec import loads, to_json
from turnchart.engine._copying import changed
from turnchart.engine._errors import ChartError, ConversationError, InputError, StoreError
from turnchart.engine._events import Event
from turnchart.engine._interpreter.view import preview
from turnchart.engine._runtime.admission import admit_action, admit_facts, admit_names, admit_signal
from turnchart.engine._runtime.dispatch import ACCEPTED, Dispatcher, Facts, Status, failure, invalid
from turnchart.engine._runtime.effects import results
from turnchart.engine._runtime.effects.attempts import Attempts, Executor
from turnchart.engine._runtime.engine import check_served, services_for
from turnchart.engine._runtime.log import Log, Logger, Redactor, open_log
from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine._runtime.reply import Reply, reply_of, reply_unread
from turnchart.engine._runtime.threads import Threads
from turnchart.engine._services import Services, Setup
from turnchart.engine.stores import Store

Json = dict[str, Any]


class Caller:
    """The half beside the user. It refuses a chart that takes secrets, since a request holds all that was typed."""

    def __init__(self, chart: Chart, *, most_bytes: int | None = None) -> None:
        """An action is invalid if it takes more than `most_bytes` as JSON, with its picture."""
        _refuse_secrets(chart)
        self._chart, self._most_bytes = chart, most_bytes

    def request(
        self,
        verb: Literal["open", "send", "signal", "read"],
        conversation: str,
        owner: str | None,
        sent: object = None,
        *,
        id: str | int | None = None,
        start: bool = False,
        facts: Facts = None,
    ) -> Json:
        """It has the keys `verb`, `conversation`, `owner` and `id`. Raises what the engine's method would."""
        admit_names(conversation, owner, start=start)
        request: Json = {"verb": verb, "conversation": conversation, "owner": owner, "start": start, "id": None}
        request["facts"] = None if facts is None else admit_facts(facts)
        try:
            if verb == "signal":
                request["input"] = self._fitting(admit_signal(self._chart, sent, id))
            elif verb == "send":
                input, blobs = admit_action(self._chart, sent)
                pictures = {digest: base64.b64encode(data).decode() for digest, data in blobs.items()}
                request |= self._fitting({"input": input, "pictures": pictures})
        except InputError as error:
            if verb == "signal":
                raise
            request["invalid"] = str(error)
        if "id" in request.get("input", ()):
            request["id"] = str(request["input"]["id"])
        return request

    def reply(self, store: Store, request: Json, status: Json | None = None, since: int | None = None) -> Reply:
        """`status` is what `Runner.apply` gave, or None for a `read`. Nothing is written to `store`."""
        if (row := store.load(request["conversation"])) is None:
            raise ConversationError(f"There is no conversation {request['conversation']!r}.")
        told, began = ACCEPTED, row.turn if since is None else since
        if status:
            told = Status(status["outcome"], tuple(Message(**it) for it in status["messages"]), status["turn"])
            began = status["began"]
            since = began if since is None and request["verb"] != "open" else since
        has_model = any(loads(record)["input"].get("model") for _, record in store.journal(row.id, row.turn - 1))
        dispatcher = Dispatcher(self._chart, store, time.time, served=[ReadText] if has_model else [])
        loaded = Loaded(row, preview(self._chart, dumped := loads(row.snapshot), time.time()), dumped)
        return reply_of(dispatcher, loaded, told, since, began, request["facts"])

    def unconfirmed(self, request: Json, since: int | None = None) -> Reply:
        """The `failed` reply to a request that got no answer."""
        status = failure("unconfirmed", results.new_reference())
        return reply_unread(self._chart, request["conversation"], status, since or 0, request["facts"])

    def _fitting(self, sent: Json) -> Json:
        if self._most_bytes and len(json.dumps(sent)) > self._most_bytes:
            raise InputError(f"it may be at most {self._most_bytes // 1000:,} KB here, with any picture in base64.")
        return sent


class Runner:
    """The half beside the services. The options are `Engine`'s, and `store` says only where the owners' data is."""

    def __init__(
        self,
        chart: Chart,
        services: Services | None = None,
        *,
        store: str | None = None,
        models: Sequence[str] = (),
        log: str | Path | Logger | None = None,
        redact: Redactor | None = None,
        log_unread: bool = False,
        meaning: bool = False,
        listener: Callable[[Event], None] = lambda event: None,
        most_bytes: int | None = None,
    ) -> None:
        """A step that takes more than `most_bytes` as JSON, with its snapshot, is treated as if its handler raised."""
        _refuse_secrets(chart)
        self._chart, self._listener, self._most_bytes = chart, listener, most_bytes
        setup = Setup(store, (models,) if isinstance(models, str) else tuple(models))
        self._services = services_for(chart, services, setup, meaning=meaning)
        check_served(chart, self._services)
        self._log, self._log_options = open_log(log, redact, log_unread), (redact, log_unread)
        self._threads = Threads()
        self._abandoned: dict[str, Any] = {}

    def apply(self, store: Store, request: Json, now: float) -> tuple[Json, list[Json]]:
        """Commit what a request leads to. Gives its status, and the events to `log` once the commits are durable.

        Besides a `Caller`'s, a request may be what `perform` gave, or a `conversation` with the `verb` "due", which
        fires its timers, or "interrupted", which fails the effect that no worker could end.
        """
        events = _Events()
        dispatcher = self._dispatcher(store, lambda: now, self._log and Log(events, *self._log_options))
        verb, facts, status = request["verb"], request.get("facts"), ACCEPTED
        loaded, began = dispatcher.open(
            request["conversation"], request.get("owner"), start=request.get("start", False), facts=facts
        )
        if "invalid" in request:
            status = invalid(request["invalid"])
        elif verb in ("send", "signal"):
            blobs = {digest: base64.b64decode(data) for digest, data in request.get("pictures", {}).items()}
            loaded, status = dispatcher.deliver(loaded, request["input"], facts, blobs)
        elif verb == "end" and loaded.row.effect == request["key"]:
            dispatcher.finish(loaded, request["input"])
        elif verb == "interrupted" and loaded.row.effect:
            dispatcher.give_up(loaded, "no worker ended the effect")
        elif verb in ("open", "due"):
            with suppress(StoreError):  # The row is still due.
                dispatcher.fire_timers(loaded.row.id)
            if facts not in (None, (loaded := dispatcher.reload(loaded)).snapshot.facts):
                loaded, status = dispatcher.deliver(loaded, {"kind": "facts", "facts": facts})
        if status.outcome == "rejected":
            status = evolve(status, turn=loaded.row.turn)
        return {**to_json(status), "began": began}, events.kept

    async def perform(self, store: Store, conversation: str, takeovers: int = 0) -> Json:
        """Run the conversation's effect, with its timeout, retries and key. Gives the request that ends it.

        `takeovers` counts the workers that began it before.
        """
        if not ((row := store.load(conversation)) and row.effect):
            raise ConversationError(f"Conversation {conversation!r} has no effect to run.")
        snapshot = preview(self._chart, dumped := loads(row.snapshot), time.time())
        if not ((effect := snapshot.running) and effect.key == row.effect):
            return {"verb": "due", "conversation": conversation}  # Applying it commits the migration that ended it.
        executor = Executor(self._dispatcher(store, time.time), self._services, self._threads)
        executor.abandoned = self._abandoned
        held = Loaded(changed(row, fence=row.fence + takeovers), snapshot, dumped)
        end = await Attempts(executor, held, effect).run()
        while self._most_bytes and "result" in end and len(json.dumps(end)) > self._most_bytes:
            error = ChartError(f"{effect.name}'s result takes more than {self._most_bytes:,} bytes.")
            end = results.in_place_of(end, effect, error, results.new_reference())
        return {"verb": "end", "conversation": conversation, "key": effect.key, "input": end}

    def log(self, events: Sequence[Mapping[str, Any]]) -> None:
        for event in events:
            if self._log:
                self._log.write(event["level"], event["name"], event["fields"])

    def close(self) -> None:
        if self._log:
            self._log.close()

    def _dispatcher(self, store: Store, clock: Callable[[], float], log: Log | None = None) -> Dispatcher:
        dispatcher = Dispatcher(self._chart, store, clock, log, self._services)
        dispatcher.respects_leases, dispatcher.listeners.inline = False, self._listener
        dispatcher.committer.most_bytes = self._most_bytes
        return dispatcher


class _Events:
    """A logger that holds its events back."""

    def __init__(self) -> None:
        self.kept: list[Json] = []

    def info(self, event: str, /, *args: Any, **fields: Any) -> None:
        self.kept.append({"level": "info", "name": event, "fields": fields})

    def error(self, event: str, /, *args: Any, **fields: Any) -> None:
        self.kept.append({"level": "error", "name": event, "fields": fields})


def _refuse_secrets(chart: Chart) -> None:
    if states := chart.hierarchy.secrets:
        raise ChartError(
            f"{chart.name} takes a secret in {min(states)!r}, and this host would keep its value in its history. "
            "Run the chart on Engine."
        )
