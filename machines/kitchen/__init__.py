"""The kitchen assistant: understand a message, think, act on the owner's kitchen, and reply."""

from turnchart.engine import Chart
from turnchart.flows.kitchen import readers, setup
from turnchart.flows.kitchen.context import Kitchen
from turnchart.flows.kitchen.wording import WORDING
from turnchart.machines.clarification import Choose
from turnchart.machines.kitchen.stages import STATES, TRANSITIONS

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
    services=setup.services,
    data=setup.data,
)
