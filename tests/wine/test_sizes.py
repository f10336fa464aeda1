import re

import pytest

from support.cellar import Cellar
from turnchart.engine.testing import Driver
from turnchart.machines.wine import Wine, chart

LITRES = {"Piccolo": 0.1875, "Quarter": 0.2, "Demi": 0.375, "Standard": 0.75, "Litre": 1, "Magnum": 1.5, "Jeroboam": 3}
LITRES |= {"Rehoboam": 4.5, "Methuselah": 6, "Salmanazar": 9, "Balthazar": 12, "Nebuchadnezzar": 15}


@pytest.fixture(scope="module")
def read_size():
    """Gives the size that a bottle has once its size is edited to the text, or else what was said."""
    (store := Cellar()).add(Wine("Nowhere", "Red", "2016"))
    chat = Driver(chart, store.services(), owner="ann")

    def read_size(text):
        reply = chat.do("edit_bottle", bottle_id=1, size=text)
        return reply.text if reply.text.startswith("Size: ") else store.bottles("size")[0][0]

    return read_size


@pytest.mark.parametrize(("size", "litres"), LITRES.items())
def test_every_size_is_read_by_name_and_by_volume(read_size, size, litres):
    texts = [size.upper(), f"{litres:g}L", f"{litres * 100:g} cl", f"{litres * 1000:g}ml", f"{size} ({litres} litres)"]
    assert {read_size(text) for text in texts} == {size}


@pytest.mark.parametrize(
    ("size", "texts"),
    [
        ("Standard", ["a bottle", "regular size", "750", "0,75", "750 mL bottle"]),
        ("Demi", ["half bottle", "Half-Bottle", "1/2 bottle"]),
        ("Magnum", ["1,5 l", "1,500 ml", "1.5 ltr"]),
        ("Piccolo", ["187ml", "split"]),
        ("Jeroboam", ["double magnum", "Jéroboam"]),
        ("Methuselah", ["imperial"]),
    ],
)
def test_everyday_names_are_understood(read_size, size, texts):
    assert {read_size(text) for text in texts} == {size}


@pytest.mark.parametrize("text", ["huge", "500ml", "half litre", "magnum 750ml", "-750ml", "750 l", "2 magnums"])
def test_an_unknown_size_is_refused_with_the_list(read_size, text):
    assert re.search(r"Piccolo.*Nebuchadnezzar", read_size(text))


def test_so_is_no_size_at_all(read_size):
    assert read_size("") == "Size: This one is needed."
