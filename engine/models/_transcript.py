"""The messages of a tool loop with Claude, which may only be appended to.

Claude's thinking must be sent back unchanged, and is signed together with all that came before it. But a service builds
its prompt anew each round, from data that the tools have changed, and perhaps in another process. So each completion
carries its own message and the data that it was written from, and changed data is appended as a further message.

Where that cannot rebuild what was signed (old rounds were shortened, or the instructions, tools or model have changed),
a new conversation begins, with the rounds so far as part of its data.
"""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from attrs import evolve

from turnchart.engine.models._prompt import Message, Prompt, Round, as_json, results_of
from turnchart.engine.models._tools import Tool

_EARLIER = "your_calls_so_far"
_HOW_DATA_COMES = (
    f"`{_EARLIER}`, if present, has the calls that you have already made for this, with their results. Carry on from "
    "there. A JSON object that follows a tool's result has the new value of each field of the data that has changed."
)


class Transcript:
    def __init__(self, prompt: Prompt, model: str, tools: Sequence[Tool]) -> None:
        self._prompt = evolve(prompt, instructions=f"{prompt.instructions}\n\n{_HOW_DATA_COMES}")
        self._scope = [model, [tool.declaration() for tool in tools]]
        self._data: dict[str, Any] = json.loads(as_json(dict(prompt.data)))
        self.is_continued = self._continue()
        if not self.is_continued:
            self.restart()

    def restart(self) -> None:
        self.is_continued, self._start, self._told = False, len(self._prompt.rounds), self._data
        self.messages = self._opening(self._data)

    def seal(self, message: Message) -> str:
        """The `verbatim` of the completion that answers `messages` with `message`."""
        kept = {"message": message, "data": self._told, "start": self._start, "after": self._digest()}
        return json.dumps(kept, separators=(",", ":"))

    def _continue(self) -> bool:
        rounds = self._prompt.rounds
        if not rounds or not rounds[-1].reply.verbatim:
            return False
        self._start = json.loads(rounds[-1].reply.verbatim)["start"]
        if self._start >= len(rounds) or not all(turn.reply.verbatim for turn in rounds[self._start :]):
            return False
        known: dict[str, Any] = {}
        for at, turn in enumerate(rounds[self._start :]):
            kept = json.loads(turn.reply.verbatim)
            known |= kept["data"]
            self.messages = [*self.messages, *_news(kept["data"])] if at else self._opening(kept["data"])
            made = [call["id"] for call in kept["message"]["tool_calls"]]
            if kept["after"] != self._digest() or made != [call.id for call in turn.reply.calls]:
                return False
            self.messages += [kept["message"], *results_of(turn)]
        now = dict.fromkeys(known) | self._data
        self._told = {name: value for name, value in now.items() if value != known.get(name)}
        self.messages += _news(self._told)
        return True

    def _opening(self, data: dict[str, Any]) -> list[Message]:
        earlier = [_as_data(turn) for turn in self._prompt.rounds[: self._start]]
        return evolve(self._prompt, data={**data, _EARLIER: earlier} if earlier else data, rounds=()).messages()

    def _digest(self) -> str:
        return sha256(json.dumps([self._scope, self.messages]).encode()).hexdigest()[:16]


def _news(changes: dict[str, Any]) -> list[Message]:
    return [{"role": "user", "content": as_json(changes)}] if changes else []


def _as_data(turn: Round) -> dict[str, Any]:
    results = zip(turn.reply.calls, turn.results, strict=True)
    calls = [{"tool": call.name, "arguments": call.arguments, "result": result} for call, result in results]
    return {"you_said": turn.reply.text, "calls": calls}
