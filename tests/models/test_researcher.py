import pytest
from attrs import evolve

from support.provider import fails, says
from turnchart.engine import ServiceError
from turnchart.machines.wine import CriticScore, DrinkWindow, Enrich, GrapeShare, Wine

SEARCHER = "openai/gpt-4o-search-preview"
ENRICH = Enrich(Wine("Nowhere", "Hilltop", "2016", type="Red"), "2026-03-02")
PAGE = "https://wines.example/grange"
NOTES = says("A famous Shiraz.\nAnn Taster: 98/100\nBob Sipper: 95/100\nAbout $1,050.50 a bottle.", sources=[PAGE])
SCORE = {"critic": "Ann Taster", "score": 98, "year": 2020, "source": 1}
PRICE = {"amount": 1050.5, "currency": "usd", "source": 1}


@pytest.fixture
def researcher(wine_services):
    """No list holds the wine, so all that is found is the model's."""
    return lambda gateway: wine_services(gateway)[Enrich]


@pytest.fixture
def research(provider, make_gateway, researcher, call):
    def research(*, searched=False, effect=ENRICH, **details):
        provider.script(*[NOTES] * searched, says({"overview": "A red.", **details}))
        return researcher(make_gateway(SEARCHER) if searched else make_gateway())(effect, call)

    return research


def test_a_search_gives_scores_and_a_price_with_their_sources(research, provider):
    found = research(searched=True, critic_scores=[SCORE], average_price=PRICE, confidence=80)
    assert found.critic_scores == (CriticScore("Ann Taster", 98, 2020),)
    assert (found.average_price, found.price_source, found.confidence) == ("1050.50", "wines.example, in USD", 0.8)
    assert found.sources == ("a model's web search", PAGE)
    assert "famous" in provider.requests[1].data["notes"]
    assert "famous" not in provider.requests[1].instructions


def test_inference_says_so_and_has_no_scores_or_prices(research):
    overview = "A red. It scored 99 from one critic. It costs $900. Best from 2030."
    found = research(overview=overview, critic_scores=[SCORE], average_price=PRICE)
    assert (found.overview, found.critic_scores, found.average_price) == ("A red. Best from 2030.", (), None)
    assert found.sources == ("inference by the model openai/test, not checked against any source",)


@pytest.mark.parametrize("change", [{"source": None}, {"source": 0}, {"source": 2}, {"score": 95}, {"critic": "Cy"}])
def test_a_score_that_the_search_does_not_hold_is_dropped(research, change):
    assert research(searched=True, critic_scores=[SCORE | change]).critic_scores == ()


@pytest.mark.parametrize("change", [{"source": None}, {"source": -1}, {"amount": 900}, {"amount": -1050.5}])
def test_a_price_that_the_search_does_not_hold_is_dropped(research, change):
    found = research(searched=True, average_price=PRICE | change)
    assert (found.average_price, found.price_source) == (None, None)


@pytest.mark.parametrize("search", [says("Ann Taster: 98/100"), fails(400, message="Search is not enabled.")])
def test_a_search_that_cites_nothing_or_is_refused_becomes_inference(provider, make_gateway, researcher, call, search):
    provider.script(search, says({"overview": "A red.", "critic_scores": [SCORE]}))
    found = researcher(make_gateway(SEARCHER))(ENRICH, call)
    assert found.sources[0].startswith("inference")
    assert found.critic_scores == ()


def test_a_busy_search_is_an_error_to_retry(provider, make_gateway, researcher, call):
    provider.script(fails(429, retry_after=60), says({"overview": "A red."}))
    with pytest.raises(ServiceError) as failure:
        researcher(make_gateway(SEARCHER))(ENRICH, call)
    assert failure.value.type == "rate_limit"


@pytest.mark.parametrize(
    ("type", "alcohol", "kept"),
    [("Red", 14.5, 14.5), ("Red", 20, None), ("Fortified", 20, 20), ("Fortified", 12, None)],
)
def test_alcohol_must_suit_the_type(research, type, alcohol, kept):
    effect = evolve(ENRICH, wine=evolve(ENRICH.wine, type=type))
    assert research(effect=effect, alcohol_content=alcohol).alcohol_content == kept


@pytest.mark.parametrize(("second", "kept"), [(3, (97, 3)), (60, (None, None))])
def test_percentages_must_make_a_whole(research, second, kept):
    blend = [{"grape": "shiraz", "percentage": 97}, {"grape": "Merlot", "percentage": second}]
    assert research(grape_varieties=blend).grape_varieties == tuple(map(GrapeShare, ("Shiraz", "Merlot"), kept))


@pytest.mark.parametrize(("start", "end"), [(2040, 2030), (2010, 2030), (5, 10), (2030, 9999)])
def test_an_impossible_window_is_dropped(research, start, end):
    assert research(drink_window={"start": start, "end": end, "maturity": "young"}).drink_window is None


def test_only_checked_fields_stream(research, streamed):
    window = {"start": 2026, "end": 2060, "maturity": "Young"}
    found = research(alcohol_content=45, body="medium full", tannin="Grippy", drink_window=window)
    assert (found.body, found.tannin, found.drink_window) == ("Medium-Full", None, DrinkWindow(2026, 2060, "young"))
    assert [chunk["field"] for chunk in streamed] == ["overview", "body", "drink_window", "sources"]


def test_knowing_nothing_is_an_enrichment_error(research):
    with pytest.raises(ServiceError) as failure:
        research(overview="Unknown", confidence=10)
    assert (failure.value.type, failure.value.retryable) == ("enrichment_error", False)
