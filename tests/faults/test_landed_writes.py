"""A write that landed is never run again, and one that may have landed is only ever run under its own key."""

import threading

import pytest
from attrs import frozen

from support.faults import PATIENCE, assert_replays, errors, eventually
from support.internals import tune
from turnchart.engine import Chart, Chip, Engine, Retry, ServiceError, State, Transition, Write, report, say
from turnchart.engine.stores import MemoryStore
from turnchart.engine.testing import Driver, VirtualClock


@frozen
class Bill:
    amount: int = 5
    receipt: int = 0


@frozen
class Pay(Write[int]):
    amount: int


def broken(turn):
    raise ValueError("broken")


def keep_receipt(turn):
    return turn.set(receipt=turn.event.result)


def checkout(on_done=keep_receipt, thanks="Receipt {receipt}.", after_failure="sorry"):
    """Like many a chart, it offers another try whatever the failure was."""
    states = [
        State("basket", prompt="Ready to pay?", chips=[Chip("Pay", "pay")]),
        State("paying", effect=Pay),
        State("paid", prompt=thanks),
        State("sorry", chips=[Chip("Once more", "pay")]),
    ]
    edges = [
        Transition("pay", ["basket", "sorry", "paid"], "paying"),
        Transition("done", "paying", "paid", before=on_done),
        Transition("failed", "paying", after_failure, before=[say("The payment failed."), report]),
        Transition("more", "sorry", None, before=lambda turn: turn.set(amount=6)),
        Transition("start_over", "*", "basket"),
    ]
    return Chart("checkout", states, edges, context=Bill)


class Bank:
    """Gives or raises each answer in turn, and then the last for ever."""

    def __init__(self, *answers):
        self.answers, self.keys = list(answers), []

    def __call__(self, effect, call):
        self.keys.append(call.key)
        answer = self.answers[min(len(self.keys), len(self.answers)) - 1]
        if isinstance(answer, Exception):
            raise answer
        return answer() if callable(answer) else answer


SPOILED = {
    "no JSON": (checkout(), object()),
    "half a character": (checkout(), "\ud800"),
    "wrong type": (checkout(), "seven"),
    "handler": (checkout(on_done=broken), 7),
    "prompt": (checkout(thanks=broken), 7),
    "message": (checkout(on_done=lambda turn: turn.say("no_such_wording")), 7),
}


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(("chart", "result"), SPOILED.values(), ids=SPOILED)
def test_a_write_that_returned_is_told_as_done_and_never_run_again(chart, result, is_async, monkeypatch, tmp_path):
    async def pay(effect, call):
        return bank(effect, call)

    monkeypatch.setattr(Pay, "retry", Retry(attempts=3, delay=0))
    bank, store = Bank(result), MemoryStore()
    with Engine(chart, {Pay: pay if is_async else bank}, store=store, log=tmp_path / "log") as engine:
        reply = engine.send("c", {"type": "pay"})
        assert (errors(reply), "went through" in reply.text, "failed" in reply.text) == (["landed"], True, False)
        assert [chip.label for chip in reply.chips] == ["Continue"]
        assert engine.send("c", reply.chips[0].action).state == "basket"
    assert len(bank.keys) == 1
    assert_replays(store, tmp_path / "log", chart=chart)


def test_the_result_is_kept_for_a_corrected_chart():
    bank, store = Bank(7), MemoryStore()
    Driver(checkout(on_done=broken), {Pay: bank}, store=store, raises=False).tap("Pay")
    assert Driver(checkout(), {Pay: bank}, store=store).tap("Continue").text == "Receipt 7."
    assert len(bank.keys) == 1


def test_leaving_a_landed_write_forgets_it():
    edges = [Transition("pay", "idle", "paying"), Transition("done", "paying", "idle"), ["start_over", "*", "idle"]]
    chart = Chart("bare", ["idle", State("paying", effect=Pay)], edges, context=Bill)
    chat = Driver(chart, {Pay: Bank(object(), ServiceError("declined"))}, raises=False)
    for action in ("pay", "start_over", "pay"):
        chat.do(action)
    assert chat.labels == ["Try Again"]


@pytest.mark.parametrize(
    ("failures", "keys"),
    [
        ([TimeoutError()], 1),
        ([ConnectionResetError()], 1),
        ([TimeoutError(), ServiceError("overloaded", retryable=True)], 1),
        ([ServiceError("declined")], 2),
        ([TimeoutError(), ServiceError("declined")], 2),
    ],
)
def test_another_try_has_a_new_key_only_if_the_service_said_that_nothing_was_done(failures, keys):
    chat = Driver(checkout(), {Pay: (bank := Bank(*failures, 7))}, raises=False)
    chat.tap("Pay")
    for _ in failures:
        chat.tap("Once more")
    assert (chat.state, len(set(bank.keys))) == ("paid", keys)
    chat.do("pay")
    assert len(set(bank.keys)) == keys + 1


@pytest.mark.parametrize("change", [lambda chat: chat.do("more"), lambda chat: chat.wait(25 * 3600)])
def test_a_different_or_much_later_write_is_a_new_one(change):
    chat = Driver(checkout(), {Pay: (bank := Bank(TimeoutError(), 7))}, clock=VirtualClock(), raises=False)
    chat.tap("Pay")
    change(chat)
    chat.do("pay")
    assert len(set(bank.keys)) == 2


def test_a_failed_edge_that_leads_straight_back_runs_the_write_under_its_key():
    with Engine(checkout(after_failure="paying"), {Pay: (bank := Bank(TimeoutError(), 7))}) as engine:
        assert engine.send("c", {"type": "pay"}).state == "paid"
    assert bank.keys == bank.keys[:1] * 2


@pytest.fixture
def slow(monkeypatch):
    """A write that outlasts its timeout and its grace, until the event is set."""
    monkeypatch.setattr(Pay, "timeout", 0.01)
    tune(monkeypatch, WRITE_GRACE=0.01)
    yield (may_end := threading.Event())
    may_end.set()


def test_a_retry_waits_for_the_attempt_that_timed_out_and_takes_its_result(slow, monkeypatch):
    monkeypatch.setattr(Pay, "retry", Retry(attempts=1000, delay=0, max_delay=0))
    with Engine(checkout(), {Pay: (bank := Bank(lambda: slow.wait(PATIENCE) and 7, 8))}) as engine:
        threading.Timer(0.1, slow.set).start()
        assert engine.send("c", {"type": "pay"}).text.endswith("Receipt 7.")
    assert len(bank.keys) == 1


def test_so_does_the_users_own_next_try(slow):
    with Engine(checkout(), {Pay: (bank := Bank(lambda: slow.wait(PATIENCE) and 7, 8))}) as engine:
        for _ in range(2):
            assert "may still have gone through" in engine.send("c", {"type": "pay"}).text
        slow.set()
        assert eventually(lambda: engine.send("c", {"type": "pay"}).state == "paid")
        assert engine.read("c").text.endswith("Receipt 7.")
    assert len(bank.keys) == 1
