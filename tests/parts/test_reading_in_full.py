import re

import pytest

from turnchart.engine import Action, Chart, ReadText, State, Transition
from turnchart.engine.testing import Driver, Fake
from turnchart.flows.parts import LAST_CHANGE, qualifiers, unread
from turnchart.machines.parts import ReadBack, ask_first


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Sell the Piano.", ""),
        ("ok, could you please sell my piano for me? Thanks!", ""),
        ("sell the piano?", "?"),
        ("don’t sell the piano", "don’t"),
        ("I almost had to sell the piano", "I almost had to"),
        ("Ann said “sell the piano”", "Ann said"),
        ("sell the piano if it is broken", "if it is broken"),
        ("sell the piano stool", "stool"),
        ("sell the piano or the piano", "or piano"),
        ("can you sell the piano? or?", "or ?"),
        ("sell the piano 🙄", "🙄"),
    ],
)
def test_all_but_filler_is_left_unread(text, left):
    assert unread(text, "sell", "piano") == tuple(left.split())


def test_a_span_uses_only_whole_words():
    assert [unread("unsell -5", *spans) for spans in ([(2, 6), (8, 9)], [(0, 9)])] == [("unsell", "-"), ()]


def test_a_group_cannot_swallow_a_word_that_changes_the_sense():
    texts = ["no more grand piano", "no more chairs except Ann's", "no more piano?"]
    assert [unread(text, re.match("no more (.+)", text)) for text in texts] == [(), ("except",), ("?",)]


class Sell(Action):
    thing: str


def read_sale(turn, text):
    found = re.search(r"sell the (\w+)", text)
    return found and ({"type": "sell", "thing": found[1]}, [found])


def shop(services=None):
    read, checking, rows = ask_first("checking", read_sale, {"sell": "Sell the {thing}?"}, home="ready")
    sell = Transition("sell", ["ready", "checking"], "ready", before=lambda t: t.say("Sold: {it}", it=t.event.thing))
    chart = Chart("c", [State("ready", readers=[read]), checking], [sell, *rows], actions=[Sell, ReadBack])
    return Driver(chart, services or {})


def test_a_message_read_in_full_acts_at_once():
    assert shop().say("please sell the harp").text == "Sold: harp"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("Yes", "Sold: harp"),
        ("yep, sell it", "Sold: harp"),
        ("no", "All right, nothing has changed."),
        ("no, sell the drum", "All right, nothing has changed.\nSold: drum"),
    ],
)
def test_any_other_is_said_back_and_asked_about(answer, said):
    chat = shop()
    asked = chat.say("I nearly had to sell the harp")
    assert (asked.text.splitlines()[0], [chip.label for chip in asked.chips]) == ("Sell the harp?", ["Yes", "No"])
    assert (chat.say(answer).text, chat.last.state) == (said, "ready")


def test_a_model_cannot_answer_and_the_question_is_given_up():
    model = Fake({"type": "sell", "thing": "harp"})
    chat = shop({ReadText: model})
    chat.say("never sell the harp")
    assert [chat.say("teapot").state for _ in range(3)] == ["checking", "checking", "ready"]
    assert not model.requests


def test_there_is_nothing_to_say_back_of_what_was_not_understood():
    assert shop().do("read_back", text="teapot").outcome == "rejected"


def test_only_words_that_hold_a_request_back_qualify_free_text():
    assert qualifiers("the old harp") == qualifiers("") == ()
    assert qualifiers("the harp, but not if it rains") == ("but", "not", "if")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("undo that change", ()),
        ("undo my previous edit", ()),
        ("undo what we just did", ()),
        ("redo what you undid", ()),
        ("undo what you undid", ("what", "you", "undid")),
        ("undo that chapter", ("chapter",)),
    ],
)
def test_the_last_change_is_matched_whole(text, left):
    assert unread(text, re.search(rf"(?:undo|redo)(?: {LAST_CHANGE})?", text)) == left
