import pytest

from support.postgres import fresh_store


@pytest.fixture
def postgres_location():
    with fresh_store() as location:
        yield location


@pytest.fixture(params=["sqlite", "postgres"])
def store_location(request, tmp_path):
    """What `--store` takes, for a new store of each kind."""
    return str(tmp_path / "store.db") if request.param == "sqlite" else request.getfixturevalue("postgres_location")
