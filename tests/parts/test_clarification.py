import threading

import pytest
from attrs import frozen

from turnchart.engine import Chart, Engine, ReadText, Transition, say
from turnchart.engine.testing import Driver, Fake, VirtualClock
from turnchart.machines.clarification import Choose, Clarification, Option, Question, clarification

OPTIONS = (
    Option("a", "Novel", "79,200 words", 79_200),
    Option("b", "Novel", "105,100 words", 105_100),
    Option("c", "The Salt Road", "0 words", 0),
)
ONE = Question("Which one shall I delete?", OPTIONS, echoes=("delete", "novel"))
SEVERAL = Question("Which?", OPTIONS, several=True)
WHICH = Clarification(lambda turn: ONE, is_request=lambda turn, text: text.startswith("open"))


@frozen
class Context:
    picked: tuple[str, ...] = ()
    by_model: bool = False


def keep(turn):
    return turn.set(picked=tuple(option.id for option in WHICH.chosen(turn)), by_model=turn.inferred)


CHART = Chart(
    "which",
    [
        "ready",
        clarification("which", WHICH, home="ready", new_request="other", forget=[say("Forgotten.")], repeats=1),
        "other",
    ],
    [Transition("ask", "ready", "which"), Transition("choose", "which", "ready", before=keep)],
    context=Context,
    actions=[Choose],
)


def asked(services=None):
    chat = Driver(CHART, services or {})
    chat.do("ask")
    return chat


PICKS = {
    0: "1|#1|option 1|no. 1|one|the first|the first novel|delete the first one|79200|79,200|79 200 words|79k|79.2k"
    "|the one with 79,200 words|the 79,200-word one|the one that has 79200 words|about 80,000 words",
    1: "2|number two|2nd|the longer one|longest|the big one|the one with more words|Novel (105,100 words)",
    2: "0|the last one|The Salt Road|salt|the one called salt road|the empty one|the shortest of them",
    None: "novel|the novel|delete the novel|that one|the one|delete one|yes|4|-1|words|80,000|not the first one"
    "|keep the first one|don't delete the second|is it the first one?|which is longer?|open the first one|both"
    "|1 and 2|1 or 2|not the longer one|the one with 79,201 words|the one without 79,200 words|?",
}


@pytest.mark.parametrize(("text", "index"), [(text, at) for at, texts in PICKS.items() for text in texts.split("|")])
def test_an_answer_must_single_out_one_option(text, index):
    assert ONE.picked(text) == (() if index is None else (index,))


@pytest.mark.parametrize(
    ("text", "picked"),
    [("both", (0, 1, 2)), ("all of them please", (0, 1, 2)), ("1 and 3", (0, 2)), ("not both", ()), ("1 and 9", ())],
)
def test_several_may_be_picked_where_the_question_allows(text, picked):
    assert SEVERAL.picked(text) == picked


def test_equal_sizes_have_no_longer_one():
    assert Question("?", (Option("a", "A", size=5), Option("b", "B", size=5))).picked("the longer one") == ()


def test_a_tap_chooses_once():
    chat = asked()
    chip = chat.last.chips[1]
    assert chip.label == "Novel (105,100 words)"
    chat.send(chip.action)
    assert (chat.context.picked, chat.send(chip.action).outcome) == (("b",), "stale")


@pytest.mark.parametrize("numbers", [[0], [4], [-1], [1, 2], [1, 1]])
def test_an_option_that_was_not_offered_is_not_chosen(numbers):
    chat = asked()
    assert (chat.do("choose", numbers=numbers).state, chat.context.picked) == ("which", ())


@pytest.mark.parametrize("text", ["no", "neither", "none of them", "no thanks"])
def test_a_refusal_cancels(text):
    reply = asked().say(text)
    assert (reply.state, "Forgotten." in reply.text) == ("ready", True)


def test_a_new_request_replaces_the_question_without_asking_a_model():
    model = Fake()
    assert asked({ReadText: model}).say("open the first one").state == "other"
    assert not model.requests


def test_a_models_choice_is_marked():
    chat = asked({ReadText: Fake({"type": "choose", "numbers": [3]})})
    chat.say("the travel story")
    assert chat.context == Context(("c",), by_model=True)


def test_it_asks_again_a_limited_number_of_times():
    chat = asked()
    assert ONE.text in chat.say("the blue one").text
    assert (chat.say("the red one").state, chat.context.picked) == ("ready", ())


def test_it_expires_120_seconds_after_it_was_first_asked():
    chat = asked()
    chat.wait(119)
    assert chat.say("the blue one").state == "which"
    assert chat.wait(1).state == "ready"
    assert [error["type"] for error in chat.data("error")] == ["expired"]
    chat.say("1")
    assert chat.context.picked == ()


def test_exactly_one_of_an_answer_and_the_timeout_wins():
    clock = VirtualClock()
    with Engine(CHART, services={}, clock=clock) as engine:
        for _ in range(30):
            chat = engine.open().conversation
            chip = engine.send(chat, {"type": "ask"}).chips[0]
            clock.advance(119.5)
            racers = [
                threading.Thread(target=engine.send, args=(chat, chip.action)),
                threading.Thread(target=lambda chat=chat: (clock.advance(1), engine.open(chat))),
            ]
            for racer in racers:
                racer.start()
            for racer in racers:
                racer.join()
            said = engine.open(chat).messages
            endings = [message for message in said if message.role == "user" or message.category == "error"]
            assert len(endings) == 1


def test_words_that_fit_some_options_narrow_the_list():
    chat = asked()
    assert [chip.label for chip in chat.say("the novel").chips] == [option.caption for option in OPTIONS[:2]]
    chat.say("the longer one")
    assert chat.context.picked == ("b",)


@pytest.mark.parametrize(("text", "picks"), [("I like the first one", False), ("I'd like the first one", True)])
def test_praise_picks_nothing_to_destroy(text, picks):
    which = Clarification(lambda turn: ONE, is_request=lambda turn, text: False, destroys=lambda turn: True)
    assert (which.read(None, text) == {"type": "choose", "numbers": [1]}) == picks
