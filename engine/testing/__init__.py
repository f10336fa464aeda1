"""The test kit."""

from turnchart.engine.testing._clock import VirtualClock
from turnchart.engine.testing._driver import Driver
from turnchart.engine.testing._explorer import Exploration, Trail, explore
from turnchart.engine.testing._fakes import Fake

__all__ = ["Driver", "Exploration", "Fake", "Trail", "VirtualClock", "explore"]
