"""The pure half of the engine, for hosts and tools of your own. It has no store, thread or clock."""

from turnchart.engine._chart.effects import result_type
from turnchart.engine._interpreter.record import Record, record_of
from turnchart.engine._interpreter.snapshot import Pending, Snapshot, dump, load
from turnchart.engine._interpreter.step import Input, Step, step, unstarted
from turnchart.engine._interpreter.view import accepted_actions, offered_chips, preview, transcript

__all__ = [
    "Input",
    "Pending",
    "Record",
    "Snapshot",
    "Step",
    "accepted_actions",
    "dump",
    "load",
    "offered_chips",
    "preview",
    "record_of",
    "result_type",
    "step",
    "transcript",
    "unstarted",
]
