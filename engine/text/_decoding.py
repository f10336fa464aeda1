"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from turnchart.engine._errors import InputError
from turnchart.engine.text._quoting import quoted

_DETECTED = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_32": "UTF-32", "cp1252": "Windows-1252"}
_ADVICE = "If it is text, name its encoding with --encoding, such as utf-16-le, cp1251 or mac_roman."
_BLOCK = 1 << 20
_NOT_ASCII = bytes(range(128, 256))


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The text in `data`, without its byte-order mark, and the encoding that it was read in. Raises InputError.

    With none named, it is UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark.
    """
    name = _known(encoding) if encoding is not None else _detect(data)
    if name is None:
        raise InputError(f"It is not text in UTF-8, UTF-16, UTF-32 or Windows-1252. {_ADVICE}")
    try:
        text = data.decode(name).lstrip("\ufeff")
    except UnicodeError as error:
        raise InputError(f"It is not {name} text, or is damaged or cut short. {_ADVICE}") from error
    if text.count("\0", 0, 1000) * 10 > min(len(text), 1000):
        raise InputError(f"It is binary, or UTF-16 that is cut short or has no byte-order mark. {_ADVICE}")
    return Decoded(text, name)


def decode_stream(stream: io.BufferedIOBase, encoding: str | None = None) -> Iterator[str]:
    """The text of a log or a pipe, in pieces, as it arrives. What cannot be decoded becomes U+FFFD.

    Several programs may have written to it, so unless it is named, UTF-16 or UTF-32, each line has its own encoding.
    """
    name = None if encoding is None else _known(encoding)
    first = stream.read1(_BLOCK)
    marks = (_detect(first[:size]) for size in (4, 2))
    name = name or next((marked for marked in marks if marked in ("UTF-16", "UTF-32")), None)
    blocks = chain([first], iter(partial(stream.read1, _BLOCK), b"") if first else ())
    if name:
        try:
            yield from codecs.iterdecode(blocks, name, "replace")
        except UnicodeError as error:  # These two refuse a stream with no mark, whatever `errors` says.
            raise InputError(f"The text is not {name}: {error}. Try --encoding {name}-le.") from error
        return
    rest = b""
    for block in blocks:
        block = rest + block
        whole = block.rstrip(_NOT_ASCII) or block  # A read may end inside a character.
        rest = block[len(whole) :]
        yield whole.decode() if whole.isascii() else "".join(map(_line, whole.splitlines(keepends=True)))
    yield _line(rest)


def _line(data: bytes) -> str:
    return data.decode() if data.isascii() else data.decode(_detect(data) or "ascii", "replace")


def _detect(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # An empty sample turns off the rating of how much the text looks like prose, which refuses "£5.50" and takes
    # UTF-8's "½ cup" for Windows-1252. All of `data` must still decode: by its mark, else as UTF-8, else as the last.
    # UTF-16 with no mark is left out, since short Windows-1252 text would pass for it.
    best = from_bytes(data, steps=1, chunk_size=0, cp_isolation=[*_DETECTED], preemptive_behaviour=False).best()
    return _DETECTED[best.encoding] if best else None


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"There is no encoding {quoted(encoding)}. Give --encoding a name such as utf-8, cp1251 or mac_roman."
        ) from error
    return encoding
