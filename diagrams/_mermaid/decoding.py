"""The text of a spec file, however it was saved."""

import re
from pathlib import Path

from turnchart.diagrams._mermaid.preprocessing import unix_newlines
from turnchart.engine import InputError
from turnchart.engine.text import decode

MAX_MEGABYTES = 10
MAX_SIZE = MAX_MEGABYTES * 1_000_000

_DOS_END_OF_FILE = "\x1a"
# Left by saving a terminal's output.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+[mK]")


def read_text(path: Path, encoding: str | None = None) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SIZE + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    refuse_past_limit(len(data), str(path))
    try:
        text = unix_newlines(decode(data, encoding).text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}:{line}: holds a NUL character, so it is not Markdown or Mermaid text")
    return _COLOUR_CODE.sub("", text).removesuffix(_DOS_END_OF_FILE)


def refuse_past_limit(size: int, file: str) -> None:
    if size > MAX_SIZE:
        raise InputError(f"{file}: larger than the limit of {MAX_MEGABYTES} MB for a spec")
