"""A machine as text in one format, as a folder of files, or as shapes for a page."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from turnchart.diagrams._check.report import Report
from turnchart.diagrams._draw.dot import to_dot
from turnchart.diagrams._draw.marks import Marks
from turnchart.diagrams._draw.mermaid import to_mermaid
from turnchart.diagrams._draw.scene import Notes, with_notes
from turnchart.diagrams._draw.svg import to_shapes, to_svg
from turnchart.diagrams._draw.views import View, scene_of
from turnchart.diagrams._sources import graph_of

Format = Literal["mermaid", "dot", "svg"]
_SUFFIXES: dict[Format, str] = {"mermaid": ".mmd", "dot": ".dot", "svg": ".svg"}


def draw(
    machine: object,
    format: Format = "mermaid",
    *,
    phases: bool = False,
    state: str = "",
    depth: int | None = None,
    around: str = "",
    steps: int = 1,
    fold: bool = True,
    report: Report | None = None,
    notes: Notes | None = None,
) -> str:
    """A chart or `transitions` machine as "mermaid", "dot" or "svg": all of it, its phases, or one compound state.

    `depth` collapses deeper states. `around` keeps the states within `steps` of one. `fold` draws a transition that
    leaves nearly every state of a group as one arrow.

    The problems in `report` are drawn in colour. `notes` adds text, such as a count, to states and arrows.
    """
    view = View(phases, state, depth, around, steps)
    as_spec = format == "mermaid" and view == View() and not notes
    scene = scene_of(graph_of(machine), view, Marks.of(report), fold=fold and not notes, as_spec=as_spec)
    return {"mermaid": to_mermaid, "dot": to_dot, "svg": to_svg}[format](with_notes(scene, notes or {}))


def shapes(machine: object, *, phases: bool = False, state: str = "") -> dict[str, Any]:
    """The SVG picture as JSON, for a page that highlights parts of it.

    Each element has `tag` and `attributes`, and may have `text`, `children`, and the `state` or `arrows` that it draws.
    """
    return to_shapes(scene_of(graph_of(machine), View(phases, state), Marks(), fold=False))


def draw_all(machine: object, folder: str | PathLike[str]) -> list[Path]:
    """Write every view in every format, and remove the views of states that the machine no longer has."""
    graph, folder = graph_of(machine), Path(folder)
    stem = _in_file_name(graph.name)
    views: dict[str, dict[str, Any]] = {stem: {}, f"{stem}.phases": {"phases": True}}
    views |= {
        f"{stem}.state.{_in_file_name(path)}": {"state": path} for path in graph.children() if graph.children(path)
    }
    files = {
        folder / (name + suffix): draw(machine, format, **view)
        for format, suffix in _SUFFIXES.items()
        for name, view in views.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if re.fullmatch(rf"{stem}\.state\.[^.]+", path.stem) and path.suffix in _SUFFIXES.values():
            path.unlink()
    for path, text in files.items():
        path.write_bytes(text.encode())
    return list(files)


def _in_file_name(name: str) -> str:
    return re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):02X}", name)
