"""A journal and a log grow with what changed, and replay as if they held every value whole."""

import json
import random
from contextlib import ExitStack
from pathlib import Path

import pytest
from attrs import field, frozen
from hypothesis import given, settings
from hypothesis import strategies as st

from support.command import command
from turnchart.engine import Chart, Effect, Engine, State, Transition
from turnchart.engine.replay import fork, read_logs, read_store, replay
from turnchart.engine.stores import MemoryStore
from turnchart.engine.testing import Driver, Fake


@frozen
class Page:
    lines: tuple[str, ...] = ()


@frozen
class Book:
    lines: tuple[str, ...] = ()
    text: str = ""
    by_number: dict[int, str] = field(factory=dict)
    seen: frozenset[str] = frozenset()
    pages: tuple[Page, ...] = (Page(), Page())


@frozen
class Ask(Effect[str]):
    history: tuple[str, ...]


def append(turn, book, text):
    return turn.set(lines=(*book.lines, text))


WAYS = {
    "append": append,
    "both ends": lambda turn, book, text: turn.set(lines=(text, *book.lines, text.upper())),
    "text": lambda turn, book, text: turn.set(text=book.text + text),
    "text at both ends": lambda turn, book, text: turn.set(text=f"{text}\n{book.text}{text.upper()}\n"),
    "dict": lambda turn, book, text: turn.set(by_number={**book.by_number, len(book.by_number): text}),
    "set": lambda turn, book, text: turn.set(seen=book.seen | {text, text[::-1]}),
    "nested": lambda turn, book, text: turn.set(pages=tuple(Page((*page.lines, text)) for page in book.pages)),
    "notes": lambda turn, book, text: turn.note("said", [*turn.notes.get("said", ()), text]),
    "effect": append,
}


def book(way, change=None):
    def note(turn):
        return (change or WAYS[way])(turn, turn.context, turn.event.text)

    def ask(turn) -> Ask:
        return Ask(turn.context.lines)

    if way != "effect":
        return Chart("book", ["idle"], [Transition("submit_text", "idle", None, before=note)], context=Book)
    moves = [Transition("submit_text", "idle", "asking", before=note), ["done", "asking", "idle"]]
    return Chart("book", ["idle", State("asking", effect=ask)], [*moves, ["failed", "asking", "idle"]], context=Book)


def write(chart, log, turns, workers=1, **options):
    """The store, after this many texts of 1,000 characters."""
    store, chance = MemoryStore(), random.Random(1)
    with ExitStack() as stack:
        engines = [Engine(chart, {Ask: Fake("")}, store=store, log=log, **options) for _ in range(workers)]
        for engine in engines:
            stack.enter_context(engine)
        for turn in range(turns):
            assert engines[turn % workers].send("c", chance.randbytes(500).hex()).outcome == "accepted"
    return store


def journal_size(store, conversation="c"):
    return sum(len(record) for _, record in store.journal(conversation))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_ten_times_the_turns_take_ten_times_the_room_and_replay(tmp_path, way):
    chart, logs = book(way), [tmp_path / "short.log", tmp_path / "long.log"]
    short, long = write(chart, logs[0], 4), write(chart, logs[1], 40)
    assert journal_size(long) < 11 * journal_size(short)
    assert logs[1].stat().st_size < 14 * logs[0].stat().st_size
    for recording in (*read_logs(logs[1]), *read_store(long)):
        replayed = replay(chart, recording)
        assert (replayed.diverged, replayed.fault, replayed.turn) == (None, None, long.load("c").turn)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_checkpoints_do_not_bring_the_square_back(tmp_path, workers):
    for turns in (40, 400):
        write(book("append"), tmp_path / str(turns), turns, workers)
    assert (tmp_path / "400").stat().st_size < 11 * (tmp_path / "40").stat().st_size
    [recording] = read_logs(tmp_path / "400")
    assert (replay(book("append"), recording, since=200).turn, recording.conflicts) == (401, set())


