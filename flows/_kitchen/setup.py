"""The kitchen assistant's default services and data. They are imported only when a host asks for them."""

from typing import TYPE_CHECKING

from turnchart.engine import OwnerData, Services, inline
from turnchart.flows._kitchen import effects
from turnchart.flows.parts.wiring import Wiring, no_model

if TYPE_CHECKING:
    from turnchart.engine.models import Gateway
    from turnchart.flows.parts.database import Database


def _services(database: "Database", gateway: "Gateway | None") -> Services:
    from turnchart.flows._kitchen.errands import Errands

    errands = Errands(database)
    rules: Services = {
        effects.Look: inline(errands.look),
        effects.Rehearse: inline(errands.rehearse),
        effects.Perform: inline(errands.perform, database),
    }
    if not gateway:
        return {**rules, **no_model(effects.Interpret, effects.MakePlan, effects.ChooseTools, effects.UseTools)}
    from turnchart.flows._kitchen.models import Cook, Tools

    cook = Cook(gateway, database)
    tools: Services = {effects.ChooseTools: cook.choose_tools, effects.UseTools: Tools(database)}
    return {**rules, **tools, effects.Interpret: cook.interpret, effects.MakePlan: cook.plan}


def _data(database: "Database") -> OwnerData:
    from turnchart.flows._kitchen.data.files import KitchenData

    return KitchenData(database)


wiring = Wiring(_services, _data)
