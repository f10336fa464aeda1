"""The project as one circuit, followed through its portals.

Every out portal of a net counts as feeding every in portal, even while the net is not the pair that it should be. So
deleting something can only take links away, and never makes a loop or a phase mismatch appear.
"""

from collections import defaultdict
from functools import cached_property
from graphlib import TopologicalSorter

from attrs import define, evolve

from turnchart.flows._sld.library import PORTAL
from turnchart.flows._sld.project.parts import Connector, End, Item
from turnchart.flows._sld.project.sheets import Project


@define
class Network:
    """A view that is good until the project's items next change."""

    project: Project

    @cached_property
    def nets(self) -> dict[str, list[Item]]:
        """Portals by NetId."""
        nets = defaultdict(list)
        for sheet in self.project.sheets:
            for portal in [item for item in sheet.items.values() if item.name == PORTAL]:
                nets[portal.properties["NetId"].strip()].append(portal)
        return dict(nets)

    def net(self, portal: Item) -> list[Item]:
        net_id = portal.properties["NetId"].strip()
        return self.nets[net_id] if net_id else [portal]

    def partners(self, portal: Item) -> list[Item]:
        return [other for other in self.net(portal) if other.is_in_portal != portal.is_in_portal]

    def beyond(self, portal: Item) -> list[Connector]:
        """The connectors on the far side of a portal."""
        return [connector for partner in self.partners(portal) for connector in self.attached(partner)]

    def attached(self, item: Item) -> list[Connector]:
        return list(self.project.sheet_of(item.id).attached(item).values())

    def origins(self, source: End) -> list[End]:
        """The points that really supply what leaves `source`."""
        item = self.project.item(source.item)
        return [connector.source for connector in self.beyond(item)] if item.is_in_portal else [source]

    def destinations(self, target: End) -> list[Item]:
        """The items that really take what reaches `target`."""
        item = self.project.item(target.item)
        return [self.project.item(far.target.item) for far in self.beyond(item)] if item.is_out_portal else [item]

    def fed_by(self, item: Item) -> list[str]:
        """The ids of the items next downstream."""
        if item.is_out_portal:
            return [partner.id for partner in self.partners(item)]
        return [connector.target.item for connector in self.attached(item) if connector.source.item == item.id]

    def feeders(self, item: Item) -> list[Item]:
        """The items next upstream."""
        if item.is_in_portal:
            return self.partners(item)
        return [self.project.item(c.source.item) for c in self.attached(item) if c.target.item == item.id]

    def downstream(self, *items: Item) -> set[str]:
        found: set[str] = set()
        waiting = list(items)
        while waiting:
            new = set(self.fed_by(waiting.pop())) - found
            found |= new
            waiting.extend(map(self.project.item, new))
        return found

    def loads_first(self) -> list[Item]:
        """Every item, after all that it feeds. Raises `graphlib.CycleError` for a loop."""
        items = {item.id: item for item in self.project.items()}
        return [items[id] for id in TopologicalSorter({id: self.fed_by(items[id]) for id in items}).static_order()]

    def mirror(self, *only: Item) -> None:
        """Make each in portal's connector a copy of the real one, of no length."""
        for portal in only or (portal for net in self.nets.values() for portal in net if portal.is_in_portal):
            sheet = self.project.sheet_of(portal.id)
            for index, own in sheet.attached(portal).items():
                real = next(iter(self.beyond(portal)), Connector(own.source, own.target))
                sheet.connectors[index] = evolve(real, source=own.source, target=own.target, length=0, virtual=True)
