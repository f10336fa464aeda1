"""`turnchart check`: lint a machine, and compare it with its specs and with stored conversations."""

import json
import os
import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from turnchart.engine import Chart, InputError
from turnchart.engine.text import counted
from turnchart.hosts._commands.diagram import FORMATS, Target
from turnchart.hosts._options import EncodingOption, store_location
from turnchart.hosts._printing import plain

if TYPE_CHECKING:
    from turnchart.diagrams import Problem, Report

_FATES = {
    "fits": "fit as they are",
    "migrates": "would be migrated",
    "doubtful": "would go on unmigrated, and may go wrong",
    "falls-back": "would fall back",
    "stranded": "would be stranded",
}


def check(
    chart: Target,
    specs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SPEC]...", help="Markdown, Mermaid or PlantUML files. With none, it only lints."),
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
    # Not the shared option: TURNCHART_STORE must not make a lint read a live store.
    store: Annotated[
        str | None,
        typer.Option("--store", metavar="PATH_OR_URL", help="Name the stored conversations that could not go on."),
    ] = None,
    encoding: EncodingOption = None,
) -> None:
    """Lint a chart or a `transitions` machine, and compare it with the state diagrams in its specs."""
    from turnchart import diagrams
    from turnchart.hosts._targets import find_machine

    if as_json and github:
        raise InputError("Choose one of --json and --github.")
    if picture:
        _check_picture(picture, specs or [])
    if store == "":
        raise InputError("--store is empty. Give the path of a SQLite file, or a postgresql:// URL.")
    machine = find_machine(chart)
    report = diagrams.check(machine, *specs or [], allow_extra=allow_extra, encoding=encoding)
    result, fates = report.as_json(), Counter[str]()
    if not as_json:
        for problem in (*report.problems, *report.warnings):
            _show(problem, github)
        print(plain(_summary(chart, report)))
    if store:
        stored = next(iter(diagrams.machines_in(machine).values()))
        if not isinstance(stored, Chart):
            raise InputError(f"{chart} is a {type(stored).__name__}, not a turnchart Chart.")
        fates = _check_store(stored, store, result if as_json else None, github)
        result |= {"ok": result["ok"] and not fates["stranded"], "store": {fate: fates[fate] for fate in _FATES}}
    if as_json:
        print(json.dumps(result))
    elif store:
        counts = "".join(f" {words.capitalize()}: {fates[fate]:,}." for fate, words in _FATES.items() if fates[fate])
        print(plain(f"The store holds {counted(fates.total(), 'conversation')} of {chart}.{counts}"))
    if picture:
        try:
            picture.write_text(diagrams.draw(machine, FORMATS[picture.suffix.lower()], report=report), "utf-8")
        except OSError as error:
            raise InputError(f"{picture}: cannot be written: {error.strerror or error}") from None
    if not result["ok"]:
        raise typer.Exit(1)


def _check_store(chart: Chart, store: str, result: dict[str, Any] | None, github: bool) -> Counter[str]:
    """Findings are added to `result`, or else printed as they are made."""
    from turnchart.diagrams import Problem
    from turnchart.engine.replay import forecast

    fates = Counter[str]()
    # A migration may print.
    with redirect_stdout(sys.stderr if result else sys.stdout):
        for found in forecast(chart, store_location(store)):
            fates[found.fate] += 1
            if found.cause:
                message = f"Conversation {found.conversation!r} {_FATES[found.fate]}: {found.cause}."
                problem = Problem(found.fate, message, is_warning=found.fate != "stranded")
                if result:
                    finding = problem.as_json() | {"conversation": found.conversation}
                    result["warnings" if problem.is_warning else "problems"].append(finding)
                else:
                    _show(problem, github)
    return fates


def _show(problem: "Problem", github: bool) -> None:
    print(_annotation(problem) if github else plain(str(problem)))


def _summary(chart: str, report: "Report") -> str:
    warned = f" {counted(len(report.warnings), 'warning')}." if report.warnings else ""
    if report.problems:
        only_extra = all(problem.is_extra for problem in report.problems)
        advice = " If the specs are meant to be partial, pass --allow-extra." if only_extra else ""
        return f"{chart}: {counted(len(report.problems), 'problem')}.{warned}{advice}"
    if not report.diagrams:
        return f"{chart} passes the lint. No spec was given, so nothing was compared.{warned}"
    arrows = sum(diagram.arrows for diagram in report.diagrams)
    return f"{chart} matches {counted(len(report.diagrams), 'diagram')} with {counted(arrows, 'arrow')}.{warned}"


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


def _check_picture(picture: Path, specs: list[Path]) -> None:
    if picture.exists() and any(spec.exists() and picture.samefile(spec) for spec in specs):
        raise InputError(f"{picture} is a spec, and the picture would overwrite it. Give another name.")
    if picture.suffix.lower() not in FORMATS:
        raise InputError(f"{picture}: a picture's name must end in {', '.join(FORMATS)}.")
