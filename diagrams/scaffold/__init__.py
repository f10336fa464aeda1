"""A first chart, with handlers and a test, made from the diagrams in a spec."""

from turnchart.diagrams.scaffold.files import scaffold

__all__ = ["scaffold"]
