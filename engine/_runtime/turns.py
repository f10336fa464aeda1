"""One call to an engine, from its conversation's id to its reply."""

from collections.abc import Generator, Mapping
from typing import Any, Literal, NamedTuple

from attrs import evolve

from turnchart.engine._chart.actions import Action
from turnchart.engine._errors import StoreError, TurnchartError
from turnchart.engine._runtime.admission import admit_facts
from turnchart.engine._runtime.commit import OutdatedError
from turnchart.engine._runtime.dispatch import ACCEPTED, Dispatcher, Facts, Status
from turnchart.engine._runtime.prepare import Loaded
from turnchart.engine._runtime.reply import Reply, reply_of, reply_unread
from turnchart.engine._runtime.worker import Worker

Sendable = str | Mapping[str, Any] | Action | bytes
"""Typed text, an action, or an action as JSON bytes."""


class Request(NamedTuple):
    verb: Literal["open", "send", "signal", "read"]
    conversation: str
    owner: str | None
    wait: bool
    since: int | None = None
    start: bool = True
    action: Any = None
    """What is sent, or a signal's input."""
    facts: Facts = None


class Wait(NamedTuple):
    """A turn that has paused until its conversation's effects end. Its reply needs the steps after turn `first`."""

    loaded: Loaded
    first: int

    def needs_store(self, idle: Loaded | StoreError | None) -> bool:
        if isinstance(idle, Loaded) and idle.row.turn > self.loaded.row.turn:
            return not idle.holds_steps_after(self.first)
        return True


PausableTurn = Generator[Wait | Reply, Loaded | StoreError | None, None]


class Turns:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._latest: Loaded | None = None

    def take(self, request: Request, worker: Worker, *, blocking: bool) -> PausableTurn:
        """Yields the reply, perhaps after one `Wait`, which is answered with what `Worker.until_idle` gave.

        How to wait is all that the blocking and the async engine do differently.
        """
        dispatcher, (verb, conversation, owner, wait, since, start, action, facts) = self._dispatcher, request
        facts = None if facts is None else admit_facts(facts)

        status, assume = ACCEPTED, verb == "send"
        while True:
            try:
                # Load the conversation, or start it.
                loaded, began = dispatcher.open(conversation, owner, start=start, facts=facts, assume=assume)
                if start or verb == "signal":
                    worker.sweep.watch(conversation)

                # Check the action, step and commit. The commit hands any effect to the worker.
                if verb in ("send", "signal"):
                    held = worker.hold_effects(wait)
                    try:
                        deliver = dispatcher.act if verb == "send" else dispatcher.deliver
                        loaded, status = deliver(loaded, action, facts)
                        loaded = worker.finish_quick(held, loaded, blocking=blocking) if held else loaded
                    finally:
                        worker.release_effects(held)
                    since = began if since is None else since
                break
            except OutdatedError:
                dispatcher.committer.cache.missed()
                assume = False
            except StoreError as error:
                if verb == "read":
                    raise
                yield self._reply_unloaded(request, error)
                return

        if verb == "open":
            try:
                loaded = dispatcher.fire_timers(conversation) or loaded
            except StoreError as error:
                status = dispatcher.store_failure(conversation, error)
            if facts not in (None, loaded.snapshot.facts):
                loaded, status = dispatcher.deliver(loaded, {"kind": "facts", "facts": facts})
        elif verb == "read" and since is not None:
            began = since

        # Wait for the effects, whose ends are steps of their own.
        if wait and loaded.row.effect:
            if status.outcome == "rejected":  # Said before the work that it interrupted has answered.
                status = evolve(status, turn=loaded.row.turn)
            idle = yield Wait(loaded, 0 if since is None else min(since, began))
            if isinstance(idle, StoreError):
                status, idle = self._delayed(conversation, status, idle), None
            try:
                loaded = idle if idle and idle.row.turn > loaded.row.turn else dispatcher.reload(loaded)
            except StoreError as error:
                status = self._delayed(conversation, status, error)
            if loaded.row.effect and worker.is_stopped:
                raise TurnchartError(
                    f"The engine was closed while this call waited for conversation {conversation!r}. "
                    "Its steps so far are stored, and the next engine on the store will finish its effect."
                )

        # Reply with what those steps said.
        self._latest = loaded
        try:
            reply = reply_of(dispatcher, loaded, status, since, began, facts)
        except StoreError as error:
            status, turn = self._delayed(conversation, status, error), loaded.row.turn
            # The turn stays behind, so that a caller who reads on from it is given what this reply lacks.
            reply = evolve(reply_of(dispatcher, loaded, status, turn, turn, facts), turn=since or 0)
        yield reply

    def _delayed(self, conversation: str, status: Status, error: StoreError) -> Status:
        """The action keeps its outcome, whatever the store does afterwards. Its effect ends once the store is back."""
        warning = status.messages or self._dispatcher.store_failure(conversation, error, "store_delay").messages
        return evolve(status, messages=warning)

    def _reply_unloaded(self, request: Request, error: StoreError) -> Reply:
        """A `failed` reply, with the state and chips that the caller was last given, if those are still at hand."""
        (_, conversation, owner, _, since, *_), latest = request, self._latest
        status = self._dispatcher.store_failure(conversation, error)
        if latest and (latest.row.id, latest.row.owner) == (conversation, owner) and since in (None, latest.row.turn):
            return reply_of(self._dispatcher, latest, status, latest.row.turn, latest.row.turn, request.facts)
        return reply_unread(self._dispatcher.chart, conversation, status, since or 0, request.facts)
