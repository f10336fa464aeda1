"""Details of a wine, from the sources at hand and never from thin air."""

from turnchart.flows._wine.enrichment.service import Enricher, Research

__all__ = ["Enricher", "Research"]
