"""The sld assistant's default services and data. They are imported only when a host asks for them."""

from typing import TYPE_CHECKING

from turnchart.engine import OwnerData, Services, inline
from turnchart.flows._sld import effects
from turnchart.flows.parts.wiring import Wiring, no_model

if TYPE_CHECKING:
    from turnchart.engine.models import Gateway
    from turnchart.flows.parts.database import Database


def _services(database: "Database", gateway: "Gateway | None") -> Services:
    from turnchart.flows._sld.handlers import LOOP
    from turnchart.flows._sld.services import Drafter, Drawings
    from turnchart.flows._sld.store import Projects

    projects = Projects(database)
    own = Drawings(projects)
    rules: Services = {
        effects.PlanCommand: inline(own.plan),
        effects.EditDrawing: inline(own.edit, database),
        effects.Undo: inline(own.undo, database),
        effects.Redo: inline(own.redo, database),
    }
    if not gateway:
        return {**rules, **no_model(effects.AskDrafter, retryable=True)}
    return {**rules, effects.AskDrafter: Drafter(gateway, projects, LOOP.max_rounds, LOOP.max_calls)}


def _data(database: "Database") -> OwnerData:
    from turnchart.flows._sld.data import SldData

    return SldData(database)


wiring = Wiring(_services, _data)
