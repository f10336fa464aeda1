"""A value that is only supposed or doubted is not given."""

from datetime import date

import pytest

from turnchart.flows.values import Integer, Wanted, read_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("if we were 6", {}),
        ("suppose it was 6", {}),
        ("I doubt it's 6", {}),
        ("should I say 6?", {}),
        ("I suppose it's 6", {"guests": 6}),
        ("if I could have 6 please", {"guests": 6}),
    ],
)
def test_only_what_is_put_forward_answers(text, values):
    assert read_values(text, [Wanted("guests", Integer())], today=date(2026, 6, 10), asked="guests").values == values
