import json
from datetime import date
from itertools import count

import pytest

from turnchart.engine import Call
from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.cellar import Cellar
from turnchart.flows._wine.effects import AddBottle
from turnchart.flows._wine.files import WineData
from turnchart.flows._wine.values import Bottle
from turnchart.flows.parts.database import Database


class Store:
    """The real services over one database in memory. Unless told otherwise, they work for Ann."""

    def __init__(self, folder):
        self.database = Database(None)
        self.catalogue = Catalogue(self.database)
        self.cellar = Cellar(self.database, self.catalogue)
        self.data = WineData(self.database, today=lambda: date(2025, 6, 1))
        self.call = Call("key", "ann")
        self._file = folder / "file"
        self._drafts = count()

    def add(self, wine, bottle=None, owner="ann", draft=None, region="Barossa", **more):
        effect = AddBottle(draft or str(next(self._drafts)), wine, bottle or Bottle(), region, **more)
        return self.cellar.add_bottle(effect, Call("key", owner))

    def load(self, content, **options):
        self._file.write_bytes(content.encode() if isinstance(content, str) else content)
        return self.data.load("ann", self._file, **options)

    def export(self, owner="ann"):
        return json.loads(self.data.dump(owner))

    def bottles(self, *fields, owner="ann"):
        return [tuple(bottle[name] for name in fields) for bottle in self.export(owner)["bottles"]]


@pytest.fixture
def new_store(tmp_path):
    return lambda: Store(tmp_path)


@pytest.fixture
def store(new_store):
    return new_store()
