"""`make test-temporal`: the Temporal host on a real development server, with two worker processes."""

import asyncio
import io
import json
import os
import runpy
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from attrs import frozen
from PIL import Image
from temporalio.client import Client

from support.command import PROGRAM
from turnchart.engine import ChartError, ConversationError, Engine, InputError, Setup, StoreError, Write
from turnchart.flows.values import Integer
from turnchart.hosts.temporal import TemporalEngine
from turnchart.hosts.web import create_app
from turnchart.machines.tasks import Slot, Task, assistant

HERE = Path(__file__).parent
TARGETS = ["charts:bank", "charts:wine", "charts:desk"]
charts = SimpleNamespace(**runpy.run_path(str(HERE / "charts.py")))


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack, self.workers = folder, stack, {}
        self.store, port = str(folder / "data.db"), free_port()
        self.address = f"127.0.0.1:{port}"
        self._start(
            *(os.environ["TURNCHART_TEST_TEMPORAL"], "server", "start-dev", "--headless"),
            *("--ip", "127.0.0.1", "--port", str(port), "--search-attribute", "TurnchartOwner=Keyword"),
            # So that runs continue as new every few turns.
            *("--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=60"),
            ready="Metrics:",
        )
        self.add_worker()
        self.add_worker()

    def add_worker(self):
        log = self.folder / f"{len(self.workers)}.log"
        options = "--temporal", self.address, "--store", self.store, "--log", log
        worker = self._start(PROGRAM, "worker", *TARGETS, *options, ready="Working on")
        self.workers[worker.pid] = worker

    def kill(self, pid):
        self.workers[pid].kill()
        self.workers[pid].wait()

    def living(self):
        return [worker for worker in self.workers.values() if worker.poll() is None]

    def run_id(self, conversation):
        return self.workflow(f"turnchart.desk/{conversation}", lambda handle: handle.describe()).run_id

    def engine(self, chart):
        return self._stack.enter_context(TemporalEngine(chart, self.address, store=self.store))

    def workflow(self, id, use):
        async def run():
            return await use((await Client.connect(self.address)).get_workflow_handle(id))

        return asyncio.run(run())

    def _start(self, *command, ready):
        output = self.folder / f"{Path(command[0]).name}-{len(self.workers)}.txt"
        with output.open("w") as file:
            process = self._stack.enter_context(subprocess.Popen(command, cwd=HERE, stdout=file, stderr=file))
        self._stack.callback(process.kill)
        until(lambda: ready in output.read_text() or process.poll() is not None)
        assert process.poll() is None, output.read_text()
        return process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("temporal")
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name in [name for name in os.environ if name.startswith(("TEMPORAL_", "TURNCHART_M"))]:
            patch.delenv(name)
        (folder / "temporal.toml").touch()
        patch.setenv("TEMPORAL_CONFIG_FILE", str(folder / "temporal.toml"))
        patch.setenv("TEMPORAL_VERSION_CHECK_DISABLED", "1")
        patch.setenv("TRIAL", str(folder))
        yield Cluster(folder, stack)


@pytest.fixture(scope="module")
def desk(cluster):
    return cluster.engine(charts.desk)


def chip(reply, label):
    return next(chip.action for chip in reply.chips if chip.label == label)


def kill_in_the_write(cluster, engine, conversation, action):
    """The write has landed, and its worker dies before it can say so. Gives the reply that the user waited for."""
    (stall := charts.trial(f"{conversation}.stall")).touch()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(engine.send, conversation, {**action, "id": "write"}, owner="ann")
        until(lambda: charts.runs(conversation) or waiting.done())
        (first,) = charts.runs(conversation)
        cluster.kill(first["pid"])
        stall.unlink()
        reply = waiting.result(120)
    again = charts.runs(conversation)[1:]
    assert {run["key"] for run in again} == {first["key"]}
    assert first["pid"] not in {run["pid"] for run in again}
    assert engine.send(conversation, {**action, "id": "write"}, owner="ann").outcome == "duplicate"
    cluster.add_worker()
    return reply


