"""The wine assistant's effects and values: what a host needs to swap in services of its own."""

from turnchart.flows.wine.effects import AddBottle, Enrich, FindDuplicate, FindMatches, Identify, Remember
from turnchart.flows.wine.values import (
    Bottle,
    CriticScore,
    DrinkWindow,
    Duplicate,
    Enrichment,
    GrapeShare,
    Match,
    NearMatch,
    Wine,
)

__all__ = [
    "AddBottle",
    "Bottle",
    "CriticScore",
    "DrinkWindow",
    "Duplicate",
    "Enrich",
    "Enrichment",
    "FindDuplicate",
    "FindMatches",
    "GrapeShare",
    "Identify",
    "Match",
    "NearMatch",
    "Remember",
    "Wine",
]
