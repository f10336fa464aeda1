import sys

import pytest

from support.command import main
from support.web_shop import Shop, chart
from turnchart.engine import Engine
from turnchart.engine.replay import read_logs, read_store
from turnchart.hosts.web._inspector.diagrams import pictures
from turnchart.hosts.web._inspector.steps import inspection
from turnchart.machines import wine


def shapes(tree):
    yield tree
    for child in tree.get("children", ()):
        yield from shapes(child)


def views_of(chart):
    drawn = pictures(chart)
    return {view["name"]: view for view in drawn["views"]} or pytest.skip(drawn["error"])


def test_each_step_has_its_path_effects_changes_and_possible_actions(tmp_path):
    with Shop(log=tmp_path / "app.log").engine as engine:
        for action in ("teapot", {"type": "kick"}, {"type": "yes"}):
            engine.send("c", action)
    [recording] = read_logs(tmp_path / "app.log")
    start, typed, quoted, kicked, agreed, _ = inspection(chart, recording)["steps"]
    assert (start["passed"], typed["passed"], typed["context"]) == (["idle"], ["idle", "quoting"], {"item": "teapot"})
    assert inspection(chart, recording, last=2)["context"]["price"] == 12
    assert ("effect", 'Quote {"item": "teapot"}') in typed["details"]
    assert ("context", "price: 0 → 12") in quoted["details"]
    assert ({"yes", "no"} <= set(quoted["actions"]), "yes" in typed["actions"], agreed["actions"]) == (True, False, [])
    assert (kicked["failed"], kicked["state"], "RuntimeError" in dict(kicked["details"])["raises"]) == (
        True,
        "confirming",
        True,
    )


def test_every_step_of_a_conversation_finds_its_state_and_arrows_in_the_pictures():
    views = views_of(wine.chart)
    with Engine(wine.chart) as engine:
        for action in ("Penfolds Grange 2016", "Correct", "Add to Cellar", {"type": "start_over"}):
            engine.send("c", action)
        [recording] = read_store(engine.store)
    steps = inspection(wine.chart, recording)["steps"][1:]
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
