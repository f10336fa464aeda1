"""The kitchen assistant: understand a message, think, act on the owner's kitchen, and reply."""

from turnchart.flows._kitchen import readers
from turnchart.flows._kitchen.actions import Ask, EditRow
from turnchart.flows._kitchen.context import Kitchen
from turnchart.flows._kitchen.setup import wiring
from turnchart.flows._kitchen.wording import WORDING
from turnchart.machines.clarification import Choose
from turnchart.machines.kitchen._stages import STATES, TRANSITIONS
from turnchart.machines.kitchen._tasks import MEAL
from turnchart.machines.tasks import with_tasks

__all__ = ["chart"]

chart = with_tasks(
    "kitchen",
    STATES,
    TRANSITIONS,
    tasks=[MEAL],
    context=Kitchen,
    actions=[Choose, Ask, EditRow],
    # Consent is the user's to give.
    unmistakable=["yes", "start_over", "edit_row", "undo", "redo"],
    commands=readers.command,
    wording=WORDING,
    fallback="ready",
    services=wiring.services,
    data=wiring.data,
)
