"""What the commands that write share: finding their rows, adding, deleting, and taking a change back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from turnchart.engine import InputError
from turnchart.flows._kitchen.amounts import PIECE, convert
from turnchart.flows._kitchen.commands import Command, Line, Scope
from turnchart.flows._kitchen.data.history import RECIPE_FILE, TABLES_FILE, History, OvertakenError
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.data.shelves import READ_LIMIT, Change, Editor
from turnchart.flows._kitchen.effects import Errand
from turnchart.flows._kitchen.errands import labels
from turnchart.flows._kitchen.errands.finding import Found, within
from turnchart.flows._kitchen.errands.looking import Looking
from turnchart.flows._kitchen.names import items
from turnchart.flows._kitchen.subdomains import (
    INVENTORY,
    PARTS,
    RECIPES,
    SHOPPING,
)
from turnchart.flows.parts.entities import Entity

_CAVEATS = ("not_found", "clash", "substituted", "same_name")


class Editing(Looking):
    def __init__(self, editor: Editor, history: History, errand: Errand, may_delete: Collection[str] | None) -> None:
        """`may_delete` holds the only rows that can be deleted, each as `table/id`. A rehearsal gives None."""
        super().__init__(editor, errand)
        self.editor, self._history, self._may_delete = editor, history, may_delete
        self.deleted: list[Found] = []
        self.guessed = False
        """Whether a row was inferred, or a part of the request fitted nothing."""
        self._is_recorded = False

    def run(self, command: Command) -> None:
        getattr(self, command.verb)(command)

    def would_change(self) -> tuple[Line, ...]:
        lines = labels.of_changes(self.shelves, self.editor.changes(), "would")
        if drafts := [one.row["name"] for one in self.deleted if one.draft]:
            lines.append(labels.some_of("would.delete", RECIPES, drafts, len(drafts)))
        return (*(line for line in self.lines if line.key in _CAVEATS), *lines) if lines else ()

    def record(self) -> None:
        if not self._is_recorded:
            self._history.record(self.errand.seed, self.editor.changes())

    def undo(self, command: Command) -> None:
        self._step("undo", of_an_import="import" in command.values)

    def redo(self, command: Command) -> None:
        self._step("redo", of_an_import="import" in command.values)

    def retract(self, command: Command) -> None:
        try:
            changes = self._history.retract(self.editor, command.values["request"])
        except OvertakenError:
            raise InputError("The same rows have been changed since.") from None
        self.lines += [Line("retracted")] if changes and Line("retracted") not in self.lines else []
        self._note_gone(changes)

    def _note_gone(self, changes: list[Change]) -> None:
        self.gone += [Entity(PARTS[one.table].prefix, one.id, "") for one in changes[:READ_LIMIT] if not one.after]

    def _step(self, way: str, *, of_an_import: bool) -> None:
        self._is_recorded, back = True, way == "undo"
        if not (found := self._history.next(back=back)):
            self.say(f"{way}.nothing")
            return
        number, request = found
        if of_an_import and not request.startswith((RECIPE_FILE, TABLES_FILE)):
            self.say("not_an_import", way=way)
            return
        # A file of tables may be the whole kitchen, which one "undo" too many must not empty.
        if back and request.startswith(TABLES_FILE) and not of_an_import:
            self.say("undo.import")
            return
        try:
            changes = self._history.step(self.editor, number, back=back)
        except OvertakenError:
            self.say(f"{way}.overtaken", variant="warning")
            return
        self.say(f"{way}.done")
        self.lines += labels.of_changes(self.shelves, changes, "did")
        self._note_gone(changes)

    def _targets(self, command: Command, tables: Sequence[str]) -> Iterator[Found]:
        for name, found in self.finder.targets(command, tables):
            self.guessed |= any(one.inferred for one in found)
            yield from self._without_exceptions(found, command)
            if not found:
                table = command.table or command.scope.near
                self._miss(name or "that meal", command.scope.location or (PARTS[table].title if table else "kitchen"))

    def _every(self, table: str, scope: Scope, command: Command) -> list[Found]:
        rows = self.shelves.rows(table, *within(table, scope))
        return self._without_exceptions([Found(table, row) for row in rows], command)

    def _without_exceptions(self, found: list[Found], command: Command) -> list[Found]:
        spared = set()
        for name in items(command.scope.excepting) if found else ():
            table = found[0].table
            like = self.finder.meant(name) or self.finder.like(name, table, Scope())
            spared |= {mark_of(one) for one in like}
            if not like:
                self._miss(name, PARTS[table].title)
        return [one for one in found if mark_of(one) not in spared]

    def _miss(self, name: str, place: str) -> None:
        self.guessed = True
        self.say("not_found", name=name, place=place)

    def _add(self, table: str, given: Mapping[str, Any], key: str = "added", besides: str = "") -> None:
        """Onto a row of the same name where there is one that it can join."""
        values = {name: value for name, value in given.items() if name != "recount" and value is not None}
        if table == INVENTORY:
            values = {"quantity": 1, "unit": PIECE, **values}
        done, name = PARTS[table].done, values.get("name") or values["title"]
        twins = [row for row in self.finder.named(name, table) if row["id"] != besides]
        for row in sorted(twins, key=lambda row: bool(done and row[done])):
            if any(values.get(one, row.get(one)) != row.get(one) for one in ("location", "expiry_date", "due_date")):
                continue
            if done and row[done]:
                if table == SHOPPING:
                    continue  # What was bought still waits to be put away.
                self._report(key, table, self.editor.update(table, row, {done: False}))
            elif given.get("quantity") is None and (table != INVENTORY or (key == "added" and row["quantity"])):
                self._report("already_there", table, row)
            elif "recount" in given or not row["quantity"]:
                amount = {"quantity": values["quantity"], "unit": given.get("unit") or values.get("unit")}
                self._report("changed", table, self.editor.update(table, row, amount))
            elif (more := convert(values["quantity"], values.get("unit"), row["unit"])) is not None:
                total = self.editor.update(table, row, {"quantity": round(row["quantity"] + more, 4)})
                self._report("topped_up" if key == "added" else key, table, total)
            else:
                continue
            return
        self._report(key, table, self.editor.create(table, values))

    def _delete(self, found: Sequence[Found]) -> None:
        allowed = [one for one in found if self._may_delete is None or mark_of(one) in self._may_delete]
        for table in dict.fromkeys(one.table for one in allowed):
            rows = [one for one in allowed if one.table == table]
            names = [labels.label(self.shelves, table, one.row) for one in rows[:READ_LIMIT]]
            self.editor.delete(table, [one.row["id"] for one in rows if not one.draft])
            self.gone += [one.draft or Entity(PARTS[table].prefix, one.row["id"], "") for one in rows]
            self.lines.append(labels.some_of("removed", table, names, len(rows)))
        self.deleted += allowed
        if len(allowed) < len(found):
            self.say("spared", count=len(found) - len(allowed))

    def _report(self, key: str, table: str, row: Row) -> None:
        self.touched.append(labels.entity(self.shelves, table, row))
        shown = {name: value for name, value in row.items() if name not in ("location", "is_purchased", "completed")}
        self.say(
            key, names=[labels.describe(self.shelves, table, shown)], place=row.get("location") or PARTS[table].title
        )


def mark_of(found: Found) -> str:
    return f"{found.table}/{found.draft.ref if found.draft else found.row['id']}"
