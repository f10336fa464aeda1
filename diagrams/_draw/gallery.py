"""Every view of a graph as files: `wine.svg`, `wine.phases.svg`, `wine.state.confirming.svg` and so on."""

import re
from collections.abc import Iterable
from pathlib import Path

from turnchart.diagrams._draw.formats import SUFFIXES, Format, draw
from turnchart.diagrams._draw.views import PHASES, WHOLE, View
from turnchart.diagrams._graph import Graph


def gallery(graph: Graph, formats: Iterable[Format] = tuple(SUFFIXES)) -> dict[str, str]:
    """The text of each file, by its name."""
    stem = _in_file_name(graph.name)
    views = {stem: WHOLE, f"{stem}.phases": PHASES}
    for path in graph.children():
        if graph.children(path):
            views[f"{stem}.state.{_in_file_name(path)}"] = View(state=path)
    return {name + SUFFIXES[format]: draw(graph, format, view) for format in formats for name, view in views.items()}


def drawn_before(graph: Graph, folder: Path) -> list[Path]:
    """The files in `folder` that are named as views of this graph."""
    suffixes = "|".join(map(re.escape, SUFFIXES.values()))
    ours = re.compile(rf"{re.escape(_in_file_name(graph.name))}(\.phases|\.state\.[^.]+)?({suffixes})")
    return sorted(path for path in folder.iterdir() if ours.fullmatch(path.name))


def write_gallery(graph: Graph, folder: Path) -> list[Path]:
    """Also removes the views of states that the graph no longer has."""
    files = {folder / name: text for name, text in gallery(graph).items()}
    folder.mkdir(parents=True, exist_ok=True)
    for path in drawn_before(graph, folder):
        if path not in files:
            path.unlink()
    for path, text in files.items():
        path.write_bytes(text.encode())
    return list(files)


def _in_file_name(name: str) -> str:
    return re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):02X}", name)
