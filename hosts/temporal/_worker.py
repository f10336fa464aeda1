"""A Temporal worker for one chart, and the three activities that its workflows call."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from typing import Any

from temporalio import activity
from temporalio.worker import Worker

from turnchart.engine import Chart, Services, StrandedError, TurnchartError
from turnchart.engine.runtime import Caller, Runner
from turnchart.hosts.temporal._shared import Excerpt, connect, task_queue
from turnchart.hosts.temporal._workflow import HEARTBEAT, STEP_BYTES, Conversation, Json


@asynccontextmanager
async def worker(chart: Chart, address: str, services: Services | None = None, **options: Any) -> AsyncIterator[None]:
    """Take the chart's steps and run its effects, until the block ends. `options` are those of `Runner`."""
    with closing(Runner(chart, services, most_bytes=STEP_BYTES, **options)) as runner:
        activities = _Activities(Caller(chart), runner)
        async with Worker(
            await connect(address),
            task_queue=task_queue(chart),
            workflows=[Conversation],
            activities=[activities.apply, activities.perform, activities.log],
            graceful_shutdown_timeout=HEARTBEAT,
            max_heartbeat_throttle_interval=HEARTBEAT / 4,
            # How long a turn waits for the worker that last had its conversation, which may have died.
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
        ):
            yield


class _Activities:
    def __init__(self, caller: Caller, runner: Runner) -> None:
        self._caller, self._runner = caller, runner

    @activity.defn
    async def apply(self, row: Json, ids: list[Any], request: Json, now: float) -> Json:
        store = Excerpt(row, ids=ids)
        try:
            if request["verb"] == "signalled":
                signal, id = request["signal"], request["signal_id"]
                request = self._caller.request("signal", request["conversation"], None, signal, id=id)
            status, events = await asyncio.to_thread(self._runner.apply, store, request, now)
        except TurnchartError as error:
            return {"error": [type(error).__name__, error.cause if isinstance(error, StrandedError) else str(error)]}
        return {**store.added, "status": status, "events": events}

    @activity.defn
    async def perform(self, row: Json, pictures: list[list[str]]) -> Json:
        beating = asyncio.create_task(_beat())
        try:
            return await self._runner.perform(Excerpt(row, pictures=pictures), row["id"], activity.info().attempt - 1)
        finally:
            beating.cancel()

    @activity.defn
    async def log(self, events: list[Json]) -> None:
        await asyncio.to_thread(self._runner.log, events)


async def _beat() -> None:
    """A heartbeat says that the worker lives, and its answer says if the effect is no longer wanted."""
    while True:
        await asyncio.sleep(HEARTBEAT.total_seconds() / 5)
        activity.heartbeat()
