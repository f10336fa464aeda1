"""The wine services that use a model. The model proposes, and code decides what is kept."""

from turnchart.flows.wine.models.identifier import ModelIdentifier
from turnchart.flows.wine.models.researcher import Researcher

__all__ = ["ModelIdentifier", "Researcher"]
