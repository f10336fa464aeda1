"""The task that asks for what a meal lacks. It ends in a command, which goes the way of any other."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows._kitchen.subdomains import RECIPES


def lacks_a_meal(turn: KitchenTurn) -> bool:
    commands = turn.context.request.commands
    return len(commands) == 1 and commands[0].verb == "plan" and not (commands[0].name and commands[0].values["date"])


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


def keep_meal(turn: KitchenTurn, values: Mapping[str, Any]) -> KitchenTurn:
    meal = {"date": values["day"].isoformat(), "meal_type": values["meal"]}
    return turn.set(gathered=Command("plan", RECIPES, values["dish"], meal))


def has_gathered(turn: KitchenTurn) -> bool:
    return turn.context.gathered is not None
