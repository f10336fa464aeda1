"""Carrying out commands on an owner's rows, with no model."""

from turnchart.flows._kitchen.errands.service import Errands

__all__ = ["Errands"]
