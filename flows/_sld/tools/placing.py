"""The tools that decide where items stand."""

from attrs import evolve

from turnchart.flows._sld.drawing.layout import arranged
from turnchart.flows._sld.project.fields import Coordinate, Degrees, Extent, Fields
from turnchart.flows._sld.project.state import Json, item_state
from turnchart.flows._sld.tools.bench import Bench, tool
from turnchart.flows._sld.tools.items import ItemReference, unlocked
from turnchart.flows._sld.tools.reading import NoArguments


class Move(ItemReference):
    x: Coordinate
    y: Coordinate


class Moves(Fields):
    moves: list[Move]


class Transform(ItemReference):
    x: Coordinate | None = None
    y: Coordinate | None = None
    width: Extent | None = None
    height: Extent | None = None
    rotation: Degrees | None = None


class Lock(ItemReference):
    locked: bool


@tool(edits=True)
def move_items(bench: Bench, args: Moves) -> Json:
    """Move items: all of them, or none. x and y are the top left corner, and y grows downwards."""
    for move in args.moves:
        item = unlocked(bench.item(move.item_id))
        bench.sheet.items[item.id] = evolve(item, x=move.x, y=move.y)
    return {"moved": len(args.moves)}


@tool(edits=True)
def set_item_transform(bench: Bench, args: Transform) -> Json:
    """Set an item's position, size or rotation (degrees clockwise about its centre)."""
    item = evolve(unlocked(bench.item(args.item_id)), **args.model_dump(exclude={"item_id"}, exclude_none=True))
    bench.sheet.items[item.id] = item
    whole = item_state(item)
    return {"itemId": item.id} | {key: whole[key] for key in ("position", "size", "rotation")}


@tool(edits=True)
def lock_item(bench: Bench, args: Lock) -> Json:
    """Lock or unlock an item. A locked item is not moved, transformed, deleted or laid out, but can be connected."""
    item = bench.item(args.item_id)
    bench.sheet.items[item.id] = evolve(item, locked=args.locked)
    return {"itemId": item.id, "locked": args.locked}


@tool(edits=True)
def auto_layout_active_sheet(bench: Bench, args: NoArguments) -> Json:
    """Tidy the active sheet: top to bottom, each board above what it feeds, with nothing overlapping."""
    items = bench.sheet.items
    moved = {item.id: item for item in arranged(bench.sheet) if item != items[item.id]}
    items.update(moved)
    return {"moved": len(moved), "locked": sum(item.locked for item in items.values())}