def test_a_fork_is_as_small_as_its_original(tmp_path):
    chart = book("append")
    store = write(chart, None, 10)
    made = fork(chart, replay(chart, *read_store(store)), store)
    assert journal_size(store, made.conversation) < 1.1 * journal_size(store)
    assert replay(chart, *read_store(store, conversation=made.conversation)).diverged is None


def test_a_log_that_holds_every_value_whole_replays_as_equal(tmp_path):
    chart = book("append")
    [recording] = read_store(write(chart, None, 5))
    recording.steps = {entry.turn: entry.record for entry in replay(chart, recording).entries}
    assert len(recording.steps[6]["context"]["lines"]) == 5
    replayed = replay(chart, recording)
    assert (replayed.turn, replayed.diverged) == (6, None)


def test_only_an_event_with_edits_has_the_newer_format(tmp_path):
    write(book("append"), tmp_path / "log", 3)
    events = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert {(event["turnchart"], "edits" in event["step"]) for event in events} == {(1, False), (2, True)}


nested = book("nested")
forgetful = book("append", lambda turn, book, text: append(turn, book, "lost" if len(book.lines) == 3 else text))


def test_a_difference_is_reported_with_whole_values_and_shown_by_its_slice(tmp_path, monkeypatch):
    write(book("append"), tmp_path / "log", 5)
    [difference] = replay(forgetful, *read_logs(tmp_path / "log")).diverged.differences
    assert (difference.part, len(difference.recorded), difference.replayed[3:]) == ("context.lines", 4, ["lost"])
    monkeypatch.syspath_prepend(Path(__file__).parent)
    shown = command("replay", tmp_path / "log", "--chart", "test_growth:forgetful", status=1).out
    assert 'lines[3:]: [] → ["lost"]' in shown
    assert "context.lines[3]" in shown
    assert difference.recorded[0] not in shown
    write(nested, tmp_path / "nested", 3)
    shown = command("replay", tmp_path / "nested", "--chart", "test_growth:nested").out
    assert "pages[1].lines[2:]: [] → [" in shown


@pytest.mark.parametrize("patch", [{}, {"parts": [{"keep": [0, 99]}]}, {"parts": 5}, {"keys": [1], "drop": []}])
def test_edits_that_do_not_fit_are_a_fault(patch):
    [recording] = read_store(write(book("append"), None, 3))
    recording.steps[4]["edits"][0]["patch"] = patch
    assert "edits of turn 4 do not fit" in replay(book("append"), recording).fault


def test_a_redaction_hook_finds_a_value_under_its_name(tmp_path):
    def redact(event):
        for holder in (event["step"], event.get("checkpoint", {})):
            holder.get("context", {}).pop("text", None)
        return event

    chart = book("text", lambda turn, book, text: turn.set(text=book.text + "secret" * 200))
    write(chart, tmp_path / "log", 4, workers=2, redact=redact)
    assert "secret" not in (tmp_path / "log").read_text()
    assert replay(chart, *read_logs(tmp_path / "log")).turn == 5


def test_a_hook_that_changes_something_else_keeps_the_log_small(tmp_path):
    write(book("append"), tmp_path / "plain", 10)
    write(book("append"), tmp_path / "hooked", 10, redact=lambda event: {**event, "owner": "anyone"})
    assert (tmp_path / "hooked").stat().st_size < 1.1 * (tmp_path / "plain").stat().st_size


_PHRASES = st.lists(st.sampled_from(["é" * 70 + ".", "b" * 400 + "\n", "c" * 900, ","]), max_size=6).map("".join)
_VALUES = st.recursive(
    _PHRASES | st.none() | st.integers(2, 4),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["set", "keys", "c"]), inner),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(_VALUES, min_size=2, max_size=4))
def test_any_run_of_values_is_read_back_from_its_edits(values):
    def note(turn):
        return turn.note("ballast", "x" * 1000).note("value", values[int(turn.event.text)])

    chart = Chart("notes", ["idle"], [Transition("submit_text", "idle", None, before=note)])
    chat = Driver(chart)
    for index in range(len(values)):
        chat.say(str(index))
    replayed = replay(chart, *read_store(chat.store))
    assert (replayed.diverged, replayed.fault, replayed.turn) == (None, None, len(values) + 1)
