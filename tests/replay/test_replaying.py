import json
import random
import sys
import time

import pytest

from support import shop
from support.command import main
from turnchart.engine import Engine, ReadText
from turnchart.engine.replay import BLANK_PICTURE, read_logs, read_store, replay
from turnchart.engine.testing import Driver, Fake


def move_at_random(chat, choose):
    moves = [
        lambda: chat.say(choose(["tea", "boom", "1", "Leave", "hmm, go on then"])),
        lambda: chat.do(choose(["buy", "haggle", "retry", "cancel_request"])),
        lambda: chat.do("submit_image", data=BLANK_PICTURE),
        lambda: chat.wait(choose([0.1, 30, 61])),
    ]
    if isinstance(chat.pending, ReadText):
        picks = [None, {"type": "buy"}, {"type": "haggle"}, {"type": "unheard_of"}]
        moves += [chat.fail, *[lambda: chat.resolve(choose(picks))] * 3]
    elif chat.pending:
        moves += [chat.fail, *[lambda: chat.resolve(choose([0, 7, 50, 50, 500]))] * 3]
    choose(moves)()


def test_random_conversations_replay_to_the_same_snapshot(log):
    chats = {}
    for seed in range(12):
        chats[f"c{seed}"] = chat = log.chat(f"c{seed}", services={ReadText: None} if seed % 2 else None)
        choose = random.Random(seed).choice
        for _ in range(60):
            move_at_random(chat, choose)
    random.Random(0).shuffle(log)
    seen = set()
    for logged in read_logs(log.saved()):
        store = chats.pop(logged.conversation).store
        for recording in (logged, *read_store(store)):
            replayed = replay(shop.chart, recording)
            assert (replayed.diverged, replayed.fault) == (None, None)
            assert replayed.snapshot == json.loads(store.load(logged.conversation).snapshot)
            for entry in replayed.entries:
                seen |= {entry.input["kind"], entry.raised, entry.input.get("action", {}).get("type")}
                seen |= {entry.record.get("understood", {}).get("by"), entry.before.get("parked") and "was parked"}
    assert not chats
    assert seen >= {"failed", "timeout", "cancel_request", "was parked", "model", "ValueError", "ZeroDivisionError"}


@pytest.mark.slow
def test_a_transcript_made_from_a_random_conversation_passes_and_is_whole(log, replay_command, tmp_path):
    whole, written = 0, ""
    for seed in range(6):
        log.clear()
        chat = log.chat(services={ReadText: None} if seed % 2 else None)
        choose = random.Random(seed).choice
        for _ in range(60):
            move_at_random(chat, choose)
        file = tmp_path / f"{seed}.chat"
        if "ends before" not in replay_command(log.saved(), "--transcript", file).out:
            assert file.read_text(encoding="utf-8").endswith(f"state: {chat.state}\n")
            whole += 1
        written += file.read_text(encoding="utf-8")
    assert whole >= 4
    assert all(part in written for part in ("wait: ", "tap: ", "-> pending", "-> error", "run: ReadText", "send: "))
    sys.argv[1:] = ["test", str(tmp_path)]
    with pytest.raises(SystemExit, match="0"):
        main()


def test_a_case_made_from_a_random_conversation_passes_or_raises_as_it_did(log, replay_command, tmp_path):
    for seed in range(20):
        chat = log.chat(f"c{seed}", services={ReadText: None} if seed % 2 else None)
        choose = random.Random(seed).choice
        for _ in range(15):
            move_at_random(chat, choose)
    endings = set()
    for recording in list(read_logs(log.saved())):
        replayed, names = replay(shop.chart, recording), {}
        events = [event for event in log if event["conversation"] == recording.conversation]
        replay_command(log.saved(events), "--emit-test", case := tmp_path / f"{recording.conversation}.py")
        exec(case.read_text(encoding="utf-8"), names)
        ending = None
        try:
            names[f"test_conversation_{recording.conversation}"]()
        except (ValueError, ZeroDivisionError) as error:
            ending = type(error).__name__
        assert ending == next((entry.raised for entry in replayed.entries if entry.raised), None)
        endings.add(ending)
    assert len(endings) == 3


def test_a_handler_that_reads_the_real_clock_is_caught(log):
    with Engine(shop.impure, {shop.Quote: Fake(50), shop.Charge: Fake()}, log=log) as engine:
        engine.send("c1", "tea")
    time.sleep(0.001)
    diverged = replay(shop.impure, log.recording()).diverged
    assert (diverged.turn, [difference.part for difference in diverged.differences]) == (2, ["context.placed"])


