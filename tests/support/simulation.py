"""Several workers and their users on one thread, in virtual time, with a fault possible at every boundary.

The dispatcher, the log and the store are the real ones. A seed chooses each move and each fault, so it repeats exactly.
A boundary is either side of a call to the store, of a service's write, or of a line of the log.
"""

import json
import random
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial

import pytest
from attrs import define

from support.faults import inputs
from support.internals import LEASE, SteppedEngine, done, failed, tune
from support.teashop import chart
from turnchart.engine import ServiceError, StoreError, UnconfirmedError
from turnchart.engine.replay import Recording, replay

STORE_CALLS = ("load", "commit", "has_action", "journal", "due", "claim", "renew")
FAULTS = ("kill", "error", "race", "stall")
_FAULT_RATE = 0.08
_DEEPEST_RACE = 3


class Killed(BaseException):
    pass


@define(eq=False)
class _Job:
    held: object
    end: dict | None = None


class _Worker:
    """A process. It is its dispatcher's store and logger too, so that each use of them is a boundary."""

    def __init__(self, world):
        self.world, self.is_dead, self.jobs = world, False, []
        self.engine = SteppedEngine(chart, self, world.clock, self, lambda held: self.jobs.append(_Job(held)))
        self.now, self.announce = world.clock, lambda chart, event: None
        for name in set(STORE_CALLS) - {"commit"}:
            setattr(self, name, partial(self.cross, name, getattr(world.store, name)))

    def cross(self, name, work, *arguments):
        self.world.boundary(self, f"before {name}", StoreError)
        result = work(*arguments)
        self.world.boundary(self, f"after {name}", UnconfirmedError if name == "commit" else StoreError)
        return result

    def commit(self, *arguments):
        if self.world.strikes("commit in flight"):
            self.world.in_flight.append(partial(self.world.commit, *arguments))
            raise UnconfirmedError
        return self.cross("commit", self.world.commit, *arguments)

    def info(self, event, **fields):
        self.world.boundary(self, "before log")
        self.world.log[fields["conversation"]].append(json.loads(json.dumps(fields)))
        self.world.boundary(self, "after log")


