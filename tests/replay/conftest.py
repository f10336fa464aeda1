import json
import sys
from types import SimpleNamespace

import pytest

from support import shop
from support.command import main
from turnchart.engine.replay import read_logs
from turnchart.engine.testing import Driver


class Logbook(list):
    """A logger that keeps its events as they would come back from a file."""

    def __init__(self, path):
        self.path = path

    def info(self, event, /, **fields):
        self.append(json.loads(json.dumps({**fields, "event": event})))

    error = info

    def chat(self, conversation="c1", chart=shop.chart, services=None, **options):
        return Driver(chart, services, log=self, conversation=conversation, raises=False, **options)

    def purchase(self, conversation="c1", item="Rosé {tea}", **options):
        """Five turns: start, the item, its price, Buy, and the charge."""
        chat = self.chat(conversation, **options)
        chat.say(item)
        chat.resolve(50)
        chat.tap("Buy")
        chat.resolve()
        return chat

    def saved(self, events=None):
        self.path.write_text("".join(f"{json.dumps(event)}\n" for event in (self if events is None else events)))
        return self.path

    def recording(self, events=None):
        [recording] = read_logs(self.saved(events))
        return recording


@pytest.fixture
def log(tmp_path):
    return Logbook(tmp_path / "app.log")


@pytest.fixture
def replay_command(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("TURNCHART_STORE", str(tmp_path / "default.db"))

    def run(*args, chart="support.shop:chart", status=0):
        options = ["--chart", chart] if chart else []
        monkeypatch.setattr(sys, "argv", ["turnchart", "replay", *map(str, args), *options])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, out + err
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in args else None
        return SimpleNamespace(out=out, err=err, lines=lines)

    return run
