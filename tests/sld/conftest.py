import pytest

from support.drafting import Desk


@pytest.fixture(autouse=True)
def _clear_the_desks():
    yield
    while Desk.in_use:
        Desk.in_use.pop().close()
