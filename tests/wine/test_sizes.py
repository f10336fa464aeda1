import pytest

from turnchart.engine import InputError
from turnchart.flows._wine.sizes import read_size
from turnchart.flows._wine.values import LITRES


@pytest.mark.parametrize(("size", "litres"), LITRES.items())
def test_every_size_is_read_by_name_and_by_volume(size, litres):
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
def test_everyday_names_are_understood(size, texts):
    assert {read_size(text) for text in texts} == {size}


@pytest.mark.parametrize("text", ["", "huge", "500ml", "half litre", "magnum 750ml", "-750ml", "750 l", "2 magnums"])
def test_an_unknown_size_is_refused_with_the_list(text):
    with pytest.raises(InputError, match=r"Piccolo.*Nebuchadnezzar"):
        read_size(text)
