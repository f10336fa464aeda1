"""A conversation as a workflow.

Each step is a local activity, so the history holds its result, and replaying the history runs none of the chart's code.
A chart can then change without the workflow's past changing with it, and an effect keeps the key that it was given.
"""

import asyncio
import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

Json = dict[str, Any]

# All that continues as new is one payload, of which Temporal takes 2 MiB.
STEP_BYTES, JOURNAL_BYTES, REQUEST_BYTES, IDS_KEPT = 500_000, 300_000, 1_000_000, 10_000
TURNS_KEPT = 200
HEARTBEAT = timedelta(seconds=5)
_RUNS = RetryPolicy(maximum_attempts=5)
_MINUTE = timedelta(minutes=1)


@dataclass
class Kept:
    """What one run hands to the next."""

    conversation: str
    owner: str
    row: Json = field(default_factory=dict)
    journal: list[str] = field(default_factory=list)
    """The latest records, which end with the row's turn."""
    pictures: list[list[str]] = field(default_factory=list)
    """Digest and base64, the latest last."""
    ids: list[str] = field(default_factory=list)
    """Digests of the latest accepted turns' ids."""
    end: Json | None = None
    """The end of the effect, until a worker has been able to apply it."""


@workflow.defn(name="turnchart", sandboxed=False)
class Conversation:
    @workflow.init
    def __init__(self, kept: Kept) -> None:
        self._kept, self._lock, self._is_ending = kept, asyncio.Lock(), False
        self._logging: set[asyncio.Future[Any]] = set()

    @workflow.run
    async def run(self, kept: Kept) -> None:
        with suppress(TimeoutError):
            await workflow.wait_condition(lambda: bool(kept.row), timeout=None if kept.row else _MINUTE)
        timers = asyncio.create_task(self._fire_timers())
        while kept.row and not _is_long():
            await workflow.wait_condition(lambda: bool(kept.row["effect"]) or _is_long())
            if not _is_long():
                await self._run_effect()
        self._is_ending = True
        await timers
        await workflow.wait_condition(lambda: workflow.all_handlers_finished() and not self._logging)
        if kept.row:
            workflow.continue_as_new(kept)

    @workflow.update
    async def turn(self, request: Json) -> Json:
        """With `wait`, it ends when the effects do, or when this run does."""
        answer = {} if request["verb"] == "read" else await self._apply(request)
        if "error" in answer:
            return {**answer, "call": request["call"]}
        if request["wait"]:
            await workflow.wait_condition(lambda: not self._kept.row.get("effect") or self._is_ending)
        after = 0 if request["verb"] == "open" else answer.get("status", {}).get("began", request["since"])
        return {**answer, **self.read(min(after, request["since"])), "call": request["call"]}

    @turn.validator
    def _check_owner(self, request: Json) -> None:
        """Before the history has it, so that nobody can write in another's."""
        if request["owner"] not in (None, self._kept.owner):
            raise ApplicationError("another owner", type="owner")

    @workflow.signal
    async def signal(self, signal: Json, id: str | int | None = None) -> None:
        """For other workflows and Temporal's own tools, which get no reply."""
        await workflow.wait_condition(lambda: bool(self._kept.row) or self._is_ending)
        answer = await self._apply({"verb": "signalled", "signal": signal, "signal_id": id})
        if "error" in answer or answer["status"]["outcome"] not in ("accepted", "duplicate"):
            workflow.logger.warning("A signal was not taken: %s", answer.get("error") or answer["status"]["outcome"])

    @workflow.query
    def read(self, after: int) -> Json:
        """The row, with its last record and any others after this turn."""
        row = self._kept.row
        return {"row": row, "journal": self._kept.journal[-max(row.get("turn", 0) - after, 1) :]}

    @workflow.query
    def picture(self, digest: str) -> str | None:
        return next((data for name, data in self._kept.pictures if name == digest), None)

    async def _apply(self, request: Json, visit: object = None, earliest: float = 0.0) -> Json:
        """Gives a `status` or an `error`. With a `visit`, the request is dropped if that effect is over."""
        kept = self._kept
        async with self._lock:
            if visit and visit != self._visit():
                return {}
            # The client may repeat a call that has no id, and Temporal knows it again only within one run.
            if (call := digest_of(request["call"]) if "call" in request else None) in kept.ids:
                request = {"verb": "due"}
            request = {**request, "conversation": kept.conversation}
            done: Json = await workflow.execute_local_activity(
                "apply",
                args=[kept.row, kept.ids, request, max(workflow.time(), earliest)],
                start_to_close_timeout=_MINUTE,
                retry_policy=_RUNS,
            )
            if done.get("journal"):
                self._keep(done, call)
            if done.get("events"):
                logging = workflow.start_activity(
                    "log", done["events"], start_to_close_timeout=2 * HEARTBEAT, retry_policy=_RUNS
                )
                self._logging.add(logging)
                logging.add_done_callback(self._logged)
            return {name: done[name] for name in ("status", "error") if name in done}

    def _keep(self, done: Json, call: str | None) -> None:
        kept = self._kept
        kept.row = done["row"]
        kept.journal = _latest([*kept.journal, *done["journal"]][-TURNS_KEPT:], JOURNAL_BYTES)
        if done["pictures"]:
            kept.pictures = _latest([*kept.pictures, *done["pictures"]], REQUEST_BYTES)
        is_taken = call and done["status"]["outcome"] == "accepted"
        kept.ids = [*kept.ids, *(done["ids"] or ([call] if is_taken else []))][-IDS_KEPT:]

    def _logged(self, logging: asyncio.Future[Any]) -> None:
        self._logging.discard(logging)
        _ignore(logging)

    def _visit(self) -> tuple[str, int] | None:
        """A write that is tried again may have the key that it had before, but never the fence."""
        row = self._kept.row
        return (row["effect"], row["fence"]) if row["effect"] else None

    async def _run_effect(self) -> None:
        kept, visit = self._kept, self._visit()
        if not kept.end:
            pictures = [picture for picture in kept.pictures if picture[0] in kept.row["snapshot"]]
            # The activity keeps the chart's timeout and retries. Temporal's own are for a worker that dies.
            running = workflow.start_activity(
                "perform",
                args=[kept.row, pictures],
                start_to_close_timeout=timedelta(days=365),
                heartbeat_timeout=HEARTBEAT,
                retry_policy=_RUNS,
                summary=json.loads(kept.row["snapshot"])["effect"]["name"],
            )
            await workflow.wait_condition(lambda: running.done() or self._visit() != visit)
            if not running.done():
                running.add_done_callback(_ignore)
                running.cancel()
                return
            try:
                kept.end = running.result()
            except ActivityError:
                kept.end = {"verb": "interrupted"}
        if "error" in await self._apply(kept.end or {}, visit):
            await workflow.sleep(HEARTBEAT)  # A worker with another version of the chart may be able to.
            if self._visit() == visit:
                return
        kept.end = None

    async def _fire_timers(self) -> None:
        while not self._is_ending:
            due = self._kept.row["due"]
            if due is None or due > workflow.time():
                with suppress(TimeoutError):
                    await workflow.wait_condition(
                        lambda: self._kept.row["due"] != due or self._is_ending,  # noqa: B023 - it is awaited here
                        timeout=None if due is None else max(due - workflow.time(), 0.001),
                    )
                    continue
            if "error" in await self._apply({"verb": "due"}, earliest=due):
                await workflow.sleep(HEARTBEAT)


def digest_of(id: str) -> str:
    return hashlib.blake2b(id.encode(), digest_size=8).hexdigest()


def _is_long() -> bool:
    return workflow.info().is_continue_as_new_suggested()


def _ignore(ended: asyncio.Future[Any]) -> None:
    if not ended.cancelled():
        ended.exception()


def _latest(items: list[Any], most_bytes: int) -> list[Any]:
    """As many of the last items as fit, and at least one."""
    sizes = [len(json.dumps(item)) for item in items]
    first, total = 0, sum(sizes)
    while total > most_bytes and first < len(items) - 1:
        first, total = first + 1, total - sizes[first]
    return items[first:]
