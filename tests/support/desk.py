"""One owner's diagram project, driven through its tools."""

import json

from support import drafting


def operation(tool, **args):
    return {"tool": tool, "args": args}


def ends(source, out, target, into="in"):
    return {"sourceItemId": source, "sourcePointKey": out, "targetItemId": target, "targetPointKey": into}


class Desk:
    def __init__(self):
        self.owner, self.chat = "ann", drafting.Desk(owner="ann")
        self.data = self.chat.assistant.data

    def attempt(self, tool, **args):
        return self.chat.tool(tool, **args)

    def call(self, tool, **args):
        result = self.attempt(tool, **args)
        assert "error" not in result, result["error"]
        return result

    def refusal(self, tool, **args):
        """The error of a call that must fail and change nothing."""
        before = self.export
        result = self.attempt(tool, **args)
        assert list(result) == ["error"]
        assert self.export == before
        return result["error"]

    def add(self, name, **properties):
        return self.call("add_item_to_diagram", itemName=name, properties=properties)["itemId"]

    def connect(self, source, out, target, into="in", **more):
        return self.call("connect_items", **ends(source, out, target, into), **more)

    def feed(self, source, out, name, **properties):
        return self.connect(source, out, self.add(name, **properties))["targetItemId"]

    def undo(self):
        """Whether there was anything to undo."""
        return "nothing to undo" not in self.chat.do("undo").text

    @property
    def item_count(self):
        return self.export["totalItems"]

    @property
    def library(self):
        """The options of each kind of item, by its name."""
        return json.loads(self.data.dump(self.owner, "editor"))["library"]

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
