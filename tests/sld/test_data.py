import json
import re
import runpy
from pathlib import Path

import pytest

from support.desk import Desk, ends
from turnchart.engine import InputError


@pytest.fixture
def desk():
    return Desk()


EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def flat():
    return json.loads((EXAMPLES / "flat.json").read_text(encoding="utf-8"))


def load(desk, folder, value, **options):
    (folder / "in.json").write_text(json.dumps(value), encoding="utf-8")
    return desk.data.load(desk.owner, folder / "in.json", **options)


def with_ids_numbered(path):
    numbers = {}
    text = path.read_text(encoding="utf-8")
    return re.sub(r"\b([0-9a-f]{8})(-[0-9a-f-]{27})?\b", lambda id: str(numbers.setdefault(id[1], len(numbers))), text)


def test_the_example_flat_is_valid_and_its_files_are_current(tmp_path):
    result = runpy.run_path(str(EXAMPLES / "flat.py"))["draw"](tmp_path)
    assert (result["isValid"], result["warnings"]) == (True, [])
    for name in ("flat.json", "flat.svg"):
        assert with_ids_numbered(tmp_path / name) == with_ids_numbered(EXAMPLES / name)


def test_an_export_comes_back_exactly(desk, flat, tmp_path):
    load(desk, tmp_path, flat)
    assert desk.export == flat
    view = {"zoom": 1.25, "pan": [3, -0.5], "mode": "1.5"}
    desk.call("set_active_sheet", sheetName="Supply and living areas", viewState=view)
    bulb = desk.add("Bulb", Label="Café ☕")
    desk.call("update_item_fields", itemId=bulb, accessories=[{"Holder": "B22"}], alternativeCompany2="Acme")
    desk.call("set_item_transform", itemId=bulb, x=0.1, height=33.3, rotation=-12.5)
    desk.call("lock_item", itemId=bulb, locked=True)
    other = Desk()
    load(other, tmp_path, desk.export)
    assert other.data.dump("ann") == desk.data.dump("ann")
    assert other.export["sheets"][0]["viewState"] == view


def test_an_import_replaces_the_project_and_can_be_undone(desk, flat, tmp_path):
    desk.add("Bulb")
    assert "Dry run" in load(desk, tmp_path, flat, dry_run=True)
    assert desk.item_count == 1
    assert "replaces 1 item" in load(desk, tmp_path, flat)
    assert (desk.undo(), desk.item_count) == (True, 1)


def looped(sheet):
    sheet["items"] = [{"id": id, "name": "Main Switch"} for id in "ab"]
    sheet["connectors"] = [ends("a", "out", "b"), ends("b", "out", "a")]


def bridged(sheet):
    sheet["items"] = [{"id": way, "name": "Portal", "properties": {"Direction": way}} for way in ("in", "out")]
    sheet["connectors"] = [ends("in", "out", "out")]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda sheet: sheet["items"].pop(0), "missing"),
        (lambda sheet: sheet["items"].append(sheet["items"][0]), "2 items have the id"),
        (lambda sheet: sheet["items"][0].update(name="Dynamo"), "Dynamo"),
        (lambda sheet: sheet["items"][0].update(position={"x": "left", "y": 0}), "position.x"),
        (lambda sheet: sheet["items"][0].update(properties={"Type": "1-phase"}), "mismatch"),
        (lambda sheet: sheet["connectors"][0].update(sourcePointKey="out9"), "no point"),
        (lambda sheet: sheet["connectors"][0].update(targetPointKey="out"), "direction"),
        (lambda sheet: sheet["connectors"][0].update(properties={"Core": "9"}), "connector 0"),
        (lambda sheet: sheet["connectors"].append(sheet["connectors"][-1]), "2 connectors"),
        (lambda sheet: sheet.update(viewState=[1]), "viewState"),
        (looped, "cycle"),
        (bridged, "portal"),
    ],
)
def test_a_file_with_an_error_imports_nothing_and_names_it(desk, flat, tmp_path, spoil, cause):
    desk.add("Bulb")
    spoil(flat["sheets"][0])
    with pytest.raises(InputError, match=cause):
        load(desk, tmp_path, flat)
    assert desk.item_count == 1


@pytest.mark.parametrize("value", [[], {"bottles": []}, {"sheets": []}, {"sheets": [7]}, None])
def test_other_json_is_refused(desk, tmp_path, value):
    with pytest.raises(InputError, match="diagram export"):
        load(desk, tmp_path, value)


def test_an_unknown_format_lists_the_formats(desk):
    with pytest.raises(InputError, match="json, svg, csv"):
        desk.data.dump("ann", "dxf")
