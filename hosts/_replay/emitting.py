"""A replay as a pytest case. Each line is played on a Driver as it is written, so what it asserts is what happens.

Whatever comes from the log is written as a literal, never as code or as a comment.
"""

import math
import pprint
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from attrs import frozen

from turnchart.engine import Chart, InputError, from_json
from turnchart.engine.interpreter import result_type
from turnchart.engine.replay import BLANK_PICTURE, Entry, Replay, driver_at
from turnchart.engine.testing import Driver
from turnchart.hosts._replay.timeline import without_blanks

_WIDTH = 116
NOTABLE_PAUSE = 60


@frozen
class Case:
    source: str
    raises: str | None
    """What its last line raises today, if anything."""


def case_of(chart: Chart, location: tuple[str, str], replayed: Replay, reference: str | None = None) -> Case:
    """It ends at the first input that raises. Given a reference, it passes over users' other failed attempts."""
    entries = [
        entry
        for entry in replayed.entries
        if entry.input["kind"] != "migrate"
        if reference is None or entry.reference in (None, reference) or entry.input["kind"] != "action"
    ]
    # Leaving out short pauses reads better, but a handler may have looked at the time.
    for pause in (NOTABLE_PAUSE, 0):
        script = _Script(chart, pause)
        if script.follows(replayed, entries):
            return Case(_source(location, replayed, script.lines), script.raises)
    raise InputError(f"A Driver cannot be led through turn {script.turn} as recorded. Try --until {script.turn - 1}.")


class _Script:
    def __init__(self, chart: Chart, pause: float) -> None:
        self.chart, self.pause = chart, pause
        self.lines: list[str] = []
        self.raises: str | None = None
        self.turn = 0
        self._asserted = ""

    def follows(self, replayed: Replay, entries: Sequence[Entry]) -> bool:
        """Write the case, and say whether the Driver went the way of the replay."""
        chat, entry = None, None
        try:
            entry = entries[0] if entries and replayed.checkpoint is None else None
            chat = self._begin(replayed, entries)
            for entry in entries[replayed.checkpoint is None :]:
                self.turn = entry.turn
                if chat.last.turn < entry.turn:  # One wait may fire several timers.
                    self._play(chat, entry)
                is_in_step = chat.last.turn > entry.turn or chat.state == entry.record.get("after", chat.state)
                if entry.raised or not is_in_step or (entry.record and chat.last.turn < entry.turn):
                    return False
                if entry.record and chat.last.outcome != "accepted":
                    return False
        except Exception as error:
            self.raises = type(error).__name__
            return entry is not None and entry.raised == self.raises
        self._assert_state(chat)
        if chat.last.text:
            self.lines.append(_wrapped("assert chat.last.text == ", chat.last.text))
        return True

    def _begin(self, replayed: Replay, entries: Sequence[Entry]) -> Driver:
        first = entries[0] if entries else None
        at = first.at if first else replayed.recording.records()[-1]["at"]
        before = first.before if first else replayed.snapshot or {}
        time = datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds" if self.pause else "auto")
        start: dict[str, Any] = {"seed": before["seed"]} if replayed.checkpoint is None else {"checkpoint": before}
        start |= dict.fromkeys(tiers_of(entries), True)
        if first and first.input["kind"] == "start" and "facts" in first.input:
            start["facts"] = first.input["facts"]
        self.lines.append(_call("chat = driver_at", [time], start, first="chart"))
        return driver_at(self.chart, time, **start)

    def _play(self, chat: Driver, entry: Entry) -> None:
        input, gap = entry.input, entry.at - chat.clock()
        if input["kind"] == "action":
            self._assert_state(chat)
        if input["kind"] == "timeout" or "scheduled" in input or gap > self.pause:
            self._do(chat, "wait", max(math.ceil(gap) if self.pause else gap, 0))
        match input["kind"]:
            case "signal" if "scheduled" not in input:
                self._do(chat, "signal", input["signal"])
            case "facts":
                self._do(chat, "open", facts=input["facts"])
            case "action" if "facts" in input and input["action"].get("type") != "submit_image":
                self._do(chat, "send", input["action"], facts=input["facts"])
            case "action":
                self._act(chat, input["action"])
            case "done":
                self._do(chat, "resolve", shortest(input["result"], result_type(type(chat.pending))))
            case "failed" if "scheduled" not in input:
                error = input["error"]
                self._do(chat, "fail", error["type"], **({} if error.get("retryable") else {"retryable": False}))

    def _act(self, chat: Driver, action: dict[str, Any]) -> None:
        chips = [chip for chip in chat.last.chips if chip.action == {**action, "turn": chip.action["turn"]}]
        if action.get("type") == "submit_text" and isinstance(action.get("text"), str):
            self._do(chat, "say", action["text"])
        elif action.get("type") == "submit_image":
            self._do(
                chat, "do", "submit_image", data=BLANK_PICTURE, **{key: action[key] for key in {"text"} & {*action}}
            )
        elif chips and chat.labels.count(chips[0].label) == 1:
            self._do(chat, "tap", chips[0].label)
        else:
            self._do(chat, "send", action)

    def _do(self, chat: Driver, method: str, *args: Any, **named: Any) -> None:
        self.lines.append(_call(f"chat.{method}", args, named))
        getattr(chat, method)(*args, **named)

    def _assert_state(self, chat: Driver) -> None:
        if chat.state != self._asserted:
            self._asserted = chat.state
            self.lines.append(f"assert chat.state == {chat.state!r}")


