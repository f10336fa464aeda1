"""A scene as a Mermaid state diagram. Ids are full paths, so the whole view can serve as the chart's own spec."""

from collections.abc import Iterator

from turnchart.diagrams._draw.marks import PAINTS
from turnchart.diagrams._draw.scene import Box, Link, Scene
from turnchart.diagrams._graph import ROOT
from turnchart.diagrams._mermaid import escape, safe_id

_INDENT = "    "
# No name gets this id, since `safe_id` escapes the `_x00` in one.
_ANY = "any_x00"


def to_mermaid(scene: Scene) -> str:
    root, links = scene.root, scene.links
    lines = list(_contents(root))
    if any(link.source == ROOT for link in links):
        lines.append(f'state "any state" as {_ANY}')
    # Mermaid moves a state into the last block that names it, so arrows stay outside every block.
    lines += map(_arrow, links)
    lines += _notes(root)
    lines += _colours(root)
    return "stateDiagram-v2\n" + "".join(f"{_INDENT}{line}\n" for line in lines)


def _contents(box: Box) -> Iterator[str]:
    in_regions = box.path != ROOT and len(box.starts) > 1
    if not in_regions:
        yield from (f"[*] --> {safe_id(start)}" for start in box.starts)
    for child in box.children:
        if in_regions and child.path in box.starts:
            yield from ["--"] if child is not box.children[0] else []
            yield f"[*] --> {safe_id(child.path)}"
        yield from _declaration(child)
        if child.final:
            yield f"{safe_id(child.path)} --> [*]"


def _declaration(box: Box) -> Iterator[str]:
    id = safe_id(box.path)
    aliased = f'state "{escape(box.title)}" as {id}'
    if box.children:
        yield f"state {id} {{" if id == box.title else f"{aliased} {{"
        yield from (_INDENT + line for line in _contents(box))
        yield "}"
    else:
        yield aliased
        yield from (f"{id}: {escape(line)}" for line in _details(box))


def _details(box: Box) -> list[str]:
    return [*box.facts, *(f"stays on {caption}" for caption in box.stays)]


def _arrow(link: Link) -> str:
    # Mermaid cannot colour an arrow of a state diagram.
    verdict = [f"({PAINTS[link.tone].meaning})"] if link.tone else []
    label = "<br>".join(escape(line) for line in (*map(str, link.captions), *verdict) if line)
    arrow = f"{safe_id(link.source) if link.source else _ANY} --> {safe_id(link.dest)}"
    return f"{arrow}: {label}" if label else arrow


def _notes(root: Box) -> Iterator[str]:
    """Mermaid allows a compound no description, so its details go in a note."""
    for box in root.walk():
        if box.children and (lines := _details(box)):
            subject, lines = (box, lines) if box is not root else (root.children[0], ["In every state", *lines])
            yield f"note right of {safe_id(subject.path)}: {'<br>'.join(map(escape, lines))}"


def _colours(root: Box) -> Iterator[str]:
    styles: dict[str, str] = {
        tone: f"fill:{paint.fill},stroke:{paint.ink},color:{paint.ink}" for tone, paint in PAINTS.items()
    }
    classes = {box.path: box.tone or box.role for box in root.walk()}
    for name, style in {**styles, "outside": "fill:none,stroke-dasharray:4", "focus": "stroke-width:4px"}.items():
        if members := [path for path, kind in classes.items() if kind == name]:
            yield f"classDef {name} {style}"
            yield from (f"{safe_id(path)}:::{name}" for path in members)
