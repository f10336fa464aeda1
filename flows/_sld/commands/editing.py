"""Planning the commands that add, join, place and delete things."""

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._sld.commands.fitting import cable_updates
from turnchart.flows._sld.commands.joining import can_join, connectors_between, in_feed_order, join, rank
from turnchart.flows._sld.commands.mentions import read_mention
from turnchart.flows._sld.commands.planner import Planner
from turnchart.flows._sld.commands.ratings import OF_A_CABLE, as_settings, name_property
from turnchart.flows._sld.commands.rehearsal import GAP
from turnchart.flows._sld.commands.supplying import feed, is_unfed, supply
from turnchart.flows._sld.project import Connector, Item
from turnchart.flows._sld.telling import first

MOST_AT_ONCE = 100
_FIRST_PLACE = 300
_DROP, _STEP = 120, 100
_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def add(it: Planner) -> None:
    subject = it.command.subject
    if it.command.target.text and subject.text.lower().startswith("the ") and not it.command.part:
        # "Add the fan to the board" is about a fan that is waiting there, if one is.
        waiting = (item for item in it.sheet.items.values() if item.name in subject.kinds and is_unfed(it.sheet, item))
        if any(waiting):
            it.find = evolve(it.find, command=evolve(it.command, subject=read_mention(subject.text)))
            return connect(it)
    kind, count = it.find.kind(), 1 if subject.count is None else subject.count
    if not 1 <= count <= MOST_AT_ONCE:
        raise InputError(f"I can add from 1 to {MOST_AT_ONCE} items at a time.")
    apart = ("x", "y", "material", "Label", "before", *(name for name in OF_A_CABLE if name not in kind.settings))
    properties, incomer = as_settings(kind, {name: value for name, value in it.values.items() if name not in apart})
    properties |= {name_property(kind): it.values["Label"]} if "Label" in it.values else {}
    if it.command.part == "between":
        return _insert(it, properties, incomer)
    if it.command.target.text:
        sample = Item.new("", kind, properties, 0, 0)
        it.targets = it.find.items("target", lambda item: can_join(it.sheet, item, sample), several=False)
    elif cable := [name for name in it.values if name in OF_A_CABLE and name in apart]:
        raise InputError(f"{kind.name} has no {cable[0].lower()}. Its cable has, once it is connected.")
    for target in it.targets:
        if 0 < (free := len(it.sheet.free_outs(target))) < count:
            raise InputError(f"{target.title} has room for only {free} more.")
    x, y = _place(it)
    for _ in range(count):
        item = it.trial.add(kind, properties, x, y)
        x += item.width + GAP
        if incomer:
            it.trial.do("update_item_fields", itemId=item.id, incomer=incomer)
        for target in it.targets:
            _join(it, target, item, (it.command.target.point, ""))
    return it.explain_power()


def _insert(it: Planner, properties: dict[str, str], incomer: dict[str, str]) -> None:
    """Into the connector that feeds the target, or that runs between it and the item named "before"."""
    it.targets = [one] = it.find.items("target", several=False)
    feeds = [index for index, c in it.sheet.attached(one).items() if c.target.item == one.id]
    if "before" in it.values:
        finder = evolve(it.find, command=evolve(it.command, target=read_mention(it.values["before"])))
        feeds = [index for other in finder.candidates("target") for index in connectors_between(it.sheet, one, other)]
    if len(feeds) != 1 or (it.command.subject.count or 1) > 1:
        raise InputError("One item can go into one connection, and I don't find just one there.")
    old, kind = it.sheet.connectors[feeds[0]], it.find.kind()
    above, below = it.sheet.items[old.source.item], it.sheet.items[old.target.item]
    if "Voltage" in kind.settings and below.takes == 1:
        properties = as_settings(kind, {"Phases": "1"})[0] | properties
    it.trial.do("delete_connector", connectorIndex=feeds[0])
    item = it.trial.add(kind, properties, *it.trial.free_place(above.x, (above.y + below.y) / 2))
    if not (item.build.ins and item.build.outs):
        raise InputError(f"Power does not pass through a {kind.name}.")
    if incomer:
        it.trial.do("update_item_fields", itemId=item.id, incomer=incomer)
    for one, other, points in (
        (above, item, (old.source.point, "")),
        (item, below, (item.build.outs[0], old.target.point)),
    ):
        join(it.trial, one, other, points, old.material)
        kept = {name: value for name, value in old.properties.items() if name != "Core"}
        it.trial.do("update_connector", connectorIndex=max(it.trial.sheet.connectors), updates={"properties": kept})


def connect(it: Planner) -> None:
    if not it.command.target.text:
        return _connect_anywhere(it)
    others = it.find.candidates("target")
    it.subjects = it.find.items("subject", lambda one: any(can_join(it.sheet, one, other) for other in others))
    it.targets = it.find.items(
        "target",
        lambda other: any(can_join(it.sheet, one, other) for one in it.subjects),
        several=len(it.subjects) == 1,
    )
    for one in it.subjects:
        for other in it.targets:
            _join(it, one, other, (it.command.subject.point, it.command.target.point))
    return None


