"""`turnchart test`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from turnchart.engine import Chart, InputError
from turnchart.hosts._charts import find_chart
from turnchart.hosts._printing import complain, plain

_MOST_MISSED = 10


def play(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Transcripts, or folders with .chat files. Default: this folder."),
    ] = None,
    chart: Annotated[
        str | None, typer.Option("--chart", metavar="CHART", help="Play them on this chart, whichever they name.")
    ] = None,
    missed: Annotated[bool, typer.Option("--missed", help="List every transition that no transcript took.")] = False,
) -> None:
    """Play conversations that are written as text files, and show where the chart does something else."""
    from turnchart.hosts._transcripts.format import read
    from turnchart.hosts._transcripts.running import run

    given, counts = find_chart(chart) if chart else None, Counter[str]()
    taken: dict[Chart, set[Any]] = defaultdict(set)
    for file in dict.fromkeys(file for path in paths or [Path()] for file in _files(path)):
        try:
            for transcript in read(file):
                result = run(transcript, given)
                taken[result.chart].update(edge for step in result.steps for edge in step.edges)
                counts["failed" if result.failure else "passed"] += 1
                if result.failure:
                    print(result.failure, end="\n\n", flush=True)
        except InputError as error:
            counts["unusable"] += 1
            complain(error)
    for played, edges in taken.items():
        print(plain("\n".join(_coverage(played, edges, None if missed else 0 if counts["failed"] else _MOST_MISSED))))
    unusable = f" Files with an error: {counts['unusable']:,}." if counts["unusable"] else ""
    print(f"{counts['passed']:,} passed, {counts['failed']:,} failed.{unusable}")
    raise typer.Exit(2 if counts["unusable"] else 1 if counts["failed"] else 0)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [file for file in path.rglob("*.chat") if not any(it[0] == "." for it in file.relative_to(path).parts)]
    if not found:
        raise InputError(f"There is no .chat file in {path.resolve()}.")
    return sorted(found)


def _coverage(chart: Chart, taken: set[Any], most: int | None) -> Iterator[str]:
    edges = chart.hierarchy.edges
    missed = [edge for edge in edges if edge not in taken]
    listed = missed[:most]
    took = f"{chart.name}: took {len(edges) - len(missed):,} of {len(edges):,} transitions."
    yield f"{took} Never taken:" if listed else took
    for edge in listed:
        guards = {"if": edge.transition.conditions, "unless": edge.transition.unless}
        names = (f"  {word} {getattr(it, '__name__', 'a guard')}" for word, some in guards.items() for it in some)
        yield f"  {edge}{''.join(names)}"
    if listed and listed != missed:
        yield f"  and {len(missed) - len(listed):,} more, which --missed lists"
