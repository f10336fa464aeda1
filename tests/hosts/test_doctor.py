import re
import socket

import pytest

from support.provider import KEY, fails
from support.vendors import Move, Vendors

pytestmark = pytest.mark.slow

PAGE = ("https://news.example/",)


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch, tmp_path):
    monkeypatch.setenv("TURNCHART_ENCODER", str(tmp_path / "encoder"))


@pytest.fixture
def vendors(monkeypatch):
    pytest.importorskip("jsonschema", reason="needs the llm extra")
    with Vendors(able) as vendors:
        vendors.point(monkeypatch)
        yield vendors


def able(request):
    if "set_lamp" in str(request.body):
        return Move(calls=[("set_lamp", {"on": True})])
    return Move('Purple. {"on": true}', found=PAGE, cited=PAGE)


def verdicts(printed):
    return dict(re.findall(r"^ {0,2}(\w+) +(\w+)", printed.out, re.M))


def test_with_nothing_set_up_it_says_what_to_do_and_creates_nothing(turnchart, tmp_path, monkeypatch):
    printed = turnchart("doctor")
    assert verdicts(printed).items() >= {"store": "off", "encoder": "off", "model": "off"}.items()
    assert "TURNCHART_MODEL" in printed.out
    assert not list(tmp_path.iterdir())
    turnchart("run", "story")
    assert verdicts(turnchart("doctor"))["store"] == "ok"


def test_a_file_that_is_no_store_fails(turnchart, tmp_path):
    (tmp_path / "store.db").write_text("a shopping list\n" * 100)
    assert verdicts(turnchart("doctor", status=1))["store"] == "failed"


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@{}/db", "postgresql://me@{}/db?password=hunter2"])
def test_a_stores_password_is_not_printed(turnchart, url):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        printed = turnchart("doctor", "--store", url.format(f"127.0.0.1:{deaf.getsockname()[1]}"), status=1)
    assert verdicts(printed)["store"] == "failed"
    assert "hunter2" not in printed.out + printed.err


@pytest.mark.parametrize(
    ("chart", "kinds"),
    [
        ("wine", ["structured", "picture", "search"]),
        ("story", ["text", "structured"]),
        ("kitchen", ["structured", "tools"]),
        ("sld", ["structured", "tools"]),
    ],
)
def test_it_makes_one_call_of_each_kind_that_the_chart_needs(turnchart, vendors, chart, kinds):
    printed = turnchart("doctor", chart, "--model", "anthropic/claude-sonnet-5-5")
    assert re.findall(r"^  (\w+) +ok +[\d.]+ s, \d+ tokens, \$0\.\d*[1-9]", printed.out, re.M) == kinds
    assert len(vendors.requests) == len(kinds)


def test_it_says_what_a_model_lacks_and_what_to_change(turnchart, vendors):
    vendors.script(Move('Red. {"on": true}'))
    printed = turnchart("doctor", "--model", "ollama_chat/gemma3", status=1)
    expected = {"text": "ok", "structured": "ok", "tools": "failed", "picture": "unsure", "search": "off"}
    assert verdicts(printed).items() >= expected.items()
    assert "does not support tools. Choose" in printed.out


def test_a_refused_key_is_not_printed_and_each_model_is_tried(turnchart, vendors):
    vendors.script(
        lambda request: fails(401, message=f"Bad key {KEY} \x1b[2J") if request.model == "b" else able(request)
    )
    printed = turnchart("doctor", "story", "--model", "openai/a,openai/b,openai/a", status=1)
    assert re.findall(r"^  text +(\w+)", printed.out, re.M) == ["ok", "failed"]
    assert "API key" in printed.out
    assert "no known price" in printed.out
    assert not [secret for secret in (KEY, "\x1b") if secret in printed.out + printed.err]
