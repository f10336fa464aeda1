"""Understand, Think and Act with a language model."""

from turnchart.flows._kitchen.models.service import Cook, Tools

__all__ = ["Cook", "Tools"]
