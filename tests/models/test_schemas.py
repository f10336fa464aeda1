"""The bundled charts' schemas, counted as they reach Anthropic. Each must still be strict there."""

import json
from pathlib import Path

import pytest

from support.assistants import Assistant
from support.command import installed_charts
from support.vendors import Move, anthropic
from turnchart.engine import Action, Chart, ReadText, ServiceError, Transition
from turnchart.engine.models import Completion, Prompt, Shape, Source, TextReader
from turnchart.engine.testing import Driver, Fake
from turnchart.machines import kitchen, story, wine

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


class Asked:
    """A gateway that keeps the shape of each answer that is wanted, and gives the next of `answers`."""

    def __init__(self, *answers, finds=()):
        self.shapes, self._answers, self._finds = [], Fake(*answers or [ServiceError("overloaded")]), finds

    def ask(self, prompt, shape, call, **options):
        self.shapes.append(shape if isinstance(shape, Shape) else Shape.of(shape))
        return self.shapes[-1].read(json.dumps(self._answers(prompt, call)))

    def can_search(self, tier):
        return bool(self._finds)

    def search(self, prompt, call):
        return Completion("Notes.", sources=self._finds)

    def model(self, tier):
        return "test"


def chat(assistant, gateway):
    return Driver(assistant.chart, Assistant(assistant.chart).services(gateway))


def enrich(gateway, call):
    effect = wine.Enrich(wine.Wine("Nowhere", "Hilltop"), "2026-03-02")
    return Assistant(wine.chart).services(gateway)[wine.Enrich](effect, call)


def test_each_assistants_answers_fit(provider, make_gateway, call):
    label, cook, writer = Asked(), Asked({}, {"decision": "clarify"}), Asked()
    chat(wine, label).say("the red one with a kangaroo on the front")
    chat(kitchen, cook).say("ponder my kitchen")
    chat(story, writer).say("the middle drags")
    inferring, searching = (
        Asked({"overview": "A red."}),
        Asked({"overview": "A red."}, finds=(Source("https://a.example", ""),)),
    )
    enrich(inferring, call)
    enrich(searching, call)
    shapes = [shape for gateway in (label, cook, writer, inferring, searching) for shape in gateway.shapes]
    assert len({json.dumps(shape.schema) for shape in shapes}) == 6
    for shape in shapes:
        provider.requests.clear()
        provider.script(Move({}))
        make_gateway(CLAUDE).ask(Prompt("Answer."), Shape(shape.schema, str), call)
        assert_strict(provider)


@pytest.mark.parametrize("name", [*installed_charts(), "bank"])
def test_all_of_a_charts_actions_fit_on_offer_at_once(provider, make_gateway, call, monkeypatch, name):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    provider.script(Move({"action": None}))
    chart = installed_charts().get(name) or __import__(name).chart
    barred = {"submit_text", "submit_image", "cancel_request", *chart.unmistakable}
    actions = {type: kind for type, kind in chart.actions.items() if type not in barred}
    moves, own = [Transition(type, "idle", None) for type in actions], {*actions.values()} - {Action}
    user = Driver(Chart("all", ["idle"], moves, actions=own), {ReadText: Fake(None)})
    user.say("hm")
    [read] = user.services[ReadText].requests
    assert {offer.type for offer in read.offers} == actions.keys()
    TextReader(make_gateway(CLAUDE))(read, call)
    assert_strict(provider)


@pytest.mark.parametrize("given", [["protein: salmon", "nonsense"], {"protein": "salmon"}])
def test_the_kitchens_overrides_are_read_as_lines_or_as_an_object(given):
    model = Asked({"constraint_snapshot": {"overrides": given}}, {"decision": "clarify"})
    understood = chat(kitchen, model).say("ponder my kitchen, with salmon in mind").understood
    assert understood["constraint_snapshot"]["overrides"] == {"protein": "salmon"}


def test_unknown_stands_for_null_in_a_wines_details(call):
    found = enrich(Asked({"overview": "unknown", "body": "unknown", "appellation": "", "tannin": "High"}), call)
    assert (found.overview, found.body, found.appellation, found.tannin) == (None, None, None, "High")
