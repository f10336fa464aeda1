"""Combining what several sources say."""

from typing import Any

from attrs import evolve, fields_dict

from turnchart.flows._wine.values import Enrichment

_CONTENT = tuple(name for name in fields_dict(Enrichment) if name not in ("confidence", "sources", "cached"))


def content(details: Enrichment) -> dict[str, Any]:
    """The fields that say something about the wine."""
    return {name: value for name in _CONTENT if (value := getattr(details, name))}


def without(details: Enrichment, *names: str) -> Enrichment:
    return evolve(details, **{name: getattr(Enrichment(), name) for name in names})


def merge(*layers: Enrichment) -> Enrichment:
    """Each field from the first layer that has it. Only layers that gave something are named, or set the confidence."""
    merged: dict[str, Any] = {}
    used = []
    for layer in layers:
        if "average_price" in merged:
            layer = without(layer, "price_source")
        if new := {name: value for name, value in content(layer).items() if name not in merged}:
            merged |= new
            used.append(layer)
    sources = tuple(dict.fromkeys(source for layer in used for source in layer.sources))
    return Enrichment(**merged, confidence=min((layer.confidence for layer in used), default=0.0), sources=sources)
