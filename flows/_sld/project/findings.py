"""What makes a valid project unusual or unfinished. Each finding has a remedy, which is a plain command."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count

from attrs import frozen

from turnchart.engine.text import quoted
from turnchart.flows._sld.library import TEXT
from turnchart.flows._sld.library.builds import AMPERES
from turnchart.flows._sld.library.kinds import SOURCE
from turnchart.flows._sld.library.materials import SETTINGS
from turnchart.flows._sld.library.settings import Properties, Setting
from turnchart.flows._sld.project.loads import Overload, connected_loads, overloads
from turnchart.flows._sld.project.naming import names_on
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.parts import Connector, Item
from turnchart.flows._sld.project.sheets import Project

INTENDED = {"Feed": "as intended"}
"""On a connector, this accepts an unusual feeder."""
_COMPLETING = "adding what it needs"


@frozen
class Finding:
    topic: str
    text: str
    remedy: str
    drastic: bool = False
    """The remedy cuts something off, so "fix it" leaves it to the user."""


class Survey:
    """The findings of a project that has no errors."""

    def __init__(self, project: Project) -> None:
        self._project, self._network = project, Network(project)
        self._names = cache(lambda at: names_on(project.sheets[at]))
        self._loads = cache(lambda: connected_loads(self._network))
        self._sources = [item for item in project.items() if item.name == SOURCE]

    def findings(self) -> Iterator[Finding]:
        for some in (self.overloads, self._odd_nets, self._odd_feeds, self._cores, self._odd_values, self.unsupplied):
            yield from some()

    def overloads(self) -> Iterator[Finding]:
        for over in overloads(self._network):
            name = self._name(over.item)
            if rating := next((amperes for amperes in AMPERES if amperes >= over.load.amperes), None):
                part = f"{over.point if over.point != 'out' else 'the outgoing'} of " if over.point else ""
                part = part or ("the incomer of " if over.item.is_board else "")
                yield self._finding("overload", over.text, over.item, f"set {part}{name} to {rating} A")
            else:
                cuts = (f"disconnect {self._name(fed)} from {name}" for fed in self._excess(over))
                yield self._finding("overload", over.text, over.item, "; ".join(cuts), drastic=True)

    def unsupplied(self) -> Iterator[Finding]:
        supplied = self._network.downstream(*self._sources)
        for item in self._project.items():
            if item.id not in supplied and item.name not in (SOURCE, TEXT):
                yield self._finding("supply", f"{item.title} has no path to a Source.", *self._supplying(item))

    def _supplying(self, item: Item) -> tuple[Item, str]:
        while feeders := self._network.feeders(item):
            item = feeders[0]
        if not item.is_in_portal:
            return item, f"connect {self._name(item)}, {_COMPLETING}"
        net = self._net_id(item)
        naming = "" if item.properties["NetId"] == net else f"set the net id of {self._name(item)} to {net}; "
        return item, f'{naming}add an out portal called "{net}"; connect the last portal, {_COMPLETING}'

    def _excess(self, over: Overload) -> Iterator[Item]:
        """The heaviest branches, until the largest breaker could carry the rest."""
        left, loads = over.load.amperes, self._loads()
        own = (c for c in self._network.attached(over.item) if c.source.item == over.item.id)
        fed = [c.target.item for c in own if over.point in ("", c.source.point)]
        for id in sorted(fed, key=lambda id: -loads[id].amperes):
            if left > AMPERES[-1]:
                left -= loads[id].amperes
                yield self._project.item(id)

    def _odd_nets(self) -> Iterator[Finding]:
        for net, portals in self._network.nets.items():
            ins, outs = ([portal for portal in portals if portal.is_in_portal is side] for side in (True, False))
            if not net:
                for portal in portals:
                    remedy = f"set the net id of {self._name(portal)} to {self._net_id(portal)}"
                    yield self._finding("portal", f"{portal.title} has no NetId, so it has no partner.", portal, remedy)
            elif (len(ins), len(outs)) != (1, 1):
                text = (
                    f"The net {quoted(net)} needs exactly two portals, one out and one in, "
                    f"and has {len(outs)} out and {len(ins)} in."
                )
                yield Finding("portal", text, self._pairing(ins, outs))
            for portal in ins:
                if self._network.attached(portal) and not self._network.beyond(portal):
                    text = f"{portal.title} has no connector to mirror: nothing feeds an out portal of its net."
                    yield self._finding("portal", text, *self._supplying(portal))

    def _pairing(self, ins: list[Item], outs: list[Item]) -> str:
        steps, at = [], self._project.sheets.index(self._project.active)
        for extra, net in zip((*ins[1:], *outs[1:]), self._free_nets(), strict=False):
            steps += [f"go to sheet #{self._at(extra) + 1}"] * (self._at(extra) != at)
            steps.append(f"set the net id of {self._name(extra)} to {net}")
            at = self._at(extra)
        if not (ins and outs):
            side, net = "out" if ins else "in", (ins or outs)[0].properties["NetId"]
            steps += ["add a sheet", f'add an {side} portal called "{net}"']
        return "; ".join(steps)

    def _net_id(self, portal: Item) -> str:
        return portal.properties["NetId"] if portal.properties["NetId"].strip() else next(self._free_nets())

    def _free_nets(self) -> Iterator[str]:
        return (net for net in map("N{}".format, count(1)) if net not in self._network.nets)

    def _odd_feeds(self) -> Iterator[Finding]:
        has_three_phases = any(source.supplies("out") == 3 for source in self._sources)
        for connector, near, target in self._connectors():
            is_free = not target.kind.fed_by or INTENDED.items() <= connector.properties.items()
            for origin in () if is_free else self._network.origins(connector.source):
                source = self._project.item(origin.item)
                if source.name in target.kind.fed_by:
                    continue
                text = (
                    f"The feed order is broken: {source.title} feeds {target.title}, "
                    f"which is usually fed by: {', '.join(target.kind.fed_by)}."
                )
                # A board may well hang on a board, and a single-phase home has no HTPN for its AC.
                if near is not source or target.build.outs or ("HTPN" in target.kind.fed_by and not has_three_phases):
                    real = (
                        self._project.item(self._network.beyond(near)[0].target.item) if connector.virtual else target
                    )
                    yield self._finding("order", text, real, f"accept the feed to {self._name(real)}")
                else:
                    yield self._finding("order", text, target, f"reconnect {self._name(target)}, {_COMPLETING}")

    def _cores(self) -> Iterator[Finding]:
        for connector, source, target in self._connectors():
            if connector.material == "Cable" and connector.properties.get("Core") == "2 Core" and target.takes == 3:
                real = self._network.partners(source)[0] if connector.virtual else target
                text = f"{target.title} is three-phase, and its cable has only 2 cores."
                yield self._finding("cable", text, real, f"set the cable to {self._name(real)} to 4 core")

    def _odd_values(self) -> Iterator[Finding]:
        """An import, like a drawing from turnchart 1.0, may hold what an edit would refuse."""

        def check(item: Item, part: str, values: Properties, settings: Mapping[str, Setting]) -> Iterator[Finding]:
            for key, setting in settings.items():
                if key in values and setting.read(values[key]) is None:
                    text = f"{quoted(values[key])} is not a valid {key} for {part} {item.title}."
                    good = setting.default or ("1.5 sq.mm" if isinstance(setting.options, str) else setting.options[0])
                    remedy = f"set the {key.lower()} of {part} {self._name(item)} to {good}"
                    yield self._finding("value", text, item, remedy, drastic=True)

        for connector, _, target in self._connectors():
            if not connector.virtual:
                yield from check(target, "the cable to", connector.properties, SETTINGS[connector.material])
        for item in self._project.items():
            yield from check(item, "the incomer of", item.incomer, item.build.incomer)
            for point, breaker in item.outgoing.items():
                yield from check(item, f"{point} of", breaker, item.build.outgoing[point])

    def _connectors(self) -> Iterator[tuple[Connector, Item, Item]]:
        for sheet in self._project.sheets:
            for connector in sheet.connectors.values():
                yield connector, sheet.items[connector.source.item], sheet.items[connector.target.item]

    def _finding(self, topic: str, text: str, where: Item, remedy: str, *, drastic: bool = False) -> Finding:
        going = "" if where.id in self._project.active.items else f"go to sheet #{self._at(where) + 1}; "
        return Finding(topic, text, going + remedy, drastic)

    def _name(self, item: Item) -> str:
        return self._names(self._at(item))[item.id]

    def _at(self, item: Item) -> int:
        return next(at for at, sheet in enumerate(self._project.sheets) if item.id in sheet.items)
