"""The text of a spec file, however it was saved."""

import codecs
import re
from pathlib import Path

from turnchart.diagrams._mermaid.preprocessing import unix_newlines
from turnchart.engine import InputError

MAX_MEGABYTES = 10
MAX_SIZE = MAX_MEGABYTES * 1_000_000

# UTF-32 comes first, since its mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32LE"),
    (codecs.BOM_UTF32_BE, "UTF-32BE"),
    (codecs.BOM_UTF16_LE, "UTF-16LE"),
    (codecs.BOM_UTF16_BE, "UTF-16BE"),
)
_SAMPLE = 4096
_DOS_END_OF_FILE = "\x1a"
# Left by saving a terminal's output.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+[mK]")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SIZE + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    refuse_past_limit(len(data), str(path))
    encoding = _wide_encoding(data)
    text = unix_newlines(_decode_wide(data, encoding, path) if encoding else _decode_narrow(data, path))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}:{line}: holds a NUL character, so it is not Markdown or Mermaid text")
    return _COLOUR_CODE.sub("", text).lstrip("\ufeff").removesuffix(_DOS_END_OF_FILE)


def refuse_past_limit(size: int, file: str) -> None:
    if size > MAX_SIZE:
        raise InputError(f"{file}: larger than the limit of {MAX_MEGABYTES} MB for a spec")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each ASCII character.
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "UTF-16LE"), (even, odd, "UTF-16BE")):
        if high.count(0) > len(high) / 4 + 10 * low.count(0):
            return encoding
    return None


def _decode_wide(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding).count("\n") + 1
        raise InputError(f"{path}:{line}: damaged {encoding} text ({error.reason})") from None


def _decode_narrow(data: bytes, path: Path) -> str:
    """UTF-8, else Windows-1252. Each line decides for itself, since two editors may have had a hand in one file."""
    lines = []
    for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True), 1):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode("cp1252", errors="replace"))
            if "\ufffd" in lines[-1]:
                raise InputError(f"{path}:{number}: not text in UTF-8, UTF-16 or Windows-1252") from None
    return "".join(lines)
