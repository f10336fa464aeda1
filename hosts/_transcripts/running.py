"""A transcript from its chart's name to its report, for the command and for pytest alike."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import frozen

from turnchart.engine import Chart, InputError, Said, TurnchartError
from turnchart.engine.interpreter import Step
from turnchart.hosts._charts import find_chart
from turnchart.hosts._printing import plain
from turnchart.hosts._transcripts.checks import Observed
from turnchart.hosts._transcripts.format import Exchange, Transcript
from turnchart.hosts._transcripts.player import BadLineError, MismatchError, Player
from turnchart.hosts._transcripts.writing import chips_line, run_line


@frozen
class Result:
    chart: Chart
    steps: list[Step]
    failure: str | None


def run(transcript: Transcript, chart: Chart | None = None) -> Result:
    """It ends at the first exchange that differs. Raises InputError for a transcript that cannot be played."""
    player, failure = Player(chart or _chart_of(transcript), transcript), None
    for exchange in transcript.exchanges:
        try:
            player.play(exchange)
        except MismatchError as mismatch:
            failure = plain("\n".join(_report(transcript, exchange, mismatch, player.observed)))
            break
    return Result(player.chart, player.driver.steps if player.driver else [], failure)


def _chart_of(transcript: Transcript) -> Chart:
    """A module is looked for beside the file, and in the folders above it, before the usual places."""
    if (line := transcript.settings.get("chart")) is None:
        raise InputError(f"{transcript.file}:1: Name the chart at the top, as in 'chart: module:attribute'.")
    module = line.value.rpartition(":")[0].removesuffix(".py").replace("/", ".")
    relative = f"{module.replace('.', '/')}.py"
    try:
        folders = transcript.file.resolve().parents if module.replace(".", "_").isidentifier() else ()
        folder = next((folder for folder in folders if (folder / relative).is_file()), None)
        if folder and module not in sys.modules:
            sys.path.insert(0, str(folder))
        chart = find_chart(line.value)
    except (TurnchartError, OSError) as error:
        raise BadLineError(transcript, line, str(error)) from error
    if folder and (loaded := Path(sys.modules[module].__file__ or "").resolve()) != (folder / relative).resolve():
        raise BadLineError(transcript, line, f"{loaded} is already imported as {module}. Rename one of the two.")
    return chart


def _report(transcript: Transcript, exchange: Exchange, error: MismatchError, seen: Observed | None) -> Iterator[str]:
    first = error.problems[0][0] or transcript
    yield f"{transcript.file}:{first.number}: {transcript.title}"
    if first is transcript:
        yield _indented(f"^ {error.problems[0][1]}")
    for line in filter(None, [exchange.move, *exchange.checks]):
        yield f"{line.number:>6} | {line.source}"
        yield from (_indented(f"^ {problem}") for blamed, problem in error.problems if blamed is line)
    if seen:
        yield "  What happened:"
        yield from map(_indented, map(_event, seen.events))
        yield from map(_indented, chips_line(seen.last))
        yield _indented(f"state: {seen.last.state}")


def _event(event: Said | tuple[str, dict[str, Any]]) -> str:
    return "< " + event.text.replace("\n", "\n< ") if isinstance(event, Said) else run_line(*event)


def _indented(text: str) -> str:
    return " " * 9 + text.replace("\n", "\n" + " " * 9)