def test_replies_are_the_engines(cluster):
    engine = cluster.engine(charts.bank)
    typed = ["pay Bob", "blorp", "what's my balance", "$25", {"type": "nonsense"}, b"{", "", "no", "I lost my card"]
    with Engine(charts.bank) as local:
        assert engine.open("same") == local.open("same")
        for action in typed:
            assert engine.send("same", action) == local.send("same", action)
        assert engine.read("same") == local.read("same")
        assert engine.read("same", since=3) == local.read("same", since=3)
        assert engine.open("same") == local.open("same")


def test_a_transfer_outlives_its_worker(cluster):
    engine = cluster.engine(charts.bank)
    asked = engine.send("transfer", "pay Bob $25", owner="ann")
    reply = kill_in_the_write(cluster, engine, "transfer", chip(asked, "Yes"))
    assert (reply.outcome, reply.text.count("Your reference is T-1.")) == ("accepted", 1)
    assert [float(it.read_text()) for it in cluster.folder.glob("transfer.paid.*")] == [25]


def test_a_bottle_outlives_its_worker(cluster):
    engine = cluster.engine(charts.wine)
    reply = engine.send("bottle", "Penfolds Grange 2016", owner="ann")
    for label in ("Correct", "Add to Cellar"):
        reply = engine.send("bottle", chip(reply, label), owner="ann")
    engine.send("bottle", {"type": "bottle_next", "size": "Standard", "location": "Rack A"}, owner="ann")
    asked = engine.send("bottle", {"type": "bottle_submit", "price": "420", "currency": "EUR"}, owner="ann")
    reply = kill_in_the_write(cluster, engine, "bottle", chip(asked, "No, Add Quickly"))
    assert (reply.outcome, reply.input_enabled) == ("accepted", True)
    data = charts.wine.data(Setup(cluster.store))
    assert [data.dump(owner).count("Rack A") for owner in ("ann", "bob")] == [1, 0]


