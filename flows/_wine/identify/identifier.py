"""The service that identifies a wine with no model."""

from collections.abc import Mapping, Sequence
from functools import partial

from turnchart.engine import Call
from turnchart.flows._wine.catalogue import Catalogue, Entry
from turnchart.flows._wine.effects import Identify
from turnchart.flows._wine.identify.corrections import follow
from turnchart.flows._wine.identify.label import read_label
from turnchart.flows._wine.identify.ocr import label_text
from turnchart.flows._wine.names import key
from turnchart.flows._wine.reference.index import reference_candidates
from turnchart.flows._wine.values import Wine


class RuleIdentifier:
    """Matches words and labels against the owner's catalogue and the reference list."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def __call__(self, effect: Identify, call: Call) -> Wine:
        if effect.picture is None:
            return self.from_text(call.owner, effect.text, effect.year, effect.rejected)
        label = label_text(call.blob(effect.picture))
        return self.from_label(call.owner, label, effect.year, effect.rejected, text=effect.text)

    def from_text(self, owner: str, text: str, year: int, rejected: Sequence[Wine] = ()) -> Wine:
        """The wine in `text`, which holds one message a line. `year` is the current one."""
        return _first_new(follow(text, year, partial(self._lookup, owner)), rejected)

    def from_label(self, owner: str, label: str, year: int, rejected: Sequence[Wine] = (), *, text: str = "") -> Wine:
        """The wine whose label reads `label`, as corrected by any typed `text`."""
        lookup = partial(self._lookup, owner)
        return _first_new(follow(text, year, lookup, read_label(label, year, lookup)), rejected)

    def _lookup(self, owner: str, trust: Mapping[str, float]) -> list[Entry]:
        return self._catalogue.candidates(owner, trust) + reference_candidates(trust)


def _first_new(readings: Sequence[Wine], rejected: Sequence[Wine]) -> Wine:
    refused = {key(wine.title) for wine in rejected}
    fresh = (wine for wine in readings if key(wine.title) not in refused)
    return next(fresh, readings[0])
