import pytest

from turnchart.flows.parts.examples import Examples

LIBRARY = Examples(
    {
        "renew": ["renew my loan", "keep a book for longer", "extend the loan"],
        "fines": ["what fines do I owe", "how much is my fine"],
        "hours": ["when are you open", "opening hours"],
        "return": ["return a book", "hand in my loan"],
        "shelf": ["how much have I got"],
    }
)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Could you renew my loans, please?", ("renew",)),
        ("RENEWING", ("renew",)),
        ("do I owe any fines on 3 of them", ("fines",)),
        ("are you open on Sunday", ("hours",)),
        ("how much have we got", ("shelf",)),
        ("openign times", ("hours",)),
        ("unreturn a book", ()),
        ("how much is it", ()),
        ("open the garage door and start the car", ()),
        ("could you, please?", ()),
        ("", ()),
        ("renew " * 1000, ()),
    ],
    ids=lambda it: str(it)[:30],
)
def test_a_sentence_is_matched_by_the_words_that_tell(text, names):
    assert LIBRARY.match(text) == names


def test_a_close_call_gives_each_name():
    assert set(LIBRARY.match("my loan")) == {"renew", "return"}


def test_a_strict_match_accounts_for_most_of_the_text():
    text = "renew my loan of the Portugal travel guide"
    assert (LIBRARY.match(text), LIBRARY.match(text, strict=True)) == (("renew",), ())


def test_an_example_always_matches_itself():
    assert Examples({"greet": ["hello"], "other": ["hello world"]}).match("Hello!") == ("greet",)
