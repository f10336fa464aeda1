"""A bottle's details, where a sentence mentions them: "magnums, in the garage, for €20 each"."""

import re
from datetime import date

from attrs import define, field

from turnchart.engine import Refusal
from turnchart.flows._wine.kinds import Quantity, Size
from turnchart.flows.values import Date, Money

STORAGE = (
    "cellar|basement|garage|shed|loft|attic|kitchen|pantry|larder|room|stairs|fridge|refrigerator|cooler|cabinet"
    "|cupboard|closet|rack|bin|shelf|locker|door"
)
_BEFORE_PRICE = re.compile(r"(?i)\b(?:for|at|paid|pay|costs?|price(?: is| was|d at|:)?)(?: me| us)? $")
_AFTER_PRICE = re.compile(r"(?i)(?: (?:each|apiece|a bottle|per bottle))?")
_PLACE = re.compile(
    r"(?i)\b(?:(?:in|into|on|onto|to) |(?=under ))(?P<place>[^,;]+?)(?= (?:for|from|and|please)\b|[,;]|$)"
)
_OWN_CELLAR = re.compile(r"(?i)(?:(?:my|our|the) )?(?:wine )?(?:cellar|collection|inventory|stock|list)")
_ARTICLE = re.compile(
    r"(?i)^(?:(?:back|over|down|up|in|into|on|to|the|my|our) |(?:die|de[mnr]|das) (?-i:(?=[A-ZÄÖÜ])))+"
)


@define
class Details:
    """Each `take` method moves one detail from `rest` to `texts`, in a form that `checks` reads."""

    rest: str
    today: date
    texts: dict[str, str] = field(factory=dict)
    problem: Refusal | None = None

    def take_day(self, name: str) -> None:
        if found := next(Date(past=True).find(self.rest, self.today, False), None):
            self.problem = found.problem
            lead = re.search(r"(?i)\bon $", self.rest[: found.start])
            self._take(name, found.value or "", lead.start() if lead else found.start, found.end)

    def take_price(self) -> None:
        for found in Money().find(self.rest, self.today, False):
            lead = _BEFORE_PRICE.search(self.rest, 0, found.start)
            if found.value and (found.value.currency or lead):
                trail = _AFTER_PRICE.match(self.rest, found.end)
                price = f"{found.value.amount:f} {found.value.currency or ''}".strip()
                self._take("price", price, lead.start() if lead else found.start, trail.end() if trail else 0)
                return

    def take_quantity(self) -> None:
        if found := next(Quantity().find(self.rest, self.today, False), None):
            self._take("quantity", found.value, found.start, found.end)

    def take_size(self) -> None:
        if found := next(Size().find(self.rest, self.today, False), None):
            self._take("size", found.value, found.start, found.end)

    def take_place(self) -> None:
        while match := _PLACE.search(self.rest):
            place = "" if _OWN_CELLAR.fullmatch(match["place"].strip()) else as_place(match["place"])
            self._take("location", place, *match.span())
            if place:
                return

    def _take(self, name: str, value: object, start: int, end: int) -> None:
        self.texts |= {name: str(value)} if value else {}
        self.rest = " ".join(f"{self.rest[:start]} {self.rest[end:]}".split()).strip(" ,")


def as_place(text: str) -> str:
    return _ARTICLE.sub("", text.strip(" ,.!")).strip('"“”')
