import importlib
import os
import random
import re
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from support.command import command
from support.drawn import id_of
from support.outside import shared
from turnchart.diagrams import check, draw, scaffold
from turnchart.engine import InputError, Turn
from turnchart.engine.testing import Driver
from turnchart.machines.wine import chart as wine

NUMBERS = count()
GAPS = {"unreachable"}
ORDER = """
    [*] --> cart
    cart --> checkout: "Check out" tapped
    state checkout {
        [*] --> address
        address --> payment: next
        payment --> address: go_back
    }
    checkout --> cart: cancel
    payment --> paid: pay
    payment --> declined: the bank says no
    paid --> [*]
"""
PAYMENT = """
    state size <<choice>>
    [*] --> cart
    cart --> cart: pay [else]
    cart --> charging: pay [has_card && !blocked]
    cart --> expired: timeout 5 min
    charging --> size: done
    charging --> cart: failed
    size --> paid: [else]
    size --> review: [total > 100]
    review --> paid: approve
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Runs `new` on a spec or a diagram's body, runs the test that it wrote, and gives the chart and its check.

    If it must be `refused`, gives the complaint.
    """
    monkeypatch.syspath_prepend(tmp_path)

    def start(spec, *, refused=False):
        name = f"draft{next(NUMBERS)}"
        if isinstance(spec, str):
            body, spec = spec, tmp_path / f"{name}.mmd"
            spec.write_text(f"stateDiagram-v2\n{body}\n", encoding="utf-8")
        complaint = new(name, "--from", spec, "--output", tmp_path, status=2 if refused else 0)
        if refused:
            return complaint
        importlib.invalidate_caches()
        written = importlib.import_module(f"test_{name}")
        for steps, state in written.ROUTES:
            written.test_the_steps_lead_to_the_state(steps, state)
        return written.chart, check(written.chart, spec)

    return start


def new(*arguments, status=0):
    return command("new", *arguments, status=status).err


def escape(text):
    return "".join(letter if letter.isalnum() else f"#{ord(letter)};" for letter in text).replace("#10;", "<br>")


def paths(chart):
    return list(chart.hierarchy.nodes)[1:]


def kinds(report):
    return {problem.kind for problem in report.problems}


