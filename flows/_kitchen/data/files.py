"""Importing and exporting one owner's kitchen."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection

from turnchart.engine import InputError
from turnchart.engine.text import quoted
from turnchart.flows._kitchen.data import recipe_text, schema_org, tables
from turnchart.flows._kitchen.data.history import RECIPE_FILE, TABLES_FILE, History
from turnchart.flows._kitchen.data.lines import ingredient
from turnchart.flows._kitchen.data.rows import Row, checked
from turnchart.flows._kitchen.data.shelves import Editor, Shelves, derived_id
from turnchart.flows._kitchen.subdomains import INGREDIENTS, LINKS, PARTS, PREFERENCES, RECIPES, main_table
from turnchart.flows.parts.database import Database
from turnchart.flows.parts.files import DataFile, ImportExport, Transaction

_SHAPE = f"It should be a JSON object of tables ({', '.join(PARTS)}), schema.org Recipe JSON-LD, or a recipe as text."
_LONGEST_ID = 255
_LARGEST_TEXT = 5_000_000


class KitchenData(ImportExport):
    def __init__(self, database: Database) -> None:
        tables.install(database)
        super().__init__(database, _load, {"json": _as_json}, staged=True)


def _load(file: DataFile, transaction: Transaction, owner: str) -> list[str]:
    is_json = file.opens_with("{", "[") or file.path.suffix.lower() in (".json", ".jsonld")
    given = _tables_in(file.json(raw_breaks=True)) if is_json else {RECIPES: _recipes_in(file)}
    with transaction as connection:
        editor = Editor(connection, owner, "")
        summary = _Import(editor, file.progress).load(given)
        kind = RECIPE_FILE if given.keys() == {RECIPES} else TABLES_FILE
        History(connection, owner).record(f"{kind}{uuid4()}", editor.changes())
    return summary or ["The file has no rows."]


def _as_json(connection: Connection, owner: str) -> str:
    shelves = Shelves(connection, owner)
    return json.dumps({table: shelves.rows(table) for table in PARTS}, ensure_ascii=False, indent=2) + "\n"


def _recipes_in(file: DataFile) -> list[Row]:
    """One with no title is named after its file."""
    recipes = list(recipe_text.recipes_in(file.text(_LARGEST_TEXT)))
    if not all(one["ingredients"] and one["instructions"] for one in recipes):
        raise InputError(f"I find no recipe in it with both ingredients and steps. {_SHAPE}")
    return [{**one, "name": one["name"] or file.path.stem} for one in recipes]


def _tables_in(value: Any) -> dict[str, list[Any]]:
    if not isinstance(value, dict) or any(name.startswith("@") for name in value):
        if recipes := list(schema_org.recipes_in(value)):
            return {RECIPES: recipes}
        raise InputError(f"It holds no recipe and no table. {_SHAPE}")
    given: dict[str, list[Any]] = {}
    for name, rows in value.items():
        if not (table := name if name in PARTS else main_table(name)):
            raise InputError(f"There is no table {quoted(name)}. {_SHAPE}")
        rows = [rows] if table == PREFERENCES and isinstance(rows, dict) else rows
        if not isinstance(rows, list):
            raise InputError(f"{quoted(name)} should be a list of rows.")
        given.setdefault(table, []).extend(rows)
    if len(given.get(PREFERENCES, ())) > 1:
        raise InputError("preferences has several rows, and an owner has one.")
    return given


class _Import:
    """A row with an id replaces the stored row of that id. One without gets an id from its content, so that importing
    a file twice adds it once."""

    def __init__(self, editor: Editor, progress: Callable[[int], None]) -> None:
        self._editor, self._progress = editor, progress
        self._rows: dict[str, dict[str, Row]] = {table: {} for table in PARTS}
        self._copies: Counter[str] = Counter()
        self._unnamed: set[str] = set()

    def load(self, given: dict[str, list[Any]]) -> list[str]:
        read = 0
        for table, rows in given.items():
            for number, row in enumerate(rows, 1):
                try:
                    self._take(table, row)
                except InputError as error:
                    raise InputError(f"In row {number} of {table}: {error}") from error
                self._progress(read := read + 1)
        stored = {table: {row["id"]: row for row in self._editor.rows(table)} for table in PARTS}
        self._check_links(stored)
        return [self._write(table, stored[table]) for table in PARTS if self._rows[table]]

    def _take(self, table: str, given: Any) -> None:
        if not isinstance(given, dict):
            raise InputError('A row is a JSON object, such as {"name": "milk"}.')
        values = dict(given)
        id, ingredients = values.pop("id", None), values.pop("ingredients", None) if table == RECIPES else None
        row = checked(table, values)
        if id in (None, ""):
            content = json.dumps([table, row, ingredients], sort_keys=True)
            self._copies[content] += 1
            self._unnamed.add(id := derived_id(f"{content}/{self._copies[content]}"))
        elif isinstance(id, bool) or not isinstance(id, str | int) or len(str(id)) > _LONGEST_ID:
            raise InputError(f"An id is a whole number, or text of at most {_LONGEST_ID} characters.")
        if (id := str(id).strip()) in self._rows[table]:
            raise InputError(f"An earlier row has the id {quoted(id)} too.")
        if table == PREFERENCES:
            row = self._merged_preferences(row)
        self._rows[table][row.get("id", id)] = {"id": id, **row}
        if not isinstance(ingredients, list | None):
            raise InputError('"ingredients" should be a list.')
        for one in ingredients or ():
            one = ingredient(one) if isinstance(one, str) else one
            self._take(INGREDIENTS, {**one, "recipe_id": id} if isinstance(one, dict) else one)

    def _merged_preferences(self, row: Row) -> Row:
        """Lists are joined, so that no import takes an allergy away."""
        merged = self._editor.preferences()
        for name, value in row.items():
            if value is not None:
                merged[name] = list(dict.fromkeys([*merged[name], *value])) if isinstance(value, list) else value
        self._unnamed.discard(merged.get("id", ""))
        return merged

    def _check_links(self, stored: dict[str, dict[str, Row]]) -> None:
        for table, rows in self._rows.items():
            for number, row in enumerate(rows.values(), 1):
                for link, target in LINKS.items():
                    if (id := row.get(link)) and id not in self._rows[target] and id not in stored[target]:
                        raise InputError(f"In row {number} of {table}: {link} {quoted(id)} is no id in {target}.")

    def _write(self, table: str, stored: dict[str, Row]) -> str:
        rows = self._rows[table]
        new = [row for id, row in rows.items() if id not in stored]
        changed = [row for id, row in rows.items() if stored.get(id, row) != row and id not in self._unnamed]
        self._editor.insert(table, new)
        for row in changed:
            self._editor.replace(table, row)
        counts = {"added": len(new), "replaced": len(changed), "already there": len(rows) - len(new) - len(changed)}
        return f"{table}: {', '.join(f'{count:,} {what}' for what, count in counts.items() if count)}."
