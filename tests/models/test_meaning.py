"""The real sentence encoder."""

import sys

import pytest

from turnchart.engine import Chart, Engine, Intent, State, Transition, TurnchartError, say
from turnchart.engine.models import Encoder
from turnchart.engine.replay import read_logs, replay
from turnchart.engine.testing import Driver
from turnchart.flows.values import Date
from turnchart.machines.tasks import Slot, Task, assistant

INTENTS = [
    Intent("Opening hours", "hours", ["when are you open", "what time do you close"]),
    Intent("Find a branch", "branch", ["where is the nearest branch", "how do I get to your office"]),
    Intent("Pay a bill", "pay", ["pay my bill", "settle an invoice"]),
]
CHART = Chart(
    "desk",
    [State("idle", intents=INTENTS)],
    [Transition(intent.action, "idle", None, before=say(f"{intent.label}.")) for intent in INTENTS],
)


@pytest.fixture
def _fetched():
    try:
        Encoder(download=False)
    except TurnchartError:
        pytest.skip("needs the sentence encoder: run `make encoder`")


@pytest.mark.usefixtures("_fetched")
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("are you still open at nine tonight", "Opening hours."),
        ("I owe you money and want to clear it", "Pay a bill."),
        ("do penguins have knees", "Sorry, I didn't follow that."),
    ],
)
def test_a_sentence_is_matched_by_what_it_means(text, said):
    assert Driver(CHART, meaning=True).say(text).text == said


@pytest.mark.usefixtures("_fetched")
def test_a_failed_answer_starts_no_other_task():
    hours = Task("hours", "See the opening hours", ["are you open on Saturday"], done="Nine to five.")
    book = Task("book", "Book a visit", slots=[Slot("day", "Which day?", Date())])
    chat = Driver(assistant("desk", [book, hours]), meaning=True)
    chat.do("start_task", task="book")
    assert chat.say("any day except Friday").text == "Sorry, I didn't follow that.\nWhich day?"
    assert chat.say("what time do you shut your doors?").text.startswith("Nine to five.")


@pytest.mark.usefixtures("_fetched")
def test_a_replay_needs_no_encoder(tmp_path, monkeypatch):
    with Engine(CHART, meaning=True, log=tmp_path / "log") as engine:
        assert engine.send("c", "directions to your closest office").understood == {"intent": "branch", "by": "meaning"}
    monkeypatch.setenv("TURNCHART_ENCODER", str(tmp_path))
    [replayed] = (replay(CHART, recording) for recording in read_logs(tmp_path / "log"))
    assert (replayed.turn, replayed.diverged) == (3, None)


def test_missing_files_are_one_error_at_start_up(tmp_path, monkeypatch):
    pytest.importorskip("onnxruntime", reason="needs the meaning extra")
    monkeypatch.setenv("TURNCHART_ENCODER", str(tmp_path))
    with pytest.raises(TurnchartError, match=r"tokenizer\.json"):
        Engine(CHART, meaning=True)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("TURNCHART_ENCODER", str(tmp_path))
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(TurnchartError, match="`meaning` extra"):
        Driver(CHART, meaning=True)
