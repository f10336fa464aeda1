"""The text of a `.chat` file, as values. docs/testing.md describes the format."""

import difflib
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from attrs import Factory, define, frozen

from turnchart.engine import InputError
from turnchart.engine.text import decode

MAX_FILE = 10_000_000
MOVES = (">", "tap", "send", "signal", "picture", "wait")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_LONGEST_WAIT = 100 * 365 * 86_400
_DURATION = re.compile(r"(\d{1,12}(?:\.\d{1,20})?) ?(s|seconds?|m|min|minutes?|h|hours?|d|days?)\b ?")
_FIELD = re.compile(r"([\w.]+)=")
_decoder = json.JSONDecoder()


@frozen
class Line:
    number: int
    key: str
    value: Any
    source: str


@frozen
class Run:
    """An effect, some of its fields, and how it ends. With no `ending`, a `fake` or a real service ends it."""

    effect: str
    fields: dict[str, Any]
    ending: Literal["result", "error", "pending"] | None = None
    result: Any = None
    """For an error, its type and whether it is retryable."""


@define
class Exchange:
    """What the user does, and all that must follow. The first of a conversation has no move."""

    move: Line | None = None
    checks: list[Line] = Factory(list)


@define
class Transcript:
    file: Path
    number: int
    title: str
    settings: dict[str, Line] = Factory(dict)
    fakes: list[Line] = Factory(list)
    exchanges: list[Exchange] = Factory(lambda: [Exchange()])

    @property
    def is_empty(self) -> bool:
        return len(self.exchanges) == 1 and not self.exchanges[0].checks

    def setting(self, key: str, default: Any = None) -> Any:
        return self.settings[key].value if key in self.settings else default


def read(file: Path) -> list[Transcript]:
    """Raises InputError, naming the file and the line."""
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_FILE + 1)
        if len(data) > MAX_FILE:
            raise InputError("A transcript may be up to 10 MB.")
        text = decode(data).text
    except OSError as error:
        raise InputError(f"{file}: cannot be read: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{file}:1: {str(error).partition(' If it is text')[0]} Save it as UTF-8 text.") from error
    return parse(text, file)


def parse(text: str, file: Path) -> list[Transcript]:
    top = Transcript(file, 1, file.stem)
    found = [top]
    for number, source in enumerate(map(str.strip, re.split(r"\r\n|\r|\n", text)), 1):
        try:
            if source.startswith("=="):
                title = source.strip("= \t") or f"line {number}"
                found.append(Transcript(file, number, title, dict(top.settings), [*top.fakes]))
            elif source and not source.startswith("#"):
                _add(found[-1], _line(number, source))
        except InputError as error:
            raise InputError(f"{file}:{number}: {error}") from None
    if top.is_empty and len(found) > 1:
        del found[0]
    for transcript in found:
        if transcript.is_empty:
            raise InputError(f"{file}:{transcript.number}: This conversation is empty. Add a line such as '> hello'.")
    return found


def _add(transcript: Transcript, line: Line) -> None:
    if line.key in MOVES:
        transcript.exchanges.append(Exchange(line))
    elif line.key in _CHECKS:
        transcript.exchanges[-1].checks.append(line)
    elif not transcript.is_empty:
        raise InputError(f"'{line.key}:' is a setting, so put it before the conversation's first line.")
    elif line.key == "fake":
        transcript.fakes.append(line)
    else:
        transcript.settings[line.key] = line


def _line(number: int, source: str) -> Line:
    key, colon, rest = (source[0], ":", source[1:]) if source[0] in "<>" else source.partition(":")
    key, rest = key.strip().lower(), rest.strip()
    if key not in _READERS or not colon:
        close = difflib.get_close_matches(key.partition(" ")[0][:20], _READERS, n=1)
        hint = f"Did you mean '{close[0]}:'?" if close else "Start what the user types with >, and the answer with <."
        raise InputError(f"{source[:40]!r} is not a line of a transcript. {hint}")
    if not rest and key not in ("chips", "picture"):
        raise InputError(f"Something must follow {source!r}.")
    return Line(number, key, _READERS[key](rest), source)


def text_of(written: str) -> str:
    """Text stands as it is, or as a JSON string, which can hold a line break or a space at its end."""
    try:
        return str(json.loads(written)) if written.startswith('"') else written
    except ValueError:
        return written


def _phrase(written: str) -> str:
    if not (text := text_of(written)).replace("...", "").strip():
        raise InputError("That would match anything. Give some of the words.")
    return text


