"""The `turnchart` command, as it is installed."""

import sysconfig
from importlib.metadata import entry_points
from pathlib import Path

PROGRAM = str(Path(sysconfig.get_path("scripts"), "turnchart"))
main = entry_points(group="console_scripts")["turnchart"].load()


def installed_charts():
    return {entry.name: entry.load() for entry in entry_points(group="turnchart.charts")}
