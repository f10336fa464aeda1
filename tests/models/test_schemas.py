"""The bundled charts' schemas, counted as they reach Anthropic. Each must still be strict there."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from support.command import installed_charts
from support.vendors import Move, anthropic
from turnchart.engine import ReadText, Turn
from turnchart.engine._interpreter.offers import _offer
from turnchart.engine.models import Prompt, Shape, TextReader
from turnchart.flows._kitchen.plans import Plan
from turnchart.flows._kitchen.understanding import Understanding
from turnchart.flows._story.models import _Reading
from turnchart.flows._wine.models.details import Details, SourcedDetails
from turnchart.flows._wine.models.evidence import Guess

CLAUDE = "anthropic/claude-sonnet-5-5"


@pytest.fixture
def provider(vendors):
    return vendors


def assert_strict(provider):
    (request,) = provider.requests
    schema = anthropic.strict_schema(request.body)
    unions, optional = anthropic.counts(schema)
    assert schema is not None
    assert unions <= anthropic.MOST_UNIONS
    assert optional <= anthropic.MOST_OPTIONAL


@pytest.mark.parametrize("answer", [Guess, Details, SourcedDetails, Understanding, Plan, _Reading])
def test_each_assistants_answers_fit(provider, make_gateway, call, answer):
    provider.script(Move({}))
    make_gateway(CLAUDE).ask(Prompt("Answer."), Shape(Shape.of(answer).schema, str), call)
    assert_strict(provider)


@pytest.mark.parametrize("name", [*installed_charts(), "bank"])
def test_all_of_a_charts_actions_fit_on_offer_at_once(provider, make_gateway, call, monkeypatch, name):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    provider.script(Move({"action": None}))
    chart = installed_charts().get(name) or __import__(name).chart
    turn = Turn(context=chart.context(), now=datetime.now(UTC), state="")
    offers = tuple(_offer(type, it, (), turn) for type, it in chart.actions.items() if type not in chart.unmistakable)
    TextReader(make_gateway(CLAUDE))(ReadText("hm", "", offers), call)
    assert_strict(provider)


@pytest.mark.parametrize("given", [["protein: salmon", "nonsense"], {"protein": "salmon"}])
def test_the_kitchens_overrides_are_read_as_lines_or_as_an_object(given):
    assert Understanding(constraint_snapshot={"overrides": given}).constraint_snapshot.overrides == {
        "protein": "salmon"
    }


def test_unknown_stands_for_null_in_a_wines_details():
    assert Details(overview="unknown", body="unknown", appellation="") == Details()
