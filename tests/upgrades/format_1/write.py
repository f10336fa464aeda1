"""Write the stores, log and exports in this folder, which every later turnchart must open.

Version 1.0.0 wrote them, and no other may. In a checkout of commit 7ffdbb4, from tests/:

    TURNCHART_TEST_POSTGRES=$(../.ci/postgres start) python -m upgrades.format_1.write
"""

import json
import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from upgrades.format_1.chart import Weigh, chart, first

from support.postgres import fresh_store, schema_of, server
from turnchart.engine import Setup
from turnchart.engine.replay import BLANK_PICTURE
from turnchart.engine.stores import open_store
from turnchart.engine.testing import Driver, Fake
from turnchart.machines import kitchen, sld, story, wine

HERE = Path(__file__).parent
ASSISTANTS = {package.chart.name: package.chart for package in (wine, story, kitchen, sld)}
BOTTLE = ["yes", "add to cellar", "magnum", "Cave à vin", "Berry Bros", "€420.50", "3 March 2024", "add quickly"]

# By chart, conversation and owner: what is typed, and the effects that are left pending.
SCRIPTS = [
    ("wine", "wine-done", "ann", ["Penfolds Grange 2016", *BOTTLE], []),
    ("wine", "wine-remembered", "zoë", ["Château Margaux 2015", "yes", "remember"], []),
    ("wine", "wine-question", "ann", ["Sassicaia 2018"], []),
    ("wine", "wine-form", "zoë", ["Opus One 2017", *BOTTLE[:4]], []),
    ("wine", "wine-write", "zoë", ["Tignanello 2019", *BOTTLE], ["AddBottle"]),
    ("story", "story-done", "ann", ["create a novel called Low Tide", "create a report called Harbour Study"], []),
    ("story", "story-timer", "ann", ["delete the report"], []),
    ("kitchen", "kitchen-done", "ann", ["I bought 6 eggs and 1 l of milk", "add flour to my shopping list"], []),
    ("kitchen", "kitchen-timer", "ann", ["add sugar to my shopping list", "clear my shopping list"], []),
    ("kitchen", "kitchen-write", "zoë", ["I bought 2 kg of rice"], ["Perform"]),
    ("sld", "sld-done", "ann", ["add a source", "add an HTPN", "connect the source to the HTPN"], []),
    ("sld", "sld-write", "ann", ["add a geyser point"], ["EditDrawing"]),
]


def play_assistants(store):
    """Gives each owner's export, by chart."""
    for name, conversation, owner, lines, waiting in SCRIPTS:
        pending = [ASSISTANTS[name].effects[effect] for effect in waiting]
        chat = Driver(ASSISTANTS[name], dict.fromkeys(pending), store=store, conversation=conversation, owner=owner)
        for line in lines:
            assert chat.say(line).outcome == "accepted", f"{conversation}, at {line!r}: {chat.last.text}"
        assert [type(chat.pending)] == (pending or [type(None)]), f"{conversation} ends in {chat.state}"
    exports = {}
    for name, _, owner, _, _ in SCRIPTS:
        exports.setdefault(name, {})[owner] = json.loads(ASSISTANTS[name].data(Setup(store.location)).dump(owner))
    return exports


def play_post(store, log):
    def offered(conversation, chart=chart):
        chat = Driver(chart, {Weigh: Fake(250)}, store=store, conversation=conversation, log=log, raises=False)
        chat.say("Tromsø")
        return chat

    offered("post-timer")
    offered("post-version-1", first)
    offered("post-write").send({"type": "post", "id": "tap-1"})
    offered("post-migrated", first)
    Driver(chart, store=store, conversation="post-migrated", log=log).wait(601)
    parked = offered("post-parked")
    parked.tap("Post")
    parked.fail()
    long = offered("post-long")
    for _ in range(6):  # Past the checkpoint at turn 25.
        long.tap("Post")
        long.resolve()
        long.say("Tromsø")
    long.wait(601)
    long.say("nowhere")
    Driver(chart, store=store, conversation="post-picture", log=log).do("submit_image", data=BLANK_PICTURE)


def fill(location, log=None):
    with closing(open_store(location)) as store:
        play_post(store, log)
        exports = play_assistants(store)
        for row in store.conversations():
            store.renew(row, 0.0)  # As a worker does when it stops.
    return exports


def write_sqlite(folder):
    exports = fill(str(folder / "store.db"), str(folder / "log"))
    with closing(sqlite3.connect(folder / "store.db")) as connection:
        names = ("application_id", "user_version", "journal_mode")
        pragmas = [f"PRAGMA {name} = {connection.execute(f'PRAGMA {name}').fetchone()[0]};" for name in names]
        save("sqlite.sql", "\n".join([*pragmas, *connection.iterdump()]))
    save("sqlite.json", json.dumps(exports, ensure_ascii=False, indent=1))
    # A traceback keeps its files' names, and not their folders.
    save("log.jsonl", re.sub(r'(File \\")[^"]*/', r"\1", (folder / "log").read_text(encoding="utf-8")).strip())


def write_postgres():
    with fresh_store() as location:
        exports, schema = fill(location), schema_of(location)
        command = ["pg_dump", "--schema", schema, "--inserts", "--no-owner", "--no-privileges", server()]
        dump = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    # Comments, and the settings and commands of one release of psql.
    dump = re.sub(r"(?m)^(--|SET |SELECT pg_catalog\.set_config|\\(un)?restrict).*\n|^\n", "", dump)
    save("postgres.sql", dump.replace(schema, "format_1").strip())
    save("postgres.json", json.dumps(exports, ensure_ascii=False, indent=1))


def save(name, text):
    (HERE / name).write_text(text + "\n", encoding="utf-8")
    print(f"{name}: {len(text):,} characters")


if __name__ == "__main__":
    server()  # Before anything is overwritten.
    with tempfile.TemporaryDirectory() as folder:
        write_sqlite(Path(folder))
    write_postgres()
