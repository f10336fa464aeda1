"""A project in brief, for a model's prompt."""

import json
from collections.abc import Iterable, Iterator, Sized

from turnchart.flows._sld.project.parts import Connector, Item
from turnchart.flows._sld.project.sheets import Project, Sheet

_LONGEST_VALUE = 80
# Characters for each list.
_FOR_SHEETS, _FOR_ITEMS, _FOR_CONNECTORS = 2_000, 12_000, 6_000


def summary(project: Project) -> str:
    """The sheets, and the newest of what is on the active one. Users' text is in JSON strings, one line an entry."""
    sheet = project.active
    return "\n".join(
        [
            f"Sheets: {len(project.sheets)}, items: {project.item_count}, connectors: {project.connector_count}. "
            f"The active sheet is {_json(sheet.name)} ({sheet.id}).",
            *_listed("Sheets", project.sheets, map(_sheet, reversed(project.sheets)), _FOR_SHEETS),
            *_listed(
                "Items on the active sheet",
                sheet.items,
                (_item(sheet, item) for item in reversed(sheet.items.values())),
                _FOR_ITEMS,
            ),
            *_listed(
                "Connectors on the active sheet",
                sheet.connectors,
                (_connector(index, connector) for index, connector in reversed(sheet.connectors.items())),
                _FOR_CONNECTORS,
            ),
        ]
    )


def _listed(heading: str, everything: Sized, newest_first: Iterable[str], room: int) -> Iterator[str]:
    lines = []
    for line in newest_first:
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
    left_out = len(everything) - len(lines)
    yield f"{heading}:" if everything else f"{heading}: none."
    if left_out:
        yield f"({left_out} earlier ones are left out; get_diagram_state_json has them all)"
    yield from reversed(lines)


def _sheet(sheet: Sheet) -> str:
    return f"{sheet.id} {_json(sheet.name)}: {len(sheet.items)} items"


def _item(sheet: Sheet, item: Item) -> str:
    properties = {name: value[:_LONGEST_VALUE] for name, value in item.properties.items()}
    free = ", ".join(sheet.free_ins(item) + sheet.free_outs(item)) or "none"
    locked = " locked" if item.locked else ""
    return f"{item.id} {item.name}{locked} at {item.x:.0f},{item.y:.0f} {_json(properties)} free points: {free}"


def _connector(index: int, connector: Connector) -> str:
    source, target = (f"{end.item[:8]} {end.point}" for end in (connector.source, connector.target))
    return f"{index}: {source} -> {target}, {connector.material}{', virtual' if connector.virtual else ''}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
