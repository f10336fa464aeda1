"""The wine assistant's default services and data. They are imported only when a host asks for them."""

from typing import TYPE_CHECKING

from turnchart.engine import OwnerData, Services, inline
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
        effects.FindDuplicate: inline(cellar.find_duplicate),
        effects.FindMatches: inline(cellar.find_matches),
        effects.AddBottle: inline(cellar.add_bottle, database),
        effects.ChangeBottles: inline(cellar.change_bottles, database),
        effects.FindBottles: inline(cellar.find_bottles),
        effects.Forget: inline(cellar.forget, database),
        effects.Remember: inline(cellar.remember, database),
    }


def _data(database: "Database") -> OwnerData:
    from turnchart.flows._wine.files import WineData

    return WineData(database)


wiring = Wiring(_services, _data)
