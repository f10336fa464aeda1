"""Answers to questions about the drawing."""

from collections import Counter
from collections.abc import Iterable, Iterator

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._sld.commands.changes import ACCESSORIES
from turnchart.flows._sld.commands.planner import Planner
from turnchart.flows._sld.commands.supplying import is_unfed
from turnchart.flows._sld.commands.values import is_at
from turnchart.flows._sld.library.builds import AMPERES, DEVICES, PHASES, RATING
from turnchart.flows._sld.project import Connector, Item, Project
from turnchart.flows._sld.project.bill import amount, as_csv, bill
from turnchart.flows._sld.project.findings import Finding, Survey
from turnchart.flows._sld.project.loads import CAUTION, Load, connected_loads, own_watts
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.telling import breaker_in_words, bullets, first, with_remedy

_MOST_LINES, _MOST_ROWS = 60, 200


def load(it: Planner) -> None:
    if not it.command.subject.text:
        tell_total(it, it.project)
        return
    loads, point = connected_loads(Network(it.project)), it.command.subject.point
    items = _asked_about(it)
    if point:
        fed = [it.sheet.connectors[index] for item in items for index in it.connectors(item)]
        lines = [_way(it, it.sheet.items[c.source.item], c.source.point, loads) for c in fed]
        it.say("answer.load" if lines else "answer.spare", lines=bullets(lines), note=CAUTION)
        return
    watts = sum(loads[item.id].watts for item in items if not item.build.outs)
    total = f"{watts:,.0f}" if len(items) > 1 and not any(item.build.outs for item in items) else ""
    it.say("answer.load", lines=bullets(_carried(item, loads) for item in items), total=total, note=CAUTION)


def tell_total(it: Planner, project: Project) -> None:
    network = Network(project)
    loads = connected_loads(network)
    tops = [item for item in project.items() if item.build.outs and not network.feeders(item)]
    total = sum(map(own_watts, project.items()))
    live = network.downstream(*(item for item in tops if not item.build.ins and not item.is_in_portal))
    dead = sum(own_watts(item) for item in project.items() if item.id not in live)
    lines = bullets(_carried(item, loads) for item in tops)
    largest = _carried(max(project.items(), key=own_watts), loads) if total else ""
    figures = {"total": f"{total:,.0f}", "dead": f"{dead:,.0f}" if dead else ""}
    it.say("answer.total", **figures, lines=lines, largest=largest, note=CAUTION)


def unconnected(it: Planner) -> None:
    found = list(Survey(it.project).unsupplied())
    is_loose = any(is_unfed(it.sheet, item) for item in it.sheet.items.values())
    lines = bullets((each.text for each in found), _MOST_LINES)
    it.say("answer.unconnected" if found else "answer.connected", lines=lines, advice="connect everything" * is_loose)


def overloaded(it: Planner) -> None:
    found = list(Survey(it.project).overloads())
    it.say("answer.overloads" if found else "answer.no_overload", lines=listing(found), note=CAUTION)


def listing(findings: Iterable[Finding]) -> str:
    return bullets(with_remedy(each.text, each.remedy) for each in findings)


def count(it: Planner) -> None:
    mention = it.command.subject
    if mention.kinds and not mention.words and all(item.name not in mention.kinds for item in it.sheet.items.values()):
        items = []
    else:
        items = _asked_about(it) if mention.text else list(it.sheet.items.values())
    tally = ", ".join(f"{number} × {name}" for name, number in Counter(item.name for item in items).items())
    it.say("answer.count", sheet=it.sheet.name, number=len(items), tally=tally)


def tell(it: Planner) -> None:
    """An answer that is the same for any drawing."""
    lists = {"accessories": ACCESSORIES, "devices": DEVICES, "ratings": map(str, AMPERES)}
    it.say(f"answer.{it.command.part}", **{name: ", ".join(each) for name, each in lists.items()})


