"""A project as one SVG document: its sheets one under another, each with a border and a title block."""

from itertools import pairwise
from xml.etree.ElementTree import Element, indent, tostring

from turnchart.flows._sld.drawing.captions import (
    LEADING,
    ROOM_FONT_SIZE,
    Caption,
    cable_caption,
    caption,
    is_crowded,
    text_width,
)
from turnchart.flows._sld.drawing.geometry import Box, Point, around, outline
from turnchart.flows._sld.drawing.markup import FAINT, INK, add, line, number, rectangle, text
from turnchart.flows._sld.drawing.rooms import frames
from turnchart.flows._sld.drawing.routes import routes
from turnchart.flows._sld.drawing.symbols import PHASE_COLOURS, draw_symbol
from turnchart.flows._sld.library import PORTAL
from turnchart.flows._sld.library.kinds import POINT_BOARD, SOURCE
from turnchart.flows._sld.project import Connector, End, Item, Project, Sheet
from turnchart.flows._sld.project.loads import CAUTION, connected_loads
from turnchart.flows._sld.project.network import Network

_MARGIN = 20
_PADDING = 40
_TITLE_HEIGHT = 64
_NARROWEST = 760
_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"


def as_svg(project: Project) -> str:
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": _FONTS})
    add(root, "title").text = "Single-line diagram"
    add(root, "rect", width="100%", height="100%", fill="white")
    painter = _Painter(project)
    pages = [add(root, "g", class_="sheet", fill="none", stroke=INK, stroke_width=1.5) for _ in project.sheets]
    drawings = [add(page, "g", stroke_linecap="round", stroke_linejoin="round") for page in pages]
    extents = [painter.sheet(drawing, sheet) for drawing, sheet in zip(drawings, project.sheets, strict=True)]
    titles = (text_width(sheet.name, 22) + 2 * _PADDING + 120 for sheet in project.sheets)
    width = max(_NARROWEST, *titles, *(extent.width for extent in extents))
    top: float = _MARGIN
    for index, (page, drawing, extent) in enumerate(zip(pages, drawings, extents, strict=True)):
        border = Box(_MARGIN, top, _MARGIN + width, top + extent.height + _TITLE_HEIGHT)
        drawing.set("transform", f"translate({number(border.middle - extent.middle)} {number(top - extent.top)})")
        _title_block(page, border, project.sheets[index].name, f"Sheet {index + 1} of {len(pages)}")
        top = border.bottom + _MARGIN
    size = {"width": number(width + 2 * _MARGIN), "height": number(top)}
    root.attrib |= size | {"viewBox": f"0 0 {size['width']} {size['height']}"}
    indent(root, "")
    return tostring(root, encoding="unicode") + "\n"


def active_sheet(project: Project) -> tuple[Element, Box]:
    """Its drawing alone, in the items' own coordinates, and the space that it takes."""
    style = {"font-family": _FONTS, "fill": "none", "stroke": INK, "stroke-width": "1.5", "stroke-linecap": "round"}
    group = Element("g", style)
    return group, _Painter(project).sheet(group, project.active)


