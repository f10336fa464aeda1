"""A log file as text, however it was compressed or encoded."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from turnchart.engine._errors import InputError
from turnchart.engine.text import decode_stream

STDIN = "-"
_CHUNK = 1 << 20
_PACKED: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_NOT_LOGS = {
    b"PK\x03\x04": "it is a zip archive. Unpack it first",
    b"\x28\xb5\x2f\xfd": "it is compressed with zstd. Pipe it through zstdcat",
    b"SQLite format 3": "it is a database. Give a store with --store",
}


class _Source(io.RawIOBase):
    """Counts what is read. Its first read is a full one, so that even a slow pipe can be peeked at."""

    def __init__(self, stream: Any, progress: Callable[[int], None]) -> None:
        self._stream, self._progress = stream, progress

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self._progress(size)
        return size


def chunks_of(path: str | Path, progress: Callable[[int], None], encoding: str | None) -> Iterator[str]:
    """Text with plain line feeds. `progress` is told the size of each read from the file."""
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
            stream: Any = io.BufferedReader(_Source(file, progress), _CHUNK)
            while unpack := next((it for mark, it in _PACKED.items() if stream.peek(8).startswith(mark)), None):
                stream = stack.enter_context(unpack(stream))
            yield from _decoded(stream, path, encoding)
    except EOFError:
        return  # An archive that is cut short, or is still being written, gives what it holds.
    except (OSError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"the archive is damaged ({error})"
        raise InputError(f"Cannot read the log {path}: {cause}.") from error


def _decoded(stream: Any, path: str | Path, encoding: str | None) -> Iterator[str]:
    start = stream.peek(16)[:16]
    for mark, cause in _NOT_LOGS.items():
        if start.startswith(mark):
            raise InputError(f"Cannot read the log {path}: {cause}.")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in decode_stream(stream, encoding):
        # Rotation by copy and truncate leaves NULs, and so does PowerShell when it appends to a UTF-8 file.
        yield newlines.decode(text.replace("\0", ""))
