"""Items and connectors. They never change: an edit puts a new one in the old one's place."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from turnchart.engine import InputError
from turnchart.engine.text import quoted
from turnchart.flows._sld.library import KINDS, PORTAL, Kind
from turnchart.flows._sld.library.builds import PHASES_OF_POLE, RATING, SWITCH_VOLTAGES, Breaker, Build
from turnchart.flows._sld.library.materials import Material
from turnchart.flows._sld.library.settings import Properties, as_stored, defaults, merged

POINT = "Point"


@frozen
class Item:
    id: str
    name: str
    """Its kind's name in the library."""
    properties: Properties
    x: float
    y: float
    width: float
    height: float
    rotation: float = 0
    locked: bool = False
    incomer: Properties = field(factory=dict)
    outgoing: dict[str, Properties] = field(factory=dict)
    """By point key."""
    accessories: tuple[Properties, ...] = ()
    companies: tuple[str, str] = ("", "")

    @staticmethod
    def new(id: str, kind: Kind, properties: Mapping[str, str], x: float, y: float) -> "Item":
        settled = kind.configured(properties)
        return Item(id, kind.name, settled, x, y, *kind.build(settled).size)._fitted()

    @property
    def kind(self) -> Kind:
        return KINDS[self.name]

    @cached_property
    def build(self) -> Build:
        return self.kind.build(self.properties)

    @property
    def points(self) -> tuple[str, ...]:
        return self.build.ins + self.build.outs

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def label(self) -> str:
        return self.properties.get("Label", "")

    @property
    def room(self) -> str:
        return self.properties.get("Room", "").strip()

    @property
    def title(self) -> str:
        """How a message names it."""
        return f"{self.name} {quoted(self.label)} ({self.short_id})" if self.label else f"{self.name} ({self.short_id})"

    @property
    def is_switch(self) -> bool:
        return RATING in self.properties

    @property
    def is_board(self) -> bool:
        return bool(self.outgoing) and not self.is_switch

    @property
    def is_in_portal(self) -> bool:
        return self.name == PORTAL and self.properties["Direction"] == "in"

    @property
    def is_out_portal(self) -> bool:
        return self.name == PORTAL and self.properties["Direction"] == "out"

    @property
    def takes(self) -> int | None:
        """The count of phases that it needs, if it decides that itself."""
        return PHASES_OF_POLE[self.incomer["Pole"]] if self.incomer else self.build.takes

    def supplies(self, point: str) -> int | None:
        if point in self.outgoing and self.takes == 3:
            return PHASES_OF_POLE[self.outgoing[point]["Pole"]]
        return self.takes or self.build.supplies

    def point(self, key: str) -> str:
        """The point that `key` names, in any case."""
        wanted = key.strip().casefold()
        if found := next((point for point in self.points if point.casefold() == wanted), None):
            return found
        valid = f"Its points are: {', '.join(self.points)}." if self.points else "It has no points."
        raise InputError(f"{self.title} has no point {quoted(key)}. {valid}")

    def with_properties(self, given: Mapping[str, str]) -> "Item":
        item = evolve(self, properties=self.kind.configured(given, self.properties))._fitted()
        width, height = item.build.size
        return item if item.build.size == self.build.size else evolve(item, width=width, height=height)

    def with_incomer(self, given: Mapping[str, str], *, stored: bool = False) -> "Item":
        if not given:
            return self
        if not self.build.incomer:
            raise InputError(f"{self.title} has no incomer. Its settings are among its properties.")
        item = self._fitted()
        incomer = merged(item.incomer, given, self.build.incomer, f"The incomer of {self.name}", stored=stored)
        if self.is_switch:
            item = item.with_properties({RATING: incomer[RATING], "Voltage": SWITCH_VOLTAGES[incomer["Pole"]]})
        return evolve(item, incomer=incomer)

    def with_outgoing(self, entries: Sequence[Mapping[str, str]], *, stored: bool = False) -> "Item":
        """Each entry is merged into the outgoing that its Point names, or else into the one in its position."""
        if not entries:
            return self
        item = self._fitted()
        if len(entries) > len(item.outgoing):
            raise InputError(f"{self.title} has {len(item.outgoing)} outgoings, not {len(entries)}.")
        outgoing = dict(item.outgoing)
        for position, entry in zip(item.outgoing, entries, strict=False):
            given = dict(entry)
            point = self.point(given.pop(POINT, position))
            if point not in outgoing:
                raise InputError(f"{point} is not an outgoing of {self.title}.")
            settings = self.build.outgoing[point]
            outgoing[point] = merged(outgoing[point], given, settings, f"{self.name} {point}", stored=stored)
        item = evolve(item, outgoing=outgoing)
        return item.with_properties({"Voltage": SWITCH_VOLTAGES[outgoing["out"]["Pole"]]}) if self.is_switch else item

    def _fitted(self) -> "Item":
        outgoing = {key: _kept(self.outgoing.get(key, {}), breaker) for key, breaker in self.build.outgoing.items()}
        incomer = _kept(self.incomer, self.build.incomer)
        if self.is_switch:
            # Its properties describe the same contacts. Only an outgoing that was rated apart keeps its rating.
            pole, rating = {"Pole": self.properties["Voltage"].split()[-1]}, {RATING: self.properties[RATING]}
            outgoing["out"] |= pole | (rating if outgoing["out"][RATING] == incomer[RATING] else {})
            incomer |= pole | rating
        return evolve(self, incomer=incomer, outgoing=outgoing)


def _kept(old: Properties, breaker: Breaker) -> Properties:
    allowed = as_stored(breaker) if old else {}
    fitting = {key: value for key, value in old.items() if key not in allowed or allowed[key].read(value) is not None}
    return defaults(breaker) | fitting


class End(NamedTuple):
    item: str
    point: str


@frozen
class Connector:
    source: End
    target: End
    material: Material = "Cable"
    properties: Properties = field(factory=dict)
    length: float = 0
    """In metres."""
    laying: Any = None
    """Words, named values, or None."""
    companies: tuple[str, str] = ("", "")
    virtual: bool = False
