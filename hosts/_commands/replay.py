"""`turnchart replay`."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from turnchart.engine import InputError
from turnchart.hosts._options import EncodingOption, StoreOption


def replay(
    context: typer.Context,
    logs: Annotated[
        list[str] | None,
        typer.Argument(metavar="LOG...", help="Log files, or - for stdin. With none: a pipe, or the store."),
    ] = None,
    conversation: Annotated[str | None, Option(metavar="ID", help="Only this conversation.")] = None,
    reference: Annotated[str | None, Option(metavar="REF", help="Only the one with this support reference.")] = None,
    seed: Annotated[str | None, Option("--seed", metavar="SEED", help="Which one, if an id was used twice.")] = None,
    listed: Annotated[bool, Option("--list", help="List the conversations, and replay none.")] = False,
    chart: Annotated[list[str] | None, Option("--chart", metavar="CHART", help="Replay against this chart.")] = None,
    since: Annotated[int, Option("--from", metavar="TURN", min=0, help="Start at the next checkpoint from here.")] = 0,
    until: Annotated[int | None, Option(metavar="TURN", min=1, help="Stop there, and show the full state.")] = None,
    ignore_wording: Annotated[bool, Option("--ignore-wording", help="New wording is no divergence.")] = False,
    json: Annotated[bool, Option("--json", help="Print one line of JSON a conversation.")] = False,
    timeline: Annotated[bool, Option("--timeline", help="Print every timeline, even of many conversations.")] = False,
    emit_test: Annotated[Path | None, Option(metavar="FILE", help="Write the conversation as a pytest case.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write the inspector as one HTML file.")] = None,
    fork: Annotated[bool, Option("--fork", help="Copy it into the store, to go on live from --until.")] = False,
    debug: Annotated[int | None, Option(metavar="TURN", min=1, help="Open the debugger before that step.")] = None,
    store: StoreOption = None,
    encoding: EncodingOption = None,
    transcript: Annotated[Path | None, Option(metavar="FILE", help="Write it as a .chat file, to test with.")] = None,
) -> None:
    """Rebuild conversations from logs or a store, and show where today's code differs."""
    from turnchart.hosts._replay.reading import LogReader
    from turnchart.hosts._replay.session import Session

    names_a_store = getattr(context.get_parameter_source("store"), "name", None) == "COMMANDLINE"
    if not logs and not names_a_store and _is_piped_to():
        logs = ["-"]
    if listed and (emit_test or transcript or html or fork or debug):
        raise InputError("--list replays nothing, so it cannot go with an option that writes, forks or debugs.")
    if debug and "-" in (logs or ()):
        raise InputError("The debugger needs stdin, so give the log as a file.")
    for file in (emit_test, transcript):
        if file and file.exists():
            raise InputError(f"{file} already exists, and was left as it is. Choose another name.")
    if html and html.exists() and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{html} already exists and is not named as a page, so it was left as it is.")
    session = Session(
        reader=LogReader(logs or (), encoding),
        store=store,
        conversation=conversation,
        reference=reference and reference.strip(),
        seed=seed,
        charts=chart or (),
        since=since,
        until=until,
        ignore_wording=ignore_wording,
        as_json=json,
        timelines=timeline,
        test_file=emit_test,
        transcript_file=transcript,
        html_file=html,
        forks=fork,
        debug=debug,
    )
    try:
        raise typer.Exit(session.list_all() if listed else session.replay())
    except RecursionError:
        raise InputError("The log holds an event that is nested too deeply to replay.") from None


def _is_piped_to() -> bool:
    with suppress(OSError, AttributeError):
        return stat.S_IFMT(os.fstat(sys.stdin.fileno()).st_mode) in (stat.S_IFIFO, stat.S_IFREG)
    return False
