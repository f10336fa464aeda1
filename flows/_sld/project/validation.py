"""What makes a project wrong. The tools and the import refuse all of it."""

from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError

from turnchart.engine.text import quoted
from turnchart.flows._sld.library import PORTAL
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.parts import Connector
from turnchart.flows._sld.project.sheets import Project, Sheet

_PHASES = {1: "single-phase", 3: "three-phase"}


def errors(project: Project) -> list[str]:
    if broken := [f"Sheet {quoted(sheet.name)}: {fault}" for sheet in project.sheets for fault in _broken(sheet)]:
        return broken  # The circuit cannot be followed.
    network = Network(project)
    found = [
        f"Sheet {quoted(sheet.name)}: connector {index}: {fault}"
        for sheet in project.sheets
        for index, connector in sheet.connectors.items()
        if not sheet.items[connector.source.item].is_in_portal and (fault := phase_mismatch(network, connector))
    ]
    try:
        network.loads_first()
    except CycleError as loop:
        found.append(f"There is a cycle: {project.item(loop.args[1][0]).title} feeds itself.")
    return found


def misfit(sheet: Sheet, connector: Connector) -> str | None:
    """Why these two points cannot be joined, whatever else is connected."""
    for end in (connector.source, connector.target):
        if end.item not in sheet.items:
            return f"The item {quoted(end.item)} is missing from the sheet."
        if end.point not in sheet.items[end.item].points:
            return f"{sheet.items[end.item].title} has no point {quoted(end.point)}."
    source, target = sheet.items[connector.source.item], sheet.items[connector.target.item]
    if source is target:
        return f"{source.title} cannot be connected to itself."
    if source.name == target.name == PORTAL:
        return "A portal cannot be connected to a portal. Portals are paired by giving both the same NetId."
    if connector.source.point not in source.build.outs or connector.target.point not in target.build.ins:
        return (
            f"Wrong direction: a connector runs from an out point to an in point, not from {connector.source.point} "
            f"of {source.title} to {connector.target.point} of {target.title}."
        )
    return None


def phase_mismatch(network: Network, connector: Connector) -> str | None:
    for origin in network.origins(connector.source):
        source = network.project.item(origin.item)
        for target in network.destinations(connector.target):
            supplied, taken = source.supplies(origin.point), target.takes
            if supplied and taken and supplied != taken:
                return (
                    f"Phase mismatch: {origin.point} of {source.title} is {_PHASES[supplied]}, "
                    f"and {target.title} is {_PHASES[taken]}."
                )
    return None


def _broken(sheet: Sheet) -> Iterator[str]:
    for index, connector in sheet.connectors.items():
        if fault := misfit(sheet, connector):
            yield f"connector {index}: {fault}"
    uses = Counter(end for connector in sheet.connectors.values() for end in (connector.source, connector.target))
    for end, count in uses.items():
        if count > 1 and end.item in sheet.items:
            yield f"The point {quoted(end.point)} of {sheet.items[end.item].title} has {count} connectors, not one."
