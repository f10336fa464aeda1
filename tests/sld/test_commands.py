"""Plain commands, as a user with no model types them."""

import re
from pathlib import Path

import pytest

from support import desk as tools
from support.assistants import heard
from support.drafting import Desk

HOME = "add a source, a main switch, an HTPN, an SPN DB and a point switch board, and connect them"


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def home():
    return Desk().after(HOME)


def verbs(desk, text):
    """The tools that the text would call unasked, or else the verbs of the commands that it would look up."""
    args = (started := heard(desk, text).started) and started.args
    if not args or "calls" in args:
        return [call["name"] for call in args["calls"]] if args else []
    return [command["verb"] for command in (args["command"], *args.get("later", ()))]


@pytest.mark.parametrize("name", tools.Desk().library)
def test_every_library_item_is_known_by_its_own_name(desk, name):
    assert desk.after(f"add a {name}").names == [name]
    assert desk.after(f"add 2 {name.upper()}s").names == [name] * 3


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Please could you add an SPN DB?", ["SPN DB"]),
        ("I'd like to insert two tubelights, thanks", ["Tube Light"] * 2),
        ("put 3x bulb on the sheet", ["Bulb"] * 3),
        ("i need a couple of air conditioners", ["AC Point"] * 2),
        ("add a 5A switchboard", ["Avg. 5A Switch Board"]),
        ("add a gyeser", ["Geyser Point"]),
        ("add a source. Then add a change-over switch!", ["Source", "Change Over Switch"]),
        ("add a bulb\nadd a door bell & an exhaust fan", ["Bulb", "Call Bell", "Exhaust Fan"]),
    ],
)
def test_ways_to_add(desk, text, names):
    assert desk.after(text).names == names


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("add an 8-way SPN DB", {"Way": "2+8"}),
        ("add a 2+12 spn db", {"Way": "2+12"}),
        ("add an HTPN with 6 ways", {"Way": "6"}),
        ("add a three-phase HTPN", {"Way": "4"}),
        ("add a 230V main switch", {"Voltage": "230V DP"}),
        ("add a single phase source", {"Type": "1-phase", "Voltage": "230 V"}),
        ("add a 100 amp DP main switch", {"Current Rating": "100 A", "Voltage": "230V DP"}),
        ("add a 1.5kW geyser in the master bedroom", {"Power": "1.5 kW", "Room": "Master Bedroom"}),
        ('add a bulb called "Porch, and then stairs to attic"', {"Label": "Porch, and then stairs to attic"}),
        ("add an in portal called N1", {"NetId": "N1", "Direction": "in"}),
        ("add a note saying Revision B", {"Text": "Revision B"}),
    ],
)
def test_ratings_and_names_come_with_a_new_item(desk, text, properties):
    [item] = desk.after(text).items
    assert properties.items() <= item.properties.items()


def test_new_items_never_land_on_one_another(home):
    items = home.after("add 4 bulbs to the switch board", "add 2 ceiling fans to it", "add 2 geysers to the HTPN").items
    assert len(items) == 13
    for at, a in enumerate(items):
        for b in items[:at]:
            assert a.x >= b.x + b.width or b.x >= a.x + a.width or a.y >= b.y + b.height or b.y >= a.y + a.height


@pytest.mark.parametrize(
    "text",
    [
        "connect the source to the main switch to the HTPN",
        "connect the main switch to the source and the HTPN to the main switch",
        "feed the main switch from the supply, then wire the HTPN and the isolator",
        "connect them",
    ],
)
def test_power_runs_downstream_however_it_is_asked_for(desk, text):
    desk.after("add a source, a main switch and an HTPN", text)
    assert desk.links == [("Source", "out", "Main Switch"), ("Main Switch", "out", "HTPN")]


