"""`turnchart check`: lint a machine, and compare it with its specs."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnchart.hosts.options import ChartName
from turnchart.hosts.printing import plain

if TYPE_CHECKING:
    from turnchart.diagrams import Problem, Report
    from turnchart.diagrams.draw import Format


def check(
    chart: ChartName,
    specs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SPEC]...", help="Markdown or .mmd files, taken together. With none, it only lints."),
    ] = None,
    allow_extra: Annotated[
        bool, typer.Option("--allow-extra", help="Accept states and edges that no spec draws.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
    github: Annotated[bool, typer.Option("--github", help="Print findings as GitHub Actions annotations.")] = False,
    picture: Annotated[
        Path | None,
        typer.Option("--picture", metavar="FILE", help="Draw the differences in colour: .svg, .dot or .mmd."),
    ] = None,
) -> None:
    """Lint a chart or a `transitions` machine, and compare it with the state diagrams in its specs."""
    from turnchart import diagrams
    from turnchart.engine import InputError
    from turnchart.hosts.charts import find

    if as_json and github:
        raise InputError("Choose one of --json and --github.")
    format = _format_of(picture, specs or []) if picture else None
    machine = find(chart)
    report = diagrams.check(machine, *specs or [], allow_extra=allow_extra)
    if as_json:
        print(json.dumps(report.as_json()))
    else:
        for problem in (*report.problems, *report.warnings):
            print(_annotation(problem) if github else plain(str(problem)))
        print(plain(_summary(chart, report)))
    if picture and format:
        _draw(machine, report, picture, format)
    if report.problems:
        raise typer.Exit(1)


def _summary(chart: str, report: "Report") -> str:
    warned = f" {_count(len(report.warnings), 'warning')}." if report.warnings else ""
    if report.problems:
        only_extra = all(problem.is_extra for problem in report.problems)
        advice = " If the specs are meant to be partial, pass --allow-extra." if only_extra else ""
        return f"{chart}: {_count(len(report.problems), 'problem')}.{warned}{advice}"
    if not report.diagrams:
        return f"{chart} passes the lint. No spec was given, so nothing was compared.{warned}"
    arrows = sum(diagram.arrows for diagram in report.diagrams)
    return f"{chart} matches {_count(len(report.diagrams), 'diagram')} with {_count(arrows, 'arrow')}.{warned}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _annotation(problem: "Problem") -> str:
    """A workflow command. GitHub attaches it only to a path from the root of the repository."""
    properties = {"title": f"turnchart: {problem.kind}"}
    if problem.file:
        root, file = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(), Path(problem.file).resolve()
        path = file.relative_to(root) if file.is_relative_to(root) else Path(problem.file)
        properties = {"file": path.as_posix(), "line": str(problem.line), **properties}
    listed = (f"{key}={_escaped(text).replace(':', '%3A').replace(',', '%2C')}" for key, text in properties.items())
    return f"::{problem.severity} {','.join(listed)}::{_escaped(problem.text)}"


def _escaped(text: str) -> str:
    # `plain` spells out a carriage return, so only a newline is left to end the command early.
    return plain(text).replace("%", "%25").replace("\n", "%0A")


def _format_of(picture: Path, specs: list[Path]) -> "Format":
    from turnchart.diagrams.draw import SUFFIXES
    from turnchart.engine import InputError

    if picture.exists() and any(spec.exists() and picture.samefile(spec) for spec in specs):
        raise InputError(f"{picture} is a spec, and the picture would overwrite it. Give another name.")
    for format, suffix in SUFFIXES.items():
        if picture.suffix.lower() == suffix:
            return format
    raise InputError(f"{picture}: a picture's name must end in {', '.join(SUFFIXES.values())}.")


def _draw(machine: object, report: "Report", picture: Path, format: "Format") -> None:
    from turnchart.diagrams.check.picture import marks_of
    from turnchart.diagrams.draw import draw
    from turnchart.diagrams.sources import graph_of
    from turnchart.engine import InputError

    drawn = draw(graph_of(machine), format, marks=marks_of(report))
    try:
        picture.write_text(drawn, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{picture}: cannot be written: {error.strerror or error}") from None
