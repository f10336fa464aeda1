"""Planning the commands that change what is fitted: properties, breakers, cables and accessories."""

import re
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.text import fold, listed, quoted
from turnchart.flows._sld.commands.planner import Planner
from turnchart.flows._sld.commands.ratings import OF_A_CABLE, as_breaker, as_settings
from turnchart.flows._sld.commands.values import is_at
from turnchart.flows._sld.library.builds import PHASES, RATING, TRIPPING
from turnchart.flows._sld.library.materials import TYPES
from turnchart.flows._sld.library.settings import magnitude
from turnchart.flows._sld.project import Connector, Item
from turnchart.flows._sld.project.findings import INTENDED

_OF_A_BREAKER = (RATING, "Device", "Poles", "Phase", "Label", *TRIPPING)
_NO_DIFFERENCE = 'Give the new value, as in "set it to 32 A", and not the difference.'


def set_properties(it: Planner) -> None:
    if it.command.subject.point:
        it.values = {{"rating": RATING}.get(name.lower(), name.title()): value for name, value in it.values.items()}
        set_breakers(it)
        return
    for item in it.each(lambda item: as_settings(item.kind, it.values)[0].keys() <= item.kind.settings.keys()):
        properties, incomer = as_settings(item.kind, it.values)
        properties = _with_difference(it, item, properties) if it.command.sign else properties
        if RATING in properties and "Power" in item.kind.settings:
            it.remedy = f"set the breaker for {it.name(item)} to {properties[RATING].removesuffix(' A')} A"
            raise InputError(f"{item.title} is rated in watts. The amperes belong to its breaker.")
        if properties:
            it.trial.do("set_item_properties", itemId=item.id, properties=properties)
        if incomer:
            it.trial.do("update_item_fields", itemId=item.id, incomer=incomer)
    it.explain_power()


def _with_difference(it: Planner, item: Item, given: dict[str, str]) -> dict[str, str]:
    """A board goes to the next size that has at least the ways asked for."""
    if "Power" in given and "Power" in item.kind.settings:
        watts = magnitude(item.properties.get("Power", "0")) + it.command.sign * magnitude(given["Power"])
        return {"Power": f"{round(watts, 3):.10g} W"}
    if "Way" in given and "Way" in item.properties:
        sizes = {int(way.removeprefix("2+")): way for way in item.kind.settings["Way"].options}
        wanted = int(item.properties["Way"].removeprefix("2+")) + it.command.sign * int(given["Way"].removeprefix("2+"))
        return {"Way": next((way for size, way in sizes.items() if size >= wanted), str(wanted))}
    raise InputError(_NO_DIFFERENCE)


def set_breakers(it: Planner) -> None:
    if it.command.sign:
        raise InputError(_NO_DIFFERENCE)
    part, point = it.command.part, it.command.subject.point
    breaker = as_breaker(_only(it, (*_OF_A_BREAKER, "ways"), "A breaker"))
    breaker.pop("ways", None)
    is_own = bool(part or point)
    for item in it.each(lambda item: item.is_board or not is_own):
        if point or part in ("ways", "spare"):
            ways = ways_of(item, [point] if point else _numbered(it.values.get("ways", "")))
            ways = [way for way in ways if part != "spare" or way in it.sheet.free_outs(item)]
            it.trial.do("update_item_fields", itemId=item.id, outgoing=[{"Point": way, **breaker} for way in ways])
        elif part == "incomer" or item.is_switch:
            it.trial.do("update_item_fields", itemId=item.id, incomer=breaker)
        elif item.is_board and not re.search(r"(?i)\b(?:feeding|feeds|supplying|protecting)\b", it.command.text):
            raise InputError(f'{item.title} has several breakers. Name "the incomer", or a way, such as "way 2".')
        elif way := it.way_feeding(item):
            it.trial.do("update_item_fields", itemId=way.item, outgoing=[{"Point": way.point, **breaker}])
        else:
            it.remedy = f"connect {it.name(item)}, adding what it needs; {it.command.text}"
            raise InputError(f"No board's way feeds {item.title}, so it has no breaker of its own.")


def ways_of(item: Item, named: list[str]) -> list[str]:
    """All of them if none is named. A way of an HTPN is three points, one for each phase."""
    points = list(item.build.outgoing)
    if not points:
        raise InputError(f"{item.title} has no outgoing breakers.")
    for name in named:
        if not any(is_at(name, point) for point in points):
            raise InputError(f"{item.title} has no way {quoted(name)}. Its ways are: {listed(points)}.")
    return [point for point in points if not named or any(is_at(name, point) for name in named)]


def set_cables(it: Planner) -> None:
    it.values = {name.title(): value for name, value in it.values.items()}
    said = _only(it, OF_A_CABLE, "A cable")
    for index in _cables(it):
        updates = cable_updates(connector := it.sheet.connectors[index], said)
        if it.command.sign:
            updates["length"] = round(connector.length + it.command.sign * float(said["Length"]), 3)
        it.trial.do("update_connector", connectorIndex=index, updates=updates)


