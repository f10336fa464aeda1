"""A result after cancel or start over is dropped. Text already streamed is kept, once, and marked as cut short."""

import queue
import threading

import pytest

from support.faults import PATIENCE, assert_replays, cut_short, errors, eventually, intercept, kinds
from support.teashop import Quote, chart
from turnchart.engine import Chart, ServiceError, State, StoreError, Transition
from turnchart.engine.limits import MAX_TEXT
from turnchart.engine.testing import Driver, VirtualClock


class Teller:
    """Streams, then gives its result when told to, whether or not that is still wanted."""

    def __init__(self, *chunks):
        self._chunks, self._streamed, self.may_end = chunks, threading.Event(), threading.Event()

    def __call__(self, effect, call):
        for chunk in self._chunks:
            call.stream(chunk)
        self._streamed.set()
        self.may_end.wait(PATIENCE)
        return 99

    def begin(self, engine):
        engine.send("c", "teapot", wait=False)
        assert self._streamed.wait(PATIENCE)


@pytest.mark.parametrize("action", ["cancel_request", "start_over"])
def test_leaving_keeps_the_text_in_the_same_step(worker, store, tmp_path, action):
    engine = worker({Quote: (teller := Teller("Once ", {"field": "x"}, "upon"))}, log=tmp_path / "log")
    teller.begin(engine)
    assert cut_short(engine.send("c", {"type": "help"}, wait=False)) == []
    assert engine.send("c", {"type": action}).text == "Once upon [cut short]\nWhat would you like?"
    teller.may_end.set()
    engine.close()
    assert kinds(store) == ["start", "submit_text", "help", action]
    assert cut_short(worker().open("c")) == ["Once upon"]
    assert_replays(store, tmp_path / "log")


@pytest.mark.parametrize("learns_by", ["its result", "its lease", "closing"])
def test_a_cancel_on_another_worker_keeps_the_text_and_leaves_the_next_question_standing(
    worker, store, till, request, learns_by
):
    if learns_by == "its lease":
        request.getfixturevalue("short_leases")
    streaming, other = worker({Quote: (teller := Teller("Once upon"))}), worker(sweep=False)
    for engine in (streaming, other):  # A busy machine may let a short lease lapse.
        intercept(engine.store, "claim", lambda *_: False)
    teller.begin(streaming)
    other.send("c", {"type": "cancel_request"})
    yes = other.send("c", "kettle").chips[0].action
    {"its result": teller.may_end.set, "its lease": lambda: None, "closing": streaming.close}[learns_by]()
    eventually(lambda: "cut_short" in kinds(store))
    teller.may_end.set()
    assert (other.send("c", yes).outcome, till.sold) == ("accepted", ["kettle"])
    history = other.open("c")
    assert (cut_short(history), "99" in history.text) == (["Once upon"], False)
    assert_replays(store)


@pytest.mark.slow
def test_a_cancel_in_another_process_keeps_the_text(victim, worker):
    assert victim("streaming").hear() == ["streaming"]
    engine = worker()
    assert engine.send("c", {"type": "cancel_request"}).state == "idle"
    assert eventually(lambda: cut_short(engine.read("c"))) == ["Once upon"]


def test_text_is_not_kept_twice_when_the_answer_to_its_commit_is_lost(worker, store):
    engine = worker({Quote: (teller := Teller("Once upon"))})
    teller.begin(engine)

    def landed_unheard(proceed, *_):
        restore()
        proceed()
        raise StoreError("no answer")

    restore = intercept(engine.store, "commit", landed_unheard)
    engine.send("c", {"type": "cancel_request"}, wait=False)
    teller.may_end.set()
    engine.close()
    assert cut_short(worker().open("c")) == ["Once upon"]


def test_a_failure_keeps_the_text_of_the_last_try_that_had_any(worker, store):
    tries = iter(["First", "Second", ""])

    def quote(effect, call):
        call.stream(next(tries))
        raise ServiceError("overloaded", retryable=True)

    reply = worker({Quote: quote}).send("c", "teapot")
    assert (cut_short(reply), errors(reply)) == (["Second"], ["overloaded"])
    assert_replays(store)


def test_a_timer_that_leaves_the_state_keeps_the_text(worker):
    states = ["idle", State("quoting", effect=Quote, timeout=5)]
    edges = [Transition("submit_text", "idle", "quoting"), Transition("timeout", "quoting", "idle")]
    timed, clock = Chart("timed", states, edges, context=chart.context), VirtualClock()
    engine = worker({Quote: (teller := Teller("Once upon"))}, chart=timed, clock=clock)
    teller.begin(engine)
    clock.advance(5)
    assert cut_short(engine.open("c")) == ["Once upon"]
    teller.may_end.set()


def test_a_result_for_a_deleted_conversation_does_not_reach_a_new_one_of_the_same_id(worker, store):
    old, commits = worker({Quote: (late := Teller("A secret"))}), queue.Queue()
    intercept(old.store, "renew", lambda *_: True)
    late.begin(old)
    intercept(old.store, "commit", lambda proceed, *_: commits.put(won := proceed()) or won)
    store.delete("c")
    (fresh := Teller()).begin(new := worker({Quote: fresh}))
    late.may_end.set()
    assert commits.get(timeout=PATIENCE) is False
    old.close()
    fresh.may_end.set()
    assert (cut_short(new.open("c")), kinds(store)) == ([], ["start", "submit_text", "done"])


@pytest.mark.parametrize(
    ("chunks", "ending", "kept"),
    [
        (["All of it"], None, []),
        ([" \n", {"field": "price"}], ServiceError("no"), []),
        (["{x} \ud83c"], ServiceError("no"), ["{x} ?"]),
        (["a" * MAX_TEXT, "b"], ServiceError("no"), ["a" * MAX_TEXT]),
    ],
)
def test_only_unfinished_text_is_kept_and_only_what_can_be_stored(chunks, ending, kept):
    def quote(effect, call):
        for chunk in chunks:
            call.stream(chunk)
        if ending:
            raise ending
        return 1

    assert cut_short(Driver(chart, {Quote: quote}).say("teapot")) == kept
