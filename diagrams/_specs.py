"""Finding the state diagrams in a file."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from turnchart.diagrams import _plantuml as plantuml
from turnchart.diagrams._mermaid import Diagram
from turnchart.diagrams._mermaid import reader as mermaid
from turnchart.diagrams._mermaid.decoding import read_text

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdx"}
_PLANTUML_SUFFIXES = {".puml", ".plantuml", ".pu", ".iuml", ".wsd"}


def read_diagrams(path: str | PathLike[str], *, encoding: str | None = None) -> list[Diagram]:
    """The state diagrams in a Markdown, Mermaid or PlantUML file, in order. Other kinds of diagram are passed over."""
    return diagrams_in(read_text(Path(path), encoding), Path(path))


def diagrams_in(text: str, path: Path) -> list[Diagram]:
    """The content decides, since .mmd files get fences pasted in."""
    file, suffix, lower = str(path), path.suffix.lower(), text.lower()
    if "statediagram" not in lower and "uml" not in lower and suffix not in _PLANTUML_SUFFIXES:
        return []
    if suffix not in _MARKDOWN_SUFFIXES and mermaid.opens_with_header(text):
        return [mermaid.parse(text, file)]
    from turnchart.diagrams._markdown import fences

    found = list(fences(text))
    if drawn := [fence for fence in found if fence[0] or plantuml.opens_with_header(fence[1])]:
        return [diagram for fence in drawn for diagram in _fenced(file, *fence)]
    if suffix in _MARKDOWN_SUFFIXES:
        return [mermaid.parse(text, file)] if mermaid.is_whole_document(text) else []
    if suffix in _PLANTUML_SUFFIXES or "@startuml" in lower:
        return list(plantuml.parse(text, file))
    return [mermaid.parse(text, file)] if mermaid.is_meant_as_state_diagram(text) else []


def _fenced(file: str, language: str, source: str, line: int) -> Iterator[Diagram]:
    if language != "mermaid":
        yield from plantuml.parse(source, file, line)
    elif mermaid.is_meant_as_state_diagram(source):
        yield mermaid.parse(source, file, line)
