"""Questions, remarks and doubtful requests change nothing unasked."""

import csv
import io

import pytest

from support.drafting import Desk


@pytest.fixture
def flat():
    return Desk().after("add a 1 phase source, an SPN DB and a 1150 W geyser, and connect them", "add 2 bulbs")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("how many amps does the geyser pull?", "5.00 A"),
        ("what's the current on way 1", "1,150 W"),
        ("total load", "1,174 W"),
        ("is anything not connected?", "Bulb"),
        ("is the DB overloaded?", "Nothing is overloaded"),
        ("any spare ways on the DB?", "Spare: 3 of 4"),
        ("what size is the cable to the geyser?", "4 sq.mm"),
        ("how many bulbs are there?", "2 × Bulb"),
        ("which components do you have?", "Busbar Chamber"),
        ("give me a bill of materials", "4 × MCB: 6 A, SP"),
        ("export the materials as CSV", "Load,Bulb,12 W,2,each"),
        ("what is the biggest load?", "The largest load is Geyser Point"),
        ("what size breaker does the geyser need?", "carries it: 6 A"),
        ("what's the voltage drop to the geyser?", "I don't work out"),
        ("which accessories can I add?", "Surge Protector"),
        ("what if I add a 3 kW geyser to the DB?", "out2 of SPN DB"),
        ("can the DB take another 2 ton AC?", "3,574 W"),
    ],
)
def test_a_question_is_answered(flat, text, answer):
    before = flat.project
    assert answer in flat.say(text).text
    assert (flat.project, flat.state) == (before, "ready")


@pytest.mark.parametrize(
    "text",
    [
        "should I remove the geyser?",
        "add a source?",
        "maybe set the geyser to 2 kW",
        "add a tube light tomorrow",
        "the owner rang. delete the geyser",
        "rename the geyser to Boiler if the owner likes it",
        "the geyser is 2 kW",
        "geyser: 2 kW",
        "the DB needs a surge arrester",
        "should I change the incomer to 63 A?",
        "delete everything",
    ],
)
def test_a_doubtful_request_is_read_back_and_done_only_on_a_yes(flat, text):
    before = flat.project
    assert flat.say(text).state == "confirming"
    assert flat.after("no").project == flat.after(text, "yes?").project == before
    assert flat.after("yes please").project != before


@pytest.mark.parametrize(
    "text",
    [
        "don't delete the geyser",
        "add a sheet of ply to the order",
        "undo?",
        "Correct.",
        "call it a day",
        "rename the geyser to something sensible",
        "we are out, add milk",
        "add a bulb and open the window",
    ],
)
def test_other_talk_changes_nothing_and_counts_as_not_understood(flat, text):
    before = flat.project
    assert flat.after(text).project == before
    assert text == "undo?" or flat.steps[-1].messages[-1].key.startswith("not_understood")


def test_a_new_request_replaces_the_read_back(flat):
    assert flat.after("could I delete the geyser", "add an AC").names[2:] == [
        "Geyser Point",
        "Bulb",
        "Bulb",
        "AC Point",
    ]


def test_options_have_names_and_wondering_picks_nothing_to_delete(flat):
    flat.say("delete the bulb")
    assert flat.labels == ["Bulb 1 (not connected)", "Bulb 2 (not connected)"]
    assert flat.after("The first one?").names.count("Bulb") == 2
    assert flat.after("the first one").names.count("Bulb") == 1


def test_an_exception_is_honoured(flat):
    assert flat.after("delete all the loads except the geyser").names == ["Source", "SPN DB", "Geyser Point"]


@pytest.mark.parametrize(
    ("texts", "left"),
    [
        (["delete bulb 1 and bulb 2"], ["Geyser Point", "Porch"]),
        (["delete bulbs 1 and 2"], ["Geyser Point", "Porch"]),
        (["delete the first bulb, then delete the last bulb"], ["Geyser Point", "Bulb"]),
        (["remove all the unconnected items", "yes"], ["Geyser Point"]),
        (["get rid of anything that isn't connected", "yes"], ["Geyser Point"]),
        (["delete the rest", "yes"], ["Geyser Point", "Bulb", "Bulb", "Porch"]),
        (["delete the 9 W bulb"], ["Geyser Point", "Bulb", "Bulb"]),
        (["rename the geyser to Lights", "delete Lights"], ["Bulb", "Bulb", "Porch"]),
    ],
)
def test_only_what_was_named_is_deleted(flat, texts, left):
    flat.after("add a 9 W bulb called Porch", *texts)
    assert [item.label or item.name for item in flat.items] == ["Source", "SPN DB", *left]


@pytest.mark.parametrize("text", ["put two bulbs in the hall", "put a 12 W bulb in the hall"])
def test_putting_new_ones_in_a_room_moves_none_that_is_there(flat, text):
    before = flat.items
    assert flat.after(text).items[:5] == before
    assert {item.room for item in flat.items[5:]} == {"Hall"}


def test_putting_it_back_reverses_a_change_or_an_undo(flat):
    before = flat.project
    assert flat.after("delete the geyser", "whoops, put it back").project == before
    assert flat.after("undo", "actually put it back").project == before


def test_redo_retraces_undo_until_the_next_edit(flat):
    before = flat.project
    assert flat.after("undo", "undo", "validate", "redo", "redo that please").project == before
    assert "nothing to redo" in flat.say("redo").text
    assert "nothing to redo" in flat.after("undo", "add an AC").say("redo").text


def test_the_bill_is_a_safe_spreadsheet(flat):
    flat.after("set the cable to the geyser to 12.5 m", 'add "=1+1" as an accessory to the DB')
    rows = list(csv.reader(io.StringIO(flat.assistant.data.dump("local", "csv"))))
    assert ["Load", "Bulb", "12 W", "2", "each"] in rows
    assert ["Accessory", "'=1+1", "", "1", "each"] in rows
    assert [row[3:] for row in rows if row[0] == "Cable"] == [["1", "run"], ["12.5", "m"]]


def test_an_import_ends_what_could_be_redone(flat, tmp_path):
    data, file = flat.assistant.data, tmp_path / "flat.json"
    file.write_text(data.dump("local"), encoding="utf-8")
    flat.after("undo", "undo")
    data.load("local", file)
    assert "nothing to redo" in flat.say("redo").text
    assert len(flat.items) == 5
