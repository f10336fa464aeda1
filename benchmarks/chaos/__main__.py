"""Kill, freeze and fork workers and step their clock as users talk, then count what was lost, doubled or stuck.

    python benchmarks/chaos [--store URL] [--without-cas]

The exit status is 1 if any count is above zero. The seed fixes the users' habits, not the timing.
"""

import argparse
import asyncio
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from audit import audit, is_at_rest
from orders import tables
from users import ORDERS_EACH, Users
from workers import Clock, Worker, preload

from turnchart.engine import StoreError
from turnchart.engine._runtime.leases import LEASE
from turnchart.engine.stores import Store, open_store
from turnchart.flows.parts.database import Database

AT_ONCE = 50
LEAST_GAP = 0.1
FREEZE_EVERY = 40
FORK_EVERY = 3
CLOCK_STEP_EVERY = 5
CLOCK_STEPS = (-3600.0, 60.0)
"""In turn. The sum is backwards, so no later step frees a write that an earlier one stranded."""
SETTLE_WITHIN = 30.0


async def strike(
    workers: list[Worker], clock: Clock, users: Users, options: argparse.Namespace, blows: Counter
) -> None:
    """Kills keep pace with the users' progress, so that they fall while there is work under way."""
    chance, awake = random.Random(options.seed), list(workers)
    orders = options.conversations * ORDERS_EACH

    async def freeze(worker: Worker) -> None:
        worker.freeze(True)
        blows["freezes past the lease"] += 1
        await asyncio.sleep(LEASE + 1)
        worker.freeze(False)
        awake.append(worker)

    async with asyncio.TaskGroup() as freezes:
        for kill in range(options.kills):
            await asyncio.sleep(chance.uniform(1, 2) * LEAST_GAP)
            while users.orders_ended < 0.9 * orders * kill / options.kills:
                await asyncio.sleep(0.01)
            worker = chance.choice(awake)
            blows["kills"] += 1
            blows["kills with users still talking"] += users.orders_ended < orders
            await asyncio.to_thread(worker.kill)
            await asyncio.to_thread(worker.start)
            if kill % FORK_EVERY == 0:
                chance.choice(awake).fork()
            if kill % CLOCK_STEP_EVERY == 1:
                clock.step(CLOCK_STEPS[blows["clock steps"] % len(CLOCK_STEPS)])
                blows["clock steps"] += 1
            if kill % FREEZE_EVERY == FREEZE_EVERY // 2 and len(awake) > 1:
                awake.remove(frozen := chance.choice(awake))
                freezes.create_task(freeze(frozen))


async def storm(workers: list[Worker], clock: Clock, users: Users, options: argparse.Namespace) -> Counter:
    waiting, blows = iter(range(options.conversations)), Counter()

    async def talk() -> None:
        for number in waiting:
            await users.converse(f"c{number}")

    await asyncio.gather(strike(workers, clock, users, options, blows), *(talk() for _ in range(AT_ONCE)))
    return blows


def run(store: Store, folder: Path, options: argparse.Namespace) -> int:
    if store.conversations(limit=1):
        raise StoreError("That store holds conversations. Give the chaos run a new one.")
    database, began = Database(store.location), time.monotonic()
    database.install("purchases", tables, 1)
    preload(store.location)
    logs = [folder / f"worker-{number}.log" for number in range(options.workers)]
    clock = Clock()
    workers = [Worker(store.location, log, not options.without_cas, clock) for log in logs]
    users = Users([worker.port for worker in workers], options.seed)
    try:
        blows = asyncio.run(storm(workers, clock, users, options))
        deadline = time.monotonic() + SETTLE_WITHIN
        while time.monotonic() < deadline and not all(map(is_at_rest, store.conversations())):
            time.sleep(0.5)
    finally:
        for worker in workers:
            worker.kill()
    seen, faults = audit(store, database, logs, users)
    blows["forks"] = sum(worker.forks for worker in workers)
    setting = {"workers": options.workers, "conversations": options.conversations, **blows}
    for counts in ({**setting, "seconds": round(time.monotonic() - began)}, seen, faults):
        print(*(f"{count:>8,}  {name}" for name, count in counts.items()), sep="\n", end="\n\n")
    return int(any(faults.values()))


def main() -> int:
    parser = argparse.ArgumentParser(prog="chaos", description=__doc__.partition("\n")[0])
    parser.add_argument("--store", help="a new SQLite file or postgresql:// URL; by default, a temporary file")
    parser.add_argument("--without-cas", action="store_true", help="turn off the compare-and-swap; it should fail")
    for name, default in {"workers": 4, "conversations": 1000, "kills": 200, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
    options = parser.parse_args()
    if min(options.workers, options.conversations) < 1:
        parser.error("it needs a worker and a conversation")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that no worker is left behind.
    with tempfile.TemporaryDirectory(prefix="turnchart-chaos-") as folder:
        try:
            with closing(open_store(options.store or Path(folder, "store.db"))) as store:
                return run(store, Path(folder), options)
        except StoreError as error:
            parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
