import pytest


@pytest.fixture
def identify(store):
    return store.identify


@pytest.fixture
def x_wines(request, monkeypatch):
    """The accuracy benchmark, so that the tests and the published figures share one method."""
    monkeypatch.syspath_prepend(request.config.rootpath / "benchmarks")
    import wine_identify_accuracy

    return wine_identify_accuracy
