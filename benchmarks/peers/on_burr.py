"""One action and one save a turn. At its best an application stays in memory; a stateless server loads it each turn."""

import sqlite3

from burr.core import ApplicationBuilder, GraphBuilder, action
from burr.core.persistence import InMemoryPersister, SQLitePersister
from script import FOLLOWING, advance


def start(path, synchronous, cellar, *, resident=True):
    @action(reads=["bottle", "history"], writes=["bottle", "history"])
    def turn(state, text, stage):
        _, bottle, history = advance(stage, state["bottle"], state["history"], text, cellar)
        return state.update(bottle=bottle, history=history)

    actions = {stage: turn.bind(stage=stage) for stage in FOLLOWING}
    graph = GraphBuilder().with_actions(**actions).with_transitions(*FOLLOWING.items()).build()
    connection = sqlite3.connect(path or ":memory:")
    connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {synchronous}")
    persister = SQLitePersister(path, connection=connection) if path else InMemoryPersister()
    persister.initialize()
    kept = {}

    def load(conversation):
        empty = {"bottle": {}, "history": []}
        builder = ApplicationBuilder().with_graph(graph).with_identifiers(app_id=conversation, partition_key="local")
        builder.initialize_from(persister, resume_at_next_action=True, default_state=empty, default_entrypoint="idle")
        return builder.with_state_persister(persister).build()

    def send(conversation, text):
        application = kept.get(conversation) or load(conversation)
        if resident:
            kept[conversation] = application
        return application.step(inputs={"text": text})[2]["history"][-1]["text"]

    return lambda turns: [send(*turn) for turn in turns], connection.close
