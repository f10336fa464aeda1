"""A worker process that comes to grief: `python -m support.victim FATE STORE [ARGUMENT...]`. It prints JSON lines."""

import itertools
import json
import os
import resource
import signal
import sys
import threading
import traceback
from contextlib import nullcontext
from multiprocessing import get_context

import pytest

from support.faults import Till, errors, eventually, intercept
from support.internals import tune
from support.teashop import Buy, Quote, chart
from turnchart.engine import Committed, Engine


def tell(*what):
    print(json.dumps(what), flush=True)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def in_child(work, *arguments):
    """Whether the child was killed. A fork spares each the cost of importing."""
    if not (child := os.fork()):
        try:
            work(*arguments)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def killed_everywhere(store, log):
    """Buy once in each of a row of conversations, dying one boundary later each time, until one gets through."""

    def buy(doom):
        conversation, boundaries, till = f"c{doom}", itertools.count(), Till(store)

        def boundary():
            if next(boundaries) == doom:
                die()

        def perilous(proceed, *_):
            boundary()
            result = proceed()
            boundary()
            return result

        services = {
            Quote: lambda *given: perilous(lambda: till.quote(*given)),
            Buy: lambda *given: perilous(lambda: till.buy(*given, dawdle=boundary)),
        }
        with Engine(chart, services, store=store, log=log, sweep=False) as engine:
            intercept(engine.store, "commit", perilous)
            for action in ({"type": "submit_text", "text": conversation}, {"type": "yes"}):
                tell(conversation, action["type"], engine.send(conversation, {**action, "id": action["type"]}).outcome)

    for doom in itertools.count():
        if not in_child(buy, doom):
            return


def poisoned(store):
    """Start a worker again and again, as a supervisor would, while its effect kills it."""
    tune(pytest.MonkeyPatch(), LEASE=0.3)

    def quote(effect, call):
        tell("run", call.key)
        die()

    def work():
        with Engine(chart, {Quote: quote, Buy: print}, store=store) as engine:
            engine.send("c", {"type": "submit_text", "text": "nightshade", "id": "once"})

    for _ in range(20):
        if not in_child(work):
            return


def frozen(store):
    """Freeze in mid-write, until the test wakes it."""
    till = Till(store)

    def buy(effect, call):
        with getattr(engine.store._pool, "_lock", nullcontext()):  # Not while a renewal holds SQLite's one write lock.
            signal.raise_signal(signal.SIGSTOP)
        till.buy(effect, call)

    with Engine(chart, {**till.services, Buy: buy}, store=store) as engine:
        engine.send("c", "teapot")
        tell(engine.send("c", "yes").text)


def forked(store):
    """Fork with a write under way. Parent and children then serve their own owners at once, with the one engine."""
    till, may_buy, heard = Till(store), threading.Event(), []

    def buy(effect, call):
        if effect.item == "before":
            may_buy.wait()
        till.buy(effect, call)

    def serve(owner):
        signal.alarm(30)
        for name in (f"{owner}{n}" for n in range(5)):
            assert f"Buy {name} for" in engine.send(name, name, owner=owner).text
            assert f"Bought {name}." in engine.send(name, "yes", owner=owner).text
        eventually(lambda: Committed(name, 5) in heard)

    with Engine(chart, {**till.services, Buy: buy}, store=store) as engine:
        engine.listen(heard.append)
        engine.send("before", "before")
        engine.send("before", "yes", wait=False)
        children = [get_context("fork").Process(target=lambda it=it: (serve(it), engine.close())) for it in "ab"]
        for child in children:
            child.start()
        serve("p")
        for child in children:
            child.join()
        may_buy.set()
        tell([child.exitcode for child in children], engine.open("before").state, till.runs[Buy("before")])


def tapping(store):
    """Tap yes in each conversation named on standard input."""
    with Engine(chart, Till(store).services, store=store) as engine:
        tell("ready")
        for line in sys.stdin:
            tell(engine.send(line.strip(), {"type": "yes"}).outcome)


def streaming(store):
    """Stream until the effect is cancelled from elsewhere."""
    streamed = threading.Event()

    def quote(effect, call):
        call.stream("Once upon")
        streamed.set()
        call.cancelled.wait()

    with Engine(chart, {Quote: quote, Buy: print}, store=store) as engine:
        engine.send("c", "teapot", wait=False)
        eventually(streamed.is_set)
        tell("streaming")
        sys.stdin.read()


def out_of_room(store):
    """Send with no room for a file to grow, then again with room."""
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    with Engine(chart, Till(store).services, store=store) as engine:
        engine.send("c", "teapot")
        for limit in ((0, unlimited[1]), unlimited):
            resource.setrlimit(resource.RLIMIT_FSIZE, limit)
            reply = engine.send("c", {"type": "yes", "id": "tap"})
            tell(reply.outcome, reply.state, errors(reply))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