def _labels(written: str) -> list[str]:
    if written.startswith('["'):
        return _json(written)  # type: ignore[no-any-return]
    return [label.strip() for label in written.split("|")] if written else []


def _json(written: str) -> Any:
    value, rest = _json_at_start(written)
    if rest:
        raise InputError(f"{rest[:40]!r} follows the value. Put text in double quotes.")
    return value


def _json_at_start(written: str) -> tuple[Any, str]:
    try:
        value, end = _decoder.raw_decode(written)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise InputError(f'{written[:40]!r} is not JSON, such as "text", 12, true, null or {{"a": 1}}.') from None
    return value, written[end:].lstrip()


def _object(written: str) -> dict[str, Any]:
    if not isinstance(value := _json(written), dict):
        raise InputError('This needs a JSON object, such as {"a": 1}.')
    return value


def _action(written: str) -> dict[str, Any]:
    if written.startswith("{"):
        return _object(written)
    type, fields, rest = _name_and_fields(written)
    if rest:
        raise InputError(f"{rest[:40]!r} is not a field. Write name=value.")
    return {"type": type, **fields}


def _name_and_fields(written: str) -> tuple[str, dict[str, Any], str]:
    """A value is JSON, or else one word."""
    name, rest = _word(written)
    fields = {}
    while field := _FIELD.match(rest):
        rest = rest[field.end() :]
        if rest.startswith(('"', "{", "[")):
            fields[field[1]], rest = _json_at_start(rest)
            continue
        if not rest[:1].strip():
            raise InputError(f"A value must follow {field[0]!r}.")
        word, rest = _word(rest)
        try:
            fields[field[1]] = _json(word)
        except InputError:
            fields[field[1]] = word
    return name, fields, rest


def _word(written: str) -> tuple[str, str]:
    word, *rest = written.split(maxsplit=1)
    return word, "".join(rest)


def _run(written: str) -> Run:
    effect, fields, rest = _name_and_fields(written)
    if not rest:
        return Run(effect, fields)
    if not rest.startswith("->"):
        raise InputError(f'{rest[:40]!r} is not a field. Write name=value or name="two words", and then -> RESULT.')
    match (ending := rest[2:].strip()).split():
        case ["pending"]:
            return Run(effect, fields, "pending")
        case ["error", *words] if len(words) < 2 or words[1:] == ["permanent"]:
            return Run(effect, fields, "error", (words[0] if words else "server_error", len(words) < 2))
    return Run(effect, fields, "result", _json(ending))


def _fake(written: str) -> Run:
    if (run := _run(written)).ending is None:
        raise InputError(f"A fake needs its result: write 'fake: {run.effect} -> RESULT'.")
    return run


def _duration(written: str) -> float:
    seconds = sum(float(number) * _SECONDS[unit[0]] for number, unit in _DURATION.findall(written))
    if _DURATION.sub("", written) or seconds > _LONGEST_WAIT:
        raise InputError("A wait is a time of up to 100 years, such as 30s, 2 minutes, 1h 30m or 3 days.")
    return seconds


def _moment(written: str) -> datetime:
    try:
        moment = datetime.fromisoformat(written)
    except ValueError:
        raise InputError("'now:' needs an ISO date or time, such as 2026-03-01 or 2026-03-01T18:30+01:00.") from None
    if not 1970 < moment.year < 9000:
        raise InputError("'now:' needs a year from 1971 to 8999.")
    # Noon in UTC falls on that same date in nearly every time zone.
    return moment.replace(tzinfo=moment.tzinfo or UTC, hour=12 if len(written) <= 10 else moment.hour)


def _switch(written: str) -> bool:
    if written not in ("on", "off"):
        raise InputError("This is 'on' or 'off'.")
    return written == "on"


_CHECKS: dict[str, Callable[[str], Any]] = {
    "<": _phrase,
    "not": _phrase,
    "ask": str,
    "chips": _labels,
    "state": str,
    "run": _run,
}
_READERS: dict[str, Callable[[str], Any]] = {
    ">": text_of,
    "tap": text_of,
    "send": _action,
    "signal": _action,
    "picture": text_of,
    "wait": _duration,
    **_CHECKS,
    "chart": str,
    "now": _moment,
    "fake": _fake,
    "real": lambda written: written.replace(",", " ").split(),
    "meaning": _switch,
    "model": _switch,
    "facts": _object,
    "seed": text_of,
    "checkpoint": _object,
}
