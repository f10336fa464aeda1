"""Which of two items feeds the other, and through which free points."""

from turnchart.engine import InputError
from turnchart.flows._sld.commands.rehearsal import Rehearsal
from turnchart.flows._sld.commands.values import is_at
from turnchart.flows._sld.project import Item, Sheet

_BOARDS = ("VTPN", "HTPN", "SPN DB", "Point Switch Board")


def rank(item: Item) -> int:
    """Its place in the feed order: supplies, then switchgear, then the boards, then whatever feeds nothing."""
    if not item.build.outs:
        return len(_BOARDS) + 2
    return _BOARDS.index(item.name) + 2 if item.name in _BOARDS else int(bool(item.build.ins))


def can_join(sheet: Sheet, one: Item, other: Item) -> bool:
    upstream, downstream = in_feed_order(sheet, one, other)
    return one is not other and bool(sheet.free_ins(downstream) and fitting_outs(sheet, upstream, downstream))


def join(rehearsal: Rehearsal, one: Item, other: Item, points: tuple[str, str] = ("", ""), material: str = "") -> None:
    """`points` are those that the user named on each, if any."""
    sheet, named = rehearsal.sheet, {one.id: points[0], other.id: points[1]}
    if one.id == other.id:
        raise InputError(f"{one.title} cannot be connected to itself.")
    if connectors_between(sheet, one, other):
        raise InputError(f"{one.title} and {other.title} are connected already.")
    upstream, downstream = in_feed_order(sheet, one, other)
    if (
        named[downstream.id].startswith("out")
        or named[downstream.id].endswith("Phase")
        or named[upstream.id].startswith("in")
    ):
        upstream, downstream = downstream, upstream
    outs = fitting_outs(sheet, upstream, downstream) or sheet.free_outs(upstream)
    rehearsal.do(
        "connect_items",
        sourceItemId=upstream.id,
        sourcePointKey=_point(upstream, outs, named[upstream.id], "out"),
        targetItemId=downstream.id,
        targetPointKey=_point(downstream, sheet.free_ins(downstream), named[downstream.id], "in"),
        **({"materialType": "Cable" if material.lower() == "cable" else "Wiring"} if material else {}),
    )


def connectors_between(sheet: Sheet, one: Item, other: Item) -> list[int]:
    return [index for index, c in sheet.attached(one).items() if {c.source.item, c.target.item} == {one.id, other.id}]


def in_feed_order(sheet: Sheet, one: Item, other: Item) -> tuple[Item, Item]:
    if rank(one) == rank(other):
        return (one, other) if sheet.free_ins(other) or not sheet.free_ins(one) else (other, one)
    return (one, other) if rank(one) < rank(other) else (other, one)


def fitting_outs(sheet: Sheet, upstream: Item, downstream: Item) -> list[str]:
    takes = downstream.takes
    return [point for point in sheet.free_outs(upstream) if not takes or upstream.supplies(point) in (None, takes)]


def _point(item: Item, free: list[str], named: str, side: str) -> str:
    if named:
        return next((point for point in (*free, *item.points) if is_at(named, point)), named)
    if free:
        return free[0]
    if not any(point.startswith(side) for point in item.points):
        raise InputError(f"{item.title} has no {side} point.")
    raise InputError(f"{item.title} has no free {side} point left.")
