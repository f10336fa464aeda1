"""A row as the user reads it, and as the entity context knows it."""

from collections.abc import Sequence
from datetime import date

from turnchart.flows._kitchen.amounts import spell
from turnchart.flows._kitchen.commands import Line
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import Shelves
from turnchart.flows._kitchen.foods import traits
from turnchart.flows._kitchen.subdomains import HISTORY, MEALS, PARTS, PREFERENCES, RECIPES
from turnchart.flows.parts.entities import Entity

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_DATED = {"expiry_date": "use by", "due_date": "due"}


def name_of(shelves: Shelves, table: str, row: Row) -> str:
    if table in (MEALS, HISTORY):
        recipe = shelves.get(RECIPES, row["recipe_id"])
        return str(recipe["name"] if recipe else row["notes"] or "(no recipe)")
    return str(row.get("name") or row.get("title") or "preferences")


def label(shelves: Shelves, table: str, row: Row) -> str:
    name = name_of(shelves, table, row)
    if table == MEALS:
        return f"{spell_day(row['date'])}, {row['meal_type']}: {name}"
    return f"{spell_day(row['cooked_at'])}: {name}" if table == HISTORY and row["cooked_at"] else name


def describe(shelves: Shelves, table: str, row: Row) -> str:
    """The label, and in brackets whatever else matters at a glance."""
    if table == PREFERENCES:
        stated = ((name, value) for name, value in row.items() if name != "id" and value not in (None, []))
        return "\n".join(f"{name.replace('_', ' ').capitalize()}: {_listed(value)}" for name, value in stated)
    minutes = (row.get("prep_time_minutes") or 0) + (row.get("cook_time_minutes") or 0)
    facts = [
        spell(row.get("quantity"), row.get("unit")),
        row.get("location"),
        *(f"{words} {spell_day(row[column])}" for column, words in _DATED.items() if row.get(column)),
        row.get("cuisine"),
        minutes and f"{minutes} min",
        row.get("servings") and f"serves {row['servings']}",
        row.get("rating") and f"{row['rating']}/5",
        row.get("is_optional") and "optional",
        row.get("is_purchased") and "bought",
        row.get("completed") and "done",
    ]
    details = ", ".join(str(fact) for fact in facts if fact)
    return label(shelves, table, row) + (f" ({details})" if details else "")


def entity(shelves: Shelves, table: str, row: Row) -> Entity:
    name = label(shelves, table, row)
    described = [row.get("cuisine"), row.get("location"), *(row.get("tags") or ())]
    if table == RECIPES:
        # A dish is a fish one for its cod, but no dairy one for its butter.
        foods = traits(" ".join(one["name"] for one in shelves.ingredients(row)[:3]))
        described += [trait for trait in foods if trait in ("fish", "shellfish", "seafood", "meat")]
    return Entity(
        PARTS[table].prefix, row.get("id"), name, tuple(dict.fromkeys([*traits(name), *filter(None, described)]))
    )


def listing(shelves: Shelves, table: str, rows: Sequence[Row], key: str, total: int = 0, **params: object) -> Line:
    lines = [describe(shelves, table, row) for row in rows]
    numbered = lines if table == PREFERENCES else [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    more = max(total - len(rows), 0) or None
    return Line(key, {"place": PARTS[table].title, "rows": "\n".join(numbered), "more": more, **params}, "rows")


def recipe_card(shelves: Shelves, recipe: Row) -> Line:
    ingredients = (
        " ".join(
            filter(None, ("-", spell(one["quantity"], one["unit"]), one["name"], "(optional)" * one["is_optional"]))
        )
        for one in shelves.ingredients(recipe)
    )
    params = {
        "title": describe(shelves, RECIPES, recipe),
        "description": recipe["description"],
        "ingredients": "\n".join(ingredients),
        "steps": "\n".join(f"{number}. {step}" for number, step in enumerate(recipe["instructions"], 1)),
    }
    return Line("recipe" if recipe.get("id") else "draft", params, "recipe")


def spell_day(day: str) -> str:
    return f"{_DAYS[date.fromisoformat(day[:10]).weekday()]} {day[:10]}"


def _listed(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)
