"""Inline services: what shares a commit, and that nothing is lost or doubled when that goes wrong."""

import asyncio
import base64
import io
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue

import pytest
from attrs import frozen
from PIL import Image
from sqlalchemy import Column, MetaData, Table, Text, select

from support.internals import landing
from turnchart.engine import (
    AsyncEngine,
    Chart,
    ChartError,
    Effect,
    Engine,
    Raised,
    ServiceError,
    State,
    Transition,
    UnconfirmedError,
    Write,
    inline,
    report,
    say,
)
from turnchart.engine.replay import fork, read_logs, replay
from turnchart.engine.stores import MemoryStore, SQLiteStore, open_store
from turnchart.engine.stores.database import Database

tables = MetaData()
sales = Table("sales", tables, Column("owner", Text), Column("item", Text))


@frozen
class Order:
    item: str = ""
    price: int = 0


@frozen
class Quote(Effect[int]):
    item: str


@frozen
class Buy(Write[str]):
    item: str


def keep_receipt(turn):
    if turn.context.item == "trouble":
        raise ValueError("a bug")
    return turn.say("Bought as {receipt}.", receipt=turn.event.result)


chart = Chart(
    "shop",
    ["idle", State("quoting", effect=Quote), State("buying", effect=Buy)],
    [
        Transition("submit_text", "idle", "quoting", before=lambda turn: turn.set(item=turn.event.text)),
        Transition("done", "quoting", "buying", before=lambda turn: turn.set(price=turn.event.result)),
        Transition("done", "buying", "idle", before=keep_receipt),
        Transition("failed", ["quoting", "buying"], "idle", before=report),
        Transition("wave", "idle", None, before=say("Hello there.")),
    ],
    context=Order,
)


class Shop:
    def __init__(self, location):
        self.database, self.other = Database(location), open_store(location)
        self.database.install("sales", tables, 1)
        self.services = {Quote: inline(self.quote), Buy: inline(self.buy, self.database)}
        self.seen, self.threads, self.meanwhile = [], set(), []

    def quote(self, effect, call):
        self.look(call)
        while self.meanwhile:
            self.meanwhile.pop()()
        return 12

    def buy(self, effect, call):
        def sell(connection):
            connection.execute(sales.insert().values(owner=call.owner, item=effect.item))
            if effect.item in ("gold", "lead"):
                raise ServiceError("sold_out")
            return "R-1"

        self.look(call)
        try:
            return self.database.write_once(call.owner, call.key, sell)
        except ServiceError:
            if effect.item == "lead":
                return "nothing"
            raise

    def look(self, call):
        self.seen.append(self.other.load(call.conversation).state)
        self.threads.add(threading.current_thread())

    def sold(self):
        with self.database.read() as connection:
            return connection.scalars(select(sales.c.item)).all()


@pytest.fixture
def shop(store_location):
    shop = Shop(store_location)
    yield shop
    shop.database.close()
    shop.other.close()


@pytest.fixture
def engine(shop, store_location, tmp_path):
    with Engine(chart, shop.services, store=store_location, log=tmp_path / "log") as engine:
        engine.open("chat")
        yield engine


def replays(log):
    (recording,) = read_logs(log)
    replayed = replay(chart, recording)
    assert (replayed.diverged, replayed.fault) == (None, None)
    return [entry.turn for entry in replayed.entries]


@pytest.mark.parametrize("wait", [True, False])
def test_a_read_a_write_and_their_steps_are_one_commit_on_the_callers_thread(shop, engine, tmp_path, wait):
    reply = engine.send("chat", "teapot", wait=wait)
    assert (reply.text, reply.path) == ("Bought as R-1.", ("quoting", "buying", "idle"))
    assert shop.seen == ["idle", "idle"]
    assert shop.threads == {threading.current_thread()}
    assert shop.sold() == ["teapot"]
    assert replays(tmp_path / "log") == [1, 2, 3, 4]


def test_a_write_is_undone_with_a_step_that_loses_a_race(shop, engine, store_location):
    with Engine(chart, shop.services, store=store_location) as rival:
        shop.meanwhile.append(lambda: rival.send("chat", {"type": "wave"}))
        assert engine.send("chat", "teapot").turn == 5
    assert len(shop.seen) == 4
    assert shop.sold() == ["teapot"]


def test_an_action_keeps_its_id_in_a_shared_commit(shop, engine):
    action = {"type": "submit_text", "text": "teapot", "id": "a"}
    assert [engine.send("chat", action).outcome for _ in range(2)] == ["accepted", "duplicate"]
    assert shop.sold() == ["teapot"]


def test_a_write_that_fails_leaves_nothing_and_takes_the_failure_edge(shop, engine):
    reply = engine.send("chat", "gold")
    assert (reply.state, reply.messages[-1].data["type"]) == ("idle", "sold_out")
    assert shop.sold() == []


