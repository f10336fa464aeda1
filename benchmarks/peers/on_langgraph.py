"""At its quickest: one node a turn, chosen on entry, and one checkpoint when the turn ends."""

import sqlite3
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from script import STAGES, advance


class Chat(TypedDict, total=False):
    text: str
    stage: str
    bottle: dict
    history: list


def start(path, synchronous, cellar):
    def node(chat):
        turn = advance(chat.get("stage", "idle"), chat.get("bottle", {}), chat.get("history", []), chat["text"], cellar)
        return dict(zip(("stage", "bottle", "history"), turn, strict=True))

    builder = StateGraph(Chat)
    for stage in STAGES:
        builder.add_node(stage, node).add_edge(stage, END)
    builder.add_conditional_edges(START, lambda chat: chat.get("stage", "idle"), STAGES)
    connection = sqlite3.connect(path or ":memory:", check_same_thread=False)
    connection.execute(f"PRAGMA synchronous = {synchronous}")
    graph = builder.compile(checkpointer=SqliteSaver(connection) if path else InMemorySaver())

    def send(conversation, text):
        chat = graph.invoke({"text": text}, {"configurable": {"thread_id": conversation}}, durability="exit")
        return chat["history"][-1]["text"]

    return lambda turns: [send(*turn) for turn in turns], connection.close
