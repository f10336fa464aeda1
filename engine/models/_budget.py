"""A limit on what the models may use in a day."""

import threading
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Protocol

from attrs import Factory, frozen

from turnchart.engine._errors import ServiceError
from turnchart.engine._services import Usage
from turnchart.engine.models._settings import number


@frozen
class Spend:
    dollars: float = 0.0
    tokens: int = 0


class Ledger(Protocol):
    """Each day's spending. Both methods are called from many threads."""

    def add(self, day: date, spend: Spend) -> None: ...

    def total(self, day: date) -> Spend: ...


class MemoryLedger:
    def __init__(self) -> None:
        self._days: dict[date, Spend] = {}
        self._lock = threading.Lock()

    def add(self, day: date, spend: Spend) -> None:
        with self._lock:
            before = self.total(day)
            self._days[day] = Spend(before.dollars + spend.dollars, before.tokens + spend.tokens)

    def total(self, day: date) -> Spend:
        return self._days.get(day, Spend())


@frozen(kw_only=True)
class Budget:
    """Limits for a UTC day, which default to the environment's. None is no limit."""

    dollars: float | None = Factory(lambda: number("TURNCHART_DAILY_BUDGET", "dollars"))
    tokens: float | None = Factory(lambda: number("TURNCHART_DAILY_TOKENS", "tokens"))
    ledger: Ledger = Factory(MemoryLedger)
    today: Callable[[], date] = lambda: datetime.now(UTC).date()

    def check(self) -> None:
        """Raise `limit_exceeded` if nothing is left. A request that starts within the budget may end past it."""
        spent = self.ledger.total(self.today())
        if self.dollars is not None and spent.dollars >= self.dollars:
            raise _spent(f"${spent.dollars:g} of ${self.dollars:g}", "TURNCHART_DAILY_BUDGET")
        if self.tokens is not None and spent.tokens >= self.tokens:
            raise _spent(f"{spent.tokens} of {self.tokens:.0f} tokens", "TURNCHART_DAILY_TOKENS")

    def charge(self, usage: Usage) -> None:
        self.ledger.add(self.today(), Spend(usage.cost or 0.0, usage.input_tokens + usage.output_tokens))


def _spent(amount: str, setting: str) -> ServiceError:
    advice = f"Today's model budget is spent. It renews at midnight UTC, and {setting} sets it."
    return ServiceError("limit_exceeded", f"Used {amount} today.", advice=advice)
