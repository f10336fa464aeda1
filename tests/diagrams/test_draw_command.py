import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.command import PROGRAM, command, installed_charts
from turnchart.diagrams import draw

RENDERED = Path(__file__).resolve().parents[2] / "diagrams/rendered"
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot")


def diagram(*arguments):
    return command("diagram", *arguments).out


@pytest.mark.parametrize("name", installed_charts())
def test_the_rendered_diagrams_are_up_to_date(name):
    chart = installed_charts()[name]
    views = {name: {}, f"{name}.phases": {"phases": True}}
    nodes = chart.hierarchy.nodes
    views |= {f"{name}.state.{path}": {"state": path} for path in nodes[""].children if nodes[path].children}
    formats = {".mmd": "mermaid", ".dot": "dot"}
    fresh = {stem + end: draw(chart, format, **view) for stem, view in views.items() for end, format in formats.items()}
    kept = {path.name: path.read_text(encoding="utf-8") for path in RENDERED.glob(f"{name}.*")}
    stale = [file for file, text in fresh.items() if kept.get(file) != text]
    assert not stale, f"run: turnchart diagram {name} --all diagrams/rendered"
    assert kept.keys() == fresh.keys() | {f"{stem}.svg" for stem in views}


@pytest.mark.slow
def test_the_output_does_not_depend_on_the_hash_seed():
    words = [PROGRAM, "diagram", "wine", "--format", "dot"]
    other = subprocess.run(words, capture_output=True, encoding="utf-8", env={**os.environ, "PYTHONHASHSEED": "7"})
    assert other.stdout == diagram("wine", "--format", "dot")


def test_the_format_follows_the_suffix_unless_it_is_given(tmp_path):
    assert diagram("wine", "--phases").startswith("stateDiagram-v2")
    assert diagram("wine", "--state", "bottle_details", "--output", tmp_path / "a.DOT") == ""
    diagram("wine", "--format", "mermaid", "--output", tmp_path / "b.dot")
    assert (tmp_path / "a.DOT").read_text().startswith("digraph")
    assert (tmp_path / "b.dot").read_text().startswith("stateDiagram-v2")


@needs_dot
@pytest.mark.slow
def test_all_replaces_the_views_of_that_chart_only(tmp_path):
    others = {"wine.md", "wine.notes.svg", "winery.svg", "story.state.gone.svg"}
    for name in (*others, "wine.state.gone.svg"):
        (tmp_path / name).write_text("old")
    diagram("wine", "--all", tmp_path)
    views = ("wine", "wine.phases", "wine.state.confirming", "wine.state.adding_wine", "wine.state.cellar")
    written = {view + suffix for view in views for suffix in (".mmd", ".dot", ".svg")}
    assert {path.name for path in tmp_path.iterdir()} == others | written


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["wine", "--phases", "--state", "confirming"], "not both"),
        (["wine", "--all", "unused", "--phases"], "no other option"),
        (["wine", "--output", "no/such/folder/wine.mmd"], "Cannot write no/such"),
        (["os:sep"], "Chart or a transitions Machine"),
    ],
)
def test_bad_usage_names_its_cause(arguments, cause):
    assert cause in command("diagram", *arguments, status=2).err
