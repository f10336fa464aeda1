"""One run of `turnchart replay`: choosing the recordings, replaying each, and acting on the result."""

import bdb
import json
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, redirect_stdout
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from attrs import Factory, define

from turnchart.engine import Chart, InputError
from turnchart.engine.interpreter import Input, Snapshot, Step, step
from turnchart.engine.replay import Recording, Replay, fork, read_store, replay
from turnchart.engine.stores import open_store, redact_location
from turnchart.hosts._options import store_location
from turnchart.hosts._printing import complain, plain
from turnchart.hosts._replay import report
from turnchart.hosts._replay.charts import Charts, location
from turnchart.hosts._replay.emitting import case_of
from turnchart.hosts._replay.reading import LogReader
from turnchart.hosts._replay.timeline import heading, in_json, timeline
from turnchart.hosts._transcripts.writing import transcript_of


@define(kw_only=True)
class Session:
    """The fields are the command's options."""

    reader: LogReader
    store: str | None
    conversation: str | None
    reference: str | None
    seed: str | None
    charts: Sequence[str]
    since: int
    until: int | None
    ignore_wording: bool
    as_json: bool
    timelines: bool
    test_file: Path | None
    transcript_file: Path | None
    html_file: Path | None
    forks: bool
    debug: int | None
    _statuses: Counter[str] = Factory(Counter)
    _from_checkpoints: int = 0

    def list_all(self) -> int:
        for recording in self._recordings():
            listed = report.listing(recording)
            print(json.dumps(listed) if self.as_json else plain(report.listing_line(listed)))
        return 2 if self.reader.malformed else 0

    def replay(self) -> int:
        """Gives the exit status."""
        charts, recordings = Charts(self.charts), self._recordings()
        first = [*islice(recordings, 2)]
        is_alone = len(first) == 1
        if not is_alone and (self.test_file or self.transcript_file or self.html_file or self.forks or self.debug):
            raise InputError("There are several conversations. Choose one of --list with --conversation or --seed.")
        for recording in chain(first, recordings):
            self._replay_one(charts, recording, is_alone)
        if not is_alone:
            self._note(report.summary(self._statuses, self._from_checkpoints))
        if self.charts and len(charts.unused) == len(self.charts):
            raise InputError(
                f"Nothing was replayed against {', '.join(self.charts)}: no conversation is of that chart."
            )
        if self.reader.malformed or self._statuses["fault"]:
            return 2
        return int(self._statuses["same"] < self._statuses.total())

    @property
    def _options(self) -> dict[str, Any]:
        return {"since": self.since, "until": self.until, "ignore_wording": self.ignore_wording}

    def _recordings(self) -> Iterator[Recording]:
        read = self.reader.read if self.reader.logs else partial(read_store, store_location(self.store))
        found = read(conversation=self.conversation, reference=self.reference)
        chosen = (recording for recording in found if self.seed in (None, recording.seed))
        first = next(chosen, None)
        if first is None:
            raise InputError(self._nothing_found())
        return chain([first], chosen)

    def _nothing_found(self) -> str:
        where = ", ".join(self.reader.logs) if self.reader.logs else redact_location(store_location(self.store))
        sought = {"id": self.conversation, "reference": self.reference, "seed": self.seed}
        if wanted := " and ".join(f"the {name} {value!r}" for name, value in sought.items() if value is not None):
            return f"No conversation in {where} has {wanted}. See them all with --list."
        if not self.reader.logs:
            return f"There are no conversations in {where}."
        usable = "usable " if self.reader.malformed else ""
        return f"There are no {usable}turnchart events in {where}. They are logged as JSON."

    def _replay_one(self, charts: Charts, recording: Recording, is_alone: bool) -> None:
        try:
            name, chart = charts.find(recording.chart, is_only=is_alone)
        except InputError as error:
            self._count(Replay(recording, fault=str(error)))
            return
        with redirect_stdout(sys.stderr if self.as_json else sys.stdout):  # A handler may print.
            replayed = replay(chart, recording, stepper=self._step, **self._options)
        if not self.as_json:
            self._show(chart, replayed, in_full=is_alone or self.timelines)
        self._count(replayed)
        if self.debug and all(entry.turn != self.debug for entry in replayed.entries):
            raise InputError(f"The replay never takes turn {self.debug}, so there was nothing to debug.")
        if self.test_file and replayed.snapshot:
            self._emit(self.test_file, name, chart, replayed)
        if self.transcript_file and replayed.snapshot:
            self._write_transcript(self.transcript_file, name, chart, replayed)
        if self.html_file:
            self._write_page(self.html_file, chart, recording)
        if self.forks:
            self._fork(name, chart, replayed)

    def _step(self, chart: Chart, snapshot: Snapshot, input: Input, now: float) -> Step:
        try:
            if snapshot.turn + 1 == self.debug:
                breakpoint()
            return step(chart, snapshot, input, now)
        except bdb.BdbQuit:
            sys.exit()

    def _show(self, chart: Chart, replayed: Replay, *, in_full: bool) -> None:
        verdict = [*report.verdict(chart, replayed)]
        if in_full:
            lines = [*timeline(chart, replayed), ""]
            if self.until is not None and replayed.snapshot:
                lines += [f"The full state at turn {replayed.turn}:", in_json(replayed.snapshot, indent=2), ""]
            print(plain("\n".join([*lines, *verdict, ""])))
        elif replayed.diverged or report.raised_again(replayed):
            print(plain("\n".join([heading(replayed.recording), *verdict, ""])))

    def _count(self, replayed: Replay) -> None:
        self._statuses[report.status(replayed)] += 1
        self._from_checkpoints += replayed.checkpoint is not None
        if self.as_json:
            state = {} if self.until is None else {"snapshot": replayed.snapshot}
            print(json.dumps(report.as_json(replayed) | state))
        if replayed.fault:
            sys.stdout.flush()
            complain(f"Conversation {replayed.recording.conversation!r}: {replayed.fault}")

    def _emit(self, file: Path, name: str, chart: Chart, replayed: Replay) -> None:
        with redirect_stdout(sys.stderr):
            case = case_of(chart, location(name), replayed, self.reference)
        self._write(file, case.source, f" Its last line raises {case.raises} today." if case.raises else " It passes.")

    def _write_transcript(self, file: Path, name: str, chart: Chart, replayed: Replay) -> None:
        with redirect_stdout(sys.stderr):
            text, stop = transcript_of(chart, name, replayed)
        cut = f" It ends before turn {stop}, which a transcript cannot take as it was recorded." if stop else ""
        self._write(file, text, f" It passes.{cut}")

    def _write_page(self, file: Path, chart: Chart, recording: Recording) -> None:
        from turnchart.hosts.web._inspector.report import as_html

        with redirect_stdout(sys.stderr):
            page = as_html(chart, recording, **self._options)
        self._write(file, page)

    def _write(self, file: Path, text: str, remark: str = "") -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        self._note(f"Wrote {file}.{remark}")

    def _fork(self, name: str, chart: Chart, replayed: Replay) -> None:
        if report.status(replayed) not in ("same", "wording"):
            hint = f" To fork before that, pass --until {replayed.turn}." if replayed.turn else ""
            complain(f"Nothing was forked, since the replay stopped early.{hint}")
            return
        if not replayed.recording.owner.isprintable():
            raise InputError("Nothing was forked, since the log's owner is not a name that a store takes.")
        path = store_location(self.store)
        with closing(open_store(path)) as store:
            made = fork(chart, replayed, store)
        if made.turn > replayed.turn:
            self._note(f"A write was under way at turn {replayed.turn}. The fork takes its recorded end.")
        if made.missing_pictures:
            self._note("A log holds no pictures, so a step that needs one will ask for it again.")
        options = {"store": redact_location(path), "owner": replayed.recording.owner, "conversation": made.conversation}
        command = ["turnchart", "run", name, *chain.from_iterable((f"--{key}", it) for key, it in options.items())]
        self._note(f"Forked at turn {made.turn}. Continue with:\n{shlex.join(command)}")

    def _note(self, text: str) -> None:
        print(plain(text), file=sys.stderr if self.as_json else sys.stdout)
