"""A recording, taken through a chart's pure step again. No store, service or model is touched."""

import json
import traceback
from collections.abc import Callable, Mapping
from typing import Any, Literal

from attrs import Factory, define, evolve, frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._codec import dumps
from turnchart.engine._errors import ConversationError
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.compacting import expand
from turnchart.engine._interpreter.record import Record, record_of
from turnchart.engine._interpreter.snapshot import Snapshot
from turnchart.engine._interpreter.step import Input, Step, step, unstarted
from turnchart.engine._interpreter.upgrade import MIGRATE, snapshot_for
from turnchart.engine.replay._comparing import Difference, compare_snapshots, compare_steps
from turnchart.engine.replay._recording import Recording

Stepper = Callable[[Chart, Snapshot, Input, float], Step]
Dumped = Mapping[str, Any]
_VALUES = frozenset({"effect", "messages", "context", "notes", "understood", "wording", "chips"})
"""The parts of a record that may repeat what a user or a service gave."""


@frozen(kw_only=True)
class Entry:
    """One input, and what today's code does with it. Everything in it is JSON."""

    turn: int
    at: float
    input: Input
    before: Dumped
    """The snapshot that the input met."""
    outcome: str
    """The step's outcome; `failed` if it raised."""
    record: Record = Factory(dict)
    """Path, messages, effect, timers and change in context. Empty unless the input is accepted."""
    guards: tuple[tuple[str, bool], ...] = ()
    raised: str | None = None
    """The type of the exception."""
    traceback: str | None = None
    reference: str | None = None
    """Set if the input raised in production."""


@frozen
class Divergence:
    turn: int
    kind: Literal["behaviour", "wording", "raises", "no_longer_raises"]
    differences: tuple[Difference, ...]


@define
class Replay:
    recording: Recording
    snapshot: Dumped | None = None
    """After the last turn whose behaviour agrees with the recording."""
    entries: list[Entry] = Factory(list)
    """The timeline. If behaviour diverges, its last entry is the step that does."""
    checkpoint: int | None = None
    """The turn of the checkpoint that it starts from, if not from the start."""
    diverged: Divergence | None = None
    """The first change of behaviour or, if there is none, of wording."""
    fault: str | None = None
    """Why the recording could not be followed to its end."""
    reworded: list[int] = Factory(list)
    redacted_from: int | None = None
    """From this turn on the inputs are not the real ones, so values are not compared."""
    migrated_at: int | None = None
    """The turn of the migration that it starts from. The turns before it ran on an earlier chart."""

    @property
    def turn(self) -> int:
        return int(self.snapshot.get("turn", 0)) if self.snapshot else 0

    @property
    def state(self) -> str | None:
        return str(self.snapshot["state"]) if self.snapshot and self.turn else None


class _FaultError(Exception):
    pass


class _DivergedError(Exception):
    def __init__(self, divergence: Divergence) -> None:
        self.divergence = divergence


def replay(
    chart: Chart,
    recording: Recording,
    *,
    since: int = 0,
    until: int | None = None,
    ignore_wording: bool = False,
    stepper: Stepper = step,
) -> Replay:
    """Replay as far as turn `until`, from the start or else the first checkpoint at or after turn `since`.

    `stepper` stands in for the pure step, for a debugger or a tracer.
    """
    player = _Player(chart, recording, ignore_wording, stepper)
    result = player.result
    try:
        player.play(since, until)
    except _FaultError as fault:
        result.fault = str(fault)
    except _DivergedError as stopped:
        if result.redacted_from is None:
            result.diverged = stopped.divergence
        else:
            result.fault = (
                f"Turn {stopped.divergence.turn} goes differently, but the input was redacted from turn "
                f"{result.redacted_from} on, so the code may not be the cause."
            )
    return result


