"""The words that go with items and connectors, and the room that they need."""

import textwrap
import unicodedata
from typing import NamedTuple

from turnchart.flows._sld.drawing.geometry import Box, around, outline
from turnchart.flows._sld.library import PORTAL, TEXT
from turnchart.flows._sld.library.builds import RATING
from turnchart.flows._sld.library.kinds import SOURCE
from turnchart.flows._sld.library.materials import SETTINGS
from turnchart.flows._sld.project import Connector, Item

FONT_SIZE = 12
LEADING = 1.25
CABLE_FONT_SIZE = 10
ROOM_FONT_SIZE = 13
_GAP = 6
_NARROW, _WIDE = 12, 28
_LONG_REMARK = "100.0 kW, 100.0 A"
_SHORT = {"Aluminium": "Al", "Copper": "Cu", "Armoured": "armoured"}


class Caption(NamedTuple):
    lines: list[str]
    box: Box
    anchor: str
    size: float = FONT_SIZE
    bold: int = 0
    """How many of the first lines are a heading."""
    upright: bool = False


def text_width(text: str, size: float) -> float:
    """A generous guess, since the font is the viewer's."""
    return size * sum(1.05 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw@" else 0.62 for c in text)


def caption(item: Item, remark: str) -> Caption:
    """Under what ends a circuit, and beside anything else, where no connector leaves."""
    box = outline(item)
    if item.name == TEXT:
        size = float(item.properties["FontSize"])
        return _block(item.properties["Text"].splitlines(), box.left, box.top, "start", size)
    columns = _WIDE if item.build.outs or item.name == PORTAL else _NARROW
    heading = textwrap.wrap(item.label.strip() or item.name, columns)
    details = [item.name] if item.label.strip() and item.name != PORTAL else []
    lines = heading + [line for detail in details + _ratings(item) for line in textwrap.wrap(detail, columns)]
    lines += [remark] if remark else []
    if item.build.outs:
        return _block(lines, box.right + 2 * _GAP, box.top, "start", FONT_SIZE, len(heading))
    return _block(lines, box.middle, box.bottom + _GAP, "middle", FONT_SIZE, len(heading))


def footprint(item: Item) -> Box:
    """The item with its caption, and space for what a drawing may add: a remark, and the name of its room."""
    remark = _LONG_REMARK if item.build.outs or item.name == PORTAL else ""
    box = around((outline(item), caption(item, remark).box))
    return box._replace(right=max(box.right, box.left + text_width(item.room, ROOM_FONT_SIZE)))


def is_crowded(source: Item, target: Item) -> bool:
    """Whether a connector has neighbours, so that its caption must run along it."""
    return len(source.build.outs) > 1 or len(target.build.ins) > 1


def cable_caption(connector: Connector, x: float, bottom: float, *, upright: bool) -> Caption:
    """To the right of the last drop, at `x`, and just above the item that it feeds. If `upright`, it reads upwards."""
    values = connector.properties
    if connector.material == "Cable":
        cores = values.get("Core", "").replace(" Core", "C")
        size = " x ".join(filter(None, (cores, values.get("Conductor Size") or values.get("Size"))))
    else:
        size = values.get("Conductor Size", "").replace(" x ", "x")
        own = values.get("Size", "")
        if own != SETTINGS["Wiring"]["Size"].default and own.removesuffix(" sq.mm") not in size:
            size = f"{own} ({size})"  # Only one of the two sizes was edited.
    make = " ".join(_SHORT.get(values[key], values[key]) for key in ("Conductor", "Type") if key in values)
    length = f"{connector.length:g} m" if connector.length else ""
    lines = [line for line in (size.replace(" sq.mm", " mm²"), ", ".join(filter(None, (make, length)))) if line]
    lines = [part for line in lines for part in textwrap.wrap(line, _WIDE)]
    block = _block(lines, 0, 0, "start", CABLE_FONT_SIZE)
    width, height = (block.box.height, block.box.width) if upright else (block.box.width, block.box.height)
    return block._replace(box=Box(0, -height, width, 0).moved(x + 4, bottom - _GAP), upright=upright)


def _ratings(item: Item) -> list[str]:
    values = item.properties
    if item.name == SOURCE:
        return [f"{values['Type']}, {values['Voltage']}, {values['Frequency']}"]
    if item.name == PORTAL:
        return [f"Net {values['NetId']}"] if values["NetId"] else []
    if RATING in values:
        return [f"{values[RATING]}, {values['Voltage']}"]
    if "Way" in values:
        return [f"{values['Way']} way"]
    return [values["Power"]] if "Power" in values else []


def _block(lines: list[str], x: float, top: float, anchor: str, size: float, bold: int = 0) -> Caption:
    width = max((text_width(line, size) for line in lines), default=0)
    left = x - width / 2 if anchor == "middle" else x
    return Caption(lines, Box(left, top, left + width, top + len(lines) * size * LEADING), anchor, size, bold)
