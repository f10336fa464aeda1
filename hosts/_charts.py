"""Finding a chart by the name that a user gave."""

import importlib
import sys
from importlib.metadata import entry_points
from operator import attrgetter
from pathlib import Path

from turnchart.engine import Chart, InputError, TurnchartError

GROUP = "turnchart.charts"


def installed() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def find(name: str) -> object:
    """What an installed chart's name, or `module:attribute`, refers to. The current folder is searched too."""
    if ":" not in name:
        for entry in entry_points(group=GROUP, name=name):
            return entry.load()
        raise InputError(f"There is no chart called {name!r}. Use {', '.join(installed())} or module:attribute.")
    module, _, attribute = name.rpartition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        loaded = importlib.import_module(module.removesuffix(".py").replace("/", "."))
    except TurnchartError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot import {module}: {type(error).__name__}: {error}") from error
    try:
        return attrgetter(attribute)(loaded)
    except AttributeError:
        raise InputError(f"The module {module} has no attribute {attribute!r}.") from None


def find_chart(name: str) -> Chart:
    found = find(name)
    if not isinstance(found, Chart):
        raise InputError(f"{name} is a {type(found).__name__}, not a turnchart Chart.")
    return found
