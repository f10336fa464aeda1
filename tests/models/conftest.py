from contextlib import closing
from importlib.util import find_spec

import pytest

from support.assistants import Assistant
from support.provider import MODEL, Provider
from support.vendors import Vendors
from turnchart.engine import Call, Retry
from turnchart.engine.models import Gateway
from turnchart.machines import wine


def serving(kind, monkeypatch):
    if find_spec("litellm") is None:
        pytest.skip("needs the llm extra")
    with kind() as server:
        server.point(monkeypatch)
        yield server


@pytest.fixture
def provider(monkeypatch):
    yield from serving(Provider, monkeypatch)


@pytest.fixture
def vendors(monkeypatch):
    yield from serving(Vendors, monkeypatch)


@pytest.fixture
def make_gateway(provider):
    """A gateway to the provider, with pauses too short to slow a test."""
    return lambda *models, **options: Gateway(models or [MODEL], **{"retry": Retry(3, 0.001, 10), **options})


@pytest.fixture
def gateway(make_gateway):
    return make_gateway()


@pytest.fixture
def spent():
    return []


@pytest.fixture
def streamed():
    return []


@pytest.fixture
def call(spent, streamed):
    return Call("key", stream=streamed.append, spent=spent.append)


@pytest.fixture
def wine_services():
    """Gives the wine assistant's services on a gateway."""
    with closing(Assistant(wine.chart)) as assistant:
        yield assistant.services
