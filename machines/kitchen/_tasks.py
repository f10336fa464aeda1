"""Where the kitchen asks for several things in turn."""

from turnchart.flows._kitchen import gathering
from turnchart.flows._kitchen.context import KitchenTurn
from turnchart.flows._kitchen.gathering import Dictation
from turnchart.flows.values import Choice, Date
from turnchart.machines.tasks import Slot, Task

_MEALS = Choice("breakfast", "lunch", "dinner", "snack", synonyms={"dinner": ["supper"]})

RECIPE = Task(
    "add_recipe",
    "Dictate a recipe",
    examples=["write down one of my dishes", "let me teach you how I make something", "take down my own recipe"],
    slots=[
        Slot("title", "What is the recipe called?", description="The title of the recipe."),
        Slot(
            "ingredients", "What goes into it? List it all in one message, such as: 2 leeks, rice, salt.", Dictation()
        ),
        Slot("steps", "How is it made? Give all the steps in one message.", Dictation()),
    ],
    confirm="Save {title}?\nIngredients: {ingredients}\nSteps: {steps}",
    done="That is all I need.",
    after=gathering.keep_recipe,
)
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


def ask_for_the_recipe(turn: KitchenTurn) -> KitchenTurn:
    return RECIPE.start(turn, **gathering.recipe_so_far(turn))


def ask_for_the_meal(turn: KitchenTurn) -> KitchenTurn:
    return MEAL.start(turn, **gathering.meal_so_far(turn))
