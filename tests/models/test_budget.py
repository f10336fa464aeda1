from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest

from support.provider import MODEL, says
from turnchart.engine import InputError, ServiceError, Setup
from turnchart.engine.models import Budget, Prompt, Spend
from turnchart.flows.parts import models
from turnchart.flows.parts.database import Database

PROMPT = Prompt("Say hello.")
MONDAY, TUESDAY = date(2026, 3, 2), date(2026, 3, 3)


def test_a_spent_budget_stops_requests_until_the_next_day(provider, make_gateway, call, monkeypatch):
    monkeypatch.setenv("TURNCHART_DAILY_BUDGET", "0.25")
    provider.script(says("Hello.", tokens=(1_000_000, 1)))
    days = [MONDAY]
    gateway = make_gateway("openai/gpt-4o-mini", budget=Budget(today=lambda: days[-1]))
    gateway.reply(PROMPT, call)
    gateway.reply(PROMPT, call)
    with pytest.raises(ServiceError) as failure:
        gateway.reply(PROMPT, call)
    assert (failure.value.type, failure.value.retryable, len(provider.requests)) == ("limit_exceeded", False, 2)
    assert "TURNCHART_DAILY_BUDGET" in failure.value.advice
    days.append(TUESDAY)
    assert gateway.reply(PROMPT, call).text == "Hello."


def test_a_token_budget_holds_across_restarts(provider, call, monkeypatch, tmp_path):
    monkeypatch.setenv("TURNCHART_DAILY_TOKENS", "120")
    provider.script(says("Hello.", tokens=(100, 20)))
    setup = Setup(str(tmp_path / "store.db"), (MODEL,))
    with closing(Database(setup.store)) as database:
        models.gateway(setup, database).reply(PROMPT, call)
    with closing(Database(setup.store)) as database, pytest.raises(ServiceError, match="120 of 120 tokens"):
        models.gateway(setup, database).reply(PROMPT, call)


@pytest.mark.parametrize("stored", [False, True])
def test_a_ledger_loses_nothing_between_writers(stored, tmp_path):
    with closing(Database(str(tmp_path / "s.db"))) as one, closing(Database(str(tmp_path / "s.db"))) as other:
        ledgers = [models.StoredLedger(one), models.StoredLedger(other)] if stored else [Budget().ledger] * 2
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda ledger: ledger.add(MONDAY, Spend(0.5, 3)), ledgers * 10))
        assert (ledgers[0].total(MONDAY), ledgers[0].total(TUESDAY)) == (Spend(10, 60), Spend())


@pytest.mark.parametrize("value", ["five", "1,50", "-1", "nan", "inf"])
def test_a_mistyped_budget_is_refused(monkeypatch, value):
    monkeypatch.setenv("TURNCHART_DAILY_BUDGET", value)
    with pytest.raises(InputError, match="TURNCHART_DAILY_BUDGET must be a plain number of dollars"):
        Budget()


def test_with_no_model_there_is_no_gateway():
    assert models.gateway(Setup(), Database(None)) is None
