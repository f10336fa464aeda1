"""A row as the user reads it, and as the entity context knows it."""

from collections.abc import Sequence
from datetime import date

from turnchart.flows._kitchen.amounts import spell
from turnchart.flows._kitchen.commands import Line
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import Change, Shelves
from turnchart.flows._kitchen.foods import traits
from turnchart.flows._kitchen.subdomains import HISTORY, INGREDIENTS, MEALS, PARTS, PREFERENCES, RECIPES
from turnchart.flows.parts.entities import Entity

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_NAMED = 10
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
        table == MEALS and row["recipe_id"] and row["notes"],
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


def of_changes(shelves: Shelves, changes: Sequence[Change], prefix: str) -> list[Line]:
    """A line for each table's additions, alterations and deletions, whose keys start with `prefix`."""
    whole = {one.id for one in changes if one.table == RECIPES and not (one.before and one.after)}
    groups: dict[tuple[str, str], list[Row]] = {}
    for one in changes:
        row = one.after or one.before or {}
        kind = "change" if one.table == PREFERENCES or (one.before and one.after) else "add" if one.after else "delete"
        if one.table == PREFERENCES and not one.after:
            row = {}
        if row.get("recipe_id") not in whole or one.table != INGREDIENTS:
            groups.setdefault((kind, one.table), []).append(row)
    return [
        some_of(
            f"{prefix}.{kind}",
            table,
            [describe(shelves, table, _without_position(row)).replace("\n", "; ") or "–" for row in rows[:_NAMED]],
            len(rows),
        )
        for (kind, table), rows in groups.items()
    ]


def some_of(key: str, table: str, names: Sequence[str], total: int) -> Line:
    """A line that names the first few of a table's rows, and counts the rest."""
    more = {"more": total - _NAMED} if total > _NAMED else {}
    return Line(key + ".many" * bool(more), {"names": list(names[:_NAMED]), "place": PARTS[table].title, **more})


def _without_position(row: Row) -> Row:
    return {name: value for name, value in row.items() if name != "position"}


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