def accept_feed(it: Planner) -> None:
    for index in _cables(it):
        it.trial.do("update_connector", connectorIndex=index, updates={"properties": INTENDED})


def cable_updates(connector: Connector, said: dict[str, str]) -> dict[str, Any]:
    updates: dict[str, Any] = {}
    names = {"Insulation": "Type", **{name: name for name in ("Size", "Conductor Size", "Core", "Conductor")}}
    properties = {names[name]: value for name, value in said.items() if name in names}
    if re.fullmatch(r"(?i)twin (?:and|&) earth|t ?& ?e", properties.get("Core", "")):
        properties = {"Type": "PVC", "Conductor": "Copper", **properties, "Core": "3"}
    if "Core" in properties:
        properties["Core"] = {"single": "1", "twin": "2"}.get(properties["Core"].lower(), properties["Core"])
    # "Cable" is also the everyday word for wiring, so beside other values it changes no material.
    asked = said.get("Material", "").title()
    needs_cable = "Core" in said or fold(said.get("Insulation", "fr")) not in map(fold, TYPES["Wiring"])
    if (asked and (asked != "Cable" or len(said) == 1)) or (needs_cable and connector.material == "Wiring"):
        updates["materialType"] = asked or "Cable"
    if "Size" in properties and updates.get("materialType", connector.material) == "Wiring":
        # The live conductors take the new size, and the earth keeps its own.
        old = connector.properties.get("Conductor Size", "2 x 1.5 + 1 x 1.5")
        size = re.match(r"[\d.]*", properties["Size"])
        if size and size[0] and re.match(r"\d x [\d.]+", old):
            properties.setdefault("Conductor Size", re.sub(r"(?<=x )[\d.]+", size[0], old, count=1))
    for name in ("Length", "Laying"):
        if name in said:
            updates[name.lower()] = said[name]
    return updates | ({"properties": properties} if properties else {})


def fit(it: Planner) -> None:
    if not it.values["Name"]:
        raise InputError('Say which accessory, as in "add a surge protector to the DB".')
    for item in it.each(lambda item: item.build.outs):
        new = {name: value for name, value in it.values.items() if name != "Quantity"}
        same = [one for one in item.accessories if _is_like(one, new)]
        count = sum(magnitude(one.get("Quantity", "1")) for one in (*same, it.values))
        others = [one for one in item.accessories if one not in same]
        it.trial.do("update_item_fields", itemId=item.id, accessories=[*others, {**new, "Quantity": f"{count:g}"}])


def unfit(it: Planner) -> None:
    name = fold(it.values["Name"])

    def named(item: Item) -> list[dict[str, str]]:
        return [one for one in item.accessories if not name or name in map(fold, one.values())]

    for item in it.each(named):
        if not (going := named(item)):
            raise InputError(f"{item.title} has no such accessory.")
        kept = [one for one in item.accessories if one not in going]
        left = magnitude(going[0].get("Quantity", "1")) - float(it.values.get("Quantity", "inf"))
        kept += [{**going[0], "Quantity": f"{left:g}"}, *going[1:]] if left > 0 else []
        it.trial.do("update_item_fields", itemId=item.id, accessories=kept)


def _is_like(old: dict[str, str], new: dict[str, str]) -> bool:
    return {name: value.removesuffix(" A") for name, value in old.items() if name != "Quantity"} == new


def _cables(it: Planner) -> list[int]:
    indices: list[int] = []
    for item in it.narrowed(it.connectors):
        if not (own := it.connectors(item)) and not it.command.subject.many:
            to = "".join(f" to {it.name(other)}" for other in it.targets[:1])
            it.remedy = f"connect {it.name(item)}{to}; {it.command.text}"
            raise InputError(f"There is no such cable at {item.title}. Connect it first.")
        indices += [index for index in own if not (it.command.subject.many and it.sheet.connectors[index].virtual)]
    if not indices:
        raise InputError("There is no such cable.")
    return list(dict.fromkeys(indices))


def _only(it: Planner, names: tuple[str, ...], of: str) -> dict[str, str]:
    if others := [name for name in it.values if name not in names]:
        raise InputError(f"{of} has no {others[0].lower()}.")
    if it.values.get("Phase", "Red").title() not in PHASES:
        raise InputError(f"A phase is {listed(PHASES, joint='or')}.")
    return dict(it.values)


def _numbered(ways: str) -> list[str]:
    spans = re.findall(r"(\d+)(?:(?: to | ?- ?)(?:out|way )?(\d+))?", ways)
    ends = (sorted((int(first), int(last or first))) for first, last in spans)
    return [f"out{number}" for first, last in ends for number in range(first, last + 1)]
