"""One transcript, played on a Driver.

Every effect waits for the transcript. A chart's own service runs only if `real:` names it, and is then given no store.
"""

import copy
import difflib
import traceback
from collections import deque
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cache
from typing import Any

from turnchart.engine import (
    Chart,
    InputError,
    MatchText,
    ReadText,
    Reply,
    Service,
    Services,
    Setup,
    TurnchartError,
    Write,
    from_json,
    to_json,
)
from turnchart.engine.interpreter import result_type
from turnchart.engine.limits import MAX_PICTURE
from turnchart.engine.replay import BLANK_PICTURE, driver_at
from turnchart.engine.testing import Driver, VirtualClock
from turnchart.hosts._transcripts.checks import Observed, differences, wrong_fields
from turnchart.hosts._transcripts.format import Exchange, Line, Run, Transcript

_MOST_EFFECTS = 200


class MismatchError(Exception):
    """The chart did not do what these lines of an exchange say."""

    def __init__(self, *problems: tuple[Line | None, str]) -> None:
        self.problems = problems


class Player:
    def __init__(self, chart: Chart, transcript: Transcript) -> None:
        """Raises InputError if the transcript names what the chart lacks."""
        self.chart, self.transcript = chart, transcript
        self.driver: Driver | None = None
        self.observed: Observed | None = None
        self._real = [*chart.effects] if transcript.setting("real") == ["all"] else transcript.setting("real", [])
        self._services: Services | None = None
        self._left_pending = -1
        lines = [line for exchange in transcript.exchanges for line in exchange.checks]
        for line in (*transcript.settings.values(), *transcript.fakes, *lines):
            self._check_names(line)

    def play(self, exchange: Exchange) -> Observed:
        """Raises MismatchError, from whatever the chart raised, if it did."""
        self.observed = None
        try:
            reply = self._start() if exchange.move is None else self._move(exchange.move)
            self.observed = observed = Observed(reply)
            observed.add(reply)
            self._run_effects(exchange, observed)
        except (MismatchError, BadLineError):
            raise
        except Exception as error:
            raise MismatchError((exchange.move, f"The chart raised:\n{_traceback(error)}")) from error
        problems: list[tuple[Line | None, str]] = [*differences(exchange.checks, observed)]
        if reply.outcome != "accepted" and all(line.key != "<" for line in exchange.checks):
            problems.insert(0, (exchange.move, f"This was {reply.outcome}. If that is meant, add the answer with <."))
        if problems:
            raise MismatchError(*problems)
        return observed

    def _start(self) -> Reply:
        setting, chart = self.transcript.setting, _without_services(self.chart)
        clock = VirtualClock(setting("now")) if setting("now") else VirtualClock()
        if setting("seed") or setting("checkpoint"):
            time = datetime.fromtimestamp(clock(), UTC).isoformat()
            start = {
                name: setting(name) for name in ("seed", "checkpoint", "meaning", "model", "facts") if setting(name)
            }
            self.driver = driver_at(chart, time, **start)
        else:
            tiers = {"meaning": MatchText, "model": ReadText}
            waiting: dict[Any, None] = {kind: None for name, kind in tiers.items() if setting(name)}
            self.driver = Driver(chart, waiting, clock=clock, facts=setting("facts"))
        return self.driver.last

    def _move(self, line: Line) -> Reply:
        assert self.driver
        match line.key:
            case ">":
                return self.driver.say(line.value)
            case "signal":
                return self.driver.signal(line.value)
            case "wait":
                return self.driver.wait(line.value)
            case "picture":
                return self.driver.do("submit_image", data=self._picture(line))
            case "send":
                blank = {"data": BLANK_PICTURE} if line.value.get("type") == "submit_image" else {}
                return self.driver.send({**blank, **line.value})
        if line.value not in (labels := self.driver.labels):
            raise MismatchError((line, f"There is no such chip. On offer: {' | '.join(labels) or 'none'}."))
        return self.driver.tap(line.value)

    def _picture(self, line: Line) -> bytes:
        if not line.value:
            return BLANK_PICTURE
        try:
            with (self.transcript.file.parent / str(line.value)).open("rb") as file:
                return file.read(MAX_PICTURE + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise BadLineError(self.transcript, line, f"The picture cannot be read: {cause}.") from error

    def _run_effects(self, exchange: Exchange, observed: Observed) -> None:
        assert self.driver
        expected = deque(line for line in exchange.checks if line.key == "run")
        for _ in range(_MOST_EFFECTS):
            if (effect := self.driver.pending) is None:
                break
            name, fields, visit = type(effect).__name__, to_json(effect), self._visit()
            line = expected.popleft() if expected and expected[0].value.effect == name else None
            if line is None and visit == self._left_pending:
                break
            observed.events.append((name, fields))
            if line and (wrong := wrong_fields(line.value.fields, fields)):
                raise MismatchError((line, " ".join(wrong)))
            blamed = line or next(iter(expected), exchange.move)
            if line is None and isinstance(effect, Write):
                raise MismatchError((blamed, f"The write {name} ran, and no 'run:' line expects it here."))
            if (reply := self._end(effect, fields, line, blamed)) is None:
                self._left_pending = visit
                break
            observed.add(reply)
        else:
            raise MismatchError((exchange.move, f"{_MOST_EFFECTS} effects ran in a row, and more were to come."))
        if expected:
            raise MismatchError((expected[0], "This did not run."))

    def _visit(self) -> int:
        """Tells one run of an effect from the next."""
        assert self.driver
        return sum(step.started is not None for step in self.driver.steps)

    def _end(self, effect: Any, fields: dict[str, Any], line: Line | None, blamed: Line | None) -> Reply | None:
        """None if the effect is left running."""
        assert self.driver
        kind, name = type(effect), type(effect).__name__
        fakes = (it.value for it in reversed(self.transcript.fakes) if it.value.effect == name)
        fake = next((run for run in fakes if not wrong_fields(run.fields, fields)), None)
        run: Run | None = line.value if line and line.value.ending else fake
        if run and run.ending == "error":
            return self.driver.fail(run.result[0], retryable=run.result[1])
        if run:
            return self.driver.resolve(run.result) if run.ending == "result" else None
        if kind is MatchText:
            try:
                matcher = _matcher(self.chart)
            except TurnchartError as error:
                raise BadLineError(self.transcript, self.transcript.settings["meaning"], str(error)) from error
            return self.driver.serve(matcher)
        if name in self._real:
            if self._services is None:
                self._services = self.chart.services(Setup()) if self.chart.services else {}
            if kind in self._services:
                return self.driver.serve(self._services[kind])
        if line and result_type(kind) in (None, type(None)):
            return self.driver.resolve()
        raise MismatchError((blamed, f"{name} ran, and has no result. Give one with 'run: {name} -> RESULT'."))

    def _check_names(self, line: Line) -> None:
        if line.key == "state":
            self._check_name(line, "state", line.value, self.chart.hierarchy.nodes)
        elif line.key == "signal":
            self._check_name(line, "signal", str(line.value.get("type")), self.chart.signals)
        elif line.key == "real":
            for name in self._real:
                self._check_name(line, "effect", name, self.chart.effects)
        elif line.key in ("run", "fake"):
            self._check_name(line, "effect", line.value.effect, self.chart.effects)
            kind = result_type(self.chart.effects[line.value.effect])
            try:
                if line.value.ending == "result":
                    from_json(line.value.result, kind)
            except Exception as error:
                wanted = kind.__name__ if isinstance(kind, type) else kind
                raise BadLineError(self.transcript, line, f"This result cannot be read as {wanted}.") from error

    def _check_name(self, line: Line, kind: str, name: str, known: Collection[str]) -> None:
        if name not in known:
            close = [it for it in known if it.endswith(f".{name}")] or difflib.get_close_matches(name[:200], known, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise BadLineError(self.transcript, line, f"{self.chart.name} has no {kind} {name[:80]!r}.{hint}")


class BadLineError(InputError):
    def __init__(self, transcript: Transcript, line: Line, cause: str) -> None:
        super().__init__(f"{transcript.file}:{line.number}: {cause}")


@cache
def _without_services(chart: Chart) -> Chart:
    """Even building a chart's services may connect to something."""
    bare = copy.copy(chart)
    bare.services = None
    return bare


@cache
def _matcher(chart: Chart) -> Service:
    """The sentence encoder's service. It is loaded only once a text needs it."""
    matcher: Service = Driver(_without_services(chart), meaning=True).services[MatchText]
    return matcher


def _traceback(error: Exception) -> str:
    """Without the frames that only lead to the chart's own code."""
    inner = ("turnchart.engine.", "turnchart.hosts.", "transitions.")
    frames = traceback.walk_tb(error.__traceback__)
    kept = ((frame, number) for frame, number in frames if not frame.f_globals.get("__name__", "").startswith(inner))
    return "".join([*traceback.StackSummary.extract(kept).format(), *traceback.format_exception_only(error)]).rstrip()
