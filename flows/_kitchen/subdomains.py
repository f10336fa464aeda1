"""The parts of a kitchen: each table, its subdomain, and the prefix of its refs."""

from attrs import frozen

from turnchart.engine.text import fold

INVENTORY, RECIPES, INGREDIENTS, SHOPPING = "inventory", "recipes", "recipe_ingredients", "shopping_list"
MEALS, TASKS, PREFERENCES, HISTORY = "meal_plans", "tasks", "preferences", "cooking_log"


@frozen
class Part:
    subdomain: str
    prefix: str
    title: str
    """As in "your shopping list"."""
    done: str | None = None
    """The column that ticking off sets."""
    day: str | None = None
    """The column that dates a row."""


# A table comes after those that it links to.
PARTS = {
    INVENTORY: Part("inventory", "inv", "pantry", day="expiry_date"),
    RECIPES: Part("recipes", "recipe", "recipes"),
    INGREDIENTS: Part("recipes", "ri", "recipe's ingredients"),
    SHOPPING: Part("shopping", "shop", "shopping list", done="is_purchased"),
    MEALS: Part("meal_plans", "meal", "meal plan", day="date"),
    TASKS: Part("tasks", "task", "to-do list", done="completed", day="due_date"),
    PREFERENCES: Part("preferences", "pref", "preferences"),
    HISTORY: Part("history", "log", "cooking history", day="cooked_at"),
}
LINKS = {"recipe_id": RECIPES, "parent_recipe_id": RECIPES, "meal_plan_id": MEALS, "from_meal_plan_id": MEALS}
TABLE_OF_KIND = {part.prefix: table for table, part in PARTS.items()}

_ALIASES = {
    **{part.subdomain: table for table, part in PARTS.items() if table != INGREDIENTS},
    **{table: table for table in PARTS if table != INGREDIENTS},
    **dict.fromkeys(("pantry", "fridge", "ingredients"), INVENTORY),
    **dict.fromkeys(("diet", "dietary", "restrictions"), PREFERENCES),
    **dict.fromkeys(("meals", "meal_plan"), MEALS),
    "recipe": RECIPES,
    "groceries": SHOPPING,
}


def main_table(subdomain: str | None) -> str | None:
    """The table of a subdomain, which may go by an alias."""
    return _ALIASES.get(fold(subdomain or "").replace(" ", "_"))


def subdomain_of(alias: str | None) -> str | None:
    table = main_table(alias)
    return PARTS[table].subdomain if table else None
