"""Finding a feeder for an item, where the user names none."""

from turnchart.engine import InputError
from turnchart.flows._sld.commands.joining import fitting_outs, join, rank
from turnchart.flows._sld.commands.rehearsal import Rehearsal
from turnchart.flows._sld.library import KINDS
from turnchart.flows._sld.library.kinds import POINT_BOARD, SOURCE
from turnchart.flows._sld.project import Item, Sheet
from turnchart.flows._sld.project.network import Network

_RISE = 120


def is_unfed(sheet: Sheet, item: Item) -> bool:
    return bool(item.build.ins) and len(sheet.free_ins(item)) == len(item.build.ins)


def feed(
    trial: Rehearsal, item: Item, material: str = "", *, usual: bool = False, among: set[str] | None = None
) -> Item | None:
    """Join it to the likeliest item with a free point, and give that: a usual feeder, in its room, and live."""
    sheet = trial.sheet
    below = Network(trial.project).downstream(item) | {item.id}
    feeders = [
        other
        for other in sheet.items.values()
        if other.id not in below
        and (among is None or other.id in among)
        and other.build.outs
        and fitting_outs(sheet, other, item)
        if (_is_usual(trial, other, item) if usual else rank(other) < rank(item) or rank(other) == rank(item) == 1)
    ]

    def likelihood(other: Item) -> tuple[bool, bool, bool, int]:
        is_live = other.name == SOURCE or not is_unfed(sheet, other)
        return other.name in item.kind.fed_by, bool(item.room) and other.room == item.room, is_live, rank(other)

    for feeder in sorted(feeders, key=likelihood, reverse=True):
        try:
            join(trial, feeder, item, (fitting_outs(sheet, feeder, item)[0], ""), material)
        except InputError:  # The far side of a portal has other phases.
            continue
        return feeder
    return None


def supply(trial: Rehearsal, item: Item) -> None:
    """Give it a path to a source, by usual feeders, with more ways or new items where there are none to spare."""
    while item.build.ins:
        if is_unfed(trial.sheet, item) and not feed(trial, item, usual=True) and not _widen(trial, item):
            name, properties = _missing_feeder(trial, item)
            height = KINDS[name].build(KINDS[name].configured(properties)).size[1]
            x, y = trial.free_place(item.x, item.y - height - _RISE)
            feeder = trial.add(KINDS[name], properties, x, y)
            join(trial, feeder, item, (feeder.build.outs[0], ""))
        item = Network(trial.project).feeders(item)[0]


def _is_usual(trial: Rehearsal, feeder: Item, item: Item) -> bool:
    if item.is_out_portal:
        return not feeder.is_in_portal
    stands_in = feeder.name == "SPN DB" and item.kind.fed_by == ("HTPN",) and _is_single_phase(trial)
    return feeder.name in item.kind.fed_by or stands_in or (feeder.is_in_portal and bool(item.build.outs))


def _is_single_phase(trial: Rehearsal) -> bool:
    return {item.supplies("out") for item in trial.project.items() if item.name == SOURCE} == {1}


def _widen(trial: Rehearsal, item: Item) -> bool:
    for board in list(trial.sheet.items.values()):
        fits = board.is_board and board.supplies(board.build.outs[0]) == item.takes
        if fits and "Way" in board.properties and _is_usual(trial, board, item):
            ways = list(board.kind.settings["Way"].options)
            if larger := ways[ways.index(board.properties["Way"]) + 1 :]:
                trial.do("set_item_properties", itemId=board.id, properties={"Way": larger[0]})
                return bool(feed(trial, item, usual=True))
    return False


def _missing_feeder(trial: Rehearsal, item: Item) -> tuple[str, dict[str, str]]:
    network = Network(trial.project)
    far = [trial.project.item(c.target.item) for c in network.beyond(item)] if item.is_out_portal else []
    usual = item.kind.fed_by
    if usual in ((POINT_BOARD,), ("SPN DB",)):
        return usual[0], {}
    if usual == ("HTPN",):
        return "SPN DB" if _is_single_phase(trial) else "HTPN", {}
    takes = next((each.takes for each in (item, *far) if each.takes), 3)
    spare = (it for it in trial.sheet.items.values() if it.build.outs and rank(it) < rank(item))
    if takes == 1 and any(it.supplies(point) == 3 for it in spare for point in trial.sheet.free_outs(it)):
        return ("HTPN", {}) if "HTPN" in usual else (SOURCE, {"Type": "1-phase"})
    return SOURCE, {"Type": f"{takes}-phase"}
