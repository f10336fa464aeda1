import pytest

from turnchart.flows.parts import read_option

LABELS = ["Barossa Valley", "Côtes du Rhône", "Clare Valley", "Add New"]


@pytest.mark.parametrize(
    ("index", "texts"),
    [
        (0, ["1", "one", "the first one", "barossa", "Barossa Valley please"]),
        (1, ["2", "#2", "2.", "option 2", "no. 2", "two", "number two", "2nd", "the second one", "the rhone one"]),
        (2, ["I'll take the third", "second to last", "clare"]),
        (3, ["last", "the last one", "add new", "new"]),
        (
            None,
            ["", "0", "5", "-1", "1 or 2", "1.5", "valley", "bar", "not Barossa", "no, 2 bottles", "the", "9" * 5000],
        ),
    ],
)
def test_a_number_an_ordinal_or_a_name_picks_one_option(index, texts):
    assert {text: read_option(text, LABELS) for text in texts} == dict.fromkeys(texts, index)


def test_a_whole_label_outranks_a_position_and_a_longer_label():
    assert read_option("Second", ["Second", "First"]) == 0
    assert read_option("correct", ["Not Correct", "Correct"]) == 1
    assert read_option("the margaux", ["Château Margaux", "Margaux"]) == 1


def test_a_bare_no_does_not_name_a_label():
    assert read_option("no", ["No Girls", "Add New"]) is None


def test_nothing_is_picked_from_no_options():
    assert read_option("last", []) is None
