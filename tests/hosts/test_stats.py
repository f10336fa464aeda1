"""Logging unread texts, and `turnchart stats`."""

import asyncio
import json

import pytest

from support import shop
from turnchart.engine import AsyncEngine, Chart, Engine, Followed, InputError, ReadText, State, Transition, say
from turnchart.engine.testing import Driver, Fake

SERVICES = {shop.Quote: Fake(50), shop.Charge: Fake()}
DINER = """
from turnchart.flows.values import Integer
from turnchart.machines.tasks import Slot, Task, assistant

slots = [Slot("guests", "For how many?", Integer()), Slot("name", "In whose name?")]
book = Task("book", "Book a table", slots=slots, confirm=True, done="See you then.")
chart = assistant("diner", [book, Task("hours", "Opening hours", ["what are your opening hours"], done="Noon to ten.")])
"""


def unread_in(log):
    events = map(json.loads, log.read_text().splitlines())
    return [(event["unread"]["state"], event["unread"]["text"]) for event in events if "unread" in event]


def test_unread_texts_are_logged_only_if_the_host_asks(tmp_path):
    for log_unread, expected in [(False, []), (True, [("offer", "hmm")])]:
        log = tmp_path / f"{log_unread}.log"
        with Engine(shop.chart, SERVICES, log=log, log_unread=log_unread) as engine:
            for action in ("tea", "hmm", {"type": "submit_text"}, "Leave", {"type": "buy"}):
                engine.send("c", action)
        assert unread_in(log) == expected
    with pytest.raises(InputError, match="give one too"):
        Engine(shop.chart, SERVICES, log_unread=True)


def test_the_redaction_hook_sees_an_unread_text(tmp_path):
    def redact(event):
        return json.loads(json.dumps(event).replace("4321", "****"))

    async def talk():
        async with AsyncEngine(shop.chart, SERVICES, log=tmp_path / "log", log_unread=True, redact=redact) as engine:
            await engine.send("c", "tea")
            await engine.send("c", "pin 4321")

    asyncio.run(talk())
    assert unread_in(tmp_path / "log") == [("offer", "pin ****")]


def test_what_a_model_or_a_part_could_not_read_counts_once(tmp_path):
    chat = Driver(
        shop.chart, {**SERVICES, ReadText: Fake(None, {"type": "leave"})}, log=tmp_path / "a", log_unread=True
    )
    for text in ("tea", "hmm", "forget it"):
        chat.say(text)
    assert (chat.state, unread_in(tmp_path / "a")) == ("idle", [("offer", "hmm")])
    again = Transition("submit_text", "day", None, before=say("not_understood.day"))
    chart = Chart("days", [State("day")], [again], wording={"not_understood.day": "That is no day."})
    Driver(chart, log=tmp_path / "b", log_unread=True).say("Blursday")
    assert unread_in(tmp_path / "b") == [("day", "Blursday")]


def test_only_the_unread_part_of_a_message_is_logged(tmp_path):
    states = [State("a", readers=[lambda turn, text: Followed("go", text.removeprefix("go "))]), State("b")]
    Driver(Chart("two", states, [["go", "a", "b"]]), log=tmp_path / "log", log_unread=True).say("go and sing")
    assert unread_in(tmp_path / "log") == [("a", "and sing")]


@pytest.fixture
def log(tmp_path):
    for name, texts in {"a": ["tea", "Hmm", "hmm ", "Buy"], "b": ["tea", "hmm"], "c": ["tea", "\x1b[2J\n1"]}.items():
        chat = Driver(shop.chart, SERVICES, log=tmp_path / "app.log", log_unread=True, conversation=name)
        for text in texts:
            chat.say(text)
    return tmp_path / "app.log"


def test_a_repeated_record_counts_once_in_any_order(turnchart, log, tmp_path):
    (tmp_path / "again.log").write_text("noise\n" + "\n".join(log.read_text().splitlines()[::-1]))
    counted = json.loads(turnchart("stats", "again.log", log, "--json", "--top", 1).out)
    assert counted == json.loads(turnchart("stats", log, "--json", "--top", 1).out)
    assert (counted["conversations"], counted["steps"], counted["ended"]) == (3, 11, {"offer": 2, "idle": 1})
    assert (counted["unread"], counted["unread_total"]) == ([{"text": "hmm", "count": 3, "states": {"offer": 3}}], 4)


def test_the_table_keeps_users_text_on_its_line_and_out_of_the_terminal(turnchart, log):
    lines = turnchart("stats", log).out.splitlines()
    assert "    2    67%  offer" in lines
    assert lines[-2:] == ["     3  offer      hmm", r"     1  offer      \x1b[2j 1"]


def test_replay_passes_over_unread_texts(turnchart, log, tmp_path):
    assert "3 the same" in turnchart("replay", log, "--chart", "support.shop:chart").out
    (tmp_path / "only.log").write_text("\n".join(it for it in log.read_text().splitlines() if "unread" in it))
    assert "no turnchart events" in turnchart("replay", "only.log", status=2).err
    assert json.loads(turnchart("stats", "only.log", "--json").out)["unread_total"] == 4


def test_counts_are_drawn_on_states_and_arrows(turnchart, log, tmp_path):
    turnchart("stats", log, "--chart", "support.shop:chart", "--diagram", "counts.mmd")
    drawn = (tmp_path / "counts.mmd").read_text(encoding="utf-8")
    assert "3 entered, 2 ended here, 4 unread" in drawn
    assert "submit_text (3)" in drawn
    assert "buy (1)" in drawn
    changed = turnchart("stats", log, "--chart", "support.shop:stricter", "--diagram", "counts.mmd")
    assert "3 of the conversations replay only in part" in changed.err


def test_what_cannot_be_counted_is_named(turnchart, log):
    assert "must end in" in turnchart("stats", log, "--diagram", "a.png", status=2).err
    assert "is not installed" in turnchart("stats", log, "--diagram", "a.dot", status=2).err
    assert "no events of wine" in turnchart("stats", log, "--chart", "wine", status=2).err
    log.write_text(log.read_text().replace('"text": "Hmm"', '"text": 1'))
    printed = turnchart("stats", log, status=2)
    assert ("malformed at unread.text" in printed.err, "conversations 3" in printed.out) == (True, True)


def test_tasks_are_counted_by_how_they_end_and_at_which_slot(turnchart, tmp_path):
    (tmp_path / "diner.py").write_text(DINER)
    for talk in ["two\nCleo\nyes", "two\nwhat are your opening hours", "cancel", "two\nCleo", "two\nCleo\nyes\nsing"]:
        turnchart("run", "diner:chart", "--log", "app.log", "--log-unread", stdin=f"book a table\n{talk}\n")
    counted = json.loads(turnchart("stats", "app.log", "--json").out)
    assert counted["tasks"] == {
        "book": {"started": 5, "done": 2, "cancelled": {"guests": 1}, "abandoned": {"(confirming)": 1, "name": 1}},
        "hours": {"started": 1, "done": 1, "cancelled": {}, "abandoned": {}},
    }
    assert [it["text"] for it in counted["unread"]] == ["sing"]
    printed = turnchart("stats", "app.log", "--chart", "diner:chart", "--diagram", "a.mmd", "--state", "tasks.book").out
    assert "        0          1  book: name" in printed
    assert "cancel (1)" in (tmp_path / "a.mmd").read_text(encoding="utf-8")
