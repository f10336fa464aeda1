"""What the inspector shows, for the live page and for a file alike. It needs nothing from the web extra."""

from turnchart.hosts.web._inspector.diagrams import pictures
from turnchart.hosts.web._inspector.steps import inspection

__all__ = ["inspection", "pictures"]
