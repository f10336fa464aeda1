import copy
import runpy
import shlex
import sys

import pytest

from support import shop
from support.command import main
from turnchart.engine import InputError, ReadText
from turnchart.engine.replay import BLANK_PICTURE, read_logs
from turnchart.engine.stores import SQLiteStore
from turnchart.engine.testing import Driver, Fake
from turnchart.machines import story, wine

HOSTILE = "\x1b]0;title\x07\x9b2J\u202e'''\"\"\"\\\nTurn 9  forged\nimport os"


def run_case(path):
    [case] = [value for name, value in runpy.run_path(str(path)).items() if name.startswith("test_")]
    case()


def test_the_timeline_tells_all_that_happened(log, replay_command):
    chat = log.chat(services={shop.Quote: Fake(50)})
    for text in ("tea", "2", "boom", "tea"):
        chat.say(text)
    chat.wait(60)
    out = " ".join(replay_command(log.saved()).out.split())
    for told in (
        'Turn 2 2026-01-15 12:00:00.000Z user types "tea" path idle → quoting context item: "" → "tea"',
        'effect Quote {"item": "tea"}',
        "Quote gives 50 guards is_dear: no",
        "timer offer in 60 s says Shall I order it?",
        'understood {"intent": "leave", "by": "pattern"}',
        "timer offer cancelled",
        'in take_item raise ValueError("no such item")',
        "timer offer fired",
        "Replays as recorded, to idle at turn 7. Turn 5 raises ValueError again",
    ):
        assert told in out


def test_until_shows_the_full_state(log, replay_command):
    log.purchase()
    assert '"price": 50' in replay_command(log.saved(), "--until", 3).out.partition("The full state at turn 3")[2]
    assert replay_command(log.saved(), "--until", 3, "--json").lines[0]["snapshot"]["context"]["price"] == 50


def test_a_divergence_shows_both_sides(log, replay_command):
    log.purchase()
    out = " ".join(replay_command(log.saved(), chart="support.shop:stricter", status=1).out.split())
    assert "Behaviour differs at turn 3. state recorded offer now idle" in out
    assert "Do you want it?" in replay_command(log.saved(), chart="support.shop:reworded", status=1).out
    replay_command(log.saved(), "--ignore-wording", chart="support.shop:reworded")


def test_many_conversations_get_a_summary_or_a_line_each(log, replay_command):
    log.purchase("c1")
    log.chat("c2")
    log.chat("c2")
    out = replay_command(log.saved(), chart="support.shop:stricter", status=1).out
    assert "3 conversations: 2 the same, 1 with different behaviour." in out
    assert "'c2'" not in out
    lines = replay_command(log.saved(), "--json", chart="support.shop:stricter", status=1).lines
    assert [(line["conversation"], line["turn"], bool(line["diverged"])) for line in lines] == [
        ("c1", 2, True),
        ("c2", 1, False),
        ("c2", 1, False),
    ]
    assert len(replay_command(log.saved(), "--json", "--seed", lines[2]["seed"]).lines) == 1
    assert "several conversations" in replay_command(log.saved(), "--fork", status=2).err


def test_a_conversation_is_found_by_any_reference_that_a_user_saw(log, replay_command):
    raising, failing, expiring = (log.chat(name) for name in ("raising", "failing", "expiring"))
    for chat in (failing, expiring):
        chat.say("tea")
    expiring.resolve(50)
    for reply in (raising.say("boom"), failing.fail(), expiring.wait(60)):
        reference = reply.messages[0].data["reference"]
        [line] = replay_command(log.saved(), "--reference", reference, "--json").lines
        assert line["conversation"] == reply.conversation
        assert reference in replay_command(log.saved(), "--list", chart=None).out


def test_a_piped_log_needs_no_dash(log, replay_command, monkeypatch):
    log.purchase()
    with log.saved().open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        assert replay_command("--json").lines[0]["turn"] == 5


def test_the_summary_counts_those_that_start_from_a_checkpoint(log, replay_command):
    log.purchase("c1").say("boom")
    log.purchase("c2")
    assert "2 the same. 1 replayed only from a checkpoint on." in replay_command(log.saved(log[2:])).out


def test_a_gap_is_status_2_with_the_result_so_far(log, replay_command):
    log.purchase()
    result = replay_command(log.saved(log[:2] + log[3:]), "--json", status=2)
    assert (result.lines[0]["turn"], result.err) == (2, "turnchart: Conversation 'c1': Turn 3 is missing.\n")


def test_nothing_to_replay_is_status_2(log, replay_command, tmp_path):
    assert "no turnchart events" in replay_command(log.saved([{"event": "ping"}]), status=2).err
    assert "No such file" in replay_command(tmp_path / "absent.log", status=2).err
    log.purchase()
    assert "has the id 'c'" in replay_command(log.saved(), "--conversation", "c", status=2).err


def test_a_chart_that_is_named_is_never_passed_over_in_silence(log, replay_command):
    log.chat("c1", wine.chart)
    assert replay_command(log.saved(), "--json", chart="story", status=1).lines[0]["diverged"]
    log.chat("c2", wine.chart)
    assert "Nothing was replayed against story" in replay_command(log.saved(), chart="story", status=2).err
    log.chat("c3", story.chart)
    replay_command(log.saved(), chart="story")


