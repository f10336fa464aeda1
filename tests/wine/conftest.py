from contextlib import closing

import pytest

from support.cellar import Cellar


@pytest.fixture
def store():
    with closing(Cellar()) as cellar:
        yield cellar


@pytest.fixture
def new_store():
    return Cellar
