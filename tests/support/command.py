"""The `turnchart` command, as it is installed."""

import io
import sys
import sysconfig
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

PROGRAM = str(Path(sysconfig.get_path("scripts"), "turnchart"))
main = entry_points(group="console_scripts")["turnchart"].load()


class Printed(NamedTuple):
    out: str
    err: str


def command(*words, status=0):
    """Runs it in this process."""
    with (
        patch.object(sys, "argv", ["turnchart", *map(str, words)]),
        redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as out,
        redirect_stderr(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as err,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    printed = Printed(out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
    assert (ended.value.code or 0) == status, printed
    return printed


def typing(lines):
    """A stdin that takes each of `lines` only once the command has answered the one before."""

    class Keyboard(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            line = next(lines, "").encode()
            buffer[: len(line)] = line
            return len(line)

    return io.TextIOWrapper(io.BufferedReader(Keyboard()))


def installed_charts():
    return {entry.name: entry.load() for entry in entry_points(group="turnchart.charts")}
