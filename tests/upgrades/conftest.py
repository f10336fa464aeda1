from contextlib import closing

import pytest

from turnchart.engine.stores import open_store


@pytest.fixture
def store(store_location):
    with closing(open_store(store_location)) as opened:
        yield opened
