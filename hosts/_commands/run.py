"""`turnchart run`."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from turnchart.engine import Chart, Engine, Event, InputError, Raised, StrandedError
from turnchart.engine.stores import open_store
from turnchart.hosts._charts import find_chart
from turnchart.hosts._options import ChartName, EncodingOption, OwnerOption, StoreOption, store_location
from turnchart.hosts._printing import complain
from turnchart.hosts._reloading import ReloadingEngine

ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="NAME", help="A litellm model; again for tiers 2 and 3. Default: TURNCHART_MODEL."),
]
LogOption = Annotated[Path | None, typer.Option("--log", metavar="FILE", help="Append the replayable log here.")]
LogUnreadOption = Annotated[bool, typer.Option("--log-unread", help="Also log the texts that were not understood.")]
MeaningOption = Annotated[
    bool, typer.Option("--meaning", envvar="TURNCHART_MEANING", help="Match text by meaning, with the local encoder.")
]
LocaleOption = Annotated[
    str | None, typer.Option("--locale", metavar="TAG", help="The user's language, such as de or de-AT.")
]
TimezoneOption = Annotated[
    str | None, typer.Option("--timezone", metavar="NAME", help="The user's time zone, such as Europe/Berlin.")
]
ReloadOption = Annotated[bool, typer.Option("--reload", help="Take up the chart again when its files are edited.")]


def run(
    chart: ChartName,
    json: Annotated[bool, typer.Option("--json", help="Speak the line protocol.")] = False,
    store: StoreOption = None,
    owner: OwnerOption = "local",
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Resume it, or start it.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Start afresh, where a terminal would resume.")] = False,
    log: LogOption = None,
    model: ModelsOption = None,
    now: Annotated[str | None, typer.Option(metavar="TIME", help="Start the clock at this ISO time.")] = None,
    encoding: EncodingOption = None,
    log_unread: LogUnreadOption = False,
    meaning: MeaningOption = False,
    reload: ReloadOption = False,
    locale: LocaleOption = None,
    timezone: TimezoneOption = None,
) -> None:
    """Chat in the terminal, or through piped lines."""
    if json and encoding:
        raise InputError("The line protocol is always UTF-8, so --json takes no --encoding.")
    facts = facts_of(locale, timezone) or None
    options: dict[str, Any] = {"models": models(model), "log": log, "log_unread": log_unread, "clock": _clock(now)}
    with ExitStack() as stack:
        # The chart is found first, so that a mistyped name creates no store.
        opened = cache(lambda: stack.enter_context(closing(open_store(store_location(store)))))

        def start(found: Chart) -> Engine:
            return Engine(found, store=opened(), sweep=False, meaning=meaning, **options)

        reloading = ReloadingEngine(chart, start) if reload else None
        engine = cast(Engine, reloading) if reloading else start(find_chart(chart))
        stack.callback(engine.close)
        engine.listen(report_error)
        if json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            from turnchart.hosts._chat.piped import speak_json, speak_text

            if json:
                return speak_json(engine, conversation, owner, facts)
            return speak_text(engine, conversation, owner, encoding, facts)
        from turnchart.hosts._chat.terminal import Terminal

        if conversation is None and not new:
            conversation = next((row.id for row in engine.store.conversations(engine.chart.name, owner, limit=1)), None)
        try:
            Terminal(engine, conversation, owner, reloading, facts).chat()
        except StrandedError as error:
            raise InputError(f"{error} To start a new one, pass --new and no --conversation.") from error


def models(given: list[str] | None) -> list[str]:
    names = ",".join(given or [os.environ.get("TURNCHART_MODEL", "")]).split(",")
    return [name.strip() for name in names if name.strip()]


def facts_of(locale: str | None, timezone: str | None) -> dict[str, str]:
    """Raises InputError for a bad one, as any engine would, before a store is made or a port is taken."""
    facts = {name: given for name, given in (("locale", locale), ("timezone", timezone)) if given is not None}
    if facts:
        with Engine(Chart("any", ["any"]), sweep=False) as engine:
            engine.open(facts=facts)
    return facts


def report_error(event: Event) -> None:
    if isinstance(event, Raised):
        reference = f" (reference {event.reference})" if event.reference else ""
        complain(f"{type(event.error).__name__}: {event.error}{reference}")


def _clock(start: str | None) -> Callable[[], float]:
    if start is None:
        return time.time
    try:
        moment = datetime.fromisoformat(start)
    except ValueError:
        raise InputError(f"--now needs an ISO time, such as 2026-03-01T12:00:00Z, and not {start!r}.") from None
    if not 1970 <= moment.year < 9999:
        raise InputError("--now needs a year from 1970 to 9998.")
    offset = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.monotonic()
    return lambda: time.monotonic() + offset
