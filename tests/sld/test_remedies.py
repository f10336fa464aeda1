"""Whatever the validator finds, or a tool refuses, can be put right in the chat."""

import json
import random

import pytest

from support.drafting import Desk

FAULTY = {
    "overloaded": "add a source, an HTPN and a 9 kW geyser, and connect them",
    "incomer of": "add a 1 phase source, a DP main switch, an SPN DB and 2 9 kW geysers, and connect them",
    "(400,000 W)": "add a source, an HTPN and a 400 kW geyser, and connect them",
    "feed order": "add a 1 phase source, an SPN DB and 2 bulbs, and connect them",
    "2 cores": "add a source and an HTPN, and connect them; set the cable to the HTPN to 2 core; add a sheet",
    "no path": "add a bulb in bedroom 2, a bulb and an AC",
    "no NetId": "add an in portal; add an SPN DB to it",
    "exactly two": "add 3 out portals called up; add a sheet; add an out portal called other",
    "to mirror": "add an out portal called up; add a sheet; add an in portal called up; add an HTPN to it",
}


def check_every_remedy(desk):
    start = desk.project
    for finding, remedy in desk.tool("validate_diagram").get("remedies", {}).items():
        desk.load(start)
        reply = desk.say(remedy)
        assert finding not in desk.tool("validate_diagram")["warnings"], (remedy, reply.text)


@pytest.mark.parametrize("words", FAULTY)
def test_each_finding_is_cleared_by_saying_its_remedy(words):
    desk = Desk().after(FAULTY[words])
    assert any(words in line and "Remedy" in line for line in desk.say("validate").text.splitlines())
    check_every_remedy(desk)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_so_is_each_finding_of_a_random_drawing(seed):
    chance, desk = random.Random(seed), Desk()
    for name in chance.choices(list(json.loads(desk.assistant.data.dump("local", "editor"))["library"]), k=9):
        desk.say(f"add a {name}")
    for _ in range(25):
        one, other = chance.sample(desk.items, 2)
        desk.say(f"connect {one.shortId} to {other.shortId}")
    check_every_remedy(desk)


@pytest.mark.slow
@pytest.mark.parametrize("words", [words for words in FAULTY if "400" not in words])
def test_fix_it_clears_them_all_in_one_step(words):
    desk = Desk().after(FAULTY[words])
    before = desk.project
    assert desk.after("validate", "fix it").tool("validate_diagram")["warnings"] == []
    assert desk.after("undo").project == before


def test_straight_after_a_warning_fix_it_means_that_warning():
    desk = Desk().after("add a bulb", "add a source and an HTPN, and connect them", "add a 9 kW geyser to the HTPN")
    [warning] = desk.after("fix it").tool("validate_diagram")["warnings"]
    assert "Bulb" in warning


def test_fix_it_cuts_nothing_off():
    desk = Desk().after(FAULTY["(400,000 W)"])
    assert "disconnect" in desk.say("fix the overloads").text
    assert len(desk.links) == 2


@pytest.mark.parametrize(
    ("setup", "refused", "link"),
    [
        ("add a source and an SPN DB", "connect the source to the DB", ("Source", "out", "SPN DB")),
        ("add a 1 phase source", "add an HTPN to the source", ("Source", "out", "HTPN")),
        ("add a source and a VTPN, and connect them", "add an AC to the VTPN", ("HTPN", "out1_Red Phase", "AC Point")),
        ("add a 2 way SPN DB; add 2 ACs to it", "add a geyser to the DB", ("SPN DB", "out3", "Geyser Point")),
    ],
)
def test_a_refused_connection_offers_a_way_through(setup, refused, link):
    desk = Desk().after(setup)
    assert "Remedy" in desk.say(refused).text
    assert link in desk.after("fix it").links


def test_connect_everything_prefers_the_usual_feeder_in_the_same_room():
    desk = Desk().after("add a bulb in the hall, a PSB in the kitchen, a PSB in the hall, an AC, an SPN DB and an HTPN")
    assert "suits HTPN" in desk.say("wire it all up").text
    assert desk.after("fix it").tool("validate_diagram")["warnings"] == []
    assert [c["targetItemId"] for c in desk.attached(desk.items[2])][-1] == desk.items[0].id
