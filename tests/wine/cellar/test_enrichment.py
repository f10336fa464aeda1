import json
from datetime import date, timedelta

import pytest
from attrs import evolve

from support.cellar import listed
from turnchart.engine import ServiceError
from turnchart.engine.models import Completion, Shape, Source
from turnchart.machines.wine import CriticScore, DrinkWindow, Enrich, Enrichment, GrapeShare, NearMatch, Wine

WINE = Wine("Nowhere Estate", "Hilltop Reserve", "2016")
MISSPELT = evolve(WINE, wine_name="Hiltop Reserve")
LISTED = listed(WINE.producer, WINE.wine_name, RegionName="Kent", Type="Red", Grapes="['Merlot']", ABV="13.5")
PAGE = "https://wines.example/hilltop"
FOUND = Enrichment(
    overview="A model's words.",
    grape_varieties=(GrapeShare("Malbec"),),
    body="Full",
    critic_scores=(CriticScore("A critic", 93),),
    confidence=0.6,
    sources=("a model's web search", PAGE),
)


class Model:
    """A gateway whose search finds FOUND, or raises `error`."""

    def __init__(self, error=None):
        self.calls, self.error = 0, error

    def can_search(self, tier):
        return True

    def search(self, prompt, call):
        self.calls += 1
        if self.error:
            raise self.error
        return Completion("A critic: 93/100", sources=(Source(PAGE, ""),))

    def ask(self, prompt, shape, call, on_field):
        answer = {
            "overview": FOUND.overview,
            "grape_varieties": [{"grape": "Malbec"}],
            "body": "Full",
            "confidence": 60,
        }
        answer["critic_scores"] = [{"critic": "A critic", "score": 93, "source": 1}]
        return Shape.of(shape).read(json.dumps(answer))


def enrich(store, wine=WINE, model=None, day=0, cache="ask", owner="ann"):
    effect = Enrich(wine, str(date(2025, 1, 1) + timedelta(day)), cache)
    return store.serve(effect, owner, gateway=model)


def test_only_what_a_source_holds_is_reported(store):
    store.catalogue(LISTED)
    assert enrich(store) == Enrichment(
        overview="A red wine from Kent.",
        grape_varieties=(GrapeShare("Merlot"),),
        alcohol_content=13.5,
        confidence=0.9,
        sources=("X-Wines catalogue",),
    )


def test_the_reference_list_is_named_as_model_written(store):
    details = enrich(store, Wine("Penfolds", "Grange", "2016"))
    assert details.grape_varieties
    assert "model-written" in details.sources[0]


def test_an_unknown_wine_fails_with_advice(store):
    with pytest.raises(ServiceError) as failure:
        enrich(store)
    assert failure.value.type == "enrichment_error"
    assert "--model or set TURNCHART_MODEL" in failure.value.advice


def test_a_thin_card_says_that_it_repeats_the_identification(store):
    details = enrich(store, evolve(WINE, type="White", country="Chile"))
    assert details.overview == "A white wine from Chile."
    assert ["identified" in source for source in details.sources] == [True]


def test_a_red_and_a_white_of_one_name_are_not_mixed(store):
    store.catalogue(LISTED, LISTED | {"Type": "White", "Grapes": "['Bacchus']"})
    for type, grape in (("Red", "Merlot"), ("White", "Bacchus")):
        assert enrich(store, evolve(WINE, type=type)).grape_varieties == (GrapeShare(grape),)


def test_the_cellar_gives_its_saved_details_but_no_undated_scores(store):
    store.add(WINE, enrichment=evolve(FOUND, drink_window=DrinkWindow(2018, 2022, "peak")))
    details = enrich(store)
    assert (details.body, details.critic_scores, details.drink_window.maturity) == ("Full", (), "declining")
    assert details.sources == ("your cellar", *FOUND.sources)


def test_a_model_fills_gaps_even_after_a_run_without_one(store):
    store.catalogue(LISTED)
    assert [enrich(store).cached for _ in range(2)] == [False, True]
    details = enrich(store, model=Model())
    assert (details.grape_varieties[0].grape, details.overview) == ("Merlot", FOUND.overview)
    assert (details.sources, details.confidence) == (("X-Wines catalogue", *FOUND.sources), 0.6)


def test_a_model_is_asked_again_only_when_something_expires_or_the_cache_is_skipped(store):
    model = Model()
    assert [enrich(store, model=model, day=day).cached for day in (0, 30, 31)] == [False, True, False]
    assert not enrich(store, model=model, day=31, cache="skip").cached
    assert model.calls == 3


def test_each_kind_of_fact_has_its_lifetime(store):
    enrich(store, model=Model())
    for day, expected in {30: (1, 1, 1), 31: (0, 1, 1), 90: (0, 1, 1), 91: (0, 0, 1), 365: (0, 0, 1)}.items():
        details = enrich(store, day=day)
        assert tuple(map(bool, (details.critic_scores, details.body, details.grape_varieties))) == expected
    with pytest.raises(ServiceError):
        enrich(store, day=366)


def test_a_near_match_is_used_only_once_approved(store):
    model = Model()
    enrich(store, model=model)
    assert enrich(store, MISSPELT, model) == NearMatch(MISSPELT.title, WINE.title)
    accepted = enrich(store, MISSPELT, model, cache="accept")
    assert (accepted.body, accepted.cached, model.calls) == ("Full", True, 1)
    assert WINE.title in accepted.sources[-1]
    assert not enrich(store, MISSPELT, model, cache="skip").cached


@pytest.mark.parametrize(
    ("change", "owner"),
    [({"vintage": "2017"}, "ann"), ({"wine_name": "Hilltop"}, "ann"), ({"producer": "Else"}, "ann"), ({}, "bob")],
)
def test_another_vintage_name_producer_or_owner_is_no_match(store, change, owner):
    enrich(store, model=Model())
    assert enrich(store, evolve(WINE, **change), Model(), owner=owner) == FOUND


def test_a_models_failure_passes_through(store):
    store.catalogue(LISTED)
    with pytest.raises(ServiceError, match="rate_limit"):
        enrich(store, model=Model(ServiceError("rate_limit", retryable=True)))
