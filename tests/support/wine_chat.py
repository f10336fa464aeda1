"""Wine conversations brought to a given point, on the real services unless others are given."""

from support.assistants import results_of
from turnchart.engine import to_json
from turnchart.engine.testing import Driver, Fake
from turnchart.machines.wine import Identify, Wine, chart

GRANGE = "Penfolds Grange 2016"
ACTIONS = ["Add to Cellar", "Learn More", "Remember"]


def leaf(chat):
    return chat.state.rpartition(".")[2]


def shown(services=None, text=GRANGE, **options):
    chat = Driver(chart, services, **options)
    chat.say(text)
    return chat


def given(services=None, **fields):
    """At the first question about a result with these fields."""
    return shown({Identify: Fake(Wine(**fields)), **(services or {})}, "some wine")


def confirmed(services=None, text=GRANGE, **options):
    chat = shown(services, text, **options)
    chat.tap("Correct")
    return chat


def at_form(services=None, text=GRANGE, **options):
    chat = confirmed(services, text, **options)
    chat.tap("Add to Cellar")
    return chat


def fill_in(chat):
    chat.do("bottle_next", size="Standard", location="Rack A")
    chat.do("bottle_submit", price="420.50", currency="EUR")
    return chat


def cellar_samples(one, other):
    """For the explorer: results of the effects that search and change the cellar, which holds these wines."""
    first, second = {"wine": to_json(one), "ids": [1]}, {"wine": to_json(other), "ids": [2]}
    found = [{}, {"total": 1, "batches": [first], "ids": [1]}]
    found += [{"total": 3, "batches": [first, second], "more": 1, "ids": [1, 2, 3]}]
    samples = {"FindBottles": found, "ChangeBottles": [{"count": 1, "wine": "Grange"}, {}], "Forget": [None]}
    return {chart.effects[name]: results_of(chart, name, *values) for name, values in samples.items()}
