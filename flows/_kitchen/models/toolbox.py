"""Running a model's calls. The model sees refs and never ids, and gets an error for whatever it may not do."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve
from pydantic import ValidationError
from sqlalchemy import ColumnElement, or_

from turnchart.engine import InputError
from turnchart.engine.models import ToolCall
from turnchart.flows._kitchen.commands import MAX_ITEMS, Line
from turnchart.flows._kitchen.consent import refs_named
from turnchart.flows._kitchen.data.rows import RECORDS, Row
from turnchart.flows._kitchen.data.shelves import READ_LIMIT, Editor
from turnchart.flows._kitchen.effects import Used, UseTools
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.models import filters, tools
from turnchart.flows._kitchen.models.suitability import objections
from turnchart.flows._kitchen.plans import SCHEMA_REQUESTS_IN_A_STEP
from turnchart.flows._kitchen.reply import without_claims
from turnchart.flows._kitchen.subdomains import INGREDIENTS, LINKS, MEALS, PARTS, PREFERENCES, RECIPES, TABLE_OF_KIND
from turnchart.flows.parts.entities import Entity

_COUNTED = ("db_read", "db_create", "db_update", "db_delete", "draft_recipe", "save_draft")
_NEVER_OVERRIDDEN = ("allergies", "dietary_restrictions")
_REASONS = {
    "INSUFFICIENT_INFO": "I don't know enough.",
    "PLAN_INVALID": "My plan doesn't work.",
    "TOOL_FAILURE": "A step failed.",
}
_OK = {"ok": True}


def schema_of(table: str) -> dict[str, Any]:
    return RECORDS[table].model_json_schema()


class Toolbox:
    def __init__(self, editor: Editor, effect: UseTools) -> None:
        self._editor, self._effect = editor, effect
        self._entities, self._tally = effect.entities, effect.tally
        self._lines: list[Line] = []
        self._changed = False

    def use(self) -> Used:
        results = tuple(map(self._run, self._effect.calls))
        return Used(results, self._entities, self._tally, tuple(self._lines), self._changed)

    def _run(self, call: ToolCall) -> Any:
        tool = next((tool for tool in tools.TOOLS[self._effect.step.step_type] if tool.name == call.name), None)
        if tool is None:
            return {"error": f"A {self._effect.step.step_type} step cannot use that tool."}
        if self._tally.ending or (call.name in _COUNTED and self._tally.is_spent):
            return {"error": "This step is closed."}
        self._tally = evolve(self._tally, calls=self._tally.calls + (call.name in _COUNTED))
        try:
            with self._editor.all_or_nothing():
                return getattr(self, f"_{call.name}")(tool.arguments.model_validate(call.arguments))
        except (InputError, ValidationError) as error:
            return {"error": str(error)[:1000]}

    # Rows

    def _db_read(self, read: tools.Read) -> Any:
        where = self._where(read.table, read.filters)
        where += [or_(*self._where(read.table, read.or_filters))] if read.or_filters else []
        order = [filters.column(read.table, read.order_by)] if read.order_by else []
        wanted = [filters.column(read.table, name).name for name in read.columns]
        rows = self._editor.rows(
            read.table, *where, order=[getattr(one, read.order_dir)() for one in order], limit=read.limit
        )
        if rows:
            self._lines.append(labels.listing(self._editor, read.table, rows, "rows"))
        else:
            self._tally = evolve(self._tally, empty_reads=(*self._tally.empty_reads, read.table))
            self._lines.append(Line("nothing_read", {"place": PARTS[read.table].title}, "rows"))
        shown = self._shown(read.table, rows)
        return {"rows": [{name: row[name] for name in row if not wanted or name in ("id", *wanted)} for row in shown]}

    def _db_create(self, create: tools.Create) -> Any:
        given = create.data if isinstance(create.data, list) else [create.data]
        if create.table in (RECIPES, PREFERENCES):
            raise InputError("Use draft_recipe and save_draft for a recipe, and db_update for preferences.")
        if not 0 < len(given) <= MAX_ITEMS:
            raise InputError(f"Give from 1 to {MAX_ITEMS} rows.")
        rows = [self._editor.create(create.table, self._with_ids(one)) for one in given]
        return self._wrote("added", create.table, rows)

    def _db_update(self, update: tools.Update) -> Any:
        if update.table == PREFERENCES:
            self._where(PREFERENCES, update.filters)
            return self._set_preferences(update.data)
        rows = self._matching(update)
        if len(rows) > 1 and not refs_named(update.model_dump()):
            return self._unnamed(update.table, rows)
        changes = self._with_ids(update.data)
        return self._wrote("changed", update.table, [self._editor.update(update.table, row, changes) for row in rows])

    def _db_delete(self, delete: tools.Delete) -> Any:
        if delete.table == PREFERENCES:
            raise InputError("Preferences cannot be deleted.")
        rows = self._matching(delete)
        # Only a call that names its rows has been put to the user.
        if not refs_named(delete.model_dump()):
            return self._unnamed(delete.table, rows)
        gone = [self._entities.find(PARTS[delete.table].prefix, row["id"]) for row in rows]
        names = [labels.label(self._editor, delete.table, row) for row in rows]
        self._editor.delete(delete.table, [row["id"] for row in rows])
        self._entities = self._entities.curate(drop=[one.ref for one in gone if one])
        self._note_change(Line("removed", {"names": names, "place": PARTS[delete.table].title}))
        return {"deleted": len(rows)}

    # Drafts

    def _draft_recipe(self, given: tools.Draft) -> Any:
        draft = {**given.model_dump(exclude={"revises"}), "source_url": None}
        draft = self._with_ids(draft)
        if cause := " ".join(objections(draft, self._editor.preferences(), self._effect.constraints)):
            self._lines.append(Line("draft_refused", {"cause": cause, "variant": "info"}))
            raise InputError(f"{cause} Draft it again.")
        earlier = self._entities.get(given.revises)
        ref = earlier.ref if earlier and earlier.draft else ""
        self._entities = self._entities.register(
            [evolve(labels.entity(self._editor, RECIPES, draft), draft=draft, ref=ref)]
        )
        self._lines.append(labels.recipe_card(self._editor, draft))
        return {"draft": self._entities.known[-1].ref, "name": draft["name"]}

    def _save_draft(self, given: tools.Ref) -> Any:
        entity = self._entity(given.ref)
        if not entity.draft:
            raise InputError(f"{entity.ref} is saved already.")
        self._refuse_clash(entity.draft)
        saved = self._editor.save_recipe(entity.draft)
        self._entities = self._entities.register([evolve(labels.entity(self._editor, RECIPES, saved), ref=entity.ref)])
        self._note_change(Line("saved", {"name": saved["name"]}))
        return {"saved": entity.ref}

    # The course of the step

    def _request_schema(self, given: tools.OnTable) -> Any:
        if self._tally.schema_requests >= SCHEMA_REQUESTS_IN_A_STEP:
            return self._blocked(tools.Block(reason="PLAN_INVALID"))
        self._tally = evolve(self._tally, schema_requests=self._tally.schema_requests + 1)
        return schema_of(given.table)

    def _retrieve_step(self, given: tools.StepNumber) -> Any:
        if given.step > len(self._effect.findings):
            raise InputError("That step has not run.")
        return {"found": self._effect.findings[given.step - 1]}

    def _retrieve_archive(self, given: tools.Ref) -> Any:
        entity = self._entity(given.ref)
        table = TABLE_OF_KIND[entity.kind]
        if not (row := entity.draft or self._editor.get(table, entity.id)):
            raise InputError(f"{entity.ref} has been deleted.")
        if entity.draft:
            return {**without_links(row), "id": entity.ref}
        ingredients = list(map(without_links, self._editor.ingredients(row))) if table == RECIPES else None
        return {**self._shown(table, [row])[0], **({"ingredients": ingredients} if ingredients else {})}

    def _step_complete(self, given: tools.Summary) -> Any:
        self._tally = evolve(self._tally, ending="complete")
        return _OK

    def _ask_user(self, given: tools.Question) -> Any:
        return self._stop(Line("said", {"text": without_claims(given.question) or "What would you like me to do?"}))

    def _blocked(self, given: tools.Block) -> Any:
        return self._stop(
            Line("blocked", {"cause": f"{_REASONS[given.reason]} {without_claims(given.details)}".strip()})
        )

    def _fail(self, given: tools.Failure) -> Any:
        return self._blocked(tools.Block(reason="TOOL_FAILURE", details=given.details))

    def _stop(self, line: Line) -> Any:
        self._lines.append(line)
        self._tally = evolve(self._tally, ending="stopped")
        return _OK

    # Between refs and ids

    def _entity(self, ref: object) -> Entity:
        # A ref issued in this very round was only guessed, and the user was never asked about it.
        if not (self._effect.entities.get(ref) and (entity := self._entities.get(ref))):
            raise InputError("That is not a ref that you were shown. Read the rows first.")
        return entity

    def _id_of(self, table: str, ref: object) -> str:
        entity = self._entity(ref)
        if entity.kind != PARTS[table].prefix or entity.id is None:
            raise InputError(f"{entity.ref} is not a saved row of {table}.")
        return entity.id

    def _with_ids(self, values: Mapping[str, Any]) -> Row:
        return {
            name: self._id_of(LINKS[name], value) if name in LINKS and value else value
            for name, value in values.items()
        }

    def _shown(self, table: str, rows: list[Row]) -> list[Row]:
        """The rows, registered, with a ref for each id and no empty columns."""
        links = {(LINKS[name], row[name]) for row in rows for name in LINKS if row.get(name)}
        linked = ((target, self._editor.get(target, id)) for target, id in sorted(links))
        self._entities = self._entities.register(
            [
                *(evolve(labels.entity(self._editor, target, row), active=False) for target, row in linked if row),
                *(labels.entity(self._editor, table, row) for row in rows),
            ]
        )
        refs = {(TABLE_OF_KIND[one.kind], one.id): one.ref for one in self._entities.known}
        targets = {"id": table, **LINKS}
        return [
            {
                name: refs.get((targets[name], value)) if name in targets else value
                for name, value in row.items()
                if value not in (None, [])
            }
            for row in rows
        ]

    def _where(self, table: str, given: list[tools.Filter]) -> list[ColumnElement[bool]]:
        return [filters.condition(table, one, self._id_of) for one in given]

    # Writes

    def _matching(self, call: tools.Delete) -> list[Row]:
        if not call.filters:
            raise InputError("A write needs filters.")
        if not (rows := self._editor.rows(call.table, *self._where(call.table, call.filters))):
            raise InputError("No row matches those filters.")
        return rows

    def _unnamed(self, table: str, rows: list[Row]) -> Any:
        error = 'Nothing was done. These rows match: name those that you mean, with a filter "id" in [refs].'
        return {"error": error, "rows": self._shown(table, rows[:READ_LIMIT])}

    def _set_preferences(self, changes: Mapping[str, Any]) -> Any:
        before, after = self._editor.preferences(), self._editor.set_preferences(changes)
        if any(set(before[name]) - set(after[name]) for name in _NEVER_OVERRIDDEN):
            raise InputError("Only the user can lift an allergy or a dietary restriction. Keep those that are there.")
        self._note_change(Line("preferences_set", {"rows": labels.describe(self._editor, PREFERENCES, after)}))
        return without_links(after)

    def _wrote(self, key: str, table: str, rows: list[Row]) -> Any:
        for row in rows:
            recipe = row if table == RECIPES else self._editor.get(RECIPES, row.get("recipe_id"))
            if recipe and table in (MEALS, RECIPES, INGREDIENTS):
                self._refuse_clash(recipe)
        names = [labels.describe(self._editor, table, row) for row in rows]
        self._note_change(Line(key, {"names": names, "place": PARTS[table].title}))
        return {"rows": self._shown(table, rows)}

    def _refuse_clash(self, recipe: Row) -> None:
        whole = {**recipe, "ingredients": self._editor.ingredients(recipe)}
        if cause := " ".join(objections(whole, {**self._editor.preferences(), "disliked_ingredients": []}, ())):
            raise InputError(f"{recipe['name']}: {cause}")

    def _note_change(self, line: Line) -> None:
        self._lines.append(line)
        self._changed = True


def without_links(row: Mapping[str, Any]) -> Row:
    """With no id of any kind, and no empty columns."""
    return {
        name: value for name, value in row.items() if name != "id" and name not in LINKS and value not in (None, [])
    }
