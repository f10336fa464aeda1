import sys
from functools import cache
from typing import NamedTuple

import pytest
import typer.main

from turnchart.hosts._cli import main

BUILD = cache(typer.main.get_command)


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def commands_built_once(monkeypatch):
    """Building them takes longer than most of these tests."""
    for place in ("typer.main.get_command", "typer.testing._get_command"):
        monkeypatch.setattr(place, BUILD, raising=False)


@pytest.fixture
def turnchart(tmp_path, monkeypatch, capfd):
    """The command, run in this process and in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def turnchart(*arguments):
        monkeypatch.setattr(sys, "argv", ["turnchart", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code, *capfd.readouterr())

    return turnchart
