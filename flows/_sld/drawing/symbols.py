"""Each item's symbol, drawn at its library size with its top left corner at the origin."""

from collections.abc import Collection
from itertools import groupby
from xml.etree.ElementTree import Element

from turnchart.flows._sld.drawing.geometry import Box, across
from turnchart.flows._sld.drawing.markup import FAINT, INK, add, dot, line, path, rectangle, text
from turnchart.flows._sld.library import PORTAL
from turnchart.flows._sld.library.builds import RATING
from turnchart.flows._sld.library.kinds import POINT_BOARD, SOCKET_BOARD, SOURCE
from turnchart.flows._sld.library.settings import Properties
from turnchart.flows._sld.project import Item

PHASE_COLOURS = {"Red": "#c62828", "Yellow": "#b58500", "Blue": "#1558b0"}
_ENCLOSURE = "#f6f8fa"
_BUSBAR = 72
_LONGEST_TYPE = 8


def _circle(x: int, y: int, radius: int) -> str:
    return f"M{x - radius} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0"


_OUTLINES = {
    SOURCE: f"{_circle(30, 25, 24)}M16 25q7-16 14 0t14 0M30 49V60",
    "Main Switch": "M50 0V34M43 34h14M50 100V68L33 37",
    "Change Over Switch": f"M25 0V30M75 0V30{_circle(25, 33, 3)}{_circle(75, 33, 3)}M50 100V72L27 38",
    SOCKET_BOARD: "M30 0V26M10 46a20 20 0 0 1 40 0M14 26H46",
    "Bulb": f"M30 0V16{_circle(30, 34, 18)}M17.3 21.3l25.4 25.4M42.7 21.3L17.3 46.7",
    "Tube Light": "M30 0V29M5 29H55M5 39H55M5 23V45M55 23V45",
    "Ceiling Fan": f"M30 0V30{_circle(30, 34, 4)}M26 34C-4 12-4 56 26 34M34 34C64 12 64 56 34 34",
    "Exhaust Fan": f"M30 0V12M8 12h44v44H8z{_circle(30, 34, 18)}M30 34C9 18 9 50 30 34S51 50 30 34",
    "Call Bell": "M30 0V22M10 42a20 20 0 0 1 40 0zM30 42v4" + _circle(30, 49, 3),
    "AC Point": "M30 0V16M3 16h54v36H3zM3 45h54M30 20v21M21 25l18 11M39 25L21 36",
    "Geyser Point": "M30 0V10M20 10h20q7 0 7 7v32q0 7-7 7H20q-7 0-7-7V17q0-7 7-7M30 10v10l-9 4 18 6-18 6 18 6-9 4",
}


def draw_symbol(parent: Element, item: Item, wired: Collection[str]) -> None:
    """`wired` holds the points that have a connector."""
    width, height = item.build.size
    if item.outgoing or item.name == POINT_BOARD or RATING in item.properties:
        rectangle(parent, Box(0, 0, width, height), fill=_ENCLOSURE)
    if item.is_board:
        _board(parent, item, wired)
    elif item.name == POINT_BOARD:
        _switch_board(parent, item, wired)
    elif item.name == PORTAL:
        path(parent, "M8 0H52V22L30 40L8 22z", fill=_ENCLOSURE)
        text(parent, item.properties["Direction"].upper(), 30, 19, 11, text_anchor="middle", font_weight="bold")
    elif item.name in _OUTLINES:
        path(parent, _OUTLINES[item.name])


def _board(parent: Element, item: Item, wired: Collection[str]) -> None:
    width, height = item.build.size
    for point in item.build.ins:
        x = across(item, point) * width
        if item.incomer:
            _breaker(parent, x, 0, 22, _BUSBAR)
            text(parent, item.incomer[RATING], x + 9, 31, 11, font_weight="bold")
            text(parent, _make(item.incomer), x + 9, 44, 9)
        else:
            line(parent, [(x, 0), (x, _BUSBAR)])
    places = {point: across(item, point) * width for point in item.outgoing}
    reach = width / len(places) / 2
    # Neighbours on one phase share a stretch of the bar in that phase's colour.
    for phase, points in groupby(places, lambda point: item.outgoing[point].get("Phase", "")):
        xs = [places[point] for point in points]
        ends = [(max(xs[0] - reach, 12), _BUSBAR), (min(xs[-1] + reach, width - 12), _BUSBAR)]
        line(parent, ends, stroke=PHASE_COLOURS.get(phase, INK), stroke_width=4, stroke_linecap="butt")
    for point, breaker in item.outgoing.items():
        x, colour = places[point], INK if point in wired else FAINT
        way = add(parent, "g", stroke=colour)
        phase = breaker.get("Phase", "")
        name = phase[:1] + point.removeprefix("out").partition("_")[0]
        text(way, name, x + 4, _BUSBAR + 15, 10, PHASE_COLOURS.get(phase, colour), font_weight="bold")
        if RATING in breaker:
            _breaker(way, x, _BUSBAR, 100, height)
            text(way, breaker[RATING].replace(" ", ""), x + 3, 139, 9, colour, font_weight="bold")
            text(way, _make(breaker), 0, 0, 8, colour, transform=f"translate({x - 5:.1f} {height - 4}) rotate(-90)")
        else:
            line(way, [(x, _BUSBAR), (x, height)])
        if point not in wired:
            text(way, "spare", x + 3, height - 6, 8, colour)
        dot(way, x, _BUSBAR)


def _switch_board(parent: Element, item: Item, wired: Collection[str]) -> None:
    width, height = item.build.size
    places = {point: across(item, point) * width for point in item.build.outs}
    line(parent, [(width / 2, 0), (width / 2, 36)])
    line(parent, [(min(places.values()), 36), (max(places.values()), 36)], stroke_width=2.5)
    for point, x in places.items():
        colour = INK if point in wired else FAINT
        path(
            parent,
            f"M{x:.1f} 36V62M{x:.1f} {height}V86l-8-22",
            stroke=colour,
            stroke_width=1.5 if point in wired else 0.7,
        )
        text(parent, point.removeprefix("out"), x + 3, height - 6, 8, colour)


def _breaker(parent: Element, x: float, top: float, contact: float, bottom: float) -> None:
    """An open contact, with the cross that marks a circuit breaker."""
    path(parent, f"M{x:.1f} {top}V{contact}m-3.5-3.5l7 7m0-7l-7 7M{x:.1f} {bottom}V{contact + 24}l-10-21")


def _make(breaker: Properties) -> str:
    type = breaker.get("Type", "")
    return f"{breaker['Pole']} {type if len(type) <= _LONGEST_TYPE else type[: _LONGEST_TYPE - 1] + '…'}"
