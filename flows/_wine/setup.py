"""The wine assistant's default services and data. They are imported only when a host asks for them."""

from typing import TYPE_CHECKING

from turnchart.engine import OwnerData, Services
from turnchart.flows._wine import effects
from turnchart.flows.parts.wiring import Wiring

if TYPE_CHECKING:
    from turnchart.engine.models import Gateway
    from turnchart.flows.parts.database import Database


def _services(database: "Database", gateway: "Gateway | None") -> Services:
    from turnchart.flows._wine.catalogue import Catalogue
    from turnchart.flows._wine.cellar import Cellar
    from turnchart.flows._wine.enrichment import Enricher
    from turnchart.flows._wine.identify import RuleIdentifier

    if gateway:
        from turnchart.flows._wine.models import ModelIdentifier, Researcher

    catalogue = Catalogue(database)
    cellar, rules = Cellar(database, catalogue), RuleIdentifier(catalogue)
    return {
        effects.Identify: ModelIdentifier(gateway, rules) if gateway else rules,
        effects.Enrich: Enricher(database, catalogue, Researcher(gateway) if gateway else None),
        effects.FindDuplicate: cellar.find_duplicate,
        effects.FindMatches: cellar.find_matches,
        effects.AddBottle: cellar.add_bottle,
        effects.ChangeBottles: cellar.change_bottles,
        effects.FindBottles: cellar.find_bottles,
        effects.Forget: cellar.forget,
        effects.Remember: cellar.remember,
    }


def _data(database: "Database") -> OwnerData:
    from turnchart.flows._wine.files import WineData

    return WineData(database)


wiring = Wiring(_services, _data)
