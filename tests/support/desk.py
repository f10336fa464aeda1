"""One owner's diagram project, driven through its tools."""

import json
from itertools import count

from turnchart.flows._sld.data import SldData
from turnchart.flows._sld.store import Projects
from turnchart.flows.parts.database import Database


def operation(tool, **args):
    return {"tool": tool, "args": args}


def ends(source, out, target, into="in"):
    return {"sourceItemId": source, "sourcePointKey": out, "targetItemId": target, "targetPointKey": into}


class Desk:
    def __init__(self, owner="ann", database=None):
        self.owner, self.database = owner, database or Database(None)
        self.projects, self.data = Projects(self.database), SldData(self.database)
        self._keys = map(str, count())

    def attempt(self, tool, **args):
        key = next(self._keys)
        return self.projects.run(self.owner, key, key, [(tool, args)])[0]

    def call(self, tool, **args):
        result = self.attempt(tool, **args)
        assert "error" not in result, result["error"]
        return result

    def refusal(self, tool, **args):
        """The error of a call that must fail and change nothing."""
        before = self.project
        result = self.attempt(tool, **args)
        assert list(result) == ["error"]
        assert self.project == before
        return result["error"]

    def add(self, name, **properties):
        return self.call("add_item_to_diagram", itemName=name, properties=properties)["itemId"]

    def connect(self, source, out, target, into="in", **more):
        return self.call("connect_items", **ends(source, out, target, into), **more)

    def feed(self, source, out, name, **properties):
        return self.connect(source, out, self.add(name, **properties))["targetItemId"]

    def undo(self):
        return self.projects.undo(self.owner, next(self._keys))

    @property
    def project(self):
        return self.projects.load(self.owner)

    @property
    def export(self):
        return json.loads(self.data.dump(self.owner))

    @property
    def warnings(self):
        return "\n".join(self.call("validate_diagram")["warnings"])

    def item(self, id):
        return next(item for sheet in self.export["sheets"] for item in sheet["items"] if item["id"] == id)

    def connectors(self, sheet=0):
        return self.export["sheets"][sheet]["connectors"]