def materials(it: Planner) -> None:
    if it.command.part == "csv" and it.project.item_count:
        it.say("answer.csv", csv="\n".join(first(as_csv(it.project).lstrip("\ufeff").splitlines(), _MOST_ROWS)))
        return
    lines = [
        f"{amount(line)} {'m of' if line.unit == 'm' else '×'} {line.item}{' run' * (line.unit == 'run')}"
        + (f": {line.specification}" if line.specification else "")
        for line in bill(it.project)
    ]
    it.say("answer.bill" if lines else "answer.empty", lines=bullets(lines, _MOST_LINES))


def details(it: Planner) -> None:
    loads = connected_loads(Network(it.project))
    boards = [item for item in it.sheet.items.values() if item.is_board]
    items = _asked_about(it) if it.command.subject.text else boards
    if not items:
        raise InputError("This sheet has no board.")
    for item in items[:12]:
        it.say("answer.details", item=_carried(item, loads), lines=bullets(_details(it, item, loads), _MOST_LINES))


def _asked_about(it: Planner) -> list[Item]:
    """All that fit, since an answer names them. Words that fit no label are part of the question."""
    mention = it.command.subject
    try:
        found = it.find.candidates("subject")
    except InputError:
        if not (mention.kinds and mention.words):
            raise
        found = evolve(it.find, command=evolve(it.command, subject=evolve(mention, words=()))).candidates("subject")
    found = [item for item in found if item.build.outs or not mention.point]
    it.subjects = found[-1:] if mention.recent and not mention.many else found
    return it.subjects


def _details(it: Planner, item: Item, loads: dict[str, Load]) -> Iterator[str]:
    point = it.command.subject.point
    if not point:
        yield ", ".join(f"{name} {value}" for name, value in item.properties.items() if value)
        feeds = [c for c in it.sheet.attached(item).values() if c.target.item == item.id]
        yield from (
            f"Fed from {c.source.point} of {it.sheet.items[c.source.item].title}, by {_cable(c)}" for c in feeds
        )
        yield from ["Nothing feeds it"] * (bool(item.build.ins) and not feeds)
        if way := it.way_feeding(item):
            board = it.sheet.items[way.item]
            yield f"Protected by {way.point} of {board.title}: {breaker_in_words(board.outgoing[way.point])}"
        if own_watts(item) and (least := next((it for it in AMPERES if it >= loads[item.id].amperes), None)):
            yield f"The smallest standard breaker that carries it: {least} A"
        yield from [f"Incomer: {breaker_in_words(item.incomer)}"] * bool(item.incomer)
        yield from (f"Accessory: {', '.join(f'{k} {v}' for k, v in each.items())}" for each in item.accessories)
    free = it.sheet.free_outs(item)
    for out in item.build.outs:
        if is_at(point, out) or (not point and (item.is_board or out not in free)):
            yield _way(it, item, out, loads)
    if item.build.outs and not point:
        yield f"Spare: {len(free)} of {len(item.build.outs)}"


def _way(it: Planner, item: Item, point: str, loads: dict[str, Load]) -> str:
    breaker = f" ({breaker_in_words(item.outgoing[point])})" if item.is_board else ""
    for c in it.sheet.attached(item).values():
        if c.source == (item.id, point):
            return f"{point}{breaker} → {it.sheet.items[c.target.item].title}, {_figures(loads[c.target.item])}"
    return f"{point}{breaker}: spare"


def _carried(item: Item, loads: dict[str, Load]) -> str:
    own = loads[item.id]
    rating = (item.incomer or item.properties).get(RATING)
    is_three = bool(item.build.outs) and (item.takes or item.build.supplies) == 3
    phases = ", ".join(
        f"{phase} {Load((watts,)).amperes:,.2f} A" for phase, watts in zip(PHASES, own.by_phase, strict=True)
    )
    return f"{item.title}: {_figures(own)}{f' of {rating}' if rating else ''}{f' ({phases})' * is_three}"


def _figures(load: Load) -> str:
    return f"{load.watts:,.0f} W, {load.amperes:,.2f} A"


def _cable(connector: Connector) -> str:
    length = [f"{connector.length:g} m"] if connector.length else []
    return f"{connector.material}: {', '.join([*connector.properties.values(), *length])}"