class _Player:
    def __init__(self, chart: Chart, recording: Recording, ignore_wording: bool, stepper: Stepper) -> None:
        self.chart, self.recording, self.ignore_wording, self.stepper = chart, recording, ignore_wording, stepper
        self.result = Replay(recording)
        self.dumped: Dumped = {}

    def play(self, since: int, until: int | None) -> None:
        last = self.recording.last_turn
        self._begin(since, last if until is None else until)
        self.result.snapshot = self.dumped
        while (turn := self.result.turn + 1) <= (last + 1 if until is None else until):
            for failure in self.recording.failures.get(turn, ()):
                if turn == self.result.migrated_at or not _is_migration(failure):
                    self._repeat_failure(turn, failure)
            if turn > last:
                return
            self._repeat_step(turn)
            self.result.snapshot = self.dumped

    def _begin(self, since: int, until: int) -> None:
        recording = self.recording
        if self._begin_at_migration(since, until):
            return
        if since <= 1 and (1 in recording.steps or 1 in recording.failures):
            forks = [record["fork"] for _, record in sorted(recording.steps.items()) if "fork" in record]
            seed = forks[0]["seeds"][0] if forks else recording.seed
            self.dumped = json.loads(dumps(snapshots.dump(self.chart, unstarted(self.chart, seed))))
            return
        turn = min((turn for turn in recording.checkpoints if turn >= since), default=None)
        if turn is None or turn > until:
            if since > 1:
                raise _FaultError(f"There is no checkpoint from turn {since} to turn {until}.")
            usable = "no checkpoint follows" if turn is None else f"the first checkpoint is at turn {turn}"
            raise _FaultError(f"{self._missing(1)}, and {usable}. Add the older logs.")
        try:
            # The turns that follow are tried on today's chart whatever their version, and so is the checkpoint.
            checkpoint = {**recording.checkpoints[turn], "version": self.chart.version}
            self.dumped = snapshots.dump(self.chart, snapshots.load(self.chart, checkpoint))
        except (ConversationError, TypeError) as error:
            raise _FaultError(f"The checkpoint at turn {turn} cannot be used. {error}") from error
        self.result.checkpoint = turn
        self._note_redaction(turn, "checkpoint" in recording.redacted.get(turn, ()))

    def _begin_at_migration(self, since: int, until: int) -> bool:
        """Start with the last migration that this chart could have made, or with one that raised and never ended."""
        recording, last = self.recording, self.recording.last_turn
        raised = [failure for failure in recording.failures.get(last + 1, ()) if _is_migration(failure)]
        if raised and until >= last and (stored := raised[0]["input"]["snapshot"])["version"] <= self.chart.version:
            self.dumped, self.result.checkpoint, self.result.migrated_at = stored, last, last + 1
            return True
        made = (turn for turn, it in recording.steps.items() if _is_migration(it) and not self._is_later(it))
        turn = max((turn for turn in made if since <= turn <= until), default=None)
        if turn is None:
            return False
        self.dumped, self.result.migrated_at = recording.steps[turn]["input"]["snapshot"], turn
        self._repeat_step(turn)
        self.result.checkpoint = turn
        recording.checkpoints.setdefault(turn, dict(self.dumped))
        return True

    def _is_later(self, recorded: Record) -> bool:
        return bool(recorded.get("version", 1) > self.chart.version)

    def _repeat_failure(self, turn: int, failure: Record) -> None:
        entry, _ = self._take(turn, failure)
        self.result.entries.append(evolve(entry, reference=failure["reference"]))
        if entry.raised != failure["raised"]:
            self._note_redaction(turn, failure["redacted"])
            difference = Difference("outcome", f"raised {failure['raised']}", _outcome(entry))
            raise _DivergedError(Divergence(turn, "raises" if entry.raised else "no_longer_raises", (difference,)))

    def _repeat_step(self, turn: int) -> None:
        recorded, hidden = self._recorded(turn), self.recording.redacted.get(turn, set())
        if _is_migration(recorded) and self._is_later(recorded):
            raise _FaultError(
                f"Turn {turn} migrates to version {recorded['version']} of {self.chart.name}, and this is version "
                f"{self.chart.version}. Replay the rest against that chart."
            )
        self._note_redaction(turn, "input" in hidden)
        try:
            recorded = expand(recorded, self.dumped) if "edits" in recorded else recorded
        except ValueError as error:
            if self.result.redacted_from is None:
                raise _FaultError(f"The edits of turn {turn} do not fit the state before it.") from error
        entry, after = self._take(turn, recorded)
        self.result.entries.append(entry)
        if entry.outcome != "accepted":
            difference = Difference("outcome", f"accepted, to {recorded['after']}", _outcome(entry))
            raise _DivergedError(Divergence(turn, "raises" if entry.raised else "behaviour", (difference,)))
        if fork := recorded.get("fork"):
            entry.record["fork"], after = fork, forked(after, fork)
        if self.result.redacted_from is not None:
            hidden = hidden | _VALUES | {"checkpoint"}
        differences = tuple(compare_steps(recorded, entry.record, self.dumped["context"], hidden))
        if turn in self.recording.checkpoints and "checkpoint" not in hidden and _only_wording(differences):
            differences += tuple(compare_snapshots(self.recording.checkpoints[turn], after))
        if not _only_wording(differences):
            raise _DivergedError(Divergence(turn, "behaviour", differences))
        if differences:
            self.result.reworded.append(turn)
            if not (self.ignore_wording or self.result.diverged):
                # Replay goes on, since a change of behaviour further on matters more.
                self.result.diverged = Divergence(turn, "wording", differences)
        self.dumped = after

    def _take(self, turn: int, recorded: Record) -> tuple[Entry, Dumped]:
        """Like the dispatcher, this loads the snapshot from JSON and saves it again, and counts that as the step."""
        chart, before, input, at = self.chart, self.dumped, recorded["input"], recorded["at"]
        try:
            taken = self.stepper(chart, snapshot_for(input, chart, before), input, at)
            after, record = before, {}
            if taken.outcome == "accepted":
                after = snapshots.dump(chart, taken.snapshot)
                record = record_of(chart, before, after, input, at, taken)
                if record != recorded:  # Otherwise both are plain JSON already.
                    after, record = json.loads(dumps([after, record]))
        except Exception as error:
            trace = "".join(traceback.format_exception(error))
            failed = Entry(turn=turn, at=at, input=input, before=before, outcome="failed", traceback=trace)
            return evolve(failed, raised=type(error).__name__), before
        entry = Entry(
            turn=turn, at=at, input=input, before=before, outcome=taken.outcome, record=record, guards=taken.guards
        )
        return entry, after

    def _recorded(self, turn: int) -> Record:
        recording = self.recording
        if turn in recording.conflicts:
            raise _FaultError(f"There are two different records of turn {turn}. Do two stores share this log?")
        if turn not in recording.steps:
            later = min((known for known in recording.checkpoints if known >= turn), default=None)
            raise _FaultError(
                f"{self._missing(turn)}." + (f" The next checkpoint is at turn {later}." if later else "")
            )
        return recording.steps[turn]

    def _missing(self, first: int) -> str:
        last = min((turn - 1 for turn in self.recording.steps if turn > first), default=self.recording.last_turn)
        return f"Turn {first} is missing" if last <= first else f"Turns {first} to {last} are missing"

    def _note_redaction(self, turn: int, is_redacted: bool) -> None:
        if is_redacted and self.result.redacted_from is None:
            self.result.redacted_from = turn


def forked(snapshot: Dumped, fork: Mapping[str, Any]) -> Dumped:
    """A snapshot as its fork takes it up: under a new seed, and with its deadlines moved."""
    return {**snapshot, "seed": fork["seeds"][1], **({"timers": fork["timers"]} if fork["timers"] else {})}


def _is_migration(record: Record) -> bool:
    return bool(record["input"]["kind"] == MIGRATE)


def _only_wording(differences: tuple[Difference, ...]) -> bool:
    return all(difference.is_wording for difference in differences)


def _outcome(entry: Entry) -> str:
    if entry.raised:
        return f"raised {entry.raised}"
    return f"accepted, to {entry.record['after']}" if entry.record else entry.outcome
