"""Wine conversations brought to a given point, on the real services unless others are given."""

from turnchart.engine.testing import Driver, Fake
from turnchart.flows._wine.effects import Identify
from turnchart.flows._wine.values import Wine
from turnchart.machines.wine import chart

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
