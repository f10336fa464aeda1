"""Reading logs for a command: progress and malformed events go to stderr. Small logs are read in silence."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import define

from turnchart.engine import InputError
from turnchart.engine.replay import Recording, read_logs
from turnchart.hosts._printing import complain

_MEGABYTE = 1_000_000
_MOST_COMPLAINTS = 5


@define
class LogReader:
    logs: Sequence[str]
    encoding: str | None = None
    malformed: int = 0

    def read(self, **options: Any) -> Iterator[Recording]:
        """`options` go to `read_logs`."""
        sizes = [Path(log).stat().st_size for log in self.logs if Path(log).is_file()]
        progress = _Progress(sum(sizes) if len(sizes) == len(self.logs) else None)
        found = read_logs(*self.logs, progress=progress, malformed=self._reject, encoding=self.encoding, **options)
        first = next(found, None)
        progress.clear()
        yield from filter(None, [first])
        yield from found

    def _reject(self, error: InputError) -> None:
        self.malformed += 1
        if self.malformed <= _MOST_COMPLAINTS:
            complain(error)


class _Progress:
    def __init__(self, total: int | None) -> None:
        self._total, self._read, self._shown = total, 0, 0
        self._is_live = sys.stderr.isatty()
        self._every = (10 if self._is_live else 50) * _MEGABYTE

    def __call__(self, size: int) -> None:
        self._read += size
        if self._read - self._shown >= self._every:
            self._shown = self._read
            # A search for a reference reads each file twice.
            done = (self._read - 1) % self._total + 1 if self._total else self._read
            of = f" of {self._total // _MEGABYTE:,} MB ({done / self._total:.0%})" if self._total else " MB"
            text = f"Reading: {done // _MEGABYTE:,}{of}"
            print(f"\r\x1b[K{text}" if self._is_live else f"{text}\n", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_live and self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
