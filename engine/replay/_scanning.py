"""Finding turnchart's events in a log, among other lines and inside whatever wraps them.

Text is read a line at a time, which lets most lines be dismissed without parsing. Once JSON is seen to span lines, or
a line has no end, the rest is read through a sliding window instead. A value too big for the window fails to parse,
and the scan goes on inside it: that is how an export of any size is read in fixed memory.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

LONGEST_LINE = 4_000_000
WINDOW = 2_000_000
_MARK = "turnchart"
# An object, or a string that holds one.
_OPENING = re.compile(r'\{\s*"|"[^"\n{]*\{\\"')
_EVENT_NAME = re.compile(r"(?<![\w./])turnchart\.(?:step|failure)\b|(?<=\dm)turnchart\.(?:step|failure)\b")
_JSON_MARK = re.compile(r'turnchart\\*"+\s*:')
_CRI = re.compile(r"\d{4}-\S+ (stdout|stderr) ([PF]) ")
_DOCKER_LINE_END = re.compile(r'\\n","stream"(?<!\\\\n","stream")')
_decode = json.JSONDecoder().raw_decode


class _Window(str):
    """JSONDecodeError counts the lines before it, which would make each failed try cost the whole window."""

    def count(self, *_: Any) -> int:
        return 0

    rfind = count


class Scanner:
    """Reads one file. Lines without `needle` may be passed over, so it must survive JSON's escaping."""

    def __init__(self, needle: str = "") -> None:
        self._needle = needle or _MARK
        self._unfinished: dict[str, str] = {}
        self.saw_another_rendering = False

    def events(self, chunks: Iterator[str]) -> Iterator[dict[str, Any]]:
        yield from self._by_line(chunks)
        while self._unfinished:
            yield from self._in_line(self._unfinished.popitem()[1])

    def _by_line(self, chunks: Iterator[str]) -> Iterator[dict[str, Any]]:
        tail = ""
        for chunk in chain(chunks, "\n"):
            *lines, tail = (tail + chunk).split("\n")
            for number, line in enumerate(lines):
                if cri := _CRI.match(line):
                    line = self._joined(cri[1], line[cri.end() :], is_last=cri[2] == "F")
                elif line.rstrip().endswith(("{", "[")):
                    yield from self._in_text("\n".join([*lines[number:], tail]), chunks)
                    return
                if self._needle in line or self._may_be_a_piece(line):
                    events = list(self._in_line(line))
                    self.saw_another_rendering |= not events and _is_another_rendering(line)
                    yield from events
            if len(tail) > LONGEST_LINE:
                yield from self._in_text(tail, chunks)
                return

    def _may_be_a_piece(self, line: str) -> bool:
        return '"log"' in line and (bool(self._unfinished) or not _DOCKER_LINE_END.search(line))

    def _joined(self, stream: str, piece: str, *, is_last: bool) -> str:
        """Container runtimes split a long line. This gives it whole with its last piece, and nothing before."""
        line = self._unfinished.pop(stream, "") + piece
        if is_last or len(line) > LONGEST_LINE:
            return line
        self._unfinished[stream] = line
        return ""

    def _in_line(self, line: str) -> Iterator[dict[str, Any]]:
        is_csv = '{""' in line and f'""{_MARK}"":' in line
        return self._in_text(line.replace('""', '"') if is_csv else line)

    def _in_text(self, text: str, more: Iterable[str] = ()) -> Iterator[dict[str, Any]]:
        for value in _values(text, more):
            with suppress(RecursionError):
                yield from self._in_value(value)

    def _in_value(self, value: Any) -> Iterator[dict[str, Any]]:
        if isinstance(value, str):
            if self._needle in value and "{" in value:
                yield from self._in_text(value)
        elif isinstance(value, list):
            for item in value:
                yield from self._in_value(item)
        elif isinstance(value, dict):
            if _is_event(value):
                yield _with_integers(value) if isinstance(value[_MARK], float) else value
            elif isinstance(piece := value.get("log"), str) and value.get("stream") in ("stdout", "stderr"):
                yield from self._in_value(self._joined(value["stream"], piece, is_last=piece.endswith("\n")))
            else:
                yield from self._in_value(list(value.values()))


def _is_another_rendering(line: str) -> bool:
    """As for the console, or as logfmt. A line of JSON that was cut short still has its mark."""
    return bool(_EVENT_NAME.search(line)) and not _JSON_MARK.search(line)


def _is_event(value: dict[str, Any]) -> bool:
    return _MARK in value and (
        not value.keys().isdisjoint(("seed", "step", "failure"))
        or (type(value[_MARK]) is int and "conversation" in value)
    )


def _with_integers(event: dict[str, Any]) -> Any:
    """Some log stores keep every number as a float."""
    return json.loads(json.dumps(event), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)


def _values(text: str, more: Iterable[str]) -> Iterator[Any]:
    """The outermost JSON values that parse."""
    at = 0
    for chunk in chain(more, [None]):
        text, at = _Window(text[at:] + (chunk or "")), 0
        end = len(text) if chunk is None else len(text) - WINDOW
        while at < end and (opening := _OPENING.search(text, at)) and opening.start() < end:
            try:
                value, at = _decode(text, opening.start())
            except ValueError:
                at = opening.start() + 1
            except RecursionError:
                at = text.find("\n", opening.start()) + 1 or len(text)
            else:
                yield value
        at = max(at, end)
