"""Through the public API, with its journal, duplicate check and leased effects: thirteen commits for the ten turns."""

import asyncio
from functools import partial

from attrs import asdict, frozen
from script import FIELDS, FOLLOWING, PROMPTS, identify

from turnchart.engine import AsyncEngine, Chart, Effect, Engine, State, Transition, Write, inline
from turnchart.engine.stores import MemoryStore, SQLiteStore


@frozen
class Bottle:
    wine: str = ""
    size: str = ""
    location: str = ""
    source: str = ""
    price: str = ""
    date: str = ""


@frozen
class Identify(Effect[str]):
    wine: str


@frozen
class Save(Write[None]):
    bottle: Bottle


def save(turn) -> Save:
    return Save(turn.context)


def keep(field):
    return lambda turn: turn.set(**{field: turn.event.text})


chart = Chart(
    "cellar",
    [
        *(State(stage, prompt=prompt) for stage, prompt in PROMPTS.items()),
        State("identifying", effect=Identify),
        State("saving", effect=save),
    ],
    [
        Transition("submit_text", "idle", "identifying", before=keep("wine")),
        Transition("done", "identifying", "confirming", before=lambda turn: turn.set(wine=turn.event.result)),
        *(Transition("submit_text", field, FOLLOWING[field], before=keep(field)) for field in FIELDS),
        *(Transition("submit_text", stage, FOLLOWING[stage]) for stage in ("confirming", "choosing", "complete")),
        Transition("submit_text", "checking", "saving"),
        Transition("done", "saving", "complete"),
    ],
    context=Bottle,
)


def _store(path, synchronous):
    if not path:
        return MemoryStore()
    store = SQLiteStore(path)
    with store._pool.connection() as connection:
        connection.execute(f"PRAGMA synchronous = {synchronous}")
    return store


def start(path, synchronous, cellar, *, declare=lambda service: service):
    services = {Identify: lambda it, call: identify(it.wine), Save: lambda it, call: cellar.save(asdict(it.bottle))}
    engine = Engine(chart, {kind: declare(it) for kind, it in services.items()}, store=_store(path, synchronous))

    def close():
        engine.close()
        engine.store.close()

    return lambda turns: [engine.send(*turn).messages[-1].text for turn in turns], close


start_inline = partial(start, declare=inline)


def start_async(path, synchronous, cellar):
    async def identifying(effect, call):
        return identify(effect.wine)

    async def saving(effect, call):
        cellar.save(asdict(effect.bottle))

    async def play(turns):
        return [(await engine.send(*turn)).messages[-1].text for turn in turns]

    engine = AsyncEngine(chart, {Identify: identifying, Save: saving}, store=_store(path, synchronous))
    loop = asyncio.new_event_loop()

    def close():
        loop.run_until_complete(engine.close())
        loop.close()
        engine.store.close()

    return lambda turns: loop.run_until_complete(play(turns)), close
