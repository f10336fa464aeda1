"""The test kit."""

from turnchart.engine.testing.clock import VirtualClock
from turnchart.engine.testing.driver import Driver
from turnchart.engine.testing.explorer import Exploration, Trail, explore
from turnchart.engine.testing.fakes import Fake

__all__ = ["Driver", "Exploration", "Fake", "Trail", "VirtualClock", "explore"]
