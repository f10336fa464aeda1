"""Conversations over pipes: the JSON line protocol, and plain lines of text."""

import io
import json
import sys
from collections.abc import Iterator
from typing import cast

from turnchart.engine import Engine, InputError, Reply
from turnchart.engine.limits import MAX_LINE
from turnchart.engine.text import decode_stream
from turnchart.hosts._chat.typed import Facts, action_for, field_asked
from turnchart.hosts._printing import complain, plain


def speak_json(engine: Engine, conversation: str | None, owner: str, facts: Facts = None) -> None:
    """One reply at the start, and exactly one for each line."""
    reply = engine.open(conversation, owner=owner, facts=facts)
    print(json.dumps(reply.as_json()), flush=True)
    for line in _lines():
        reply = engine.send(reply.conversation, line, owner=owner, since=reply.turn, facts=facts)
        print(json.dumps(reply.as_json()), flush=True)


def speak_text(
    engine: Engine, conversation: str | None, owner: str, encoding: str | None = None, facts: Facts = None
) -> None:
    reply = engine.open(conversation, owner=owner, facts=facts)
    _print(reply)
    for line in _text_lines(encoding):
        try:
            if "\0" in line:
                raise InputError("That line is not plain text. If the input is UTF-16, give --encoding utf-16-le.")
            action = action_for(line.lstrip("\ufeff").rstrip("\r"), engine.chart, field_asked(reply) is not None)
        except InputError as error:
            complain(error)
            continue
        if action is not None:
            reply = engine.send(reply.conversation, action, owner=owner, since=reply.turn, facts=facts)
            _print(reply)


def _print(reply: Reply) -> None:
    for message in reply.messages:
        if message.category == "chips":
            print(plain("  ".join(f"[{n}] {label}" for n, label in enumerate(message.data["labels"], 1))))
        else:
            print(plain(f"> {message.text}" if message.role == "user" else message.text))
    sys.stdout.flush()


def _lines() -> Iterator[bytes]:
    """A line over the limit is cut just past it, so that it is refused without being held whole."""
    while line := sys.stdin.buffer.readline(MAX_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n") and len(line) > MAX_LINE:
            rest = sys.stdin.buffer.readline(2**20)
        yield line


def _text_lines(encoding: str | None) -> Iterator[str]:
    line = ""
    for text in decode_stream(cast(io.BufferedIOBase, sys.stdin.buffer), encoding):
        *ended, line = (line[: MAX_LINE + 1] + text).split("\n")
        yield from ended
    if line:
        yield line