def test_free_points_are_chosen_and_an_htpn_is_spread_over_its_phases(home):
    home.after("add 3 bulbs to the switch board", "add 2 ACs to the HTPN", "add a geyser to way 3 of the HTPN")
    assert [point for _, point, _ in home.links[4:]] == [
        *("out1", "out2", "out3"),
        *("out1_Yellow Phase", "out1_Blue Phase", "out3_Red Phase"),
    ]
    assert "valid, with no warnings" in home.say("validate").text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("add 10 bulbs to the switch board", "room for only 9"),
        ("add an SPN DB to the source", "no free out point"),
        ("add a bulb to the geyser", "can't find"),
        ("add a 5 way HTPN", "4, 6, 8"),
        ("add 0 bulbs", "from 1 to 100"),
        ("add -2 bulbs", "from 1 to 100"),
        ("add 99999999999999999999 bulbs", "from 1 to 100"),
        ("add a flux capacitor", "Call Bell"),
        ("draw a three-bedroom flat", "TURNCHART_MODEL"),
        ("connect the source to the main switch", "already"),
        ("connect the HTPN to the HTPN", "itself"),
        ("delete the second HTPN", "can't find"),
        ("delete 2 HTPNs", "I find 1"),
        ("delete every board except the teapot", "can't find"),
        ("delete no boards", "nothing has changed"),
        ("delete the source from the HTPN", "not connected"),
        ("remove this sheet", "last sheet"),
        ("don't delete the HTPN", "--model"),
        ("how do I delete the HTPN?", "Shall I"),
        ("can I delete the HTPN?", "Shall I"),
        ("delete the HTPN and the source if they are spare", "Shall I"),
    ],
)
def test_what_cannot_be_done_says_why_and_changes_nothing(home, text, cause):
    before = home.project
    assert cause in home.say(text).text
    assert home.project == before


def test_a_problem_stops_the_rest_of_the_message_and_says_so(desk):
    assert "I also left: add a bulb; add a geyser" in desk.say("add a bulb, a unicorn and a geyser").text
    assert "I also left: add a geyser" in desk.say("add a bulb, a 5 way HTPN and a geyser").text
    assert desk.names == ["Bulb"]


@pytest.mark.parametrize(("answer", "left"), [("2", "AC"), ("the first one", "BC"), ("C", "AB"), ("1 and 3", "B")])
def test_an_ambiguous_name_is_asked_about_and_the_command_resumes(desk, answer, left):
    desk.after(*(f'add a bulb called "{label}"' for label in "ABC"))
    assert desk.say("delete the bulb").state == "clarification"
    assert len(desk.items) == 3
    assert "".join(item.label for item in desk.after(answer).items) == left


def test_one_answer_serves_a_whole_list_and_one_undo_takes_it_all_back(desk):
    desk.after("add a point switch board in the kitchen and a point switch board in the hall")
    desk.after("add 2 bulbs and a call bell to the switch board", "hall")
    assert {one["sourceItemId"] for one in desk.connectors} == {desk.items[1].id}
    assert len(desk.links) == 3
    assert len(desk.after("undo").items) == 2


def test_only_items_that_could_take_part_make_a_name_ambiguous(home):
    home.after("add a 5A switch board to the SPN DB", "add a bulb to the switch board", "add a bulb")
    assert home.say("connect the bulb to the switch board").state == "ready"
    assert home.links[-1] == ("Point Switch Board", "out2", "Bulb")


def test_an_ambiguous_kind_is_asked_about(desk):
    desk.say("add 2 fans")
    assert desk.labels == ["Ceiling Fan", "Exhaust Fan"]
    assert desk.after("exhaust").names == ["Exhaust Fan"] * 2


def test_an_item_that_went_while_the_question_stood_is_not_replaced_by_another(desk):
    desk.after("add 2 bulbs", "delete the bulb")
    desk.run("key", "group", ("delete_item_from_diagram", {"itemId": desk.items[0].id}))
    assert "can't find" in desk.say("1").text
    assert desk.names == ["Bulb"]


def test_items_are_found_by_label_room_position_and_id(desk):
    desk.after('add a bulb called "Bulb 3"', "add a bulb in bedroom 2", "add 4 bulbs")
    ids = [item.id for item in desk.items]
    named = ["bulb 3", "the bedroom 2 bulb", "the 3rd bulb", ids[3][:8], f"bulb {ids[4]}", "the last bulb"]
    for id, name in zip(ids, named, strict=True):
        desk.say(f"lock {name}")
        assert [result["itemId"] for result in desk.data("tool_result")] == [id], name


def test_it_is_the_latest_item_and_never_slips_to_an_earlier_one(desk):
    desk.after("add a geyser", "add a bulb", "lock it", "lock it")
    assert [item.locked for item in desk.items] == [False, True]
    assert desk.after("unlock it", "delete it", "delete it").names == ["Geyser Point"]


