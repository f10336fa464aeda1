"""Carrying out commands on an owner's rows, with no model."""

from turnchart.flows.kitchen.errands.service import Errands

__all__ = ["Errands"]
