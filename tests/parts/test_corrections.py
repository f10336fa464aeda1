import pytest

from turnchart.flows.parts import read_correction


@pytest.mark.parametrize(
    "text",
    [
        "no, I meant Rack 6",
        "Oh, sorry, make that Rack 6 please",
        "no wait, Rack 6.",
        "I meant Rack 6, not Rack 5",
        "sorry, not Rack 5, Rack 6",
        "not Rack 5 but Rack 6",
        "Rack 6, not 5",
        "Rack 6 actually",
        "that should have been Rack 6",
    ],
)
def test_a_correction_gives_what_was_meant(text):
    assert read_correction(text) == "Rack 6"


@pytest.mark.parametrize(
    "text",
    ["Rack 6", "no", "no, not Rack 6", "no, maybe Rack 6", "sorry, Rack 6?", "no, Rack 6 or 7", "no, " + "6" * 300],
)
def test_a_denial_or_a_doubt_corrects_nothing(text):
    assert read_correction(text) is None
