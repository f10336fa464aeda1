"""Naming a wine from typed words or a label, by rules and lists alone."""

from turnchart.flows._wine.identify.identifier import RuleIdentifier
from turnchart.flows._wine.identify.ocr import label_text

__all__ = ["RuleIdentifier", "label_text"]
