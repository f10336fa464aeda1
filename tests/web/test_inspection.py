import json
import re
import sys
from contextlib import contextmanager

import pytest

from support.command import command, main
from support.web_shop import Shop
from turnchart.engine import Engine
from turnchart.hosts.web import create_app
from turnchart.machines import wine


def shapes(tree):
    yield tree
    for child in tree.get("children", ()):
        yield from shapes(child)


@contextmanager
def inspector(engine):
    """Gives what the API answers at a path under the engine's chart."""
    from starlette.testclient import TestClient

    with engine, TestClient(create_app(engine, owner=lambda request: "local", inspect=True)) as client:
        yield lambda path: client.get(f"/api/{engine.chart.name}/{path}").json()


def test_each_step_has_its_path_effects_changes_and_possible_actions(tmp_path):
    log, page = tmp_path / "app.log", tmp_path / "report.html"
    with Shop(log=log).engine as engine:
        for action in ("teapot", {"type": "kick"}, {"type": "yes"}):
            engine.send("c", action)
    command("replay", log, "--chart", "support.web_shop:chart", "--html", page)
    recorded = json.loads(re.search(r'id="recorded">(.*?)</script>', page.read_text(encoding="utf-8"))[1])
    start, typed, quoted, kicked, agreed, _ = recorded["inspection"]["steps"]
    assert (start["passed"], typed["passed"], typed["context"]) == (["idle"], ["idle", "quoting"], {"item": "teapot"})
    assert ["effect", 'Quote {"item": "teapot"}'] in typed["details"]
    assert ["context", "price: 0 → 12"] in quoted["details"]
    assert ({"yes", "no"} <= set(quoted["actions"]), "yes" in typed["actions"], agreed["actions"]) == (True, False, [])
    assert (kicked["failed"], kicked["state"], "RuntimeError" in dict(kicked["details"])["raises"]) == (
        True,
        "confirming",
        True,
    )


def test_a_long_conversation_shows_its_last_steps_and_the_context_before_them():
    with inspector(engine := Shop().engine) as get:
        for action in ("teapot", *[{"type": "help"}] * 500):
            engine.send("c", action)
        found = get("conversations/c/inspection")
    assert (len(found["steps"]), found["context"]["price"]) == (500, 12)


def test_every_step_of_a_conversation_finds_its_state_and_arrows_in_the_pictures():
    with inspector(engine := Engine(wine.chart)) as get:
        for action in ("Penfolds Grange 2016", "Correct", "Add to Cellar", {"type": "start_over"}):
            engine.send("c", action)
        pictures, steps = get("diagrams"), get("conversations/c/inspection")["steps"][1:]
    views = {view["name"]: view for view in pictures["views"]} or pytest.skip(pictures["error"])
    assert len(steps) > 6
    for step in steps:
        for view in (views.get(step["within"], views["phases"]), views["whole chart"]):
            drawn = list(shapes(view["svg"]))
            assert [shape.get("state") for shape in drawn].count(step["phase" if view["phases"] else "state"]) == 1
            lit = {hop for shape in drawn for hop in shape.get("hops", ())} & set(step["hops"])
            assert len(lit) == (1 if view["phases"] else len(step["passed"]) - 1), (step["turn"], view["name"])


def test_replay_writes_a_page_but_not_over_a_log(monkeypatch, tmp_path):
    log, page = tmp_path / "app.log", tmp_path / "out/report.html"
    with Shop(log=log).engine as engine:
        engine.send("c", "</script><b>pot")
    logged = log.read_text()
    for target, status in ((page, "0"), (log, "2")):
        options = ["--chart", "support.web_shop:chart", "--html", str(target)]
        monkeypatch.setattr(sys, "argv", ["turnchart", "replay", str(log), *options])
        with pytest.raises(SystemExit, match=status):
            main()
    written = page.read_text(encoding="utf-8")
    assert ("b>pot" in written, written.count("</script>"), log.read_text()) == (True, 2, logged)
