"""An sld conversation on its real services, with the project in view."""

import json
from types import SimpleNamespace
from typing import ClassVar

from support.assistants import Assistant
from support.drawn import saved
from turnchart.engine import Call, ReadText
from turnchart.engine.models import ToolCall
from turnchart.engine.testing import Driver, Fake
from turnchart.machines.sld import chart

AskDrafter, EditDrawing = chart.effects["AskDrafter"], chart.effects["EditDrawing"]


class StubGateway:
    """Gives these replies in turn, and keeps the prompts and the tools on offer."""

    def __init__(self, *replies):
        self._next = Fake(*replies)
        self.prompts = self._next.requests

    def reply(self, prompt, call, *, tools, on_text):
        self.tools = tools
        return self._next(prompt, call)


class Desk(Driver):
    """With `replies`, a model is set. `reading` is what that model makes of an answer to a question."""

    in_use: ClassVar = []

    def __init__(self, *replies, reading=None, gateway=None, owner="local", **options):
        self.owner, self.assistant, self.gateway = owner, Assistant(chart), gateway or StubGateway(*replies)
        services = self.assistant.services(self.gateway if replies or gateway else None)
        self.in_use.append(self.assistant)
        services |= {ReadText: Fake(reading)} if replies else {}
        super().__init__(self.assistant.chart, services, owner=owner, **options)

    def after(self, *texts):
        for text in texts:
            assert self.say(text).outcome == "accepted", self.last.text
        return self

    def load(self, project):
        with saved(json.dumps(project), "project.json") as file:
            self.assistant.data.load(self.owner, file)

    def tool(self, name, /, **args):
        self.do("call_tool", tool=name, args=args)
        [result] = self.data("tool_result")
        return result

    def run(self, key, group, *calls):
        """The results of (tool, arguments) pairs that the service gets from outside this conversation."""
        effect = EditDrawing(group, tuple(ToolCall("c", *call) for call in calls))
        return list(self.services[EditDrawing](effect, Call(key, self.owner)).results)

    @property
    def project(self):
        return self.assistant.export(self.owner)

    @property
    def sheet(self):
        project = self.project
        return next(sheet for sheet in project["sheets"] if sheet["sheetId"] == project["activeSheetId"])

    @property
    def items(self):
        """Those of the active sheet as exported, with what is most asked for at the top."""

        def flat(item):
            names = {name.lower(): item["properties"].get(name, "") for name in ("Label", "Room")}
            return SimpleNamespace(**item, **item["position"], **item["size"], **names)

        return [flat({name: value for name, value in item.items() if name != "load"}) for item in self.sheet["items"]]

    @property
    def names(self):
        return [item.name for item in self.items]

    @property
    def connectors(self):
        return self.sheet["connectors"]

    def attached(self, item):
        return [one for one in self.connectors if item.id in (one["sourceItemId"], one["targetItemId"])]

    @property
    def links(self):
        names = {item.id: item.name for item in self.items}
        return [(names[c["sourceItemId"]], c["sourcePointKey"], names[c["targetItemId"]]) for c in self.connectors]
