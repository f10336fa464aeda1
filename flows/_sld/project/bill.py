"""The bill of materials: what a project is built from, counted."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from turnchart.flows._sld.library import PORTAL, TEXT
from turnchart.flows._sld.library.builds import RATING
from turnchart.flows._sld.library.kinds import SOURCE
from turnchart.flows._sld.library.settings import Properties, magnitude
from turnchart.flows._sld.project.parts import Connector, Item
from turnchart.flows._sld.project.sheets import Project
from turnchart.flows.parts.files import write_csv

_CATEGORIES = ("Supply", "Switchgear", "Breaker", "Accessory", "Load", "Cable")
_NOT_BOUGHT = ("Label", "Room", "Note", "Phase", "Name", "Quantity", "Feed")
_NAMED = ("Way", "Length", "Bars", "Incomer Count", "Outgoing Count", "Avg. Run", "Curve")


class Line(NamedTuple):
    category: str
    item: str
    specification: str
    quantity: float
    unit: str = "each"


def bill(project: Project) -> list[Line]:
    """All sheets. A spare way's breaker is fitted, and counts. A cable with no length is counted in runs."""
    parts = [line for item in project.items() for line in _parts(item)]
    parts += [_cable(c) for sheet in project.sheets for c in sheet.connectors.values() if not c.virtual]
    totals = Counter[Line]()
    for line in parts:
        totals[line._replace(quantity=0)] += line.quantity  # type: ignore[assignment]
    lines = (line._replace(quantity=round(total, 2)) for line, total in totals.items())
    return sorted(lines, key=lambda line: (_CATEGORIES.index(line.category), line.item))


def as_csv(project: Project) -> str:
    rows = ((line.category, line.item, line.specification, amount(line), line.unit) for line in bill(project))
    return write_csv([("Category", "Item", "Specification", "Quantity", "Unit"), *rows])


def amount(line: Line) -> str:
    return f"{line.quantity:.2f}".rstrip("0").rstrip(".")


def _parts(item: Item) -> Iterator[Line]:
    if item.name not in (PORTAL, TEXT):
        category = "Supply" if item.name == SOURCE else "Switchgear" if item.build.outs else "Load"
        yield Line(category, item.name, _specification(item.properties), 1)
    breakers = [*[item.incomer] * len(item.build.ins), *item.outgoing.values()] if item.is_board else []
    for breaker in breakers:
        if RATING in breaker:
            rest = {key: value for key, value in breaker.items() if key not in ("Type", RATING)}
            yield Line("Breaker", breaker.get("Type", "Breaker"), _specification({RATING: breaker[RATING]} | rest), 1)
    for accessory in item.accessories:
        quantity = magnitude(accessory.get("Quantity", "1")) or 1
        named = ((key, value) for key, value in accessory.items() if key not in _NOT_BOUGHT)
        details = ", ".join(value if key in (RATING, "Pole") else f"{key} {value}" for key, value in named)
        yield Line("Accessory", accessory.get("Name", "Accessory"), details, quantity)


def _cable(connector: Connector) -> Line:
    quantity, unit = (connector.length, "m") if connector.length else (1, "run")
    return Line("Cable", connector.material, _specification(connector.properties), quantity, unit)


def _specification(values: Properties) -> str:
    bought = ((key, value) for key, value in values.items() if value and key not in _NOT_BOUGHT)
    return ", ".join(f"{key} {value}" if key in _NAMED else value for key, value in bought)
