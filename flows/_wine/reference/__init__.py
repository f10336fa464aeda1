"""What turnchart knows of wine before anything is imported. The lists are model-written."""

from turnchart.flows._wine.reference.entry import Entry, Place
from turnchart.flows._wine.reference.lists import grape, place
from turnchart.flows._wine.reference.mentions import names_a_wine

__all__ = ["Entry", "Place", "grape", "names_a_wine", "place"]
