"""The `turnchart` command. Exit status: 0 fine, 1 a check found a difference, 2 bad usage or unreadable input."""

import io
import os
import sys

import typer

from turnchart.engine import TurnchartError
from turnchart.hosts._commands import (
    check,
    conversations,
    data,
    diagram,
    doctor,
    forget,
    new,
    replay,
    run,
    serve,
    spec,
    stats,
    test,
    worker,
)
from turnchart.hosts._printing import complain

app = typer.Typer(
    help="A conversation engine built on explicit state machines.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("run")(run.run)
app.command("import")(data.import_data)
app.command("export")(data.export_data)
app.command("diagram")(diagram.diagram)
app.command("check")(check.check)
app.command("new")(new.new)
app.command("spec")(spec.spec)
app.command("replay")(replay.replay)
app.command("test")(test.play)
app.command("stats")(stats.stats)
app.command("serve")(serve.serve)
app.command("worker")(worker.worker)
app.command("forget")(forget.forget)
app.command("doctor")(doctor.doctor)
app.add_typer(conversations.app, name="conversations")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Pipes and files get UTF-8 whatever the locale; a terminal gets what it can show.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TurnchartError, OSError) as error:
        complain(error)
        sys.exit(2)