def tiers_of(entries: Sequence[Entry]) -> list[str]:
    """What was at hand to read the text that rules left."""
    return [tier for tier in ("meaning", "model") if any(entry.input.get(tier) for entry in entries)]


def shortest(result: Any, kind: Any) -> Any:
    """`result` without its blank fields, if it means the same that way."""
    with suppress(Exception):
        if from_json(without_blanks(result), kind) == from_json(result, kind):
            return without_blanks(result)
    return result


def _call(function: str, args: Sequence[Any], named: dict[str, Any], first: str | None = None) -> str:
    def arguments() -> Iterator[str]:
        yield from filter(None, [first])
        yield from map(_literal, args)
        yield from (f"{name}={_literal(value)}" for name, value in named.items())

    line = f"{function}({', '.join(arguments())})"
    if len(line) <= _WIDTH and "\n" not in line:
        return line
    return f"{function}(\n" + "".join(f"    {_indented(text)},\n" for text in arguments()) + ")"


def _wrapped(start: str, value: Any) -> str:
    line = f"{start}{value!r}"
    return line if len(line) <= _WIDTH else f"{start}(\n    {_indented(_literal(value).strip('()'))}\n)"


def _literal(value: Any) -> str:
    return "BLANK_PICTURE" if value is BLANK_PICTURE else pprint.pformat(value, width=_WIDTH - 8, sort_dicts=False)


def _indented(text: str) -> str:
    return text.replace("\n", "\n    ")


def _source(location: tuple[str, str], replayed: Replay, lines: Sequence[str]) -> str:
    module, (attribute, dot, rest) = location[0], location[1].partition(".")
    name = "_".join(re.findall("[a-z0-9]+", replayed.recording.conversation.lower()))[:40]
    helpers = "BLANK_PICTURE, driver_at" if any("data=BLANK_PICTURE" in line for line in lines) else "driver_at"
    alias = "" if dot or attribute == "chart" else " as chart"
    body = [f"chart = {attribute}.{rest}", *lines] if dot else lines
    return (
        f"from turnchart.engine.replay import {helpers}\nfrom {module} import {attribute}{alias}\n\n\n"
        f"def test_conversation_{name}():\n" + "".join(f"    {_indented(line)}\n" for line in body)
    )
