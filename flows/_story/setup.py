"""The story assistant's default services and data. They are imported only when a host asks for them."""

from typing import TYPE_CHECKING

from turnchart.engine import OwnerData, Services
from turnchart.flows._story import effects
from turnchart.flows.parts.wiring import Wiring, no_model

if TYPE_CHECKING:
    from turnchart.engine.models import Gateway
    from turnchart.flows.parts.database import Database


def _services(database: "Database", gateway: "Gateway | None") -> Services:
    from turnchart.flows._story.canvas import Canvas

    canvas = Canvas(database)
    rules = canvas.services()
    if not gateway:
        return {
            **rules,
            **no_model(effects.Analyse, effects.Compose, effects.Answer, effects.DraftOutline, error="needs_model"),
        }
    from turnchart.flows._story.models import Models

    models = Models(gateway, canvas)
    return {
        **rules,
        effects.Analyse: models.analyse,
        effects.Compose: models.compose,
        effects.Answer: models.answer,
        effects.DraftOutline: models.outline,
    }


def _data(database: "Database") -> OwnerData:
    from turnchart.flows._story.canvas import Canvas
    from turnchart.flows._story.files import StoryData

    return StoryData(Canvas(database))


wiring = Wiring(_services, _data)
