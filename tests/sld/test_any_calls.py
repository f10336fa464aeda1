"""Whatever is called, in whatever order, the project stays valid."""

import json
from itertools import count
from random import Random
from types import SimpleNamespace
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import drafting
from support.desk import Desk, ends, operation
from turnchart.engine import Call
from turnchart.engine.models import Reply
from turnchart.machines.sld import chart

# Portals and switches are what loops and mismatches are made of.
KINDS = Desk().library
NAMES = [*KINDS, *["Portal"] * 10, *["Main Switch", "Change Over Switch"] * 4]


def plausible(random, project):
    """A call on things that exist, which may well break a rule."""
    pick = random.choice

    def properties(kind):
        chosen = {
            name: pick(options) for name, options in KINDS[kind]["properties"].items() if isinstance(options, list)
        }
        return chosen | ({"NetId": pick("ab")} if kind == "Portal" else {})

    kind = pick(NAMES)
    adding = operation("add_item_to_diagram", itemName=kind, properties=properties(kind))
    [active] = [sheet for sheet in project["sheets"] if sheet["sheetId"] == project["activeSheetId"]]
    if not active["items"]:
        return adding
    item, other = (SimpleNamespace(**pick(active["items"])) for _ in range(2))
    index, sheet = random.randrange(len(active["connectors"]) + 1), pick(project["sheets"])["sheetId"]
    point = pick([key for key in item.connectionPointKeys if key.startswith("out")] or ["in"])
    other_point = pick([key for key in other.connectionPointKeys if key.startswith("in")] or ["out"])
    return pick(
        [
            *[adding] * 3,
            *[operation("connect_items", **ends(item.id, point, other.id, other_point))] * 18,
            *[operation("set_item_properties", itemId=item.id, properties=properties(item.name))] * 6,
            operation("update_item_fields", itemId=item.id, outgoing=[{"Pole": pick(["SP", "TP"])}] * 2),
            operation("update_item_fields", itemId=item.id, incomer={"Pole": pick(["DP", "FP"])}),
            operation("update_connector", connectorIndex=index, updates={"materialType": pick(["Cable", "Wiring"])}),
            operation("delete_connector", connectorIndex=index),
            operation("set_item_transform", itemId=item.id, rotation=45 * index, width=pick([1, 300])),
            pick([operation(tool, itemId=item.id) for tool in ("delete_item_from_diagram", "duplicate_item")]),
            pick([operation("lock_item", itemId=item.id, locked=True), operation("auto_layout_active_sheet")]),
            operation("move_items", moves=[{"itemId": each.id, "x": index, "y": 0.5} for each in (item, other)]),
            pick(
                [operation("add_sheet"), *(operation(t, sheetId=sheet) for t in ("remove_sheet", "set_active_sheet"))]
            ),
        ]
    )


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.integers())
@pytest.mark.slow
def test_no_sequence_of_calls_leaves_an_error(seed):
    random, desk = Random(seed), drafting.Desk()
    project = desk.project
    for _ in range(150):
        chosen = plausible(random, project)
        if batched := random.random() < 0.1:
            operations = [plausible(random, project) for _ in range(4)]
            chosen = operation("apply_sld_operations", operations=operations, stopOnError=False)
        result, before, project = desk.tool(chosen["tool"], **chosen["args"]), project, desk.project
        assert batched or "error" not in result or project == before
        assert desk.tool("validate_diagram")["errors"] == []
    (other := drafting.Desk()).load(project)
    assert other.project == project
    fromstring(desk.assistant.data.dump("local", "svg"))


Undo = chart.effects["Undo"]
JUNK = [None, True, -1, 10**400, 1e308, float("inf"), "", "Bulb", "a\ud800", "x" * 5000, [], [[]], [{}], {}]
JUNK += [
    {"\ud800": "\ud800"},
    {"Power": [1]},
    {1: 2},
    [{"tool": "\ud800", "\ud800": 1}],
    [{"tool": "list_sheets", "args": 3}],
]


def test_no_arguments_make_a_tool_raise():
    """They go straight to the service, since no action could carry some of them. So can a model's."""
    desk = drafting.Desk(Reply("Done.")).after("add an HTPN", "build something")
    start, keys = desk.project, map(str, count())
    sound = {
        "itemId": desk.items[0].id,
        "itemName": "Bulb",
        "sheetId": start["activeSheetId"],
        "name": "A",
        "locked": True,
    }
    for tool in desk.gateway.tools:
        names = [field.alias for field in tool.arguments.model_fields.values()]
        base = {name: sound[name] for name in names if name in sound}
        for args in [*JUNK, *({**base, name: junk} for name in names for junk in JUNK)]:
            [result] = desk.run(key := next(keys), key, (tool.name, args))
            after = start if "error" in result else desk.project
            json.dumps([result, after], allow_nan=False, ensure_ascii=False).encode()
            if after != start:
                desk.services[Undo](Undo(), Call(next(keys)))
                assert desk.project == start
        assert desk.project == start, f"a call of {tool.name} failed, and yet changed something"
