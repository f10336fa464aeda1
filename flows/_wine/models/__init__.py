"""The wine services that use a model. The model proposes, and code decides what is kept."""

from turnchart.flows._wine.models.identifier import ModelIdentifier
from turnchart.flows._wine.models.researcher import Researcher

__all__ = ["ModelIdentifier", "Researcher"]
