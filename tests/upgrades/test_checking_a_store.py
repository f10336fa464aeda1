import json
import os
import sys
from pathlib import Path

import pytest
from attrs import evolve
from sqlalchemy import MetaData

from support.command import PROGRAM, main
from support.kiosk import kiosk, stopped_in
from turnchart.engine.replay import forecast
from turnchart.engine.stores import SQLiteStore
from turnchart.engine.testing import Driver
from turnchart.flows.parts.database import Database

CHARTS = """
from attrs import frozen
from support.kiosk import Charge, Quote, kiosk, question
from turnchart.engine import Migration

@frozen
class Whole:
    item: str = ""
    price: int = 0

same = kiosk()
renamed = kiosk(offer=question("proposal"))
renamed.services = lambda setup: {Quote: print, Charge: print}
forgiving = kiosk(offer=question("proposal"), fallback="idle")
migrated = kiosk(offer=question("proposal"), version=2, migrations=[Migration(2, states={"offer": "proposal"})])
broken = kiosk(version=2, migrations=[Migration(2, context=lambda old: print("noise") or old["tip"])])
rounding = kiosk(context=Whole)
"""


@pytest.fixture
def turnchart(tmp_path, monkeypatch, capsys):
    (tmp_path / "next_kiosk.py").write_text(CHARTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def turnchart(*arguments):
        monkeypatch.setattr(sys, "argv", ["turnchart", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return turnchart


@pytest.fixture
def check(turnchart, store):
    stopped_in("offer", store, "ann")
    stopped_in("quoting", store, "bob")
    before = store.conversations()
    yield lambda chart, *options: turnchart("check", f"next_kiosk:{chart}", "--store", store.location, *options)[:2]
    assert store.conversations() == before


@pytest.mark.parametrize(
    ("chart", "status", "said"),
    [
        ("same", 0, "2 conversations of next_kiosk:same. Fit as they are: 2."),
        ("migrated", 0, "Would be migrated: 2."),
        ("renamed", 1, "error: Conversation 'ann' would be stranded: its state 'offer' is gone, and kiosk has no"),
        ("forgiving", 0, "warning: Conversation 'ann' would fall back: its state 'offer' is gone."),
        ("broken", 1, "Conversation 'bob' would be stranded: taking it up raises KeyError: 'tip'."),
        ("rounding", 0, "'ann' would go on unmigrated, and may go wrong: its context does not fit: the value at"),
    ],
)
def test_it_names_what_a_deploy_would_do(check, chart, status, said):
    code, out = check(chart)
    assert code == status
    assert said in out


def test_findings_come_as_json_and_as_annotations(check):
    result = json.loads(check("broken", "--json")[1])
    assert (result["ok"], result["store"]["stranded"]) == (False, 2)
    assert [problem["conversation"] for problem in result["problems"]] == ["ann", "bob"]
    assert "::warning title=turnchart%3A falls-back::Conversation 'ann'" in check("forgiving", "--github")[1]


def test_a_store_is_read_only_when_the_command_line_names_it(turnchart, store, monkeypatch):
    stopped_in("offer", store)
    monkeypatch.setenv("TURNCHART_STORE", store.location)
    assert turnchart("check", "next_kiosk:renamed")[0] == 0
    assert turnchart("check", "next_kiosk:renamed", "--store", "")[0] == 2


def test_a_missing_store_is_not_created(turnchart, store_location):
    for _ in range(2):
        code, _, error = turnchart("check", "next_kiosk:same", "--store", store_location)
        assert (code, "There is no store" in error) == (2, True)


def test_a_file_with_imported_data_alone_passes_and_keeps_its_bytes(turnchart, tmp_path):
    database = Database("data.db")
    database.install("nothing", MetaData(), version=1)
    database.close()
    before = {path: path.read_bytes() for path in tmp_path.glob("data.db*")}
    assert turnchart("check", "next_kiosk:same", "--store", "data.db")[0] == 0
    assert {path: path.read_bytes() for path in tmp_path.glob("data.db*")} == before


def test_every_page_of_a_store_is_read(store):
    names = [f"c{number:03}" for number in range(205)]  # A page holds 200.
    Driver(kiosk(), store=store, conversation=names[-1])
    row = store.load(names[-1])
    for name in reversed(names[:-1]):
        store.commit(None, evolve(row, id=name), "{}", None, {})
    assert [found.conversation for found in forecast(kiosk(), store)] == names


def test_a_terminal_says_how_to_get_past_a_stranded_conversation(turnchart, tmp_path):
    pexpect = pytest.importorskip("pexpect", reason="needs pexpect")
    stopped_in("offer", SQLiteStore("store.db"))
    command = ["run", "next_kiosk:renamed", "--store", "store.db"]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "TURNCHART_MODEL": ""}
    chat = pexpect.spawn(PROGRAM, command, cwd=tmp_path, env=env, encoding="utf-8", timeout=60)
    said = " ".join(chat.read().split())
    assert (chat.wait(), "'offer' is gone" in said, "pass --new" in said) == (2, True, True)
