"""The kitchen assistant's default services and data. They are imported only when a host asks for them."""

from typing import TYPE_CHECKING, NoReturn

from turnchart.engine import Call, Effect, OwnerData, ReadText, Service, ServiceError, Services, Setup
from turnchart.flows._kitchen.effects import ChooseTools, Interpret, Look, MakePlan, Perform, Rehearse, UseTools

if TYPE_CHECKING:
    from turnchart.engine.models import Gateway
    from turnchart.flows.parts.database import Database


def services(setup: Setup) -> Services:
    from turnchart.flows.parts.database import Database
    from turnchart.flows.parts.models import gateway

    database = Database(setup.store)
    return services_on(database, gateway(setup, database))


def services_on(database: "Database", models: "Gateway | None") -> Services:
    from turnchart.engine.models import TextReader
    from turnchart.flows._kitchen.errands import Errands

    errands = Errands(database)
    chosen: dict[type[Effect], Service] = {Look: errands.look, Rehearse: errands.rehearse, Perform: errands.perform}
    chosen |= dict.fromkeys((Interpret, MakePlan, ChooseTools, UseTools), _no_model)
    if models:
        from turnchart.flows._kitchen.models import Cook, Tools

        cook = Cook(models, database)
        chosen |= {Interpret: cook.interpret, MakePlan: cook.plan, ChooseTools: cook.choose_tools}
        chosen |= {UseTools: Tools(database), ReadText: TextReader(models)}
    return chosen


def _no_model(effect: Effect, call: Call) -> NoReturn:
    """For a plan that began with a model, in a conversation that is resumed without one."""
    raise ServiceError("no_model")


def data(setup: Setup) -> OwnerData:
    from turnchart.flows._kitchen.data.files import KitchenData
    from turnchart.flows.parts.database import Database

    return KitchenData(Database(setup.store))
