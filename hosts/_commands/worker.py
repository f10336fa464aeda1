"""`turnchart worker`."""

import asyncio
import math
import signal
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Annotated, Any

import typer

from turnchart.engine import Chart, Engine, InputError, StoreError
from turnchart.engine.stores import Store, open_store, redact_location
from turnchart.hosts._charts import find_chart, installed
from turnchart.hosts._commands.run import LogOption, LogUnreadOption, MeaningOption, ModelsOption, models, report_error
from turnchart.hosts._options import ChartNames, StoreOption, store_location
from turnchart.hosts._printing import complain, note

PRUNE_EVERY = 3600.0


def worker(
    charts: ChartNames = None,
    store: StoreOption = None,
    keep_days: Annotated[
        float | None, typer.Option(metavar="N", min=0, help="Prune these charts' conversations after N days unused.")
    ] = None,
    log: LogOption = None,
    model: ModelsOption = None,
    log_unread: LogUnreadOption = False,
    meaning: MeaningOption = False,
    temporal: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Run the conversations that this Temporal server keeps.")
    ] = None,
) -> None:
    """Fire timers and finish the effects that other processes left, until SIGTERM or Ctrl-C."""
    if keep_days is not None and not math.isfinite(keep_days):
        raise InputError("--keep-days needs a number of days.")
    if keep_days is not None and temporal is not None:
        raise InputError("--keep-days prunes a store, and with --temporal no conversation is kept there.")
    found, location = [find_chart(name) for name in dict.fromkeys(charts or installed())], store_location(store)
    with closing(open_store(location)) as opened, _stop_signals() as stopped, ExitStack() as engines:
        if temporal is not None:
            options = {"models": models(model), "log": log, "log_unread": log_unread, "meaning": meaning}
            asyncio.run(_work_for_temporal(found, temporal, stopped, store=opened.location, **options))
            return
        for chart in found:
            engine = Engine(chart, store=opened, models=models(model), log=log, log_unread=log_unread, meaning=meaning)
            engines.enter_context(engine).listen(report_error)
        note(f"Working on {', '.join(chart.name for chart in found)} in {redact_location(location)}.")
        while stopped.empty():
            if keep_days is not None:
                _prune(opened, found, keep_days)
            with suppress(Empty):
                stopped.get(timeout=PRUNE_EVERY)
                return


async def _work_for_temporal(charts: Sequence[Chart], address: str, stopped: SimpleQueue[int], **options: Any) -> None:
    from turnchart.hosts import temporal

    async with AsyncExitStack() as workers:
        for chart in charts:
            await workers.enter_async_context(temporal.worker(chart, address, listener=report_error, **options))
        note(f"Working on {', '.join(chart.name for chart in charts)} for Temporal at {address}.")
        while stopped.empty():
            await asyncio.sleep(0.2)


@contextmanager
def _stop_signals() -> Iterator[SimpleQueue[int]]:
    # Unlike an Event, a SimpleQueue is safe to use from a signal handler.
    caught: SimpleQueue[int] = SimpleQueue()
    before = {number: signal.signal(number, lambda it, _: caught.put(it)) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _prune(store: Store, charts: Sequence[Chart], days: float) -> None:
    try:
        if pruned := sum(store.prune(store.now() - days * 86_400, chart.name) for chart in charts):
            note(f"Conversations deleted: {pruned:,}")
    except StoreError as error:
        complain(error)
