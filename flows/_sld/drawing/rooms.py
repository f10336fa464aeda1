"""The frames that gather a room's items."""

from collections import defaultdict
from collections.abc import Mapping

from turnchart.flows._sld.drawing.captions import ROOM_FONT_SIZE, text_width
from turnchart.flows._sld.drawing.geometry import Box, around
from turnchart.flows._sld.project import Sheet

_PADDING = 10


def frames(sheet: Sheet, boxes: Mapping[str, Box]) -> list[tuple[str, Box]]:
    """One for a room's items that share a feeder, with all that they feed, if it would hold nothing else."""
    feeder = {connector.target.item: connector.source.item for connector in sheet.connectors.values()}
    groups: dict[str, tuple[str, str | None] | None] = {}
    for start in sheet.items:
        chain: list[str] = []
        above: str | None = start
        while above is not None and above not in groups:
            chain.append(above)
            above = feeder.get(above)
        for id in reversed(chain):
            room, inherited = sheet.items[id].room, groups.get(feeder.get(id, ""))
            groups[id] = inherited if not room or (inherited and inherited[0] == room) else (room, feeder.get(id))
    members = defaultdict(list)
    for id, group in groups.items():
        if group:
            members[group].append(boxes[id])
    found = []
    for group, held in members.items():
        room, box = group[0], around(held).grown(_PADDING)
        right = max(box.right, box.left + text_width(room, ROOM_FONT_SIZE) + 2 * _PADDING)
        box = box._replace(right=right, bottom=box.bottom + ROOM_FONT_SIZE + _PADDING)
        if not any(box.overlaps(other) and groups[id] != group for id, other in boxes.items()):
            found.append((room, box))
    return found
