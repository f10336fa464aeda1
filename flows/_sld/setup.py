"""The sld assistant's default services and data. They are imported only when a host asks for them."""

from turnchart.engine import OwnerData, ReadText, Services, Setup
from turnchart.flows._sld.effects import AskDrafter, EditDrawing, PlanCommand, Undo
from turnchart.flows._sld.handlers import LOOP


def services(setup: Setup) -> Services:
    from turnchart.engine.models import TextReader
    from turnchart.flows._sld.services import Drafter, Drawings
    from turnchart.flows._sld.store import Projects
    from turnchart.flows.parts.database import Database
    from turnchart.flows.parts.models import gateway

    database = Database(setup.store)
    projects = Projects(database)
    drawings, models = Drawings(projects), gateway(setup, database)
    return {
        PlanCommand: drawings.plan,
        EditDrawing: drawings.edit,
        Undo: drawings.undo,
        AskDrafter: Drafter(models, projects, LOOP.max_rounds, LOOP.max_calls),
        **({ReadText: TextReader(models)} if models else {}),
    }


def data(setup: Setup) -> OwnerData:
    from turnchart.flows._sld.data import SldData
    from turnchart.flows.parts.database import Database

    return SldData(Database(setup.store))
