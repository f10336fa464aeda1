"""The gateway that an assistant's services share, with its spending kept in the store."""

from datetime import date

from sqlalchemy import Column, Date, Float, Integer, MetaData, Table, select

from turnchart.engine import Setup
from turnchart.engine.models import Budget, Gateway, Spend
from turnchart.flows.parts.database import Database, insert

__all__ = ["gateway"]

_tables = MetaData()
_days = Table(
    "model_spending",
    _tables,
    Column("day", Date, primary_key=True),
    Column("dollars", Float, nullable=False),
    Column("tokens", Integer, nullable=False),
)


def gateway(setup: Setup, database: Database) -> Gateway | None:
    """None if no model is set. The budget is one for the whole store: every owner, assistant and process."""
    return Gateway(setup.models, budget=Budget(ledger=StoredLedger(database))) if setup.models else None


class StoredLedger:
    def __init__(self, database: Database) -> None:
        database.install("record of model spending", _tables, version=1)
        self._database = database

    def add(self, day: date, spend: Spend) -> None:
        sums = {"dollars": _days.c.dollars + spend.dollars, "tokens": _days.c.tokens + spend.tokens}
        # The spending is nobody's, so it waits for no owner's import.
        with self._database.write(owner="") as connection:
            first = insert(connection, _days).values(day=day, dollars=spend.dollars, tokens=spend.tokens)
            connection.execute(first.on_conflict_do_update(index_elements=[_days.c.day], set_=sums))

    def total(self, day: date) -> Spend:
        with self._database.read() as connection:
            row = connection.execute(select(_days.c.dollars, _days.c.tokens).where(_days.c.day == day)).first()
        return Spend(*row) if row else Spend()
