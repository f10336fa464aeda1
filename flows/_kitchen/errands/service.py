"""The services of a request that the rules have read."""

from typing import Any

from sqlalchemy import Connection

from turnchart.engine import Call, InputError, from_json, to_json
from turnchart.flows._kitchen.commands import Line, Outcome
from turnchart.flows._kitchen.data import tables
from turnchart.flows._kitchen.data.history import History
from turnchart.flows._kitchen.data.shelves import Editor, Shelves
from turnchart.flows._kitchen.effects import Errand, Look, Perform, Rehearsal, Rehearse
from turnchart.flows._kitchen.errands.changing import Changing
from turnchart.flows._kitchen.errands.editing import mark_of
from turnchart.flows._kitchen.errands.finding import AmbiguousError
from turnchart.flows._kitchen.errands.looking import Looking
from turnchart.flows.parts.database import Database


class Errands:
    def __init__(self, database: Database) -> None:
        tables.install(database)
        self._database = database

    def look(self, effect: Look, call: Call) -> Outcome | None:
        with self._database.read() as connection:
            looking = Looking(Shelves(connection, call.owner), effect.errand)
            try:
                looking.run(effect.errand.commands[0])
            except AmbiguousError:
                return None
            return None if looking.lacks_a_recipe else looking.outcome()

    def rehearse(self, effect: Rehearse, call: Call) -> Rehearsal:
        with self._database.rehearse(call.owner) as connection:
            try:
                done = _carry_out(effect.errand, connection, call.owner, None)
            except AmbiguousError as error:
                return Rehearsal(phrase=error.phrase, candidates=error.candidates)
            except InputError as error:
                return Rehearsal(problem=str(error))
            changes = done.would_change()
        return Rehearsal(
            deletes=tuple(map(mark_of, done.deleted)),
            inferred=done.guessed,
            lacks_a_recipe=done.lacks_a_recipe,
            changes=changes,
            lines=() if changes else tuple(done.lines),
        )

    def perform(self, effect: Perform, call: Call) -> Outcome:
        def work(connection: Connection) -> Any:
            done = _carry_out(effect.errand, connection, call.owner, frozenset(effect.may_delete))
            done.record()
            return to_json(done.outcome())

        try:
            outcome: Outcome = from_json(self._database.write_once(call.owner, call.key, work), Outcome)
        except (AmbiguousError, InputError):
            return Outcome((Line("overtaken", {"variant": "warning"}),))
        return outcome


def _carry_out(errand: Errand, connection: Connection, owner: str, may_delete: frozenset[str] | None) -> Changing:
    changing = Changing(Editor(connection, owner, errand.seed), History(connection, owner), errand, may_delete)
    for command in errand.commands:
        changing.run(command)
    return changing
