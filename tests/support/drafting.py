"""An sld conversation on its real services, with the project in view."""

from turnchart.engine import ReadText
from turnchart.engine.testing import Driver, Fake
from turnchart.flows._sld.effects import AskDrafter, PlanCommand
from turnchart.flows._sld.services import Drafter
from turnchart.flows._sld.store import replace_project
from turnchart.machines.sld import chart


class StubGateway:
    """Gives these replies in turn, and keeps the prompts."""

    def __init__(self, *replies):
        self._next = Fake(*replies)
        self.prompts = self._next.requests

    def reply(self, prompt, call, *, tools, on_text):
        return self._next(prompt, call)


class Desk(Driver):
    """With `replies`, a model is set. `reading` is what that model makes of an answer to a question."""

    def __init__(self, *replies, reading=None, **options):
        super().__init__(chart, {ReadText: Fake(reading)} if replies else {}, **options)
        self.projects = self.services[PlanCommand].service.__self__.projects
        self.database = self.projects._database
        self.gateway = StubGateway(*replies)
        if replies:
            self.services[AskDrafter] = Drafter(self.gateway, self.projects, 24, 60)

    def after(self, *texts):
        for text in texts:
            assert self.say(text).outcome == "accepted", self.last.text
        return self

    def load(self, project):
        with self.database.write("local") as connection:
            replace_project(connection, "local", project)

    def tool(self, name, /, **args):
        self.do("call_tool", tool=name, args=args)
        [result] = self.data("tool_result")
        return result

    @property
    def project(self):
        return self.projects.load("local")

    @property
    def items(self):
        return list(self.project.active.items.values())

    @property
    def names(self):
        return [item.name for item in self.items]

    @property
    def links(self):
        sheet = self.project.active
        ends = ((c.source, c.target) for c in sheet.connectors.values())
        return [(sheet.items[out.item].name, out.point, sheet.items[into.item].name) for out, into in ends]
