"""Whatever is called, in whatever order, the project stays valid."""

import json
from random import Random
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.desk import ends, operation
from turnchart.flows._sld.drawing.svg import as_svg
from turnchart.flows._sld.library import KINDS
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.document import read_project
from turnchart.flows._sld.project.state import state
from turnchart.flows._sld.project.validation import errors
from turnchart.flows._sld.tools import TOOLS, call, ids_from
from turnchart.flows.parts.files import parse_json

# Portals and switches are what loops and mismatches are made of.
NAMES = [*KINDS, *["Portal"] * 10, *["Main Switch", "Change Over Switch"] * 4]


def plausible(random, project):
    """A call on things that exist, which may well break a rule."""
    pick = random.choice

    def properties(kind):
        chosen = {name: pick(s.options) for name, s in kind.settings.items() if isinstance(s.options, list)}
        return chosen | ({"NetId": pick("ab")} if kind.name == "Portal" else {})

    kind = KINDS[pick(NAMES)]
    adding = operation("add_item_to_diagram", itemName=kind.name, properties=properties(kind))
    if not project.active.items:
        return adding
    item, other = (pick(list(project.active.items.values())) for _ in range(2))
    index, sheet = random.randrange(len(project.active.connectors) + 1), pick(project.sheets).id
    point, other_point = pick(item.build.outs or ["in"]), pick(other.build.ins or ["out"])
    return pick(
        [
            *[adding] * 3,
            *[operation("connect_items", **ends(item.id, point, other.id, other_point))] * 18,
            *[operation("set_item_properties", itemId=item.id, properties=properties(item.kind))] * 6,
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
    random, ids, project = Random(seed), ids_from("any"), Project()
    for _ in range(150):
        chosen = plausible(random, project)
        if batched := random.random() < 0.1:
            operations = [plausible(random, project) for _ in range(4)]
            chosen = operation("apply_sld_operations", operations=operations, stopOnError=False)
        before = project.copy()
        after, result = call(project, ids, chosen["tool"], chosen["args"])
        assert project == before
        assert batched or "error" not in result or after == before
        assert errors(after) == []
        project = after
    assert read_project(parse_json(json.dumps(state(project, project.sheets)))) == project
    fromstring(as_svg(project))


JUNK = [None, True, -1, 10**400, 1e308, float("inf"), "", "Bulb", "a\ud800", "x" * 5000, [], [[]], [{}], {}]
JUNK += [
    {"\ud800": "\ud800"},
    {"Power": [1]},
    {1: 2},
    [{"tool": "\ud800", "\ud800": 1}],
    [{"tool": "list_sheets", "args": 3}],
]


def test_no_arguments_make_a_tool_raise():
    project, added = call(Project(), ids_from("junk"), "add_item_to_diagram", {"itemName": "HTPN"})
    sound = {"itemId": added["itemId"], "itemName": "Bulb", "sheetId": project.active_id, "name": "A", "locked": True}
    for tool in TOOLS:
        names = [field.alias for field in tool.arguments.model_fields.values()]
        base = {name: sound[name] for name in names if name in sound}
        for args in [*JUNK, *({**base, name: junk} for name in names for junk in JUNK)]:
            after, result = call(project, ids_from("more"), tool.name, args)
            json.dumps([result, state(after, after.sheets)], allow_nan=False, ensure_ascii=False).encode()
            assert "error" not in result or after == project
