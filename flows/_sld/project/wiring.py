"""The one place where connectors are made."""

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._sld.library import PORTAL
from turnchart.flows._sld.library.materials import Material, default_properties, usual_material
from turnchart.flows._sld.library.settings import Properties
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.parts import Connector, End, Item
from turnchart.flows._sld.project.sheets import Project, Sheet
from turnchart.flows._sld.project.validation import misfit, phase_mismatch

_PHASE_ADVICE = "Give both the same phases, or take one phase of three through an HTPN."


def connect(project: Project, source: End, target: End, material: Material | None) -> int:
    """Join two points of the active sheet, given in either order, and return the connector's index."""
    sheet, network = project.active, Network(project)
    if source.point in sheet.items[source.item].build.ins and target.point in sheet.items[target.item].build.outs:
        source, target = target, source
    if fault := misfit(sheet, Connector(source, target)) or _taken(sheet, source) or _taken(sheet, target):
        raise InputError(fault)
    upstream, downstream = sheet.items[source.item], sheet.items[target.item]
    material = material or usual_material(upstream.name)
    connector = Connector(source, target, material, defaults_for(network, material, target))
    index = sheet.attach(connector)
    _refuse_loop(network, downstream)
    _refuse_mismatch(network, connector)
    if upstream.is_in_portal:
        _refit_feed(network, upstream)
        network.mirror(upstream)
    return index


def defaults_for(network: Network, material: Material, target: End) -> Properties:
    downstream = next(iter(network.destinations(target)), network.project.item(target.item))
    return default_properties(material, downstream.name, downstream.takes)


def check_circuit(network: Network, changed: Item) -> None:
    """Refuse a change to an item that leaves a phase mismatch or, by pairing portals, a loop."""
    if changed.name == PORTAL:
        _refuse_loop(network, changed)
    for connector in network.attached(changed):
        _refuse_mismatch(network, connector)


def _taken(sheet: Sheet, end: End) -> str | None:
    if (index := sheet.index_at(end)) is None:
        return None
    item = sheet.items[end.item]
    free = sheet.free_ins(item) if end.point in item.build.ins else sheet.free_outs(item)
    advice = f"Its free points are: {', '.join(free)}." if free else "It has no other that is free."
    return f"The point {end.point} of {item.title} already has connector {index}, and takes only one. {advice}"


def _refuse_loop(network: Network, item: Item) -> None:
    if item.id in network.downstream(item):
        raise InputError(f"That would make a cycle: {item.title} would feed itself in a loop.")


def _refuse_mismatch(network: Network, connector: Connector) -> None:
    if fault := phase_mismatch(network, connector):
        raise InputError(f"{fault} {_PHASE_ADVICE}")


def _refit_feed(network: Network, in_portal: Item) -> None:
    """A feed that was wired before its far end was known has single-phase defaults. Give it those of its far end."""
    for partner in network.partners(in_portal):
        sheet = network.project.sheet_of(partner.id)
        for index, real in sheet.attached(partner).items():
            guessed = default_properties(real.material, PORTAL, None)
            known = defaults_for(network, real.material, real.target)
            untouched = {key: known[key] for key, value in guessed.items() if real.properties.get(key) == value}
            sheet.connectors[index] = evolve(real, properties=real.properties | untouched)
