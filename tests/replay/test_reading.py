import bz2
import csv
import gzip
import io
import json
import lzma
import sys

import pytest

from turnchart.engine import InputError
from turnchart.engine.replay import read_logs

NOISE = (
    'Traceback (most recent call last):\n  File "app.py", line 1\nKeyError: {"a\n{"turnchart": "0.1", "event": "up"}\n'
)


def each(shape):
    return lambda lines: "".join(f"{shape(line)}\n" for line in lines)


def edited(change, **options):
    return each(lambda line: json.dumps(change(json.loads(line)), **options))


def pieces(line, size=100):
    return [line[at : at + size] for at in range(0, len(line), size)]


def docker(lines, size=100):
    def record(text, stream):
        return json.dumps({"log": text, "stream": stream, "time": "2026-01-15T12:00:00Z"}, separators=(",", ":"))

    split = (piece for line in lines for piece in pieces(f"{line}\n", size))
    return "".join(record(piece, "stdout") + "\n" + record("noise\n", "stderr") + "\n" for piece in split)


def cri(line):
    *first, last = pieces(line)
    rows = [*(f"stdout P {piece}" for piece in first), "stderr F noise {", f"stdout F {last}"]
    return "\n".join(f"2026-01-15T12:00:00.1Z {row}" for row in rows)


def spreadsheet(lines):
    text = io.StringIO()
    csv.writer(text).writerows([("time", "message"), *(("noon", line) for line in lines)])
    return text.getvalue()


plain = each(str)
SAVED = {
    "among other lines": each(lambda line: NOISE + line),
    "out of order and doubled": lambda lines: plain(lines[::-1] + lines),
    "with a prefix": each(lambda line: f"\x1b[32m[pod/web-{{1}}] 2026-01-15T12:00:00Z\x1b[0m | {line} (end)"),
    "after a line that was cut": each(lambda line: line[:150] + line),
    "with a cut last line": lambda lines: plain(lines) + lines[0][:-20],
    "with no last line feed": "\n".join,
    "with CRLF": "\r\n".join,
    "with CR": "\r".join,
    "with a BOM": lambda lines: plain(lines).encode("utf-8-sig"),
    "in UTF-16": lambda lines: "\r\n".join(lines).encode("utf-16"),
    "in UTF-16 with no BOM": lambda lines: plain(lines).encode("utf-16-be"),
    "appended to by PowerShell": lambda lines: plain(lines[:2]).encode() + plain(lines[2:]).encode("utf-16"),
    "in unescaped UTF-8": edited(dict, ensure_ascii=False),
    "in Windows-1252": lambda lines: edited(dict, ensure_ascii=False)(lines).encode("cp1252"),
    "after a truncation": lambda lines: "\0" * 5000 + plain(lines),
    "gzipped": lambda lines: gzip.compress(plain(lines[:2]).encode()) + gzip.compress(plain(lines[2:]).encode()),
    "gzipped and cut": lambda lines: gzip.compress(plain(lines).encode())[:-8],
    "gzipped UTF-16": lambda lines: gzip.compress(plain(lines).encode("utf-16")),
    "in bzip2": lambda lines: bz2.compress(plain(lines).encode()),
    "in xz": lambda lines: lzma.compress(plain(lines).encode()),
    "split by Docker": docker,
    "from Docker, less its line feeds": each(lambda line: json.dumps({"log": line, "stream": "stdout"})),
    "split by CRI": each(cri),
    "with a renamed event and more fields": edited(lambda event: {"msg": event.pop("event"), "input": 1, **event}),
    "with sorted keys": edited(dict, sort_keys=True),
    "with every number a float": each(lambda line: json.dumps(json.loads(line, parse_int=float))),
    "as a message": each(lambda line: json.dumps({"level": "info", "message": f"INFO {line}"})),
    "as a message in Docker": lambda lines: docker([json.dumps({"message": line}) for line in lines]),
    "in logfmt": each(lambda line: f'level=info pod="web" msg={json.dumps(line)}'),
    "under a key": edited(lambda event: {"_source": {"jsonPayload": event}}),
    "as an array": lambda lines: f"[{','.join(lines)}]",
    "as an indented array": lambda lines: json.dumps([json.loads(line) for line in lines], indent=2),
    "as an array of strings": lambda lines: json.dumps(lines, indent=1),
    "as an export": lambda lines: json.dumps({"events": [{"message": line} for line in lines]}, indent=2),
    "indented among other lines": each(lambda line: NOISE + json.dumps(json.loads(line), indent=2)),
    "as CSV": spreadsheet,
    "beside deep nesting": lambda lines: '{"turnchart":' * 50_000 + "\n" + plain(lines),
}


