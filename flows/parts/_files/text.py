"""Text files, in whichever encoding they were saved."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from turnchart.engine import InputError

_SAMPLE = 1 << 16
_LONGEST_QUOTE = 40
# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff", b"SQLite format 3\0")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# A byte that is not UTF-8 is decoded as one of these, and read afterwards. So a file may mix two encodings.
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_LONGEST_ACCENT_RUN = 3
# Mac Roman's small accented letters, which Windows-1252 leaves empty or gives to signs such as ‰.
_MAC_LETTERS = re.compile("[A-Za-z][\udc87-\udc89\udc8d\udc8f\udc90\udc9d]|[a-z]\udc8e")
# Central European letters, which Windows-1252 gives to signs that no word holds.
_OTHER_LETTERS = re.compile("[a-z][\udcb3\udcb9\udcbe\udcbf][a-z]")


def head(file: Path) -> bytes:
    """The first bytes of a file, which must be there, readable and not empty."""
    try:
        if file.exists() and not file.is_file():
            raise InputError("It is a folder, not a file." if file.is_dir() else "It is not a regular file.")
        with file.open("rb") as stream:
            start = stream.read(_SAMPLE)
    except FileNotFoundError as error:
        raise InputError("There is no such file.") from error
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    if not start:
        raise InputError("It is empty.")
    return start


def read_lines(file: Path, longest: int = 1_000_000) -> Iterator[str]:
    """The lines of a UTF-8, UTF-16, UTF-32, Windows-1252 or Mac Roman file, each ending in a plain line feed if any."""
    for number, line in enumerate(_pieces(file, longest + 1), 1):
        if len(line) > longest:
            raise InputError(f"Line {number} is longer than {longest:,} characters.")
        yield line


def read_text(file: Path, longest: int) -> str:
    """A whole file, decoded as `read_lines` does."""
    head(file)
    if file.stat().st_size > longest:
        raise InputError(f"It is larger than {longest // 1_000_000} MB.")
    return "".join(_pieces(file, longest))


def first_character(file: Path) -> str:
    """The first that is not white space, to tell formats apart. Only the start of the file is looked at."""
    start = head(file)
    if start.startswith(_BINARY_STARTS):
        return ""
    return start.decode(_encoding(start), "ignore").lstrip("\ufeff \t\r\n")[:1]


def quoted(text: str) -> str:
    """A file's text made fit for a message: short, and with nothing that a terminal would obey."""
    shown = "".join(char if char.isprintable() else " " for char in text[:_LONGEST_QUOTE])
    return f'"{shown}{"..." if len(text) > _LONGEST_QUOTE else ""}"'


def _pieces(file: Path, size: int) -> Iterator[str]:
    start = head(file)
    encoding = _encoding(start)
    legacy = "mac_roman" if _MAC_LETTERS.search(start.decode("utf-8", "surrogateescape")) else "cp1252"
    try:
        with file.open(encoding=encoding, errors="surrogateescape" if encoding == "utf-8" else "strict") as stream:
            for number, line in enumerate(iter(partial(stream.readline, size), ""), 1):
                yield line if line.isascii() else _mended(line.lstrip("\ufeff"), legacy, number)
    except UnicodeError as error:
        raise InputError(f"It starts as {encoding.upper()} text, but is damaged or cut short.") from error
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error


def _encoding(start: bytes) -> str:
    if marked := next((name for mark, name in _MARKS.items() if start.startswith(mark)), None):
        return marked
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    if start.startswith(_BINARY_STARTS) or len(_CONTROL_BYTES.findall(start)) > 2 + len(start) / 20:
        raise InputError("It is a binary file, not text.")
    return "utf-8"


def _mended(line: str, legacy: str, number: int) -> str:
    def decoded(run: re.Match[str]) -> str:
        text = run[0].encode("utf-8", "surrogateescape").decode(legacy, "replace")
        if "\ufffd" in text or sum(map(str.isalpha, text)) > _LONGEST_ACCENT_RUN:
            raise _unknown_encoding(number)
        return text

    if _OTHER_LETTERS.search(line):
        raise _unknown_encoding(number)
    return _STRAY_BYTES.sub(decoded, line)


def _unknown_encoding(line: int) -> InputError:
    return InputError(f"Line {line} is in an encoding other than Unicode or Windows-1252. Save the file as UTF-8.")
