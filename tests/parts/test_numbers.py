import re

import pytest

from turnchart.engine.text import (
    CARDINAL,
    ORDINAL,
    Numeral,
    find_numbers,
    in_digits,
    read_number,
    read_ordinal,
    read_quantity,
)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("The Twenty-First at six thirty", "The 21st at 6 30"),
        ("a hundred and two, or two thousand and twelve", "102, or 2012"),
        ("between twenty and five", "between 20 and 5"),
        ("a hundred and then the eleventh", "100 and then the 11th"),
        ("six o clock, tens of someone's seconds", "6 o clock, tens of someone's seconds"),
        ("sixteen, thirtieth, sixty, sixth", "16, 30th, 60, 6th"),
    ],
)
def test_numbers_in_words_are_written_in_digits(text, written):
    assert in_digits(text) == written


def test_a_number_is_found_where_it_was_typed():
    assert find_numbers("Zoë is forty  two, or 7") == [Numeral(7, 17, 42)]


def test_a_whole_text_is_a_number_or_an_ordinal_and_never_both():
    texts = ["25", " twenty-five ", "zero", "3rd", "twelfth", "six thirty", "one cat", "", "9" * 5000]
    assert [read_number(text) for text in texts] == [25, 25, 0, *[None] * 6]
    assert [read_ordinal(text) for text in texts] == [None, None, None, 3, 12, *[None] * 4]


def test_the_patterns_take_the_longest_number():
    assert re.search(CARDINAL, "act seventy-seven")[0] == "seventy-seven"
    assert re.search(ORDINAL, "the forty second act")[0] == "forty second"


@pytest.mark.parametrize(
    ("texts", "value"),
    [
        ("1½|1 ½|1 1/2|1.5|1,5|One and a half", 1.5),
        ("half|half a|a half|.5|½", 0.5),
        ("6|six|half a dozen|a half dozen", 6),
        ("dozen|a dozen|one  dozen", 12),
        ("a couple|a pair of", 2),
        ("three quarters of a|3/4", 0.75),
        ("1,500|1 500|fifteen hundred", 1500),
        ("zero|0", 0),
        ("|a|third|a few|-2|2 kg|1/0|1,2,3|dozen dozen|and a half|" + "9" * 5000, None),
    ],
    ids=lambda given: str(given)[:20],
)
def test_a_quantity_may_be_a_fraction_or_so_many_dozen(texts, value):
    assert {read_quantity(text) for text in texts.split("|")} == {value}
