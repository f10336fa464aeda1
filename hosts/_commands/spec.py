"""`turnchart spec`: the state diagrams in a file, as they are read."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnchart.hosts._options import EncodingOption
from turnchart.hosts._printing import plain

if TYPE_CHECKING:
    from turnchart.diagrams import Diagram


def spec(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Markdown, Mermaid or PlantUML file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list, one item a diagram.")] = False,
    encoding: EncodingOption = None,
) -> None:
    """Print the state diagrams in a Markdown, Mermaid or PlantUML file."""
    from turnchart.diagrams import read_diagrams

    diagrams = read_diagrams(file, encoding=encoding)
    if as_json:
        print(json.dumps([diagram.as_json() for diagram in diagrams]))
    else:
        print(plain("\n\n".join("\n".join(_lines(diagram)) for diagram in diagrams) or f"{file}: no state diagram"))


def _lines(diagram: "Diagram") -> Iterator[str]:
    yield f"{diagram.file}:{diagram.line}"
    yield f"  States ({len(diagram.states)})"
    for node in diagram.states.values():
        kind = f" <<{node.kind}>>" if node.kind != "state" else ""
        parent = f" (in {node.parent})" if node.parent else ""
        yield f"  {node.line:>6}  {node.id}{kind}{parent}{_after_colon('; '.join(node.descriptions))}"
    yield f"  Edges ({len(diagram.edges)})"
    for edge in diagram.edges:
        yield f"  {edge.line:>6}  {edge.source} --> {edge.target}{_after_colon(edge.label)}"


def _after_colon(text: str) -> str:
    return ": " + text.replace("\n", "<br>") if text else ""
