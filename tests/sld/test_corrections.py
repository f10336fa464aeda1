"""Corrections of the command before, and commands that must not be cut short."""

import pytest

from support.drafting import Desk


@pytest.fixture
def flat():
    return Desk().after("add a 1 phase source, a DP main switch, an SPN DB and a geyser, and connect them")


@pytest.mark.parametrize(
    ("first", "text", "meant"),
    [
        ("make the geyser 2000 W", "no, I meant 1500", "make the geyser 1500 W"),
        ("make the geyser 2000 W", "sorry, 3 kW", "make the geyser 3 kW"),
        ("set way 2 of the DB to 16 A", "20, not 16", "set way 2 of the DB to 20 A"),
        ("add a tube light", "sorry, I meant a call bell", "replace it with a call bell"),
        ("add a 12 W bulb", "no, 9 W", "make it 9 W"),
    ],
)
def test_a_correction_is_asked_about_and_then_made(flat, first, text, meant):
    before = flat.after(first).project
    assert meant in flat.say(text).text
    assert flat.project == before
    assert flat.after("yes").project != before


@pytest.mark.parametrize(
    "text", ["no, not 1500", "no, maybe 1500", "no, 6 m", "set the cable to the geyser to 20 ft", "no, that's fine"]
)
def test_what_does_not_fit_is_not_offered(flat, text):
    before = flat.after("make the geyser 2000 W").project
    flat.say(text)
    assert (flat.state, flat.project) == ("ready", before)


def test_two_items_are_renamed_at_once(flat):
    flat.after("rename the geyser to Bath and the DB to Hall")
    assert [item.properties["Label"] for item in flat.items[2:]] == ["Hall", "Bath"]


def test_copy_that_is_asked_about(flat):
    assert flat.after("add a bulb", "copy that, thanks").state == "confirming"


def test_regret_of_a_deletion_is_pointed_to_undo(flat):
    assert '"Undo" brings it back' in flat.after("delete the geyser").say("no wait, keep it").text


def test_an_item_is_turned_moved_and_locked(flat):
    x = flat.items[3].x
    flat.after("turn the geyser 90 degrees", "move the geyser 100 to the right", "lock the geyser in place")
    assert (flat.items[3].rotation, flat.items[3].x, flat.items[3].locked) == (90, x + 100, True)