def tools_accept(folder, *more):
    pytest.importorskip("ruff", reason="needs ruff")
    ruff = ["ruff", "check", "--isolated", "--no-cache", "--select", "B,E4,E7,E9,F,I,PT,UP,W"]
    for tool in (ruff, *more):
        done = subprocess.run([sys.executable, "-m", *tool], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_the_chart_runs_at_once_and_a_state_with_no_way_out_is_an_end(start):
    chart, report = start(ORDER)
    user = Driver(chart)
    user.tap("Check out")
    assert (user.state, user.labels) == ("checkout.address", ["Next", "Cancel"])
    user.say("next")
    assert user.labels == ["Go back", "Pay", "The bank says no", "Cancel"]
    assert (report.problems, report.warnings) == ((), ())


def test_done_failed_and_timeout_are_effects_and_timers(start):
    chart, report = start(PAYMENT)
    assert (report.problems, report.warnings) == ((), ())
    user = Driver(chart, dict.fromkeys(chart.effects.values()))
    assert user.labels == ["Pay"]
    assert user.wait(299).state == "cart"
    assert (user.tap("Pay").state, type(user.pending).__name__) == ("charging", "RunCharging")
    assert user.fail().state == "cart"
    assert user.wait(300).state == "expired"
    assert Driver(chart).tap("Pay").state == "review"


def test_guards_are_functions_that_choose_the_way(start):
    chart, _ = start(PAYMENT)
    drawn = draw(chart)
    assert "cart --> charging: pay [has_card and not blocked]" in drawn
    assert "size --> review: next [total_above_100]" in drawn
    handlers = importlib.import_module(f"{chart.name}_handlers")
    turn = Turn(context=handlers.Context(has_card=False), now=None, state="cart")
    assert (handlers.has_card(turn), handlers.total_above_100(turn)) == (False, True)


@pytest.mark.parametrize(
    ("label", "seconds"),
    [("timeout", 60), ("timeout 30s", 30), ("after 2 hours", 7200), ("timeout(1.5 min)", 90), ("Timeout / log", 60)],
)
def test_a_timeout_takes_its_time_from_the_label(start, label, seconds):
    chart, report = start(f"[*] --> a\na --> b: {label}")
    user = Driver(chart)
    assert (user.wait(seconds - 1).state, user.wait(1).state, report.problems) == ("a", "b", ())


def test_a_first_draft_that_polls_comes_to_rest(start):
    chart, _ = start("[*] --> poll\npoll --> poll: done [pending]\npoll --> ready: done")
    assert Driver(chart).state == "ready"


@pytest.mark.slow
def test_any_mix_of_labels_passes_its_check_and_its_own_test(start, tmp_path):
    names = ["done", "failed", "timeout", "timeout 5s", "go", "stop", "", "done, go", "Done", "it is done", "next"]
    guards = ["", "", "", "[ok]", "[not ok]", "[n > 1]", "[n < 1]", "[else]", "[a && !b]", "[class]", "[f(a, b)]"]
    for seed in range(60):
        chance = random.Random(seed)
        lines = ["state c <<choice>>", "[*] --> a", "state g {\n[*] --> x\nx --> y: go\n}"]
        for _ in range(chance.randint(2, 10)):
            label = f"{chance.choice(names)} {chance.choice(guards)}".strip()
            source, dest = chance.choice([*"abcgxy", "any_state"]), chance.choice("abcgxy")
            lines.append(f"{source} --> {dest}" + (label and f": {escape(label)}"))
        assert kinds(start("\n".join(lines))[1]) <= GAPS, "\n".join(lines)
    tools_accept(tmp_path)


@pytest.mark.slow
def test_what_is_written_is_formatted_and_typed(start, tmp_path, monkeypatch):
    for body in (ORDER, PAYMENT, "[*] --> alone"):
        start(body)
    (stubs := tmp_path.parent / "typing/turnchart").mkdir(parents=True)
    (stubs / "engine").symlink_to(Path(__file__).parents[2] / "engine")
    monkeypatch.setenv("MYPYPATH", str(stubs.parent))
    mypy = ["mypy", "--strict", "--follow-imports=silent", "--cache-dir", os.devnull, "."]
    tools_accept(tmp_path, ["ruff", "format", "--isolated", "--no-cache", "--diff"], mypy)


def test_ways_with_one_label_each_get_a_chip(start):
    chart, report = start("[*] --> a\na --> b: go\na --> c: go\na --> d\nb --> a: go\nc --> a\nd --> a")
    assert Driver(chart).labels == ["Go (B)", "Go (C)", "Go to D"]
    assert report.problems == ()


def test_a_choice_waits_for_the_user_and_any_state_is_every_state(start):
    chart, report = start("state c <<choice>>\n[*] --> c\nc --> a: small\nc --> b: big\nany_state --> c: restart")
    assert paths(chart) == ["c", "a", "b"]
    assert Driver(chart).labels == ["Small", "Big", "Restart"]
    assert report.problems == ()


@pytest.mark.slow
def test_any_names_and_labels_stay_text(start, tmp_path):
    pieces = [*"a '\"{}\\\n#é酒🍷,[]_", "class", "done", "timeout", "next", "error", '"""', "{0}", "retry", "x" * 90]
    for seed in range(12):
        chance = random.Random(seed)
        words = ["".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(12)]
        ids = [id_of(word) for word in words[:4]]
        edges = [f"{chance.choice(ids)} --> {chance.choice(ids)}: {escape(word)}" for word in words[4:]]
        chart, report = start("\n".join([f"[*] --> {ids[0]}", *edges]))
        assert kinds(report) <= GAPS, seed
        assert any(words[0].replace("_", " ") in chart.wording[key].format() for key in chart.wording if "at_" in key)
    tools_accept(tmp_path)


@pytest.mark.slow
def test_our_own_drawing_gives_back_the_same_states(start):
    chart, report = start(draw(wine).partition("\n")[2])
    assert paths(chart) == paths(wine)
    assert kinds(report) <= GAPS


def test_a_later_diagram_details_the_state_that_its_introduction_names(start, tmp_path):
    def spec(introduction):
        fence = "```mermaid\nstateDiagram-v2\n{}\n```\n"
        first, second = fence.format("[*] --> idle\nidle --> busy"), fence.format("[*] --> one\none --> idle")
        (path := tmp_path / "spec.md").write_text(f"{first}\n{introduction}\n\n{second}")
        return path

    chart, report = start(spec("Inside `busy`:"))
    assert (paths(chart), report.problems) == (["idle", "busy", "busy.one"], ())
    assert re.search(r"spec\.md:10: .*which state it details", start(spec("And then:"), refused=True))


@pytest.mark.slow
def test_every_published_diagram_is_matched_or_refused_with_its_line(start, tmp_path):
    specs = [*shared("data/mermaid").glob("*.mmd"), *shared("specs").glob("*-states.md")]
    refusals = []
    for spec in (*specs, shared("specs/wine-sommelier.md")):
        try:
            scaffold("trial", spec)
        except InputError:
            refusals.append(start(spec, refused=True))
        else:
            assert kinds(start(spec)[1]) <= GAPS, spec
    causes = ("parallel regions", "is a fork", "are starts", "expected a state")
    assert [text for text in refusals if not any(cause in text for cause in causes)] == []
    tools_accept(tmp_path)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("state a {\nb\n--\nc\n}", ":2: a has parallel regions"),
        ("state f <<fork>>\n[*] --> f", ":2: f is a fork"),
        ("[*] --> a\n[*] --> b", ":3: both a and b are starts"),
        ("[*] --> a/b", ":2: 'a/b' cannot name a state"),
        ("", "no states"),
    ],
)
def test_what_no_chart_could_match_is_refused(start, tmp_path, body, cause):
    assert cause in start(body, refused=True)
    assert list(tmp_path.glob("*.py")) == []


@pytest.mark.parametrize("name", ["my-chart", "class", "json", "turnchart", "pytest", "../up"])
def test_a_name_that_could_not_be_imported_is_refused(tmp_path, name):
    assert "module" in new(name, "--from", tmp_path / "unread.mmd", "--output", tmp_path, status=2)


def test_no_file_is_written_if_one_of_them_is_there(tmp_path):
    (tmp_path / "order.mmd").write_text(f"stateDiagram-v2{ORDER}")
    (tmp_path / "test_order.py").write_text("mine")
    assert "test_order.py: File exists" in new(
        "order", "--from", tmp_path / "order.mmd", "--output", tmp_path, status=2
    )
    assert {path.name: path.read_text() for path in tmp_path.glob("*.py")} == {"test_order.py": "mine"}