def test_a_log_never_causes_an_import(log, replay_command, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("chart = None")
    monkeypatch.chdir(tmp_path)
    log.purchase()
    for name in ("planted:chart", "planted", "os:system"):
        path = log.saved([{**event, "chart": name} for event in log])
        assert "--chart" in replay_command(path, chart=None, status=2).err
    assert "planted" not in sys.modules


def test_control_characters_never_reach_the_terminal(log, replay_command):
    log.purchase(item=HOSTILE)
    path = log.saved([{**event, "conversation": HOSTILE, "owner": HOSTILE} for event in log])
    for options in ([], ["--list"], ["--until", 3], ["--json"], ["--fork"]):
        result = replay_command(path, *options, status=2 if "--fork" in options else 0)
        assert all(char.isprintable() or char == "\n" for char in result.out + result.err)
        assert "\nTurn 9" not in result.out


def fields(value, path=()):
    for key, held in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from fields(held, (*path, key))


@pytest.mark.slow
def test_no_malformed_field_causes_a_traceback(log, monkeypatch, capsys):
    chat = log.chat()
    chat.say("tea")
    chat.resolve(0)
    refused = 0
    for *parents, key in fields(list(log)):
        for wrong in (None, [], {"a": 1}, "{x", 1e300, -1) if parents else ():
            holder = events = copy.deepcopy(list(log))
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
            try:
                list(read_logs(log.saved(events)))
            except InputError:
                refused += 1
                continue
            for options in (["--timeline"], ["--json"], ["--list"]):
                words = ["turnchart", "replay", str(log.path), "--chart", "support.shop:chart", *options]
                monkeypatch.setattr(sys, "argv", words)
                with pytest.raises(SystemExit, match=r"^[012]$"):
                    main()
                assert any(capsys.readouterr())
    assert refused > 300


def test_a_malformed_event_is_named_and_the_rest_is_replayed(log, replay_command):
    log.purchase()
    log[4]["step"]["at"] = "noon"
    result = replay_command(log.saved(), "--json", status=2)
    assert "turn 5 of 'c1' is malformed at step.at" in result.err
    assert result.lines[0]["turn"] == 4


def test_a_store_is_replayed_and_left_as_it_was(log, replay_command, tmp_path):
    folder = tmp_path / "data"
    assert "no store" in replay_command("--store", folder / "store.db", status=2).err
    assert not folder.exists()
    store = SQLiteStore(folder / "store.db")
    log.purchase(store=store)
    assert replay_command("--store", store.location, "--json").lines[0]["turn"] == 5
    store.close()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    replay_command("--store", store.location, chart="support.shop:stricter", status=1)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert "not a database" in replay_command("--store", log.saved(), status=2).err


def test_a_fork_prints_the_command_that_resumes_it(log, replay_command, tmp_path):
    log.purchase(owner="o'brien")
    out = replay_command(log.saved(), "--fork", "--until", 3, "--store", tmp_path / "my store.db").out
    *command, store, _, owner, _, conversation = shlex.split(out.splitlines()[-1])
    assert command == ["turnchart", "run", "support.shop:chart", "--store"]
    assert log.chat(conversation, store=SQLiteStore(store), owner=owner).labels == ["Buy", "Leave"]


def test_an_emitted_test_passes_today_and_fails_on_changed_code(log, replay_command, tmp_path):
    chat, case = log.chat(services={ReadText: None}), tmp_path / "test_bug.py"
    chat.do("submit_image", data=BLANK_PICTURE)
    chat.fail("overloaded")
    for ending in (lambda: chat.wait(75.5), lambda: (chat.say("oh, go on"), chat.resolve({"type": "buy"}))):
        chat.wait(0.25)
        chat.say(HOSTILE)
        chat.resolve(50)
        ending()
    assert "It passes" in replay_command(log.saved(), "--emit-test", case).out
    run_case(case)
    assert "already exists" in replay_command(log.saved(), "--emit-test", case, status=2).err
    case.write_text(case.read_text().replace("import chart", "import stricter as chart"))
    with pytest.raises(AssertionError):
        run_case(case)


def test_an_emitted_test_fails_where_a_handler_raised_until_it_is_fixed(log, replay_command, tmp_path):
    log.purchase().say("boom")
    replay_command(log.saved(log[3:]), "--emit-test", tmp_path / "test_bug.py")
    with pytest.raises(ValueError, match="no such item"):
        run_case(tmp_path / "test_bug.py")
    out = replay_command(log.saved(), "--emit-test", tmp_path / "test_ok.py", chart="support.shop:fixed", status=1).out
    assert "no longer raises" in out
    assert "chat.say('boom')" in (tmp_path / "test_ok.py").read_text()
    run_case(tmp_path / "test_ok.py")


def test_a_wine_conversation_replays_and_becomes_a_test(log, replay_command, tmp_path):
    chat = Driver(wine.chart, log=log)
    for text in ("Penfolds Grange 2016", "Correct", "Add to Cellar"):
        chat.say(text)
    [line] = replay_command(log.saved(), "--json", "--emit-test", tmp_path / "test_wine.py", chart=None).lines
    assert (line["state"], line["diverged"]) == (chat.state, None)
    run_case(tmp_path / "test_wine.py")


def test_the_debugger_opens_just_before_the_chosen_step(log, replay_command, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: seen.append(dict(sys._getframe(1).f_locals)))
    log.purchase()
    replay_command(log.saved(), "--debug", 4)
    assert [(local["snapshot"].state, local["input"]["action"]) for local in seen] == [("offer", {"type": "buy"})]
    assert "never takes turn 9" in replay_command(log.saved(), "--debug", 9, status=2).err


def test_a_big_log_shows_progress_on_stderr(log, replay_command):
    log.purchase()
    with log.saved().open("a") as file:
        file.write(f"{'.' * 999}\n" * 50_000)
    assert "of 50 MB (100%)" in replay_command(log.path, "--json").err
