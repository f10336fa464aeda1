"""The engine's four calls, as updates and queries of a conversation's workflow."""

import asyncio
import threading
import time
import uuid
from collections.abc import Callable, Coroutine, Mapping
from concurrent import futures
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from temporalio.client import (
    WithStartWorkflowOperation,
    WorkflowUpdateFailedError,
    WorkflowUpdateRPCTimeoutOrCancelledError,
    WorkflowUpdateStage,
)
from temporalio.common import SearchAttributePair, TypedSearchAttributes, WorkflowIDConflictPolicy
from temporalio.service import RPCError, RPCStatusCode

from turnchart import engine
from turnchart.engine import (
    Chart,
    Committed,
    ConversationError,
    Event,
    Reply,
    Sendable,
    Signal,
    StoreError,
    TurnchartError,
)
from turnchart.engine.runtime import Caller
from turnchart.hosts.temporal._shared import Excerpt, connect, task_queue
from turnchart.hosts.temporal._store import ANSWER_WITHIN, LATEST, OWNER, WorkflowStore
from turnchart.hosts.temporal._workflow import REQUEST_BYTES, Conversation, Json, Kept, digest_of

Facts = Mapping[str, Any] | None


class TemporalEngine:
    """`Engine`'s calls, for conversations that Temporal keeps. It blocks, and may be shared by threads."""

    def __init__(self, chart: Chart, address: str, *, store: str | Path | None = None) -> None:
        """`address` is Temporal's HOST:PORT. `store` is where the workers keep the owners' data, for a host to show."""
        self.chart, self.clock = chart, time.time
        self._caller = Caller(chart, most_bytes=REQUEST_BYTES)
        self._listeners: list[Callable[[Event], None]] = []
        self._followed: set[str] = set()
        self._loop, self._closing, self._is_closed = asyncio.new_event_loop(), threading.Lock(), False
        self._thread = threading.Thread(target=self._loop.run_forever, name="turnchart", daemon=True)
        self._thread.start()
        try:
            self._client = self._run(connect(address))
        except BaseException:
            self.close()
            raise
        self.store = WorkflowStore(chart, self._client, self._run, None if store is None else str(store))

    def open(
        self, conversation: str | None = None, *, owner: str = "local", wait: bool = True, facts: Facts = None
    ) -> Reply:
        conversation = uuid.uuid4().hex if conversation is None else conversation
        return self._answer(self._caller.request("open", conversation, owner, start=True, facts=facts), wait)

    def send(
        self,
        conversation: str,
        action: Sendable,
        *,
        owner: str = "local",
        wait: bool = True,
        since: int | None = None,
        start: bool = True,
        facts: Facts = None,
    ) -> Reply:
        request = self._caller.request("send", conversation, owner, action, start=start, facts=facts)
        return self._answer(request, wait, since)

    def signal(
        self,
        conversation: str,
        signal: Signal | Mapping[str, Any],
        *,
        id: str | int | None = None,
        owner: str | None = None,
        wait: bool = True,
    ) -> Reply:
        return self._answer(self._caller.request("signal", conversation, owner, signal, id=id), wait)

    def read(self, conversation: str, *, owner: str = "local", wait: bool = False, since: int | None = None) -> Reply:
        request = self._caller.request("read", conversation, owner)
        answer = self.store.excerpt(conversation, since or 0)
        if answer["row"].get("owner", owner) != owner:
            raise _taken(conversation)
        if wait:
            answer = self._run(self._until_idle(request, answer, since or 0))
        return self._caller.reply(Excerpt(answer["row"], answer["journal"]), request, None, since)

    def listen(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        """Hear `Committed` after this engine's own turns, and after the effects that they start."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def close(self) -> None:
        """Calls that are waiting raise. Their conversations go on."""
        with self._closing:
            was_closed, self._is_closed = self._is_closed, True
        if not was_closed:
            asyncio.run_coroutine_threadsafe(_cancel_others(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _answer(self, request: Json, wait: bool, since: int | None = None) -> Reply:
        try:
            answer = self._run(self._update(request, wait, LATEST if since is None else since))
        except _NoAnswerError:
            return self._caller.unconfirmed(request, since)
        status = answer["status"]
        after = 0 if request["verb"] == "open" else min(status["began"], LATEST if since is None else since)
        if wait:
            with suppress(_NoAnswerError):  # The turn keeps its outcome, and the reply shows the effect as running.
                answer = self._run(self._until_idle(request, answer, after))
        if self._listeners and answer["row"]["turn"] > status["began"]:
            self._submit(self._follow(request, answer))
        return self._caller.reply(Excerpt(answer["row"], answer["journal"]), request, status, since)

    async def _until_idle(self, request: Json, answer: Json, after: int) -> Json:
        waiting = {"verb": "read", "conversation": request["conversation"], "owner": answer["row"].get("owner")}
        while answer["row"].get("effect"):
            answer = await self._update(waiting, True, after)
        return answer

    async def _follow(self, request: Json, answer: Json) -> None:
        await self._tell(row := answer["row"])
        if row["effect"] and row["id"] not in self._followed:
            self._followed.add(row["id"])
            try:
                await self._tell((await self._until_idle(request, answer, LATEST))["row"])
            finally:
                self._followed.discard(row["id"])

    async def _tell(self, row: Json) -> None:
        event = Committed(row["id"], row["turn"], row["owner"])
        await asyncio.gather(*(asyncio.to_thread(it, event) for it in tuple(self._listeners)), return_exceptions=True)

    async def _update(self, request: Json, wait: bool, since: int) -> Json:
        request = {**request, "wait": wait, "since": since, "call": uuid.uuid4().hex}
        answer = await self._send(request, request.get("id") or request["call"])
        if answer["call"] != request["call"]:
            # Temporal has answered for an earlier call with this id. The workflow knows whether that was accepted.
            answer = await self._send(request, request["call"])
        if "error" in answer:
            raise getattr(engine, answer["error"][0], TurnchartError)(answer["error"][1])
        return answer

    async def _send(self, request: Json, id: str) -> Json:
        conversation, stage = request["conversation"], WorkflowUpdateStage.ACCEPTED
        try:
            async with asyncio.timeout(ANSWER_WITHIN.total_seconds()):
                if request.get("start"):
                    handle = await self._client.start_update_with_start_workflow(
                        "turn", request, id=id, wait_for_stage=stage, start_workflow_operation=self._start(request)
                    )
                else:
                    running = self._client.get_workflow_handle(self.store.workflow_id(conversation))
                    handle = await running.start_update("turn", request, id=id, wait_for_stage=stage)
            answer: Json = await handle.result()
        except WorkflowUpdateFailedError as error:
            if getattr(error.cause, "type", None) == "owner":
                raise _taken(conversation) from None
            raise _NoAnswerError(f"Temporal could not finish the turn: {error.cause}") from error
        except (RPCError, TimeoutError, WorkflowUpdateRPCTimeoutOrCancelledError) as error:
            if self._is_closed:
                raise asyncio.CancelledError from None
            if (code := getattr(error, "status", None)) == RPCStatusCode.NOT_FOUND and not request.get("start"):
                raise ConversationError(f"There is no conversation {conversation!r}.") from None
            if code in (RPCStatusCode.INVALID_ARGUMENT, RPCStatusCode.NOT_FOUND, RPCStatusCode.PERMISSION_DENIED):
                advice = f" Add it: temporal operator search-attribute create --name {OWNER.name} --type Keyword"
                raise StoreError(f"Temporal refused: {error}.{advice if OWNER.name in str(error) else ''}") from error
            raise _NoAnswerError("Temporal gave no answer. Is a worker running?") from error
        return answer

    def _start(self, request: Json) -> WithStartWorkflowOperation[Conversation, None]:
        return WithStartWorkflowOperation(
            Conversation.run,
            Kept(request["conversation"], request["owner"]),
            id=self.store.workflow_id(request["conversation"]),
            task_queue=task_queue(self.chart),
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
            search_attributes=TypedSearchAttributes([SearchAttributePair(OWNER, digest_of(request["owner"]))]),
        )

    def _submit(self, coroutine: Coroutine[Any, Any, Any]) -> futures.Future[Any]:
        with self._closing:
            if self._is_closed:
                coroutine.close()
                raise TurnchartError("This engine is closed.")
            return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def _run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        try:
            return self._submit(coroutine).result()
        except futures.CancelledError:
            raise TurnchartError("The engine was closed while this call waited.") from None


class _NoAnswerError(StoreError):
    """The update may have been applied, or may yet be."""


def _taken(conversation: str) -> ConversationError:
    return ConversationError(f"The conversation id {conversation!r} is taken by another owner. Choose another.")


async def _cancel_others() -> None:
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
