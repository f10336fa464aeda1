"""The chart to replay a recording against. What a log names is only ever looked up among the installed charts."""

from collections.abc import Sequence
from importlib.metadata import entry_points

from turnchart.engine import Chart, InputError
from turnchart.hosts._charts import GROUP, find_chart, installed


class Charts:
    """A chart that is given stands in for the one of its name.

    One given alone also serves any that is not installed, and the only conversation whatever its chart.
    """

    def __init__(self, given: Sequence[str]) -> None:
        self._installed = installed()
        found = [(name, find_chart(name)) for name in given]
        self._known = {chart.name: (name, chart) for name, chart in found}
        self._alone = found[0] if len(found) == 1 else None
        self.unused = [*given]

    def find(self, logged: str, *, is_only: bool) -> tuple[str, Chart]:
        """The chart's name on the command line, and the chart."""
        name, chart = self._alone if self._alone and is_only else self._for_name(logged)
        self.unused = [other for other in self.unused if other != name]
        return name, chart

    def _for_name(self, logged: str) -> tuple[str, Chart]:
        if logged in self._known:
            return self._known[logged]
        if self._alone and not (logged in self._installed and self._alone[1].name in self._installed):
            return self._alone
        if logged not in self._installed or ":" in logged:
            raise InputError(f"Its chart {logged!r:.80} is not installed. Name it with --chart module:attribute.")
        return self._known.setdefault(logged, (logged, find_chart(logged)))


def location(name: str) -> tuple[str, str]:
    """The module and attribute of a chart that was found under this name."""
    for entry in entry_points(group=GROUP, name=name):
        return entry.module, entry.attr
    module, _, attribute = name.rpartition(":")
    return module.removesuffix(".py").replace("/", "."), attribute