def test_an_id_counts_once_across_runs_and_in_a_burst(cluster, desk):
    assert desk.send("long", {"type": "stop", "id": 0}).outcome == "rejected"
    assert [desk.send("long", {"type": "ping", "id": 0}).outcome for _ in "ab"] == ["accepted", "duplicate"]
    first = cluster.run_id("long")
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: desk.send("long", {"type": "ping", "id": 1 + n // 2}), range(50)))
    assert sorted(reply.outcome for reply in replies) == ["accepted"] * 25 + ["duplicate"] * 25
    assert cluster.run_id("long") != first
    assert desk.send("long", {"type": "ping", "id": 0}).outcome == "duplicate"
    assert desk.read("long", since=0).text.count("Pong.") == 26


def test_owners_are_kept_apart(cluster, desk):
    desk.send("anns", {"type": "ping", "id": 1}, owner="ann")
    for call in (
        lambda: desk.open("anns", owner="bob"),
        lambda: desk.read("anns", owner="bob"),
        lambda: desk.send("anns", {"type": "ping", "id": 1}, owner="bob"),
        lambda: desk.signal("anns", charts.Paid(cents=1), owner="bob"),
    ):
        with pytest.raises(ConversationError, match="another owner"):
            call()
    assert desk.read("anns", owner="ann").turn == 2


def test_what_does_not_exist_is_not_started(desk):
    for call in (desk.read, lambda id: desk.send(id, "hi", start=False), lambda id: desk.signal(id, charts.Remind())):
        with pytest.raises(ConversationError, match="no conversation"):
            call("missing")
    with pytest.raises(InputError):
        desk.signal("missing", {"type": "ping"})


def test_timers_fire_with_nobody_calling(desk):
    desk.send("timed", {"type": "book"})
    desk.send("timed", {"type": "wait"})
    until(lambda: desk.read("timed").turn == 5)
    assert sorted(desk.read("timed").text.splitlines()) == ["A reminder.", "Time is up."]


def test_a_scheduled_signal_outlives_its_run_and_every_worker(cluster, desk):
    desk.send("later", {"type": "book"}, facts={"seconds": 15})
    first = cluster.run_id("later")
    until(lambda: desk.send("later", {"type": "ping"}) and cluster.run_id("later") != first)
    assert "A reminder." not in desk.read("later").text
    for worker in cluster.living():
        cluster.kill(worker.pid)
    cluster.add_worker()
    cluster.add_worker()
    until(lambda: "A reminder." in desk.read("later").text)
    desk.send("later", {"type": "ping"})
    assert desk.read("later").text.count("A reminder.") == 1


def test_nothing_is_lost_or_doubled_when_a_worker_dies_under_load(cluster, desk):
    def converse(name):
        for number in range(6):
            while desk.send(name, {"type": "post", "id": number}).outcome == "failed":
                pass
            while desk.signal(name, charts.Paid(cents=1), id=number).outcome == "failed":
                pass
        return desk.read(name, wait=True).text

    names = [f"load{number}" for number in range(8)]
    with ThreadPoolExecutor(len(names)) as pool:
        said = pool.map(converse, names)
        until(lambda: len(charts.runs(names[0])) > 1)
        cluster.kill(charts.runs(names[0])[-1]["pid"])
        assert list(said) == ["\n".join(f"{{}}\nPaid {cents}." for cents in range(1, 7))] * len(names)
    assert [len({run["key"] for run in charts.runs(name)}) for name in names] == [6] * len(names)
    cluster.add_worker()


def test_signals_wait_for_an_effect_and_count_once(cluster, desk):
    (stall := charts.trial("held.stall")).touch()
    assert not desk.send("held", {"type": "look"}, wait=False).input_enabled
    outcomes = [desk.signal("held", charts.Paid(cents=5), id="a", wait=False).outcome for _ in "ab"]
    assert outcomes == ["accepted", "duplicate"]
    stall.unlink()
    assert desk.read("held", wait=True).text == "Found for local.\nPaid 5."
    for fields, id in (
        ({"type": "nonsense"}, "x"),
        ({"type": "paid", "cents": 5}, "a"),
        ({"type": "paid", "cents": 2}, "b"),
    ):
        cluster.workflow("turnchart.desk/held", lambda handle, args=(fields, id): handle.signal("signal", args=args))
    until(lambda: desk.read("held").text.endswith("Paid 5.\nPaid 7."))


@pytest.mark.parametrize(("failures", "said"), [(2, "Found for ann."), (3, "It failed.")])
def test_an_effect_has_the_charts_retries_and_the_hosts_facts(desk, failures, said):
    name, facts = f"retried{failures}", {"failures": failures}
    assert desk.send(name, {"type": "look"}, owner="ann", facts=facts).text == said
    assert [run["facts"] for run in charts.runs(name)] == [facts] * 3
    assert len({run["key"] for run in charts.runs(name)}) == 1


def test_an_effect_that_is_left_has_no_result(desk):
    charts.trial("left.stall").touch()
    desk.send("left", {"type": "look"}, wait=False)
    until(lambda: charts.runs("left"))
    assert desk.send("left", {"type": "stop"}).text == "Stopped."
    charts.trial("left.stall").unlink()
    assert desk.send("left", {"type": "look"}).text == "Found for local."
    assert desk.read("left").text == "Stopped.\nFound for local."


def test_a_write_that_timed_out_keeps_its_key(desk):
    assert desk.send("doubt", {"type": "post"}, facts={"hangs": True}).text == "It failed."
    assert desk.send("doubt", {"type": "post"}, facts={}).text == "{}"
    first, second = charts.runs("doubt")
    assert first["key"] == second["key"]


@pytest.mark.parametrize("size", [200_000, 1_500_000])
def test_a_write_whose_result_is_too_large_is_not_run_again(desk, size):
    reply = desk.send(name := f"landed{size}", {"type": "post"}, facts={"size": size})
    assert desk.send(name, chip(reply, "Continue")).state == "idle"
    assert len(charts.runs(name)) == 1


def test_pictures_reach_services_up_to_the_limit(desk):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "PNG")
    for size in (745_000, 744_000, 743_000):
        action = {"type": "submit_image", "data": file.getvalue().ljust(size)}
        assert desk.send("picture", action).text == f"{size} bytes."
    refused = desk.send("picture", {"type": "submit_image", "data": file.getvalue().ljust(3_000_000)})
    assert (refused.outcome, "at most 1,000 KB" in refused.text) == ("invalid", True)


def test_a_chart_with_a_secret_is_refused(cluster):
    @frozen
    class Unlock(Write[None]):
        pin: str

    slots = [Slot("pin", "Your PIN?", Integer(), secret=True)]
    with pytest.raises(ChartError, match="secret"):
        cluster.engine(assistant("cards", [Task("unlock", "Unlock a card", slots=slots, effect=Unlock)]))


def test_a_server_that_is_not_there_is_named(cluster):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(StoreError, match="Cannot reach Temporal"):
            TemporalEngine(charts.desk, f"127.0.0.1:{unused.getsockname()[1]}")


def test_the_web_host_works_on_it(cluster):
    app = create_app(cluster.engine(charts.wine), owner=lambda request: request.headers["user"])
    server = uvicorn.Server(uvicorn.Config(app, host="127.0.0.1", port=free_port(), log_level="warning"))
    base = f"http://127.0.0.1:{server.config.port}/api/wine/conversations"
    with ThreadPoolExecutor() as pool, httpx.Client(headers={"user": "cy"}, timeout=60, trust_env=False) as web:
        pool.submit(server.run)
        try:
            until(lambda: server.started)
            one = f"{base}/{web.post(base, json={}).json()['conversation']}"
            reply = web.post(f"{one}/actions", json={"type": "submit_text", "text": "Penfolds Grange 2016"}).json()
            assert reply["chips"][0]["label"] == "Correct"
            with web.stream("GET", f"{one}/events") as events:
                data = (json.loads(line[5:]) for line in events.iter_lines() if line.startswith("data:"))
                assert next(it for it in data if "chips" in it)["chips"] == reply["chips"]
            listed = until(lambda: web.get(base).json()["conversations"])
            assert [it["title"] for it in listed] == ["Penfolds Grange 2016"]
            assert web.get(one, headers={"user": "dee"}).status_code == 404
            assert web.get(base, headers={"user": "dee"}).json()["conversations"] == []
            assert web.delete(one).is_success
            assert web.get(one).status_code == 404
        finally:
            server.should_exit = True


def test_the_workers_stop_cleanly_and_their_logs_replay(cluster, desk):
    """It comes last, and so replays all of the above."""
    turns = {name: desk.read(name).turn for name in ("long", "later", *(f"load{number}" for number in range(8)))}
    turns |= {"transfer": cluster.engine(charts.bank).read("transfer", owner="ann").turn}
    turns |= {"bottle": cluster.engine(charts.wine).read("bottle", owner="ann").turn}
    logs = sorted(cluster.folder.glob("*.log"))

    def logged():
        lines = (line for log in logs for line in log.read_text().split("\n")[:-1])
        return {(event["conversation"], event["turn"]) for event in map(json.loads, lines)}

    # A dead worker's lines are written by another, once its time is up.
    until(lambda: {(name, turn + 1) for name, last in turns.items() for turn in range(last)} <= logged())
    for worker in cluster.living():
        worker.send_signal(signal.SIGTERM)
        assert worker.wait(60) == 0
    named = [word for target in TARGETS for word in ("--chart", target)]
    replayed = subprocess.run([PROGRAM, "replay", *logs, *named, "--json"], cwd=HERE, capture_output=True, text=True)
    found = {it["conversation"]: it for it in map(json.loads, replayed.stdout.splitlines())}
    assert {name: found[name]["turn"] for name in turns} == turns
    # A replay has no limit on the size of a step.
    assert [name for name, it in found.items() if it["diverged"] or it["fault"]] == ["landed200000"]
