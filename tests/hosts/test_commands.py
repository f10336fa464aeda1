import json

import pytest

from turnchart.engine.limits import MAX_LINE

ADD = "Penfolds Grange 2016\r\nyes\n1\n\nRack A\n\n\n\n2\n"


def replies(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_piped_lines_add_a_bottle_that_exports_and_imports(turnchart, tmp_path):
    printed = turnchart("run", "wine", stdin="\ufeff" + ADD).out
    assert "[1] Correct  [2] Not Correct" in printed
    (tmp_path / "cellar.json").write_text(exported := turnchart("export", "wine").out, encoding="utf-8")
    assert [bottle["location"] for bottle in json.loads(exported)["bottles"]] == ["Rack A"]
    turnchart("import", "wine", "cellar.json", "--owner", "bo", "--dry-run")
    assert json.loads(turnchart("export", "wine", "--owner", "bo").out)["bottles"] == []
    turnchart("import", "wine", "cellar.json", "--owner", "bo")
    assert turnchart("export", "wine", "--owner", "bo").out == exported


def test_control_characters_do_not_reach_the_terminal(turnchart):
    printed = turnchart("run", "wine", stdin="\x1b]0;title\x07\x9b\n").out
    assert r"\x1b]0;title\x07\x9b" in printed


def test_a_line_in_a_windows_encoding_is_read(turnchart):
    assert "> Château Margaux 2015" in turnchart("run", "wine", stdin="Château Margaux 2015\n".encode("cp1252")).out


def test_a_pictures_path_sends_the_picture(turnchart, tmp_path):
    (tmp_path / "my label.jpg").write_text("not really a picture")
    printed = turnchart("run", "wine", stdin="'my label.jpg'\nmy\\ label.jpg\nmy label.jpg\nmissing.png\n")
    assert printed.out.count("not a picture that I can read") == 3
    assert "missing.png: No such file" in printed.err


def test_the_line_protocol_answers_every_line_once(turnchart):
    lines = [
        '{"type": "submit_text", "text": "Penfolds Grange 2016"}',
        "",
        "x" * (MAX_LINE + 400),
        '{"type": "cancel"}',
        '{"type": "correct"}',
    ]
    answered = replies(turnchart("run", "wine", "--json", stdin="\n".join(lines)))
    assert [reply["outcome"] for reply in answered] == [
        "accepted",
        "accepted",
        "invalid",
        "invalid",
        "accepted",
        "accepted",
    ]
    assert answered[1]["chips"][0] == {"label": "Correct", "action": {"type": "correct", "turn": 3}, "primary": True}
    assert answered[1]["messages"][0] == {
        "role": "user",
        "category": "text",
        "text": "Penfolds Grange 2016",
        "data": {"text": "Penfolds Grange 2016"},
    }


def test_a_later_now_expires_the_question_before_the_opening_reply(turnchart, tmp_path):
    (tmp_path / "timed.py").write_text(
        "from turnchart.engine import *\n"
        "chart = Chart('timed', [State('asking', timeout=60), 'over'], [['timeout', 'asking', 'over']])"
    )
    times = ["2030-01-01T12:00:00", "2030-01-01T13:00:30+01:00", "2030-01-01T12:01:30Z"]
    opened = [
        replies(turnchart("run", "timed:chart", "--json", "--conversation", "c", "--now", now))[0] for now in times
    ]
    assert [reply["state"] for reply in opened] == ["asking", "asking", "over"]


def test_conversations_are_listed_deleted_and_pruned(turnchart):
    for name, owner in [("first", "local"), ("second", "local"), ("bos", "bo")]:
        turnchart("run", "wine", "--conversation", name, "--owner", owner)
    assert [line.split("\t")[0] for line in turnchart("conversations", "list").out.splitlines()] == ["second", "first"]
    turnchart("conversations", "delete", "bos", status=2)
    turnchart("conversations", "delete", "first")
    assert [turnchart("conversations", "prune", "--days", days).out[-2] for days in (1, 0)] == ["0", "2"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["run", "beer"], "no chart called 'beer'"),
        (["run", "nowhere:chart"], "Cannot import nowhere"),
        (["run", "json:nothing"], "no attribute 'nothing'"),
        (["run", "json:loads"], "not a turnchart Chart"),
        (["run", "wine", "--now", "teatime"], "ISO time"),
        (["run", "wine", "--store", "."], "it is a folder"),
        (["run", "wine", "--log", "."], "Cannot write the log"),
        (["run", "wine", "--conversation", "a\nb"], "printable"),
        (["import", "wine", "absent.csv"], "absent.csv"),
        (["export", "wine", "--format", "pdf"], "pdf"),
    ],
)
def test_bad_usage_is_one_line_that_names_the_cause(turnchart, args, cause):
    printed = turnchart(*args, status=2)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


@pytest.mark.parametrize(("encoding", "options"), [("utf-16", []), ("mac_roman", ["--encoding", "mac_roman"])])
def test_piped_lines_and_imports_take_the_same_encodings(turnchart, tmp_path, encoding, options):
    assert "> Château X\n" in turnchart("run", "wine", *options, stdin="Château X\r\n".encode(encoding)).out
    (tmp_path / "cellar.csv").write_text("Producer,Wine\nChâteau X,Rosé\n", encoding)
    report = turnchart("import", "wine", "cellar.csv", *options).out
    assert f"read as {encoding}. if it is in another encoding, give --encoding" in report.lower()
    assert "Rosé" in turnchart("export", "wine").out
    assert "no encoding" in turnchart("import", "wine", "cellar.csv", "--encoding", "klingon", status=2).err


def test_an_import_that_knows_nothing_of_encodings_still_runs(turnchart, tmp_path):
    (tmp_path / "plain_import.py").write_text(
        "from turnchart.engine import Chart\n"
        "class Data:\n"
        "    def load(self, owner, file, *, dry_run=False, progress=None): return 'loaded'\n"
        "chart = Chart('plain', ['idle'], [], data=lambda setup: Data())\n"
    )
    assert turnchart("import", "plain_import:chart", "file").out == "loaded\n"
    assert "no --encoding" in turnchart("import", "plain_import:chart", "file", "--encoding", "cp850", status=2).err
