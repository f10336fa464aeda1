"""The story assistant: create, open, restructure, write and delete the documents on a writer's canvas."""

from turnchart.engine import Chart
from turnchart.flows.story import questions, setup
from turnchart.flows.story.actions import SubmitText
from turnchart.flows.story.context import Writing
from turnchart.flows.story.wording import WORDING
from turnchart.machines.clarification import Choose
from turnchart.machines.story.intents import STATES, TRANSITIONS

__all__ = ["chart"]

chart = Chart(
    "story",
    STATES,
    TRANSITIONS,
    context=Writing,
    actions=[SubmitText, Choose],
    # Only the writer can agree to a deletion, or close what is open.
    unmistakable=["yes", "start_over"],
    commands=questions.read_command,
    wording=WORDING,
    fallback="ready",
    services=setup.services,
    data=setup.data,
)
