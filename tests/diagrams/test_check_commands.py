import json

import pytest

DOOR = """from transitions import Machine
rows = [['push', 'shut', 'ajar'], ['pull', 'ajar', 'shut']]
machine = Machine(states=['shut', 'ajar'], initial='shut', transitions=rows)
"""
INKS = {"missing": "#c62828", "extra": "#1565c0", "wrong": "#8e24aa"}
HALF = "# Door\n\n```mermaid\nstateDiagram-v2\n[*] --> shut\nshut --> ajar: push\n{}```\n"


@pytest.fixture
def turnchart(turnchart, tmp_path, monkeypatch):
    (tmp_path / "checked_door.py").write_text(DOOR)
    (tmp_path / "half.md").write_text(HALF.format(""))
    (tmp_path / "whole.md").write_text(HALF.format("ajar --> shut\n"))
    (tmp_path / "empty.md").write_text("# Nothing\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def run(*arguments):
        status, out, err = turnchart(*arguments)
        return status, out + err

    return run


@pytest.fixture
def check(turnchart):
    return lambda *arguments: turnchart("check", "checked_door:machine", *arguments)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("", 0, "nothing was compared"),
        ("whole.md", 0, "matches 1 diagram with 3 arrows"),
        ("half.md", 1, "half.md:6: error: No spec draws 'pull' from 'ajar' to 'shut'. Add:\n    ajar --> shut: pull\n"),
        ("half.md --allow-extra", 0, "matches"),
        ("whole.md empty.md --allow-extra", 2, "empty.md: holds no Mermaid state diagram"),
        ("absent.md", 2, "absent.md: cannot be read"),
        ("whole.md --picture door.png", 2, "must end in"),
        ("whole.md --picture absent/door.dot", 2, "cannot be written"),
        ("whole.md --picture whole.md", 2, "would overwrite"),
        ("whole.md --json --github", 2, "Choose one"),
    ],
)
def test_the_status_says_how_the_check_went(check, arguments, status, words):
    code, printed = check(*arguments.split())
    assert code == status
    assert words in printed


def test_json_holds_each_problem_and_how_each_diagram_was_read(check):
    status, printed = check("half.md", "--json")
    result = json.loads(printed)
    [problem] = result["problems"]
    assert (status, result["ok"], problem["kind"], problem["line"]) == (1, False, "extra-edge", 6)
    assert problem["edges"] == [{"from": "ajar", "to": "shut", "trigger": "pull"}]
    assert result["diagrams"] == [{"file": "half.md", "line": 4, "anchor": None, "compared": "phases", "arrows": 2}]


def test_annotations_are_escaped_and_start_from_the_workspace(check, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    (tmp_path / "a,b%.md").write_text(HALF.format("x: 100%\n"))
    missing, extra, _ = check("a,b%.md", "--github")[1].splitlines()
    assert extra.startswith(f"::error file={tmp_path.name}/a%2Cb%25.md,line=6,title=turnchart%3A extra-edge::No spec")
    assert extra.endswith("Add:%0A    ajar --> shut: pull")
    assert "('100%25')" in missing


def test_the_picture_holds_what_is_missing_and_what_is_extra(check, tmp_path):
    (tmp_path / "more.md").write_text(HALF.format("shut --> locked: turn\n"))
    assert check("more.md", "--picture", "door.dot")[0] == 1
    lines = (tmp_path / "door.dot").read_text().splitlines()
    tones = {
        word: {tone for tone, ink in INKS.items() for line in lines if f">{word}<" in line and ink in line}
        for word in ("turn", "locked", "pull", "push")
    }
    assert tones == {"turn": {"missing"}, "locked": {"missing"}, "pull": {"extra"}, "push": set()}


def test_spec_prints_a_files_diagrams(turnchart):
    edges = [{"from": "[*]", "to": "shut", "label": ""}, {"from": "shut", "to": "ajar", "label": "push"}]
    diagram = {"states": ["shut", "ajar"], "parents": {"shut": None, "ajar": None}, "edges": edges}
    assert json.loads(turnchart("spec", "half.md", "--json")[1]) == [diagram]
    assert "6  shut --> ajar: push" in turnchart("spec", "half.md")[1]
    assert turnchart("spec", "empty.md", "--json") == (0, "[]\n")
