"""How long the diagram tools take on one sheet of 2,000 wired items, stored in a SQLite file.

Run: python benchmarks/sld.py. Each time is the median of five whole calls, with loading and saving.
"""

import statistics
import tempfile
import time
from collections import deque
from itertools import count
from pathlib import Path

from turnchart.flows._sld.data import SldData
from turnchart.flows._sld.library import KINDS
from turnchart.flows._sld.store import Projects
from turnchart.flows.parts.database import Database

FEEDS = {
    "Source": "VTPN",
    "VTPN": "HTPN",
    "HTPN": "SPN DB",
    "SPN DB": "Point Switch Board",
    "Point Switch Board": "Bulb",
}
keys = map(str, count())


def building(size):
    """The operations that build a tree of `size` items, a level at a time."""
    operations = [{"tool": "add_item_to_diagram", "itemName": "Source", "alias": "0"}]
    free = deque([("0", "out", "VTPN")])
    for alias in map(str, range(1, size)):
        source, point, name = free.popleft()
        ends = {"sourceItemId": source, "sourcePointKey": point, "targetItemId": alias, "targetPointKey": "in"}
        properties = {"Way": "12"} if name == "VTPN" else {}
        operations += [{"tool": "add_item_to_diagram", "itemName": name, "alias": alias, "properties": properties}]
        operations += [{"tool": "connect_items", **ends}]
        kind = KINDS[name]
        free.extend((alias, out, FEEDS[name]) for out in kind.build(kind.configured(properties)).outs)
    return operations


def main(size):
    with tempfile.TemporaryDirectory() as folder:
        database = Database(str(Path(folder) / "store.db"))
        projects, data, file = Projects(database), SldData(database), Path(folder) / "export.json"

        def call(tool, **args):
            key = next(keys)
            [result] = projects.run("owner", key, key, [(tool, args)])
            assert "error" not in result, result["error"]

        def measure(name, work, *, undone=False):
            times = []
            for _ in range(5):
                start = time.perf_counter()
                work()
                times.append(time.perf_counter() - start)
                if undone:
                    assert projects.undo("owner", next(keys))
            print(f"{name:<28}{statistics.median(times):6.2f} s")

        operations = building(size)
        measure("build it in one batch", lambda: call("apply_sld_operations", operations=operations), undone=True)
        call("apply_sld_operations", operations=operations)
        measure("validate_diagram", lambda: call("validate_diagram"))
        measure("auto_layout_active_sheet", lambda: call("auto_layout_active_sheet"), undone=True)
        call("auto_layout_active_sheet")
        measure("add one item", lambda: call("add_item_to_diagram", itemName="Bulb"), undone=True)
        measure("export as SVG", lambda: data.dump("owner", "svg"))
        file.write_text(data.dump("owner"), encoding="utf-8")
        measure("import", lambda: data.load(next(keys), file))
        print(f"{projects.load('owner').item_count:,} items, {projects.load('owner').connector_count:,} connectors")
        database.close()


if __name__ == "__main__":
    main(2000)
