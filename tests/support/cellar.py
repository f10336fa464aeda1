"""The wine assistant's real services over one database in memory."""

import csv
import io
from itertools import count

from support.assistants import Assistant
from support.drawn import saved
from turnchart.engine import Call, ServiceError
from turnchart.machines.wine import AddBottle, Bottle, Enrich, Identify, Wine, chart

HIGH_CONFIDENCE = 70
X_WINES = [
    "WineID",
    "WineName",
    "Type",
    "Grapes",
    "Harmonize",
    "ABV",
    "Body",
    "Acidity",
    "Country",
    "RegionName",
    "WineryName",
]


def listed(producer, name, **columns):
    """A row of an X-Wines catalogue."""
    return {"WineryName": producer, "WineName": name, **columns}


class Cellar(Assistant):
    """Unless told otherwise, it works for Ann."""

    def __init__(self):
        super().__init__(chart)
        self._services, self._keys = self.services(), map(str, count())

    def serve(self, effect, owner="ann", *, gateway=None, picture=None):
        service = (self.services(gateway) if gateway else self._services)[type(effect)]
        return service(effect, Call(next(self._keys), owner, blob={"hash": picture}.__getitem__))

    def add(self, wine, bottle=None, owner="ann", draft=None, region="Barossa", **more):
        return self.serve(AddBottle(draft or next(self._keys), wine, bottle or Bottle(), region, **more), owner)

    def identify(self, text, rejected=(), owner="ann", *, picture=None, gateway=None):
        effect = Identify(text, 2026, None if picture is None else "hash", rejected=tuple(rejected))
        return self.serve(effect, owner, gateway=gateway, picture=picture)

    def facts(self, producer, name, owner="ann"):
        """What the lists and the cellar hold on a wine, or None."""
        try:
            return self.serve(Enrich(Wine(producer, name), "2026-03-02", "skip"), owner)
        except ServiceError as error:
            if error.type != "enrichment_error":
                raise

    def load(self, content, **options):
        with saved("", "file") as file:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
            return self.data.load("ann", file, **options)

    def catalogue(self, *rows, **options):
        writer = csv.DictWriter(text := io.StringIO(), X_WINES)
        writer.writeheader()
        writer.writerows(rows)
        return self.load(text.getvalue(), **options)

    def export(self, owner="ann"):
        return super().export(owner)

    def bottles(self, *fields, owner="ann"):
        return [tuple(bottle[name] for name in fields) for bottle in self.export(owner)["bottles"]]
