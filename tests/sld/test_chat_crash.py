"""A real `turnchart run sld --json`, killed between an edit and the step that would record it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from turnchart.engine.stores import SQLiteStore

# The sld chart with a scripted model. While the file "hold" exists, an edit is saved and then never reports back.
SCRIPTED = """
import sys, time
from pathlib import Path
from turnchart.engine import ReadText
from turnchart.engine.models import Reply, ToolCall
from turnchart.machines.sld import chart

AskDrafter, EditDrawing = chart.effects["AskDrafter"], chart.effects["EditDrawing"]

def model(effect, call):
    names = ["Source", "HTPN", "Bulb"][len(effect.rounds):]
    return Reply("", (ToolCall("c", "add_item_to_diagram", {"itemName": names[0]}),)) if names else Reply("Built.")

def services(setup, real=chart.services):
    own = real(setup)

    def edit(effect, call):
        edited = own[EditDrawing](effect, call)
        if Path("hold").exists() and edited.results[0]["name"] == "HTPN":
            print("saved", flush=True)
            time.sleep(60)
        return edited

    return {**own, EditDrawing: edit, AskDrafter: model, ReadText: lambda effect, call: None}

chart.services = services
"""
TURNCHART = Path(sys.executable).with_name("turnchart")
RUN = ["run", "scripted:chart", "--json", "--store", "store.db", "--log", "log.jsonl", "--conversation", "c"]


@pytest.mark.slow
def test_a_killed_loop_resumes_without_repeating_an_edit_and_its_log_replays(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("TURNCHART_")}
    options = {"cwd": tmp_path, "env": env, "text": True, "stdout": subprocess.PIPE}

    def turnchart(*args):
        return json.loads(subprocess.run([TURNCHART, *args], input="", check=True, timeout=60, **options).stdout)

    (tmp_path / "scripted.py").write_text(SCRIPTED)
    (tmp_path / "hold").touch()
    with subprocess.Popen([TURNCHART, *RUN], stdin=subprocess.PIPE, **options) as first:
        print(json.dumps({"type": "submit_text", "text": "build it"}), file=first.stdin, flush=True)
        lines = first.stdout.readline(), first.stdout.readline()
        first.kill()
    assert lines[1] == "saved\n"
    (tmp_path / "hold").unlink()
    store = SQLiteStore(tmp_path / "store.db")
    row = store.load("c")
    assert row.state == "running_tools"
    store.renew(row, 0.0)  # The dead process's lease would lapse by itself in five seconds.
    store.close()

    resumed = turnchart(*RUN)
    [sheet] = turnchart("export", "sld", "--store", "store.db")["sheets"]
    assert (resumed["state"], resumed["messages"][-1]["text"]) == ("ready", "Built.")
    assert [item["name"] for item in sheet["items"]] == ["Source", "HTPN", "Bulb"]
    told = [message["data"]["itemId"] for message in resumed["messages"] if message["category"] == "tool_result"]
    assert told == [item["id"] for item in sheet["items"]]
    replayed = turnchart("replay", "log.jsonl", "--json")
    assert (replayed["turn"], replayed["state"], replayed["diverged"]) == (resumed["turn"], "ready", None)
