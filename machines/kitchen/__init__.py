"""The kitchen assistant: understand a message, think, act on the owner's kitchen, and reply."""

from turnchart.engine import Chart
from turnchart.flows._kitchen import readers
from turnchart.flows._kitchen.context import Kitchen
from turnchart.flows._kitchen.setup import wiring
from turnchart.flows._kitchen.wording import WORDING
from turnchart.machines.clarification import Choose
from turnchart.machines.kitchen._stages import STATES, TRANSITIONS

__all__ = ["chart"]

chart = Chart(
    "kitchen",
    STATES,
    TRANSITIONS,
    context=Kitchen,
    actions=[Choose],
    # Consent is the user's to give.
    unmistakable=["yes", "start_over"],
    commands=readers.command,
    wording=WORDING,
    fallback="ready",
    services=wiring.services,
    data=wiring.data,
)
