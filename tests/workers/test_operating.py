"""The assistants, `turnchart worker` and `turnchart forget`, on each kind of store."""

import json
import signal
import subprocess
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from attrs import evolve
from sqlalchemy import MetaData

from support import shop
from support.command import PROGRAM, command, installed_charts
from support.wine_chat import at_form, fill_in
from turnchart.engine import Setup, StoreError
from turnchart.engine.stores import Row, open_store, redact_location
from turnchart.engine.testing import Driver, Fake, VirtualClock
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.forgetting import forget
from turnchart.machines.wine import chart as wine


def tables_of(location):
    with closing(Database(location)) as database, database.read() as connection:
        found = MetaData()
        found.reflect(connection)
        return {table: connection.execute(table.select()).all() for table in found.sorted_tables}


def everything_in(location):
    if "://" in location:
        return repr(list(tables_of(location).values())).lower().encode()
    return b"".join(file.read_bytes() for file in Path(location).parent.glob("store.db*")).lower()


def live_a_little(store, owner, word, folder):
    (file := folder / "cellar.csv").write_text(f"Producer,Wine,Vintage,Notes\n{word},{word} Red,2015,{word}\n")
    command("import", "wine", file, "--store", store.location, "--owner", owner)
    chat = at_form(store=store, owner=owner, conversation=owner)
    chat.do("bottle_next", size="Standard", location=f"Rack {word}")
    chat.do("bottle_submit", price="420.50", currency="EUR")
    chat.do("add_quickly")
    row = store.load(owner)
    assert store.commit(row, evolve(row, turn=row.turn + 1), "{}", None, {"digest": f"{word} picture".encode() * 2000})
    with closing(Database(store.location)) as database:
        database.write_once(owner, "key", lambda connection: f"{word} result")


def test_wine_is_imported_found_added_exported_and_replayed(store_location, tmp_path):
    long = "".join(map(chr, range(0x20000, 0x20000 + 255)))
    rows = f"Producer,Wine,Vintage,Quantity\nQuillfeather,Old Ridge,2015,2\n{long},{long[::-1]},2015,1\n"
    (file := tmp_path / "cellar.csv").write_text(rows, encoding="utf-8")
    assert "Added 3 bottles" in command("import", "wine", file, "--store", store_location).out
    assert "Added 0 bottles" in command("import", "wine", file, "--store", store_location).out
    with closing(open_store(store_location)) as store:
        fill_in(at_form(store=store)).do("add_quickly")
        assert "Quillfeather" in Driver(wine, store=store, conversation="b").say("quilfeather old ridge 2015").text
    exported = command("export", "wine", "--store", store_location, "--format", "csv").out
    assert [word for word in ("Old Ridge", long, "Grange", "420.5") if word not in exported] == []
    replayed = command("replay", "--store", store_location, "--json").out.splitlines()
    assert [json.loads(line)["diverged"] for line in replayed] == [None, None]


def test_forgetting_leaves_no_word_of_one_owner_and_all_of_another(store_location, tmp_path):
    with closing(open_store(store_location)) as store:
        live_a_little(store, "annabelle", "Quillfeather", tmp_path)
        live_a_little(store, "bob", "Marrowbone", tmp_path)
        bobs = {table.name: [row for row in rows if "bob" in row] for table, rows in tables_of(store_location).items()}
        assert "--yes" in command("forget", "--owner", "annabelle", "--store", store_location, status=2).err
        assert b"quillfeather picture" in everything_in(store_location)
        said = command("forget", "--owner", "annabelle", "--yes", "--store", store_location).out
        left = everything_in(store_location)
    assert "Conversations deleted: 1" in said
    assert (b"quillfeather" in left, b"annabelle" in left, b"marrowbone picture" in left) == (False, False, True)
    after = {table.name: [row for row in rows if "bob" in row] for table, rows in tables_of(store_location).items()}
    assert after == bobs


def test_every_assistants_tables_are_within_reach_of_forgetting(store_location):
    for chart in installed_charts().values():
        if chart.data:
            assert chart.data(Setup(store_location)).dump("ann")
    nobodys = {table.name for table in tables_of(store_location) if "owner" not in table.c}
    assert nobodys <= {"journal", "blobs", "data_formats", "turnchart_format"}


def test_forgetting_in_a_store_that_is_not_there_is_no_success(store_location):
    with pytest.raises(StoreError, match="There is no store"):
        forget(store_location, "ann")


def test_a_worker_fires_timers_prunes_and_stops_on_sigterm(store_location):
    with closing(open_store(store_location)) as store:
        long_ago = VirtualClock(datetime(2020, 1, 1, tzinfo=UTC))
        Driver(shop.chart, {shop.Quote: Fake(5)}, store=store, clock=long_ago, conversation="c").say("tea")
        old = Row(id="old", chart="shop", owner="ann", turn=1, state="idle", snapshot="{}", updated=1.0)
        store.commit(None, old, "{}", None, {})
        words = ["worker", "workers.served:chart", "--keep-days", "30", "--store", store_location]
        program = [PROGRAM, *words]
        with subprocess.Popen(program, cwd=Path(__file__).parents[1], stderr=subprocess.PIPE, text=True) as worker:
            deadline = time.monotonic() + 60
            while (store.load("old") or store.load("c").due) and worker.poll() is None and time.monotonic() < deadline:
                time.sleep(0.05)
            worker.send_signal(signal.SIGTERM)
            said = worker.stderr.read()
        assert worker.returncode == 0, said
        assert (store.load("old"), store.load("c").state) == (None, "idle")
        assert f"Working on shop in {redact_location(store_location)}." in said
