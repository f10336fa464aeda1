"""Each owner's searchable list of wines: imported catalogues, and the wines of the cellar."""

from turnchart.flows._wine.catalogue.catalogue import Catalogue
from turnchart.flows._wine.reference import Entry

__all__ = ["Catalogue", "Entry"]
