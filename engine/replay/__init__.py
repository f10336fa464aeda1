"""Rebuilding conversations from logs or journals: read recordings, `replay` each, and perhaps `fork` one."""

from turnchart.engine.replay._comparing import Difference
from turnchart.engine.replay._forecast import Forecast, forecast
from turnchart.engine.replay._forking import Fork, fork
from turnchart.engine.replay._journals import read_store
from turnchart.engine.replay._logs import read_logs
from turnchart.engine.replay._recording import Recording
from turnchart.engine.replay._replaying import Divergence, Entry, Replay, replay
from turnchart.engine.replay._staging import BLANK_PICTURE, driver_at

__all__ = [
    "BLANK_PICTURE",
    "Difference",
    "Divergence",
    "Entry",
    "Forecast",
    "Fork",
    "Recording",
    "Replay",
    "driver_at",
    "forecast",
    "fork",
    "read_logs",
    "read_store",
    "replay",
]
