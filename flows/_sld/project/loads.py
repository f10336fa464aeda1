"""The connected load through every item and connector: all of it on at once, at unity power factor."""

from collections.abc import Iterator

from attrs import frozen

from turnchart.flows._sld.library.builds import PHASES, RATING
from turnchart.flows._sld.library.settings import Properties, magnitude
from turnchart.flows._sld.project.network import Network
from turnchart.flows._sld.project.parts import Item

CAUTION = "Loads are simple sums at 230 V a phase, and no substitute for an electrical engineer's design."
_PHASE_VOLTS = 230


@frozen
class Load:
    by_phase: tuple[float, ...] = (0, 0, 0)
    """Watts. A single-phase load stands first until a board puts it on a phase."""

    @property
    def watts(self) -> float:
        return sum(self.by_phase)

    @property
    def amperes(self) -> float:
        """On the busiest phase."""
        return max(self.by_phase) / _PHASE_VOLTS


def connected_loads(network: Network) -> dict[str, Load]:
    """By item id. A connector carries the load of its target, so each side of a change-over carries all of it."""
    items = network.loads_first()
    # Two routes to one change-over count its load twice, but nothing carries more than there is.
    everything = sum(map(own_watts, items))
    loads: dict[str, Load] = {}
    for item in items:
        watts = [own_watts(item), 0, 0]
        for outgoing, fed in _branches(network, item):
            if phase := outgoing.get("Phase") if network.project.item(fed).takes != 3 else None:
                watts[PHASES.index(phase)] += loads[fed].watts
            else:
                watts = [own + more for own, more in zip(watts, loads[fed].by_phase, strict=True)]
        loads[item.id] = Load(tuple(min(each, everything) for each in watts))
    return loads


@frozen
class Overload:
    item: Item
    point: str
    """The outgoing, or nothing for the incomer."""
    load: Load
    rating: str

    @property
    def text(self) -> str:
        part = f"{self.point} of " if self.point else "The incomer of " if self.item.is_board else ""
        return (
            f"{part}{self.item.title} is overloaded: {self.load.amperes:,.2f} A ({self.load.watts:,.0f} W) "
            f"exceeds its breaker rating of {self.rating}."
        )


def overloads(network: Network) -> Iterator[Overload]:
    loads = connected_loads(network)
    for item in network.project.items():
        guards = [("", item.incomer or item.properties, item.id)]
        for connector in network.attached(item) if item.outgoing else ():
            breaker = item.outgoing[connector.source.point] if connector.source.item == item.id else {}
            if item.is_board or breaker.get(RATING) != item.properties[RATING]:
                guards.append((connector.source.point, breaker, connector.target.item))
        for point, breaker, fed in guards:
            if RATING in breaker and loads[fed].amperes > magnitude(breaker[RATING]) > 0:
                yield Overload(item, point, loads[fed], breaker[RATING])


def own_watts(item: Item) -> float:
    return magnitude(item.properties.get("Power", "0"))


def _branches(network: Network, item: Item) -> Iterator[tuple[Properties, str]]:
    """Each item next downstream, with the outgoing that feeds it."""
    if not item.outgoing:
        yield from (({}, fed) for fed in network.fed_by(item))
        return
    for connector in network.attached(item):
        if connector.source.item == item.id:
            yield item.outgoing[connector.source.point], connector.target.item