def test_editing_an_item(home):
    home.after("set the way of the SPN DB to 10", "make the HTPN 100 A", "change the main switch's rating to 80 amps")
    home.after("rename the SPN DB to Flat DB", "move flat db to 0, -20", "move it right by 30", "rotate it", "copy it")
    _, switch, htpn, db, _, copy = home.items
    assert (switch.properties["Current Rating"], htpn.incomer["Current Rating"]) == ("80 A", "100 A")
    assert (db.properties["Way"], db.label, db.x, db.y, db.rotation, copy.x) == ("2+10", "Flat DB", 30, -20, 90, 50)


def test_a_cables_length_is_set_and_boards_show_their_load(home):
    home.after("add a geyser to the HTPN", "set the cable to the geyser to 12.5 m")
    assert home.connectors[4]["length"] == 12.5
    assert "Main Switch out [1,200 W, 5.22 A]" in home.say("show").text


def test_disconnecting_and_deleting(home):
    home.after("add 3 bulbs to the switch board", "add a bulb", "disconnect the HTPN")
    home.after("remove the cable between the source and the main switch", "delete all the bulbs from the switch board")
    assert [link[2] for link in home.links] == ["SPN DB", "Point Switch Board"]
    assert home.names.count("Bulb") == 1


def test_sheets_and_portals(home):
    home.after("add an out portal called up to the HTPN", "add a sheet called First floor")
    assert 'say "go to Sheet 1"' in home.say("delete the HTPN").text
    home.after("add an in portal called up", "add an SPN DB to it")
    assert home.connectors[0]["isVirtual"]
    home.after("go to sheet 1", "rename this sheet to Ground", "new sheet", "switch to the first floor")
    assert home.sheet["name"] == "First floor"
    assert [sheet["name"] for sheet in home.after("delete the last sheet").project["sheets"]] == [
        "Ground",
        "First floor",
    ]


@pytest.mark.parametrize(
    ("tool", "texts"),
    {
        "validate_diagram": "validate|Validate the diagram.|check it for errors|is the diagram valid?|any problems?",
        "auto_layout_active_sheet": "tidy up|tidy it up please|clean up the diagram|auto layout"
        "|lay it out|arrange everything",
        "get_diagram_state_json": "show|list the items|show me the diagram|what's on this sheet?",
        "list_sheets": "sheets|list sheets|which sheets are there?",
        "list_available_items": "library|what can I add?|list available items",
        "add_sheet": "add a sheet|create a new page named Roof|add a first floor sheet",
    }.items(),
)
def test_ways_to_ask_about_the_whole_drawing(desk, tool, texts):
    for text in texts.split("|"):
        assert verbs(desk, text) == [tool], text


@pytest.mark.parametrize("text", ["add a bulb; " * 31, "add a bulb" + " please" * 14_000])
def test_a_message_past_the_limits_names_them_and_changes_nothing(desk, text):
    assert "1,000 characters and 30 commands" in desk.say(text).text
    assert not desk.items


def test_every_command_on_the_manuals_page_is_one(desk):
    page = (Path(__file__).parents[2] / "docs/sld.md").read_text(encoding="utf-8")
    examples = re.findall(r"`([^`]+)`", page.partition("| To | Say |")[2].partition("\n\n")[0])
    assert len(examples) > 30
    assert [text for text in examples if not verbs(desk, text)] == ["help"]


@pytest.mark.parametrize("text", ["delete the HTPN?", "ok, just remove this sheet?!", "disconnect the HTPN?"])
def test_wondering_whether_to_delete_is_no_command(desk, text):
    assert verbs(desk, text) == []
    assert verbs(desk, text.rstrip("?!"))


@pytest.mark.parametrize("text", ["could you delete the HTPN?", "delete the HTPN. is it valid?"])
def test_a_polite_request_to_delete_is_a_command(desk, text):
    assert verbs(desk, text)[0] == "delete"


@pytest.mark.parametrize("id", ["ac859f8f-db95-416a-86e3-9b95d4350b28", "b3bef9ed-ac4f-418e-a633-7914fb59dc59"])
def test_an_id_is_not_read_as_a_kind_or_a_rating(desk, id):
    project = desk.after("add a bulb", "add an AC").project
    project["sheets"][0]["items"][0]["id"] = id
    desk.load(project)
    assert [item.locked for item in desk.after(f"lock bulb {id}").items] == [True, False]
    assert [item.locked for item in desk.after(f"unlock {id[:8]}").items] == [False, False]