class _Painter:
    def __init__(self, project: Project) -> None:
        self._network = Network(project)
        self._loads = connected_loads(self._network)

    def sheet(self, parent: Element, sheet: Sheet) -> Box:
        """Draw the sheet, and return the space that it takes."""
        behind = add(parent, "g", class_="rooms")
        boxes = {id: self._item(parent, sheet, item) for id, item in sheet.items.items()}
        taken = []
        for index, route in sorted(routes(sheet).items()):
            connector = sheet.connectors[index]
            label = _connector(parent, sheet, connector, route)
            boxes[connector.target.item] = around((boxes[connector.target.item], label))
            taken += [Box(x, y, x, y) for x, y in route]
        for room, box in frames(sheet, boxes):
            rectangle(behind, box, rx=8, stroke="#aab2bd", stroke_width=1, stroke_dasharray="5 4")
            text(behind, room, box.left + 10, box.bottom - 9, ROOM_FONT_SIZE, FAINT, font_weight="bold")
            taken.append(box)
        return around([*boxes.values(), *taken] or [Box(0, 0, 0, 100)]).grown(_PADDING)

    def _item(self, parent: Element, sheet: Sheet, item: Item) -> Box:
        group = add(parent, "g", class_="item", data_id=item.id)
        width, height = item.build.size
        placing = f"translate({number(item.x)} {number(item.y)})"
        if item.rotation:
            placing += f" rotate({number(item.rotation)} {number(item.width / 2)} {number(item.height / 2)})"
        if (item.width, item.height) != (width, height):
            placing += f" scale({item.width / width:.5f} {item.height / height:.5f})"
        wired = {point for point in item.points if sheet.index_at(End(item.id, point)) is not None}
        draw_symbol(add(group, "g", transform=placing), item, wired)
        words = caption(item, self._remark(item))
        _write(group, words)
        return around((outline(item), words.box))

    def _remark(self, item: Item) -> str:
        if item.name == PORTAL:
            project = self._network.project
            far = next((project.sheet_of(partner.id) for partner in self._network.partners(item)), None)
            numbers = (n for n, sheet in enumerate(project.sheets, 1) if sheet is far)
            return f"{'From' if item.is_in_portal else 'To'} sheet {next(numbers)}" if far else "No partner"
        load = self._loads[item.id]
        if load.watts and (item.is_board or item.name in (SOURCE, POINT_BOARD)):
            power = f"{load.watts / 1000:,.1f} kW" if load.watts >= 1000 else f"{load.watts:.0f} W"
            return f"{power}, {load.amperes:,.1f} A"
        return ""


def _connector(parent: Element, sheet: Sheet, connector: Connector, route: list[Point]) -> Box:
    """Draw the connector, and return the space that its caption takes."""
    source, target = sheet.items[connector.source.item], sheet.items[connector.target.item]
    group = add(parent, "g", class_="connector")
    colour = PHASE_COLOURS.get(source.outgoing.get(connector.source.point, {}).get("Phase", ""), INK)
    drawn = line(group, route, stroke=colour, stroke_width=2 if connector.material == "Cable" else 1.2)
    if connector.virtual:
        drawn.set("stroke-dasharray", "6 5")
    x, top = route[-1][0], outline(target).top
    words = cable_caption(connector, x, top, upright=is_crowded(source, target))
    bend = next((y for (a, y), (b, _) in reversed(list(pairwise(route))) if a != b), None)
    if bend is not None and words.box.top < bend < top:  # The drop is too short to write along.
        words = cable_caption(connector, x, top, upright=False)
        if words.box.top < bend:
            words = cable_caption(connector, x, bend, upright=False)
    _write(group, words, FAINT)
    return words.box


def _write(parent: Element, words: Caption, colour: str = INK) -> None:
    box = words.box
    x, top = (box.middle if words.anchor == "middle" else box.left), box.top
    if words.upright:
        parent = add(parent, "g", transform=f"translate({number(box.left)} {number(box.bottom)}) rotate(-90)")
        x = top = 0
    for index, each in enumerate(words.lines):
        style = {"font_weight": "bold"} if index < words.bold else {}
        if words.anchor != "start":
            style["text_anchor"] = words.anchor
        text(parent, each, x, top + words.size * (index * LEADING + 0.95), words.size, colour, **style)


def _title_block(parent: Element, border: Box, name: str, position: str) -> None:
    top = border.bottom - _TITLE_HEIGHT
    rectangle(parent, border)
    line(parent, [(border.left, top), (border.right, top)])
    text(parent, name, border.left + 20, top + 30, 22, font_weight="bold")
    text(parent, f"Single-line diagram. {CAUTION}", border.left + 20, top + 51, 11, FAINT)
    text(parent, position, border.right - 20, top + 30, 15, text_anchor="end")
