import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnchart.flows.parts import Answer, read_answer


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("yes", ["y", "k", "aye", "That’s it!", "looks right to me", "👍", "please do", "yes, that's all", "I do"]),
        (
            "yes",
            ["no problem", "why not", "no doubt", "not bad", "there's nothing wrong with that", "that's all correct"],
        ),
        ("yes", ["yse", "yess", "yeas", "yesssss", "corect", "corectt", "corrct", "corrrect", "definately"]),
        ("no", ["n", "nay", "bad", "not it", "doesn't look right", "absolutely not", "I'd rather not", "maybe later"]),
        ("no", ["ok, not correct", "yeah no", "good but not right", "none of that is right", "no, I'm good"]),
        (
            "no",
            [
                "nno",
                "nooo",
                "worng",
                "wrongg",
                "incorect",
                "uncorrect",
                "hold off for now",
                "do it later",
                "anything but correct",
            ],
        ),
        ("unsure", ["not sure", "I'm not 100% sure", "not exactly sure", "yes, maybe", "might be right", "🤷"]),
        ("unsure", ["ok I don't know", "no idea", "can't say for sure", "ok, I'm good", "hard to be sure"]),
    ],
)
def test_a_plain_answer_leaves_nothing_over(kind, texts):
    assert {text: read_answer(text) for text in texts} == dict.fromkeys(texts, Answer(kind))


@pytest.mark.parametrize(
    ("text", "kind", "rest"),
    [
        ("No, it's the 2015", "no", "it's the 2015"),
        ("no that's wrong it's Zoë’s", "no", "it's Zoë’s"),
        ("Yes please, and add Milk!", "yes", "and add Milk!"),
        ("sounds good what's the price?", "yes", "what's the price?"),
        ("yes, no onions", "yes", "no onions"),
        ("no, £12.50", "no", "£12.50"),
        ("ok, don't delete it", "no", "don't delete it"),
        ("yes but the title is wrong", "no", "but the title is wrong"),
        ("yes, not sure about Monday", "unsure", "not sure about Monday"),
        ("actually make it 3", "no", "actually make it 3"),
    ],
)
def test_the_rest_is_kept_as_typed(text, kind, rest):
    assert read_answer(text) == Answer(kind, rest)


def test_other_messages_are_not_answers():
    texts = ["", "?", "thanks", "is it right?", "are you sure", "good morning", "add milk, ok", "Good Hope Pinotage"]
    texts += ["ok, cancel", "ok wait", "say that one more time", "I don't have eggs", "no onions", "yes " * 25_000]
    texts += ["I'd like to add a chapter", "that one is dearer", "I want the right one", "only if it is right"]
    assert [text for text in texts if read_answer(text)] == []


def test_the_names_of_what_was_asked_about_are_filler():
    assert read_answer("no, wrong size", topics={"size"}) == Answer("no")


PHRASES = [
    *("yes", "yep", "you bet", "why not", "no doubt", "could not agree more", "can not wait", "do not mind if i do"),
    *("ok", "sure", "of course", "absolutely", "no problem", "for sure", "may as well"),
    *("no", "nope", "no way", "maybe later", "probably not", "almost"),
    *("correct", "right", "fine", "agree", "go ahead", "that is it", "think so", "do it", "sure is"),
    *("wrong", "mistake", "disagree", "something else", "you did not understand"),
    *("not", "never", "far from", "anything but"),
    *("want", "think", "mean", "looking for"),
    *("know", "certain", "mind", "idea"),
    *("maybe", "probably", "kind of", "almost sure", "be sure"),
    *("unsure", "dunno", "depends", "whatever", "yes and no"),
    *("nothing", "that is all", "i am good", "never mind"),
    *("i", "it", "is", "am", "do", "really", "please", "thanks", "and", "or", "at all"),
]
"""A line for each part that words can play in an answer."""


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*PHRASES, ",", "but", "milk"]), max_size=5).map(" ".join))
def test_nothing_makes_a_yes_of_not_sure(words):
    for text in (f"{words}, not sure", f"not sure, {words}"):
        assert getattr(read_answer(text), "kind", None) != "yes"
