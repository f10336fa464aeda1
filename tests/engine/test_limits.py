import base64
import json
import struct
import zlib

import pytest

from turnchart.engine import Action, Chart, Transition
from turnchart.engine.testing import Driver


class Note(Action):
    body: object = None


CHART = Chart(
    "c", ["a"], [Transition(name, "a", None) for name in ("submit_text", "submit_image", "note")], actions=[Note]
)


def png(width, height, padding=0):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + bytes(padding)


def picture(data):
    return {"type": "submit_image", "data": base64.b64encode(data).decode()}


def nested(levels):
    return {"type": "note", "body": json.loads("[" * (levels - 1) + "]" * (levels - 1))}


BAD = {
    "broken": (lambda: b"{broken", "not JSON"),
    "blank line": (lambda: b"\n", "not JSON"),
    "not UTF-8": (lambda: b'{"type": "\xff"}', "UTF-8"),
    "a list": (lambda: b"[]", "JSON object"),
    "NaN": (lambda: b'{"type": "note", "body": NaN}', "NaN"),
    "infinity": (lambda: b'{"type": "note", "body": 1e999}', "cannot carry"),
    "half a character": (lambda: b'{"type": "submit_text", "text": "\\ud800"}', "cannot carry"),
    "no type": (lambda: {"text": "hi"}, '"type"'),
    "a list as type": (lambda: {"type": ["note"]}, '"type"'),
    "unknown": (lambda: {"type": "fly"}, "no action called 'fly'"),
    "a misspelt field": (lambda: {"type": "note", "bodi": 1}, "bodi"),
    "a number as text": (lambda: {"type": "submit_text", "text": 7}, "text"),
    "blank text": (lambda: " \n", "empty"),
    "text as turn": (lambda: {"type": "note", "turn": "2"}, "turn"),
    "a long id": (lambda: {"type": "note", "id": "x" * 201}, "id"),
    "long text": (lambda: "x" * 100_001, "100,000"),
    "big": (lambda: {"type": "note", "body": "x" * 2**20}, "1 MB"),
    "deep": (lambda: nested(65), "64 levels"),
    "very deep": (lambda: b"[" * 50_000, "64 levels"),
    "not base64": (lambda: {"type": "submit_image", "data": "%%%"}, "base64"),
    "a bare hash": (lambda: {"type": "submit_image", "picture": "0" * 64}, '"data"'),
    "not a picture": (lambda: picture(b"just some words"), "JPEG, PNG"),
    "a cut picture": (lambda: picture(png(1, 1)[:18]), "JPEG, PNG"),
    "a heavy picture": (lambda: picture(png(10, 10, 25 * 2**20)), "25 MB"),
    "a vast picture": (lambda: picture(png(10_001, 10_000)), "100 megapixels"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_names_its_cause_and_changes_nothing(case):
    make, cause = BAD[case]
    reply = Driver(CHART).send(make())
    assert (reply.outcome, reply.turn) == ("invalid", 1)
    assert cause in reply.text


@pytest.mark.parametrize(
    "make", [lambda: "🍷" * 100_000, lambda: nested(64), lambda: b'\xef\xbb\xbf{"type": "note"}\r\n']
)
def test_input_at_a_limit_is_taken(make):
    assert Driver(CHART).send(make()).outcome == "accepted"


def test_a_picture_is_stored_apart_and_travels_by_its_hash():
    chat, data = Driver(CHART), png(300, 200, 5000)
    chat.send({"type": "submit_image", "data": "data:image/png;base64," + base64.encodebytes(data).decode()})
    assert chat.store.blob("test", chat.data("image")[0]["picture"]) == data
    assert len(chat.store.journal("test")[-1][1]) < 600
