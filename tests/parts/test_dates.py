from datetime import date

import pytest

from turnchart.engine import InputError
from turnchart.flows.parts import AmbiguousDate, read_date

FRIDAY = date(2025, 2, 14)


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("2024-03-04", ["2024-03-04", "2024/3/4", "20240304", "2024-03-04T10:30:00Z", "2024-03-04 00:00:00"]),
        ("2024-03-03", ["3 March 2024", "March 3rd", "the 3rd of March", "Mar 3, 2024", "03-Mar-24", "3/3/2024"]),
        ("2024-03-03", ["3. März 2024", "3 de marzo de 2024", "3Mar2024", "Sunday 3 March", "third of March"]),
        ("2024-12-25", ["25/12/2024", "12/25/2024", "25.12.24", "25/12", "12/25/2024 12:00:00 AM"]),
        ("2024-09-21", ["Sept 21", "September twenty-first", "21 sep 2024 at 5pm"]),
        ("2025-02-14", ["today", "14 Feb", "Friday"]),
        ("2025-02-13", ["Yesterday", "last Thursday", "a day ago"]),
        ("2025-02-07", ["last Friday", "a week ago", "7 days ago"]),
        ("2024-02-15", ["15 Feb"]),
        ("2024-02-29", ["29 February"]),
        ("1999-12-31", ["31/12/99"]),
        ("2024-04-03", ["Wed 03/04/2024"]),
    ],
)
def test_dates_are_read_as_people_type_them(expected, texts):
    assert {text: read_date(text, FRIDAY).isoformat() for text in texts} == dict.fromkeys(texts, expected)


def test_a_day_and_month_that_could_swap_are_asked_about():
    with pytest.raises(AmbiguousDate, match=r"3 April 2024 or 4 March 2024.*2024-04-03"):
        read_date("03/04/2024", FRIDAY)


def test_a_known_order_settles_only_what_could_swap():
    assert read_date("03/04/2024", FRIDAY, day_first=True) == date(2024, 4, 3)
    assert read_date("03/04/2024", FRIDAY, day_first=False) == date(2024, 3, 4)
    assert read_date("2024-03-04", FRIDAY, day_first=True) == date(2024, 3, 4)
    assert read_date("25/12/2024", FRIDAY, day_first=False) == date(2024, 12, 25)


@pytest.mark.parametrize("text", ["2024", "March", "March 2024", "2024-03", "the 3rd", "last month", "2 years ago"])
def test_a_missing_day_or_month_is_never_filled_in(text):
    with pytest.raises(InputError, match="both a day and a month"):
        read_date(text, FRIDAY)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "31/02/2024",
        "29 Feb 2023",
        "2024-13-01",
        "1/1/0001",
        "45000",
        "12.50",
        pytest.param("1/" * 50_000, id="long"),
    ],
)
def test_what_is_not_a_date_is_refused(text):
    with pytest.raises(InputError, match="Write it like"):
        read_date(text, FRIDAY)
