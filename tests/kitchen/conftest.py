import json

import pytest

from support.assistants import Assistant
from turnchart.engine import ServiceError
from turnchart.engine.models import Reply, Shape, ToolCall
from turnchart.engine.testing import Driver
from turnchart.machines.kitchen import chart

STOCKED = {
    "inventory": [
        {"name": "rice", "quantity": 2, "unit": "kg", "location": "pantry"},
        {"name": "eggs", "quantity": 6, "unit": "piece", "location": "fridge"},
    ],
    "shopping_list": [{"name": "milk"}, {"name": "bread"}, {"name": "eggs"}],
    "recipes": [
        {"name": "Honey Glazed Cod", "instructions": ["Bake."], "ingredients": ["2 cod fillets", "3 kg rice", "1 egg"]},
        {"name": "Salmon Teriyaki", "instructions": ["Grill."]},
        {"name": "Butter Chicken", "instructions": ["Simmer."]},
    ],
}


class Model:
    """A gateway that follows a script: a dict answers a question, and a list of (tool, arguments) is a reply."""

    def __init__(self, script):
        self.script, self.prompts = list(script), []

    def ask(self, prompt, shape, call):
        return (shape if isinstance(shape, Shape) else Shape.of(shape)).read(json.dumps(self._next(prompt)))

    def reply(self, prompt, call, tools=()):
        answer = self._next(prompt)
        if isinstance(answer, str):
            return Reply(answer)
        return Reply("", tuple(ToolCall(f"c{number}", *made) for number, made in enumerate(answer)))

    def _next(self, prompt):
        self.prompts.append(prompt)
        if isinstance(answer := self.script.pop(0), ServiceError):
            raise answer
        return answer


class Home(Assistant):
    def __init__(self, folder):
        super().__init__(chart)
        self.folder, self.model = folder, None

    def load(self, content, owner="local", **options):
        file = self.folder / "kitchen.json"
        file.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return self.data.load(owner, file, **options)

    def names(self, table):
        return [row.get("name") or row["title"] for row in self.export()[table]]

    def chat(self, *said, script=None, owner="local"):
        self.model = None if script is None else Model(script)
        driver = Driver(self.chart, self.services(self.model), owner=owner)
        for text in said:
            driver.say(text)
        return driver


@pytest.fixture
def empty(tmp_path):
    home = Home(tmp_path)
    yield home
    home.close()


@pytest.fixture
def home(empty):
    empty.load(STOCKED)
    return empty
