"""The wine assistant's default services and data. They are imported only when a host asks for them."""

from turnchart.engine import ReadText, Setup
from turnchart.engine.effects import Effect, Service, Services
from turnchart.engine.setup import OwnerData
from turnchart.flows.wine.effects import AddBottle, Enrich, FindDuplicate, FindMatches, Identify, Remember


def services(setup: Setup) -> Services:
    from turnchart.flows.parts.database import Database
    from turnchart.flows.wine.catalogue import Catalogue
    from turnchart.flows.wine.cellar import Cellar
    from turnchart.flows.wine.enrichment import Enricher
    from turnchart.flows.wine.identify import RuleIdentifier

    database = Database(setup.store)
    catalogue = Catalogue(database)
    cellar, rules = Cellar(database, catalogue), RuleIdentifier(catalogue)
    chosen: dict[type[Effect], Service] = {
        Identify: rules,
        Enrich: Enricher(database, catalogue),
        FindDuplicate: cellar.find_duplicate,
        FindMatches: cellar.find_matches,
        AddBottle: cellar.add_bottle,
        Remember: cellar.remember,
    }
    if setup.models:
        from turnchart.engine.models import TextReader
        from turnchart.flows.parts.models import gateway
        from turnchart.flows.wine.models import ModelIdentifier, Researcher

        if models := gateway(setup, database):
            chosen[Identify] = ModelIdentifier(models, rules)
            chosen[Enrich] = Enricher(database, catalogue, Researcher(models))
            chosen[ReadText] = TextReader(models)
    return chosen


def data(setup: Setup) -> OwnerData:
    from turnchart.flows.parts.database import Database
    from turnchart.flows.wine.files import WineData

    return WineData(Database(setup.store))
