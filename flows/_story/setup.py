"""The story assistant's default services and data. They are imported only when a host asks for them."""

from typing import NoReturn

from turnchart.engine import Call, Effect, OwnerData, ServiceError, Services, Setup
from turnchart.flows._story import effects


def services(setup: Setup) -> Services:
    from turnchart.flows._story.canvas import Canvas
    from turnchart.flows.parts.database import Database

    canvas = Canvas(Database(setup.store))
    chosen = canvas.services() | dict.fromkeys((effects.Analyse, effects.Compose, effects.Answer), _without_a_model)
    if setup.models:
        from turnchart.engine import ReadText
        from turnchart.engine.models import TextReader
        from turnchart.flows._story.models import Models
        from turnchart.flows.parts.models import gateway

        if models := gateway(setup, canvas.database):
            asked = Models(models, canvas)
            chosen |= {effects.Analyse: asked.analyse, effects.Compose: asked.compose, effects.Answer: asked.answer}
            chosen[ReadText] = TextReader(models)
    return chosen


def data(setup: Setup) -> OwnerData:
    from turnchart.flows._story.canvas import Canvas
    from turnchart.flows._story.files import StoryData
    from turnchart.flows.parts.database import Database

    return StoryData(Canvas(Database(setup.store)))


def _without_a_model(effect: Effect, call: Call) -> NoReturn:
    """Reached when a conversation that began with a model is taken over by a process that has none."""
    raise ServiceError("needs_model")
