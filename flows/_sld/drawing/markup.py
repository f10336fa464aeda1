"""SVG elements. Everything is built as a tree, so that users' text can only ever be text."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from turnchart.flows._sld.drawing.geometry import Box, Point

INK, FAINT = "#1b1f24", "#59616d"
# What XML cannot hold, what a terminal would obey, and what would reverse the text around it.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def add(parent: Element, tag: str, **attributes: str | float) -> Element:
    return SubElement(parent, tag, {name.rstrip("_").replace("_", "-"): _written(v) for name, v in attributes.items()})


def path(parent: Element, data: str, **attributes: str | float) -> Element:
    return add(parent, "path", d=data, **attributes)


def line(parent: Element, points: Iterable[Point], **attributes: str | float) -> Element:
    return add(parent, "polyline", points=" ".join(f"{number(x)},{number(y)}" for x, y in points), **attributes)


def rectangle(parent: Element, box: Box, **attributes: str | float) -> Element:
    return add(parent, "rect", x=box.left, y=box.top, width=box.width, height=box.height, **attributes)


def dot(parent: Element, x: float, y: float, colour: str = INK) -> None:
    add(parent, "circle", cx=x, cy=y, r=2.5, fill=colour, stroke="none")


def text(parent: Element, words: str, x: float, y: float, size: float, fill: str = INK, **more: str | float) -> None:
    add(parent, "text", x=x, y=y, font_size=size, fill=fill, stroke="none", **more).text = _written(words)


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _written(value: str | float) -> str:
    return _UNFIT.sub(" ", value) if isinstance(value, str) else number(value)
