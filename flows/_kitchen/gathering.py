"""The tasks that ask for what a request left out. Each ends in a command, which goes the way of any other."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from turnchart.engine import InputError
from turnchart.flows._kitchen.amounts import spell
from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows._kitchen.data.recipe_text import MOST_LINES, ingredients_in, steps_in
from turnchart.flows._kitchen.subdomains import RECIPES
from turnchart.flows.values import Found, InvalidValue


class Dictation:
    """The kind of an answer that is taken whole, line breaks and all."""

    def find(self, text: str, today: date, asked: bool) -> list[Found[str]]:
        return [Found(0, len(text), text.strip())] if asked and text.strip() else []

    def to_json(self, value: str) -> str:
        return value

    def from_json(self, data: Any) -> str:
        if not isinstance(data, str) or not 0 < len(_lines(data)) <= MOST_LINES:
            raise InvalidValue("It must be text, of at most {most} lines.", most=MOST_LINES)
        return data

    def show(self, value: str, locale: str = "en") -> str:
        return value


def lacks_a_recipe(turn: KitchenTurn) -> bool:
    one = _only_command(turn)
    return bool(one and one.verb == "write_down" and not (one.name and one.values.get("instructions")))


def lacks_a_meal(turn: KitchenTurn) -> bool:
    one = _only_command(turn)
    return bool(one and one.verb == "plan" and not (one.name and one.values["date"]))


def recipe_so_far(turn: KitchenTurn) -> dict[str, Any]:
    [command] = turn.context.request.commands
    needed = [
        " ".join(filter(None, (spell(one["quantity"], one["unit"]), one["name"])))
        for one in command.values.get("ingredients", ())
    ]
    return {
        "title": command.name or None,
        "ingredients": "\n".join(needed) or None,
        "steps": "\n".join(command.values.get("instructions", ())) or None,
    }


def meal_so_far(turn: KitchenTurn) -> dict[str, Any]:
    request = turn.context.request
    [command] = request.commands
    meant = [one.label for meaning in request.meanings for one in meaning.entities]
    day = command.values["date"]
    return {
        "dish": meant[0] if len(meant) == 1 else command.name or None,
        "day": day and date.fromisoformat(day),
        "meal": command.values["meal_type"],
    }


def keep_recipe(turn: KitchenTurn, values: Mapping[str, Any]) -> KitchenTurn:
    try:
        needed = ingredients_in(_lines(values["ingredients"]))
    except InputError as error:
        return turn.say("problem", cause=str(error), variant="warning")
    recipe = {"name": values["title"], "ingredients": needed, "instructions": steps_in(_lines(values["steps"]))}
    return turn.set(gathered=Command("write_down", RECIPES, values["title"], recipe))


def keep_meal(turn: KitchenTurn, values: Mapping[str, Any]) -> KitchenTurn:
    meal = {"date": values["day"].isoformat(), "meal_type": values["meal"]}
    return turn.set(gathered=Command("plan", RECIPES, values["dish"], meal))


def has_gathered(turn: KitchenTurn) -> bool:
    return turn.context.gathered is not None


def _only_command(turn: KitchenTurn) -> Command | None:
    commands = turn.context.request.commands
    return commands[0] if len(commands) == 1 else None


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
