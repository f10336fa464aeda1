"""The wine assistant's default services and data. They are imported only when a host asks for them."""

from turnchart.engine import Effect, OwnerData, ReadText, Service, Services, Setup
from turnchart.flows._wine.effects import AddBottle, Enrich, FindDuplicate, FindMatches, Identify, Remember


def services(setup: Setup) -> Services:
    from turnchart.flows._wine.catalogue import Catalogue
    from turnchart.flows._wine.cellar import Cellar
    from turnchart.flows._wine.enrichment import Enricher
    from turnchart.flows._wine.identify import RuleIdentifier
    from turnchart.flows.parts.database import Database

    database = Database(setup.store)
    catalogue = Catalogue(database)
    cellar, rules = Cellar(database, catalogue), RuleIdentifier(catalogue)
    chosen: dict[type[Effect], Service] = {
        Identify: rules,
        FindDuplicate: cellar.find_duplicate,
        FindMatches: cellar.find_matches,
        AddBottle: cellar.add_bottle,
        Remember: cellar.remember,
    }
    research = None
    if setup.models:
        from turnchart.engine.models import TextReader
        from turnchart.flows._wine.models import ModelIdentifier, Researcher
        from turnchart.flows.parts.models import gateway

        if models := gateway(setup, database):
            chosen[Identify] = ModelIdentifier(models, rules)
            research = Researcher(models)
            chosen[ReadText] = TextReader(models)
    return {**chosen, Enrich: Enricher(database, catalogue, research)}


def data(setup: Setup) -> OwnerData:
    from turnchart.flows._wine.files import WineData
    from turnchart.flows.parts.database import Database

    return WineData(Database(setup.store))
