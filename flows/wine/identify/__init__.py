"""Naming a wine from typed words or a label, by rules and lists alone."""

from turnchart.flows.wine.identify.identifier import RuleIdentifier
from turnchart.flows.wine.identify.ocr import label_text

__all__ = ["RuleIdentifier", "label_text"]
