"""The story assistant: create, open, restructure, write and delete the documents on a writer's canvas."""

from turnchart.engine import Chart
from turnchart.flows._story import questions
from turnchart.flows._story.actions import Mean, SubmitText
from turnchart.flows._story.context import Writing
from turnchart.flows._story.setup import wiring
from turnchart.flows._story.wording import WORDING
from turnchart.machines.clarification import Choose
from turnchart.machines.story._intents import STATES, TRANSITIONS

__all__ = ["chart"]

chart = Chart(
    "story",
    STATES,
    TRANSITIONS,
    context=Writing,
    actions=[SubmitText, Choose, Mean],
    # Only the writer can agree to a change, or close what is open.
    unmistakable=["yes", "start_over"],
    commands=questions.read_command,
    wording=WORDING,
    fallback="ready",
    services=wiring.services,
    data=wiring.data,
)