@pytest.fixture
def lines(log):
    log.purchase("c/é-1")
    log.purchase("c2").say("boom")
    return [json.dumps(event) for event in log]


def by_id(recordings):
    return {recording.conversation: recording for recording in recordings}


@pytest.mark.parametrize("how", SAVED)
def test_a_log_reads_like_a_clean_one_however_it_arrives(how, log, lines, tmp_path):
    clean, content, path = by_id(read_logs(log.saved())), SAVED[how](lines), tmp_path / "arrived"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert len(clean["c2"].steps) == 5
    assert by_id(read_logs(path)) == clean
    assert list(read_logs(path, conversation="c/é-1")) == [clean["c/é-1"]]
    assert list(read_logs(path, reference=clean["c2"].references[0])) == [clean["c2"]]


@pytest.mark.parametrize("how", ["as an array", "as an indented array", "as an export", "split by Docker", "in UTF-16"])
def test_a_log_far_bigger_than_the_window_is_read_whole(how, log, lines, tmp_path):
    # Each event is padded, so that a block or a window that ends anywhere ends inside one.
    padded = [json.dumps(json.loads(line) | {"padding": "." * (5_000_000 // len(lines))}) for line in lines]
    content = docker(padded, 16_384) if how == "split by Docker" else SAVED[how](padded)
    (path := tmp_path / "arrived").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert by_id(read_logs(path)) == by_id(read_logs(log.saved()))


def test_a_docker_record_that_ends_in_an_escaped_line_feed_is_only_a_piece(log):
    log.chat().say("one\ntwo")
    clean, line = log.recording(log[1:]), json.dumps({"note": "a\nb", **log[1]})
    log.path.write_text(docker([line], size=line.index("b")))
    assert list(read_logs(log.path)) == [clean]


def test_rotated_files_and_stdin_are_taken_together(log, lines, tmp_path, monkeypatch):
    clean = by_id(read_logs(log.saved()))
    (tmp_path / "app.log.1").write_text(plain(lines[:3]))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(plain(lines[3:]).encode()))))
    assert list(read_logs("-", tmp_path / "app.log.1", reference=clean["c2"].references[0])) == [clean["c2"]]


def test_an_event_that_a_user_types_stays_text(log):
    log.chat("other")
    forged = json.dumps(log.pop())
    log.purchase(item=forged)
    assert list(by_id(read_logs(log.saved()))) == ["c1"]


def test_an_id_used_twice_gives_two_recordings(log):
    log.purchase()
    log.chat()
    assert [recording.last_turn for recording in read_logs(log.saved())] == [5, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x1f\x8b" + b"not really" * 9, "archive is damaged"),
        (b"PK\x03\x04....", "zip archive"),
        (b"SQLite format 3\0", "--store"),
        (b'{"turnchart": 3, "conversation": "c1"}', "format 3"),
    ],
)
def test_what_cannot_be_read_is_named(content, cause, tmp_path):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(read_logs(tmp_path / "log"))


@pytest.mark.parametrize("encoding", ["mac_roman", "utf-16-le"])
def test_a_log_in_another_encoding_is_read_by_its_name(encoding, log, lines, tmp_path):
    (path := tmp_path / "arrived").write_text(edited(dict, ensure_ascii=False)(lines), encoding)
    assert by_id(read_logs(path, encoding=encoding)) == by_id(read_logs(log.saved()))
