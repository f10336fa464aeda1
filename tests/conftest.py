from collections import Counter
from functools import cache

import pytest
import typer.main

from support.postgres import fresh_store

BUILD = cache(typer.main.get_command)


@pytest.fixture(autouse=True)
def _commands_built_once(monkeypatch):
    """Building them takes longer than most tests of a command."""
    monkeypatch.setattr(typer.main, "get_command", BUILD)


@pytest.fixture
def postgres_location():
    with fresh_store() as location:
        yield location


@pytest.fixture(params=["sqlite", "postgres"])
def store_location(request, tmp_path):
    """What `--store` takes, for a new store of each kind."""
    return str(tmp_path / "store.db") if request.param == "sqlite" else request.getfixturevalue("postgres_location")


def pytest_addoption(parser):
    parser.addoption("--everything", action="store_true", help="run the slow tests too, and fail any test that skips")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("everything") and not config.getoption("markexpr"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="slow: run it with `make test ARGS=--everything`"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _no_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _no_skip((yield), collector.config)


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in terminalreporter.getreports("skipped"))
    for reason, count in reasons.most_common():
        terminalreporter.line(f"Skipped {count}: {reason}")


def _no_skip(report, config):
    if report.skipped and config.getoption("everything"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped here. {report.longrepr[2]}"
    return report
