"""Where the kitchen asks for several things in turn."""

from turnchart.flows._kitchen import gathering
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows.values import Choice, Date
from turnchart.machines.tasks import Slot, Task

_MEALS = Choice("breakfast", "lunch", "dinner", "snack", synonyms={"dinner": ["supper"]})

MEAL = Task(
    "plan_meal",
    "Plan a meal",
    examples=["put a dish on the calendar", "schedule a dinner for one day"],
    slots=[
        Slot("dish", "Which dish?", description="The title of a recipe, or any other dish."),
        Slot("day", "For which day?", Date()),
        Slot("meal", "For which meal?", _MEALS, default="dinner"),
    ],
    confirm="Plan {dish} for {meal} on {day}?",
    done="That is all I need.",
    after=gathering.keep_meal,
)


def ask_for_the_meal(turn: KitchenTurn) -> KitchenTurn:
    return MEAL.start(turn, **gathering.meal_so_far(turn))
