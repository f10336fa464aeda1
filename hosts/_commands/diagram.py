"""`turnchart diagram`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from turnchart.engine import InputError
from turnchart.hosts._charts import find
from turnchart.hosts._options import ChartName
from turnchart.hosts._printing import plain

Format = Literal["mermaid", "dot", "svg"]
FORMATS: dict[str, Format] = {".mmd": "mermaid", ".dot": "dot", ".svg": "svg"}


def diagram(
    chart: ChartName,
    format: Annotated[Format | None, typer.Option(help="Default: by the suffix of --output, else mermaid.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")] = None,
    phases: Annotated[bool, typer.Option("--phases", help="Draw only the phases.")] = False,
    state: Annotated[str, typer.Option(metavar="PATH", help="Draw one compound state, with its ways in and out.")] = "",
    folder: Annotated[Path | None, typer.Option("--all", metavar="FOLDER", help="Write every view there.")] = None,
) -> None:
    """Draw a chart, or any `transitions` machine."""
    from turnchart.diagrams import draw, draw_all

    if phases and state:
        raise InputError("Give --phases or --state, not both.")
    if folder and (format or output or phases or state):
        raise InputError("--all writes every view in every format, so it takes no other option.")
    machine = find(chart)
    try:
        if folder:
            print(plain("\n".join(f"Wrote {path}" for path in draw_all(machine, folder))))
            return
        format = format or FORMATS.get(output.suffix.lower() if output else "", "mermaid")
        picture = draw(machine, format, phases=phases, state=state).encode()
        if output:
            output.write_bytes(picture)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or output or folder}: {error.strerror}.") from None
    if not output:
        sys.stdout.buffer.write(picture)