@pytest.mark.parametrize(
    ("changed", "turn", "kind", "part"),
    [
        (shop.stricter, 3, "behaviour", "state"),
        (shop.shop(take=lambda turn: shop.take_item(turn).set(item="coffee")), 2, "behaviour", "effect"),
        (shop.shop(price=lambda turn: turn.set(price=51)), 3, "behaviour", "context.price"),
        (shop.shop(price=lambda turn: shop.take_price(turn).say("Good news!")), 3, "behaviour", "messages"),
        (shop.shop(timeout=5), 3, "behaviour", "timers"),
        (shop.shop(context=shop.TippedOrder), 1, "behaviour", "context.tip"),
        (shop.shop(yes=("Buy", "haggle")), 3, "behaviour", "chips"),
        (shop.shop(price=lambda turn: 1 / 0), 3, "raises", "outcome"),
        (shop.reworded, 3, "wording", "wording"),
        (shop.shop(thanks="Many thanks."), 5, "wording", "messages"),
        (shop.shop(yes=("Order it", "buy")), 3, "wording", "messages"),
    ],
)
def test_changed_code_diverges_at_the_first_step_that_differs(changed, turn, kind, part, log):
    log.purchase()
    diverged = replay(changed, log.recording()).diverged
    assert (diverged.turn, diverged.kind, diverged.differences[0].part) == (turn, kind, part)
    assert (replay(changed, log.recording(), ignore_wording=True).diverged is None) == (kind == "wording")


def test_new_wording_does_not_hide_new_behaviour_further_on(log):
    log.purchase().say("boom")
    replayed = replay(shop.shop(words={"ask": "Well?"}, take=shop.take_any_item), log.recording())
    assert (replayed.reworded, replayed.diverged.turn, replayed.diverged.kind) == ([3], 6, "no_longer_raises")


def test_a_question_put_to_a_model_in_new_words_is_only_wording(log):
    chat = log.chat(services={ReadText: Fake({"type": "leave"}), shop.Quote: Fake(50)})
    chat.say("tea")
    chat.say("not today")
    replayed = replay(shop.reworded, log.recording())
    assert (replayed.diverged.kind, replayed.reworded, replayed.state) == ("wording", [3, 4], "idle")


def test_a_handler_that_raised_raises_again(log):
    reference = log.chat().say("boom").messages[0].data["reference"]
    replayed = replay(shop.chart, log.recording())
    last = replayed.entries[-1]
    assert (replayed.diverged, replayed.turn, last.turn, last.reference) == (None, 1, 2, reference)
    assert "in take_item" in last.traceback


def test_a_gap_is_named_and_replay_goes_as_far_as_it_can(log):
    log.purchase()
    recording = log.recording(log[:2] + log[4:])
    replayed = replay(shop.chart, recording)
    assert (replayed.turn, replayed.fault) == (2, "Turns 3 to 4 are missing.")
    assert replay(shop.chart, recording, until=2).fault is None


def test_a_failure_shows_that_the_steps_before_it_are_missing(log):
    log.purchase().say("boom")
    recording = log.recording(log[:4] + log[5:])
    assert replay(shop.chart, recording).fault == "Turn 5 is missing. The next checkpoint is at turn 5."
    assert replay(shop.chart, recording, since=5).entries[0].raised == "ValueError"


def test_a_log_without_its_start_resumes_from_a_checkpoint(log):
    chat = log.chat(services={shop.Quote: Fake(500)})
    for _ in range(15):
        chat.say("caviar")
    replayed = replay(shop.chart, log.recording(log[10:]))
    assert (replayed.checkpoint, replayed.snapshot) == (25, json.loads(chat.store.load("c1").snapshot))
    assert "first checkpoint is at turn 25" in replay(shop.chart, log.recording(log[10:]), until=20).fault
    assert "Turns 1 to 26 are missing, and no checkpoint" in replay(shop.chart, log.recording(log[26:])).fault


def test_a_conversation_begun_without_a_log_starts_from_its_checkpoint(log):
    unlogged = Driver(shop.chart, {shop.Quote: Fake(50)}, conversation="c1")
    unlogged.say("tea")
    log.chat(store=unlogged.store).tap("Leave")
    replayed = replay(shop.chart, log.recording())
    assert (replayed.checkpoint, replayed.turn, replayed.fault, replayed.diverged) == (3, 4, None, None)


def test_a_step_logged_again_by_the_next_worker_is_no_conflict(log):
    log.chat(store=log.purchase().store)
    assert [("checkpoint" in event) for event in log if event["turn"] == 5] == [False, True]
    assert replay(shop.chart, log.recording()).fault is None


def test_two_different_records_of_a_turn_are_a_fault(log):
    log.purchase()
    log.append({**log[2], "step": {**log[2]["step"], "after": "idle"}})
    replayed = replay(shop.chart, log.recording())
    assert replayed.turn == 2
    assert "two different records of turn 3" in replayed.fault
