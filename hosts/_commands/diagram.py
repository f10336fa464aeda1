"""`turnchart diagram`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from turnchart.engine import InputError
from turnchart.hosts._charts import find
from turnchart.hosts._options import ChartName
from turnchart.hosts._printing import plain


class FormatName(StrEnum):
    MERMAID = "mermaid"
    DOT = "dot"
    SVG = "svg"


def diagram(
    chart: ChartName,
    format: Annotated[FormatName | None, typer.Option(help="Default: by the suffix of --output, else mermaid.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")] = None,
    phases: Annotated[bool, typer.Option("--phases", help="Draw only the phases.")] = False,
    state: Annotated[str, typer.Option(metavar="PATH", help="Draw one compound state, with its ways in and out.")] = "",
    folder: Annotated[Path | None, typer.Option("--all", metavar="FOLDER", help="Write every view there.")] = None,
) -> None:
    """Draw a chart, or any `transitions` machine."""
    from turnchart.diagrams._draw import SUFFIXES, View, draw
    from turnchart.diagrams._draw.gallery import write_gallery
    from turnchart.diagrams._sources import graph_of

    if phases and state:
        raise InputError("Give --phases or --state, not both.")
    if folder and (format or output or phases or state):
        raise InputError("--all writes every view in every format, so it takes no other option.")
    graph = graph_of(find(chart))
    try:
        if folder:
            print(plain("\n".join(f"Wrote {path}" for path in write_gallery(graph, folder))))
            return
        wanted = (
            name
            for name, suffix in SUFFIXES.items()
            if (name == format if format else output and output.suffix.lower() == suffix)
        )
        picture = draw(graph, next(wanted, "mermaid"), View(phases, state)).encode()
        if output:
            output.write_bytes(picture)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or output or folder}: {error.strerror}.") from None
    if not output:
        sys.stdout.buffer.write(picture)
