import io

import pytest

from turnchart.engine import InputError
from turnchart.engine.text import counted, decode, decode_stream, listed

WESTERN = [
    "",
    "é",
    "café",
    "£5.50\n",
    "½ cup\n ",
    "€;€;€\n",
    "ÉTÉ",
    "“¿qué?” — …",
    "charset=utf-8 é",
    "a\n" * 9000 + "é",
]
WORLDLY = ["👍", "确认\n", "Красное", "┌─┐", "encoding: cp1252 é"]


class Pipe(io.BytesIO):
    """Gives one write at each read, and fails if it is read before that write is wanted."""

    def __init__(self, *writes):
        self.writes = list(writes)

    def read1(self, size):
        return self.writes.pop(0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_and_odd_texts_are_read_as_they_were_saved(encoding):
    texts = WESTERN if encoding == "cp1252" else WESTERN + WORLDLY
    assert [decode(text.encode(encoding)).text for text in texts] == texts
    assert ["".join(decode_stream(io.BytesIO(text.encode(encoding)))).lstrip("\ufeff") for text in texts] == texts


def test_the_encoding_that_was_read_is_given():
    assert decode("é".encode("cp1252")) == ("é", "Windows-1252")
    assert decode("é".encode("mac_roman"), "mac_roman") == ("é", "mac_roman")


@pytest.mark.parametrize("name", ["klingon", "", "base64", "a\0b"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="There is no encoding"):
        decode(b"text", name)
    with pytest.raises(InputError, match="There is no encoding"):
        next(decode_stream(Pipe(), name))


def test_a_wrongly_named_encoding_is_refused():
    with pytest.raises(InputError, match="not utf-8 text"):
        decode("café".encode("cp1252"), "utf-8")
    with pytest.raises(InputError, match="utf-16-le"):
        list(decode_stream(io.BytesIO("café".encode("utf-16-le")), "utf-16"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_line_is_given_without_waiting_for_the_next(encoding):
    assert next(decode_stream(Pipe("sí\n".encode(encoding)))) == "sí\n"


def test_a_stream_may_mix_encodings_and_break_inside_a_character():
    pipe = Pipe(b"plain\n", b"caf\xc3", b"\xa9\n\x805\n", b"\x81\n", b"")
    assert "".join(decode_stream(pipe)) == "plain\ncafé\n€5\n\ufffd\n"


def test_lists_and_counts_read_as_english():
    assert [listed("abcde"[:n], 3) for n in (0, 1, 3, 5)] == ["", "a", "a, b and c", "a, b and 3 more"]
    assert [counted(1, "row"), counted(1200, "story"), counted(0, "day")] == ["1 row", "1,200 stories", "0 days"]
