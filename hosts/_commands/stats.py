"""`turnchart stats`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from turnchart.engine import Chart, InputError
from turnchart.hosts._charts import find_chart
from turnchart.hosts._commands.diagram import FORMATS
from turnchart.hosts._options import EncodingOption
from turnchart.hosts._printing import note, plain

if TYPE_CHECKING:
    from turnchart.hosts._stats import Stats


def stats(
    logs: Annotated[list[str], typer.Argument(metavar="LOG...", help="Log files, or - for stdin.")],
    chart: Annotated[str | None, Option("--chart", metavar="CHART", help="Only this chart's conversations.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many states and unread texts to list.")] = 20,
    as_json: Annotated[bool, Option("--json", help="Print one line of JSON a chart.")] = False,
    diagram: Annotated[Path | None, Option(metavar="FILE", help="Draw the counts: .svg, .dot or .mmd.")] = None,
    state: Annotated[str, Option(metavar="PATH", help="Draw only this compound state.")] = "",
    encoding: EncodingOption = None,
) -> None:
    """Count where conversations end, where tasks are given up, and which texts were not understood."""
    from turnchart.hosts._replay.charts import Charts
    from turnchart.hosts._replay.reading import LogReader
    from turnchart.hosts._stats import Stats, as_text

    if diagram and diagram.suffix.lower() not in FORMATS:
        raise InputError(f"{diagram}: a picture's name must end in {', '.join(FORMATS)}.")
    if state and not diagram:
        raise InputError("--state chooses what --diagram draws, so give that too.")
    drawn, reader = find_chart(chart) if chart else None, LogReader(logs, encoding)
    counted: dict[str, Stats] = {}
    with redirect_stdout(sys.stderr):  # A handler may print.
        for recording in reader.read(unread=True):
            if chart and drawn and recording.chart != drawn.name:
                continue
            counted.setdefault(recording.chart, Stats(recording.chart)).add(recording)
            if diagram:
                if len(counted) > 1:
                    raise InputError("These logs hold several charts. Choose the one to draw with --chart.")
                drawn = drawn or Charts(()).find(recording.chart, is_only=True)[1]
                counted[recording.chart].add_arrows(drawn, recording)
    if not counted:
        raise InputError(f"There are no {f'events of {chart}' if chart else 'turnchart events'} in {', '.join(logs)}.")
    found = [it.as_json(top) for _, it in sorted(counted.items())]
    if as_json:
        print(*map(json.dumps, found), sep="\n")
    else:
        print(plain("\n\n".join("\n".join(as_text(it, top)) for it in found)))
    if diagram and drawn:
        _draw(drawn, counted.popitem()[1], diagram, state)
    raise typer.Exit(2 if reader.malformed else 0)


def _draw(chart: Chart, counted: "Stats", file: Path, state: str) -> None:
    from turnchart.diagrams import draw

    picture = draw(chart, FORMATS[file.suffix.lower()], state=state, notes=counted.notes())
    try:
        file.write_text(picture, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
    note(f"Wrote {file}.")
    if partial := counted.replayed_in_part:
        note(f"The arrows' counts are low: {partial:,} of the conversations replay only in part.")