def test_a_transaction_that_the_service_rolls_back_stays_rolled_back(shop, engine):
    assert engine.send("chat", "lead").text == "Bought as nothing."
    assert shop.seen == ["idle", "idle"]
    assert shop.sold() == []


def test_a_handler_that_raises_on_the_result_is_reported_once_and_the_write_lands_once(shop, engine):
    events = []
    engine.listen(events.append)
    assert engine.send("chat", "trouble").messages[-2].data["type"] == "landed"
    assert shop.sold() == ["trouble"]
    assert len([event for event in events if isinstance(event, Raised)]) == 1


@pytest.mark.parametrize("lands", [True, False])
def test_a_commit_whose_answer_is_lost_makes_one_write(shop, engine, monkeypatch, lands):
    share = shop.database._share

    @contextmanager
    def losing(owner):
        with share(owner) as connection:
            yield connection
            if not lands:
                raise UnconfirmedError("no answer")
        raise UnconfirmedError("no answer")

    monkeypatch.setattr(shop.database, "_share", losing)
    reply = engine.send("chat", "teapot")
    assert (reply.outcome, reply.turn, reply.text) == ("accepted", 4, "Bought as R-1.")
    assert shop.sold() == ["teapot"]


def test_the_next_process_logs_every_step_of_a_commit_whose_writer_died(shop, engine, store_location, tmp_path):
    with Engine(chart, shop.services, store=store_location) as unlogged:
        unlogged.send("chat", "teapot")
    engine.send("chat", {"type": "wave"})
    assert replays(tmp_path / "log") == [1, 2, 3, 4, 5]


def test_a_write_to_anything_else_waits_for_its_commit(tmp_path):
    shop = Shop(str(tmp_path / "store.db"))
    elsewhere = Database(str(tmp_path / "elsewhere.db"))
    for service in (inline(shop.buy), inline(shop.buy, elsewhere)):
        with Engine(chart, shop.services | {Buy: service}, store=tmp_path / "store.db") as engine:
            engine.open("chat")
            engine.send("chat", "teapot")
        assert shop.seen[-2:] == ["idle", "buying"]
    assert shop.threads == {threading.current_thread()}


def test_a_store_with_its_own_commit_is_given_every_step(tmp_path):
    class Audited(SQLiteStore):
        def commit(self, before, after, record, action_id, blobs):
            audit.append(json.loads(record)["after"])
            return super().commit(before, after, record, action_id, blobs)

    audit, shop = [], Shop(str(tmp_path / "store.db"))
    with Engine(chart, shop.services, store=Audited(tmp_path / "store.db")) as engine:
        engine.send("chat", "teapot")
    assert audit == ["idle", "quoting", "buying", "idle"]


def test_an_async_engine_keeps_a_store_on_disk_off_its_loop(shop, store_location):
    async def buy():
        async with AsyncEngine(chart, shop.services, store=store_location) as engine:
            await engine.open("chat")
            return await engine.send("chat", "teapot")

    assert asyncio.run(buy()).text == "Bought as R-1."
    assert shop.seen == ["idle", "idle"]
    assert threading.current_thread() not in shop.threads


def test_a_loop_of_inline_reads_is_committed_as_it_goes():
    edges = [
        Transition("go", "idle", "polling"),
        Transition("done", "polling", "polling", lambda turn: turn.event.result < 20),
        Transition("done", "polling", "idle"),
    ]
    polling = Chart("polling", ["idle", State("polling", effect=Quote)], edges, context=Order)
    stored = []

    def count(effect, call):
        stored.append(engine.store.load("chat").turn)
        return len(stored)

    with Engine(polling, {Quote: inline(count)}) as engine:
        assert engine.send("chat", {"type": "go"}).turn == 22
    assert max(turn - last for turn, last in enumerate(stored, 2)) < 8


def test_an_async_service_cannot_be_inline():
    async def quote(effect, call):
        return 12

    with pytest.raises(ChartError, match="plain `def`"):
        inline(quote)


@contextmanager
def importing(shop, location):
    """The owner's rows are as an import holds them while it lands."""
    if "://" in location:
        with shop.database.write("local"):
            yield
        return
    with landing(location, "local", "sales"):
        yield


@pytest.mark.parametrize("waiting", ["quoting", "buying"])
def test_a_service_that_would_wait_for_an_import_does_so_after_the_commit(shop, store_location, waiting):
    def rehearse(effect, call):
        with suppress(Exception), shop.database.rehearse(call.owner):
            return 12

    services = shop.services | {Quote: inline(rehearse if waiting == "quoting" else lambda effect, call: 12)}
    with Engine(chart, services, store=store_location) as engine:
        with importing(shop, store_location):
            reply = engine.send("chat", "teapot", wait=False)
        assert (reply.outcome, reply.state) == ("accepted", waiting)
        assert engine.open("chat").text == "Bought as R-1."
    assert shop.sold() == ["teapot"]


