"""The tools that add, change and delete items."""

from typing import Annotated

from attrs import evolve
from pydantic import Field

from turnchart.engine import InputError
from turnchart.engine.text import listed
from turnchart.flows._sld.library import KINDS, PORTAL, kind_named
from turnchart.flows._sld.library.builds import PHASES_OF_POLE, RATING, TRIPPING, rating
from turnchart.flows._sld.library.settings import Amount, Choice, Setting, Words, checked
from turnchart.flows._sld.project import Item, Project
from turnchart.flows._sld.project.fields import Accessories, Coordinate, Fields, Line, Name, Values
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.sheets import MOST_ITEMS
from turnchart.flows._sld.project.state import Json, item_state
from turnchart.flows._sld.project.wiring import check_circuit
from turnchart.flows._sld.tools.bench import Bench, tool

_DEFAULT_COORDINATE = 300
_COPY_OFFSET = 20
_ACCESSORY: dict[str, Setting] = {
    "Name": Words(),
    "Quantity": Amount(None, ("",), 1, 1000),
    "Pole": Choice(None, tuple(PHASES_OF_POLE)),
    RATING: rating(None),
    **TRIPPING,
}

Alias = Annotated[Name | None, Field(description="In a batch: a name that later operations may use as its id.")]


class ItemReference(Fields):
    item_id: Name


class NewItem(Fields):
    item_name: Name = Field(description=f"One of: {', '.join(KINDS)}.")
    x: Coordinate | None = None
    y: Coordinate | None = None
    properties: Values | None = None
    alias: Alias = None


class Deletion(Fields):
    item_id: Name | None = None
    item_name: Name | None = None


class Duplication(ItemReference):
    alias: Alias = None


class NewProperties(ItemReference):
    properties: Values


class NewFields(ItemReference):
    incomer: Values | None = None
    outgoing: list[Values] | None = Field(None, description='By position, or by "Point": a point key.')
    accessories: Accessories | None = None
    alternative_company1: Line | None = None
    alternative_company2: Line | None = None


@tool(edits=True)
def add_item_to_diagram(bench: Bench, args: NewItem) -> Json:
    """Add a library item to the active sheet. Any item may have the properties Label and Room. Two Portals with one
    NetId carry a feed between sheets: Direction "out" on the upstream sheet, and "in" on the downstream one."""
    x, y = (_DEFAULT_COORDINATE if value is None else value for value in (args.x, args.y))
    return _add(bench, Item.new(bench.new_id(args.alias), kind_named(args.item_name), args.properties or {}, x, y))


@tool(edits=True)
def duplicate_item(bench: Bench, args: Duplication) -> Json:
    """Copy an item, without its connectors."""
    item = bench.item(args.item_id)
    if item.name == PORTAL:
        raise InputError("A portal cannot be duplicated, since a net has exactly two. Add one with a new NetId.")
    x, y = item.x + _COPY_OFFSET, item.y + _COPY_OFFSET
    return _add(bench, evolve(item, id=bench.new_id(args.alias), x=x, y=y, locked=False))


@tool(edits=True)
def delete_item_from_diagram(bench: Bench, args: Deletion) -> Json:
    """Delete an item and its connectors, by itemId or itemName. An out portal takes its partner with it."""
    if args.item_id:
        item = bench.item(args.item_id)
    elif args.item_name:
        item = bench.item_named(args.item_name)
    else:
        raise InputError("Give an itemId or an itemName.")
    return {"itemId": item.id, "name": item.name} | delete(bench.project, [item])


@tool(edits=True)
def set_item_properties(bench: Bench, args: NewProperties) -> Json:
    """Change some of an item's properties, such as Way, Power, Label or Room. The rest stay."""
    old = bench.item(args.item_id)
    new = old.with_properties(args.properties)
    stranded = [
        f"connector {index} on {end.point}"
        for index, connector in bench.sheet.attached(old).items()
        for end in (connector.source, connector.target)
        if end.item == old.id and end.point not in new.points
    ]
    if stranded:
        raise InputError(f"That would remove points of {old.title} that are wired. First delete: {listed(stranded)}.")
    return _put(bench, new)


@tool(edits=True)
def update_item_fields(bench: Bench, args: NewFields) -> Json:
    """Change a board's or a switch's incomer and outgoing breakers (merged, for example {"Current Rating": "32 A"}),
    or replace an item's accessories or alternative companies."""
    item = bench.item(args.item_id).with_incomer(args.incomer or {}).with_outgoing(args.outgoing or ())
    accessories = [
        each if each in item.accessories else checked(each, _ACCESSORY, "An accessory", others=True)
        for each in args.accessories or ()
    ]
    first, second = item.companies
    item = evolve(
        item,
        accessories=item.accessories if args.accessories is None else tuple(accessories),
        companies=(
            first if args.alternative_company1 is None else args.alternative_company1,
            second if args.alternative_company2 is None else args.alternative_company2,
        ),
    )
    whole = item_state(item)
    return _put(bench, item) | {name: whole[name] for name in ("incomer", "outgoing", "accessories")}


def delete(project: Project, items: list[Item]) -> Json:
    """Delete `items`, and the in portals that this leaves with no out portal."""
    network = Network(project)
    doomed = {item.id: item for item in items}
    for portal in (item for item in items if item.is_out_portal):
        if all(other.id in doomed for other in network.net(portal) if other.is_out_portal):
            doomed |= {partner.id: partner for partner in network.partners(portal)}
    connectors = project.connector_count
    for item in doomed.values():
        project.sheet_of(item.id).remove(unlocked(item))
    return {"deletedItemIds": list(doomed), "deletedConnectors": connectors - project.connector_count}


def unlocked(item: Item) -> Item:
    if item.locked:
        raise InputError(f"{item.title} is locked. Unlock it first.")
    return item


def _add(bench: Bench, item: Item) -> Json:
    if bench.project.item_count >= MOST_ITEMS:
        raise InputError(f"A project holds at most {MOST_ITEMS:,} items.")
    return _put(bench, item)


def _put(bench: Bench, item: Item) -> Json:
    bench.sheet.items[item.id] = item
    check_circuit(Network(bench.project), item)
    whole = item_state(item)
    return {"itemId": item.id} | {key: whole[key] for key in ("shortId", "name", "connectionPointKeys", "properties")}
