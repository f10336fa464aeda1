import json

import pytest

from support.assistants import Assistant
from turnchart.engine import ReadText, ServiceError
from turnchart.engine.models import Reply, Shape
from turnchart.engine.testing import Driver, Fake
from turnchart.machines.story import chart


def node(id, label, format, **sections):
    rows = [{"id": name.lower(), "name": name.replace("_", " "), "content": text} for name, text in sections.items()]
    return {"id": id, "label": label, "format": format, "sections": rows}


CANVAS = [
    node(
        "short", "Novel", "novel", Prologue="Before.", Chapter_1="Mara rows out.", Chapter_2="She lands.", Chapter_3=""
    ),
    node("long", "Novel", "novel", Chapter_1="word " * 79_200),
    node("study", "Harbour Study", "report", Introduction="Tides rise.", Tidal_Findings="They also fall."),
    node("pilot", "Low Tide", "screenplay", Scene_1="FADE IN."),
    node("last", "The Last Word", "screenplay"),
    node("show", "Night Shift", "podcast", Episode_1="Welcome."),
]


class Scripted:
    """A gateway that gives these answers in turn. An exception is raised, and a function is called first."""

    def __init__(self, *answers):
        self.answers, self.prompts = list(answers), []

    def ask(self, prompt, shape, call):
        try:
            return Shape.of(shape).read(json.dumps(self._next(prompt)))
        except ValueError as error:
            raise ServiceError("server_error", str(error)) from error

    def reply(self, prompt, call, on_text):
        answer = self._next(prompt)
        reply = answer if isinstance(answer, Reply) else Reply(answer)
        on_text(reply.text)
        return reply

    def _next(self, prompt):
        self.prompts.append(prompt)
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer() if callable(answer) else answer


class Writer(Driver):
    @property
    def actions(self):
        return [(action["type"], action["payload"]) for action in self.data("action")]

    @property
    def errors(self):
        return [error["type"] for error in self.data("error")]

    def says(self, *texts):
        for text in texts:
            self.say(text)
        return self.last


class Studio(Assistant):
    """A canvas in memory, and conversations on it."""

    def __init__(self, folder):
        super().__init__(chart)
        self.folder = folder

    def load(self, content, name="canvas.json", owner="local", **options):
        file = self.folder / name
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.data.load(owner, file, **options)

    def nodes(self, owner="local"):
        return {found["id"]: found for found in self.export(owner)["nodes"]}

    def sections(self, id):
        return {section["name"]: section["content"] for section in self.nodes()[id]["sections"]}

    def chat(self, *answers, choice=None, services=None, **options):
        """With `answers` or a `choice`, the conversation has a model."""
        self.model = Scripted(*answers)
        given = self.services(self.model) | {ReadText: Fake(choice)} if answers or choice else self.services()
        return Writer(self.chart, given | (services or {}), **options)


@pytest.fixture
def empty(tmp_path):
    studio = Studio(tmp_path)
    yield studio
    studio.close()


@pytest.fixture
def studio(empty):
    empty.load({"nodes": CANVAS})
    return empty
