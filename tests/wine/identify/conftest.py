import pytest

from turnchart.flows._wine.catalogue import Catalogue
from turnchart.flows._wine.identify import RuleIdentifier
from turnchart.flows.parts.database import Database


@pytest.fixture
def database():
    database = Database(None)
    yield database
    database.close()


@pytest.fixture
def catalogue(database):
    return Catalogue(database)


@pytest.fixture
def stock(database, catalogue):
    def stock(*entries, owner="local"):
        with database.write() as connection:
            return catalogue.add(connection, owner, iter(entries))

    return stock


@pytest.fixture
def identifier(catalogue):
    return RuleIdentifier(catalogue)


@pytest.fixture
def identify(identifier):
    return lambda text, rejected=(), owner="local": identifier.from_text(owner, text, 2026, rejected)


@pytest.fixture
def x_wines(request, monkeypatch):
    """The accuracy benchmark, so that the tests and the published figures share one method."""
    monkeypatch.syspath_prepend(request.config.rootpath / "benchmarks")
    import wine_identify_accuracy

    return wine_identify_accuracy