def reconnect(it: Planner) -> None:
    """The cable goes with the item."""
    items = it.each(lambda item: not is_unfed(it.sheet, item))
    feeds = {item.id: it.connectors(item)[:1] for item in items if item.build.ins}
    if it.command.target.text:
        present = {it.sheet.connectors[index].source.item for own in feeds.values() for index in own}
        is_same = bool(it.command.target.point)
        it.targets = it.find.items("target", lambda it: it.build.outs and (it.id in present) == is_same, several=False)
    for item in items:
        for index in feeds.get(item.id, ()):
            it.trial.do("delete_connector", connectorIndex=index)
        if not it.targets:
            supply(it.trial, item)
            continue
        old = next((it.sheet.connectors[index] for index in feeds.get(item.id, ())), None)
        _rejoin(it, it.targets[0], it.command.target.point, item, old)


def replace(it: Planner) -> None:
    """One load for another, which takes over its place, its name and its cable."""
    kind = it.find.kind("target")
    for old in it.each():
        kept = {name: old.properties[name] for name in ("Label", "Room", "Note") if name in old.properties}
        it.trial.do("delete_item_from_diagram", itemId=old.id)
        new = it.trial.add(kind, kept | as_settings(kind, it.values)[0], old.x, old.y)
        if old.build.outs or new.build.outs:
            raise InputError("I replace only a load with a load. Add the new one, and move the circuits to it.")
        for cable in it.sheet.attached(old).values():
            _rejoin(it, it.sheet.items[cable.source.item], cable.source.point, new, cable)
    it.subjects = []
    it.explain_power()


def _rejoin(it: Planner, feeder: Item, point: str, item: Item, old: Connector | None) -> None:
    join(it.trial, feeder, item, (point, ""), old.material if old else "")
    if old and not old.virtual and not feeder.is_in_portal:
        kept = {"properties": old.properties, "length": old.length, "laying": old.laying}
        it.trial.do("update_connector", connectorIndex=max(it.trial.sheet.connectors), updates=kept)


def _connect_anywhere(it: Planner) -> None:
    items = sorted(it.each(lambda item: is_unfed(it.sheet, item) or it.command.subject.many), key=rank)
    if it.command.part == "completing":
        for item in items:
            supply(it.trial, item)
    else:
        among = (
            {item.id for item in items}
            if it.command.subject.recent and any(it.build.outs for it in items[:-1])
            else None
        )
        waiting = [item for item in items if is_unfed(it.sheet, item)]
        left = [item for item in waiting if not feed(it.trial, item, it.values.get("material", ""), among=among)]
        if left := [item for item in left if among is None or item is not items[0] or not it.trial.has_steps]:
            it.remedy = f"connect {'everything' if len(left) > 1 else it.name(left[0])}, adding what it needs"
            it.say("left_unconnected", items=", ".join(first([item.title for item in left])), remedy=it.remedy)
    if not (it.trial.has_steps or it.said):
        it.say("nothing_to_connect")


def _join(it: Planner, one: Item, other: Item, points: tuple[str, str]) -> None:
    it.joining = in_feed_order(it.trial.sheet, one, other)
    join(it.trial, one, other, points, it.values.get("material", ""))
    if said := {
        name: value for name, value in it.values.items() if name in OF_A_CABLE and name not in other.kind.settings
    }:
        index = max(it.trial.sheet.connectors)
        it.trial.do(
            "update_connector", connectorIndex=index, updates=cable_updates(it.trial.sheet.connectors[index], said)
        )


def disconnect(it: Planner) -> None:
    indices = {index for item in it.narrowed(it.connectors) for index in it.connectors(item)}
    if not indices:
        raise InputError("There is no such connection to remove.")
    for index in sorted(indices, reverse=True):
        it.trial.do("delete_connector", connectorIndex=index)


def delete(it: Planner) -> None:
    if it.command.subject.point:
        raise InputError('A way cannot be deleted. Disconnect it, or give the board fewer, as in "make it 4 way".')
    for item in it.narrowed(it.connectors if it.command.target.text else bool):
        if it.targets and not it.connectors(item):
            raise InputError(f"{item.title} is not connected to {it.targets[0].title}.")
        if not item.is_in_portal or item.id in it.trial.sheet.items:  # An out portal takes its partner with it.
            it.trial.do("delete_item_from_diagram", itemId=item.id)


def move(it: Planner) -> None:
    items = it.each()
    if "way" in it.values:
        dx, dy = (unit * int(it.values.get("by", _STEP)) for unit in _WAYS[it.values["way"].lower()])
        shift: tuple[float, float] = dx, dy
    else:
        shift = float(it.values["x"]) - items[0].x, float(it.values["y"]) - items[0].y
    it.trial.do("move_items", moves=[{"itemId": i.id, "x": i.x + shift[0], "y": i.y + shift[1]} for i in items])


def rotate(it: Planner) -> None:
    by = int(it.values.get("by", 90))
    for item in it.each():
        it.trial.do("set_item_transform", itemId=item.id, rotation=(item.rotation + by) % 360)


def lock(it: Planner) -> None:
    locked = it.command.verb == "lock"
    for item in it.each(lambda item: item.locked != locked):
        it.trial.do("lock_item", itemId=item.id, locked=locked)


def duplicate(it: Planner) -> None:
    for item in it.find.items("subject"):
        it.trial.do("duplicate_item", itemId=item.id)


def _place(it: Planner) -> tuple[float, float]:
    if "x" in it.values:
        return float(it.values["x"]), float(it.values["y"])
    if it.targets:
        return it.trial.free_place(it.targets[0].x, it.targets[0].y + it.targets[0].height + _DROP)
    return _FIRST_PLACE, max((i.y + i.height + _DROP for i in it.sheet.items.values()), default=_FIRST_PLACE)