def test_a_write_that_could_not_share_its_commit_has_a_thread_and_so_its_timeout(shop, store_location, monkeypatch):
    def wait_until_told(effect, call):
        if shop.other.load("chat").state == "buying":
            assert call.cancelled.wait(5)
        raise ServiceError("busy")

    monkeypatch.setattr(Buy, "timeout", 0.05)
    with Engine(chart, shop.services | {Buy: inline(wait_until_told, shop.database)}, store=store_location) as engine:
        engine.open("chat")
        assert engine.send("chat", "teapot").messages[-1].data["type"] == "busy"


@pytest.mark.parametrize("error", [SystemExit, KeyboardInterrupt, asyncio.CancelledError])
@pytest.mark.parametrize("kind", [Quote, Buy])
def test_a_service_that_exits_off_the_main_thread_fails_its_effect(kind, error):
    def leave(effect, call):
        raise error

    services = {Quote: inline(lambda effect, call: 12), Buy: leave, kind: inline(leave)}
    with Engine(chart, services) as engine, ThreadPoolExecutor() as threads:
        assert threads.submit(engine.send, "chat", "teapot").result().messages[-1].data["type"] == "server_error"


def test_an_interrupt_in_a_shared_write_reaches_the_caller_and_leaves_nothing(shop, store_location):
    def buy(effect, call):
        shop.buy(effect, call)
        raise KeyboardInterrupt

    with Engine(chart, shop.services | {Buy: inline(buy, shop.database)}, store=store_location) as engine:
        engine.open("chat")
        with pytest.raises(KeyboardInterrupt):
            engine.send("chat", "teapot")
        assert (engine.send("chat", {"type": "wave"}).turn, shop.sold()) == (2, [])


@pytest.mark.parametrize("end", ["commit", "rollback"])
def test_a_service_cannot_end_its_steps_transaction(shop, store_location, end):
    def buy(effect, call):
        for item in ("cup", "saucer"):
            with shop.database.write(call.owner) as connection:
                connection.execute(sales.insert().values(owner=call.owner, item=item))
                if item == "saucer":
                    getattr(connection, end)()
        return "R-1"

    with Engine(chart, shop.services | {Buy: inline(buy, shop.database)}, store=store_location) as engine:
        engine.open("chat")
        with Engine(chart, shop.services, store=store_location) as rival:
            shop.meanwhile.append(lambda: rival.send("chat", {"type": "wave"}))
            assert engine.send("chat", "teapot").text.endswith("Bought as R-1.")
    assert shop.sold() == (["cup", "saucer"] if end == "commit" else ["cup"])


def test_a_read_finds_the_picture_that_came_with_its_action():
    def weigh(effect, call):
        try:
            return len(call.blob(effect.item))
        except ServiceError:
            return 0

    edges = [
        Transition("submit_image", "idle", "quoting", before=lambda turn: turn.set(item=turn.event.picture)),
        Transition("done", "quoting", "idle", before=lambda turn: turn.say("{size} bytes", size=turn.event.result)),
    ]
    scales = Chart("scales", ["idle", State("quoting", effect=Quote)], edges, context=Order)
    Image.new("RGB", (1, 1)).save(picture := io.BytesIO(), "PNG")
    with Engine(scales, {Quote: inline(weigh)}) as engine:
        reply = engine.send("chat", {"type": "submit_image", "data": base64.b64encode(picture.getvalue()).decode()})
    assert reply.text == f"{picture.tell()} bytes"


def test_a_fork_from_the_middle_of_a_commit_logs_no_turn_that_it_lacks(tmp_path):
    services, log = Shop(str(tmp_path / "store.db")).services, tmp_path / "log"
    with Engine(chart, services, store=tmp_path / "store.db", log=log) as engine:
        for action in [*[{"type": "wave"}] * 22, "teapot"]:
            engine.send("chat", action)
    log.write_text("".join(log.read_text().splitlines(keepends=True)[24:]))  # As if rotated before turn 25.
    (recording,) = read_logs(log)
    log.unlink()
    forked = fork(chart, replay(chart, recording), store := MemoryStore())
    with Engine(chart, services, store=store, log=log) as engine:
        engine.send(forked.conversation, {"type": "wave"})
    assert [min(it.steps) for it in read_logs(log)] == [25]


def test_a_handler_that_exits_spares_the_loop_of_an_engine_in_memory():
    async def quote(effect, call):
        return 12

    edges = [Transition("go", "idle", "quoting"), Transition("done", "quoting", "idle", before=lambda turn: sys.exit())]
    leaving, events = Chart("leaving", ["idle", State("quoting", effect=Quote)], edges, context=Order), SimpleQueue()
    with Engine(leaving, {Quote: quote}) as engine:
        engine.listen(lambda event: isinstance(event, Raised) and events.put(event))
        engine.send("chat", {"type": "go"}, wait=False)
        assert "SystemExit" in str(events.get(timeout=5).error)
