import sys
from typing import NamedTuple

import pytest

from support.command import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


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