class Simulation:
    def __init__(self, store, seed, *, honours_keys=True):
        self.store, self.log, self.in_flight = store, defaultdict(list), []
        self.struck = Counter()
        self.names = [f"{seed}{letter}" for letter in "ab"]
        self._chance, self._honours_keys = random.Random(seed), honours_keys
        self._now, self._depth, self._rate = 1e9, 0, _FAULT_RATE
        self._workers = [_Worker(self) for _ in range(3)]
        self._sent, self._told = [], defaultdict(list)
        self._written, self._sold, self._unfenced = set(), [], []

    def run(self, moves=150):
        """The promises that were broken, once the faults have stopped and all has come to rest."""
        draw = self._chance.getrandbits
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("secrets.randbits", draw)
            patch.setattr("secrets.token_hex", lambda size: f"{draw(8 * size):x}")
            tune(patch, CONFIRM_WITHIN=-1)
            for _ in range(moves):
                self._move()
            self._calm()
            return {promise for name in self.names for promise, is_kept in self._audit(name).items() if not is_kept}

    def clock(self):
        self._now += 0.001
        return self._now

    def commit(self, before, after, record, *rest):
        holder = self.store.load(after.id)
        won, input = self.store.commit(before, after, record, *rest), json.loads(record)["input"]
        if won and input["kind"] == "done" and input["result"] not in (None, holder.fence):
            self._unfenced.append(after.id)
        return won

    def strikes(self, *fault):
        is_rare = fault[0].endswith(("write", "claim", "renew"))
        if is_struck := self._chance.random() < self._rate * (3 if is_rare else 1):
            self.struck[fault] += 1
        return is_struck

    def boundary(self, worker, place, error=None):
        fault = self._chance.choice(FAULTS)
        if (error or fault != "error") and self.strikes(place, fault):
            if fault == "error":
                raise error(place)
            if fault == "kill":
                worker.is_dead = True
                self._workers[self._workers.index(worker)] = _Worker(self)
            elif self._depth < _DEEPEST_RACE:
                self._now += 2 * LEASE if fault == "stall" else 0
                self._depth += 1
                for _ in range(4):
                    self._move()
                self._depth -= 1
        if worker.is_dead:
            raise Killed

    def _move(self):
        moves = {self._send: 5, self._work: 7, self._renew: 1, self._sweep: 2, self._pause: 1, self._land: 1}
        [move] = self._chance.choices(list(moves), moves.values())
        with suppress(Killed, StoreError):
            move(self._chance.choice(self._workers))

    def _send(self, worker):
        if self._sent and self._chance.random() < 0.2:
            name, action = self._chance.choice(self._sent[-3:])
        else:
            name, id = self._chance.choice(self.names), f"a{len(self._sent)}"
            kinds = {"submit_text": 4, "yes": 6, "no": 1, "help": 1, "cancel_request": 1, "start_over": 0.3}
            [type] = self._chance.choices(list(kinds), kinds.values())
            action = {"type": type, "id": id, **({"text": f"{name}/{id}"} if type == "submit_text" else {})}
            self._sent.append((name, action))
        loaded = worker.engine.open(name)
        told = self._told[name, action["id"]]
        told.append("nothing")
        outcome = worker.engine.act(loaded, action)
        told.remove("nothing")
        told.append(outcome)

    def _work(self, worker):
        """Take one job a stage further: stream, end, or store its end. One that the store refuses is offered again."""
        if not worker.jobs:
            return
        job = worker.jobs.pop(self._chance.randrange(len(worker.jobs)))
        row, effect = job.held.row, job.held.snapshot.effect
        with suppress(StoreError):
            if job.end:
                worker.engine.finish(job.held, job.end)
                return
            if effect.write:
                worker.cross("write", self._write, effect)
                job.end = done(effect.key, None)
            else:
                worker.engine.stream(job.held, "Asking around")
                failure = failed(effect.key, ServiceError("overloaded"), "reference")
                job.end = failure if self._chance.random() < 0.1 else done(effect.key, row.fence)
        worker.jobs.append(job)

    def _write(self, effect):
        if not (self._honours_keys and effect.key in self._written):
            self._written.add(effect.key)
            self._sold.append(effect.args["item"])

    def _renew(self, worker):
        for job in tuple(worker.jobs):
            if not worker.renew(job.held.row, self.clock() + LEASE) and job in worker.jobs:
                worker.jobs.remove(job)
                worker.engine.keep_text(job.held)

    def _sweep(self, worker):
        for name in sorted(worker.due(chart.name, self.clock(), self.clock())):
            if held := worker.engine.recover(name):
                worker.jobs.append(_Job(held))

    def _pause(self, worker):
        self._now += self._chance.choice([1, 1, LEASE, 60])

    def _land(self, worker):
        if self.in_flight:
            self.in_flight.pop(0)()

    def _calm(self):
        self._rate = 0
        while self.in_flight:
            self._land(None)
        for _ in range(3):
            self._now += 100
            for worker in self._workers:
                self._sweep(worker)
                while worker.jobs:
                    self._work(worker)
        for name in self.names:
            self._workers[0].engine.open(name)

    def _audit(self, name):
        row, steps = self.store.load(name), inputs(self.store, name)
        records = [json.loads(record) for _, record in self.store.journal(name)]
        stored = Counter(step["id"] for step in steps if "id" in step)
        told = {id: outcomes for (conversation, id), outcomes in self._told.items() if conversation == name}
        acknowledged = {id for id, outcomes in told.items() if {"accepted", "duplicate"} & {*outcomes}}
        in_doubt = {id for id, outcomes in told.items() if {"nothing", "unconfirmed"} & {*outcomes}}
        effects = [record["effect"] for record in records if "effect" in record]
        ordered = {effect["key"]: effect["args"]["item"] for effect in effects if effect["write"]}
        ended = [step["key"] for step in steps if step["kind"] == "done"]
        cut = [step["cut_short"]["key"] for step in steps if "cut_short" in step]
        given_up = {step["key"] for step in steps if step.get("error", {}).get("advice")}
        sold = [item for item in self._sold if item.startswith(f"{name}/")]
        replayed = replay(chart, Recording.of(self.log[name]))
        return {
            "no turn is lost": acknowledged <= set(stored),
            "no refused action is stored": set(stored) <= acknowledged | in_doubt,
            "no action is taken twice": all(count == 1 for count in stored.values()),
            "no write is doubled": len(sold) == len(set(sold)),
            "no write is unasked": set(sold) <= set(ordered.values()),
            "no write is lost": {item for key, item in ordered.items() if key not in given_up} <= set(sold),
            "no late result is taken": name not in self._unfenced,
            "no output is kept twice": len(ended + cut) == len({*ended, *cut}),
            "no conversation is stuck": (row.state, row.effect, row.due) == ("idle", None, None),
            "the log replays": (replayed.fault, replayed.diverged, replayed.snapshot)
            == (None, None, json.loads(row.snapshot)),
        }
