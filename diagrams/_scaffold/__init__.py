"""A first chart, with handlers and a test, made from the diagrams in a spec."""

from turnchart.diagrams._scaffold.files import scaffold

__all__ = ["scaffold"]
