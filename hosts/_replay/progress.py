"""How much of the logs has been read, on stderr. Small logs are read in silence."""

import sys

_MEGABYTE = 1_000_000


class Progress:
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
