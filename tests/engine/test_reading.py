"""What the engine does with a reader's verdict, and with a match by meaning."""

import pytest
from attrs import frozen

from turnchart.engine import (
    Action,
    Ambiguous,
    Chart,
    ChartError,
    Chip,
    Effect,
    Followed,
    Intent,
    MatchText,
    ReadText,
    ServiceError,
    State,
    Transition,
    Write,
    say,
)
from turnchart.engine.testing import Driver, Fake


@frozen
class Look(Effect[None]):
    pass


@frozen
class Pay(Write[None]):
    pass


class Find(Action):
    text: str = ""


def read(turn, text):
    first, comma, rest = text.partition(", ")
    if first == "either":
        return Ambiguous([("Opening hours", "hours"), ("Find a branch", {"type": "find", "text": text})])
    action = {"pay": "begin", "yes": "agree", "hours": "hours", "name": "introduce"}.get(first)
    return Followed(action, rest) if action and comma else action


INTENTS = [
    Intent("Opening hours", "hours", ["when are you open", "what time do you close"]),
    Intent("Find a branch", "find", ["where is the nearest branch", "how do I get to your office"]),
    Intent("Pay a bill", "begin", ["pay my bill", "settle an invoice"]),
    Intent("Agree", "agree", ["go ahead"]),
]


def desk(way="paying"):
    leaves = [
        State("idle", prompt="How can I help?"),
        State("sure", prompt="Pay it?", chips=[Chip("Pay", "agree")]),
        State("naming", prompt="Your name?"),
        "passing",
        State("checking", effect=Look),
        State("paying", effect=Pay),
    ]
    transitions = [
        Transition("begin", "idle", "sure"),
        Transition("agree", "sure", way),
        Transition("next", "passing", "paying"),
        Transition("done", "checking", "paying"),
        Transition("done", "paying", "idle", before=say("It is paid.")),
        Transition("introduce", "idle", "naming"),
        Transition("submit_text", "naming", "idle", before=say("Pleased to meet you.")),
        Transition("hours", "*", None, before=say("We are open all day.")),
        Transition("find", "*", None, before=lambda turn: turn.say("Looking for {it}", it=turn.event.text)),
    ]
    return Chart(
        "desk",
        [State("desk", children=leaves, transitions=transitions, readers=[read], intents=INTENTS)],
        actions=[Find],
    )


def talk(*lines, way="paying", services=()):
    chat = Driver(desk(way), {Look: Fake(None), Pay: Fake(None), **dict(services)})
    for line in lines:
        chat.say(line)
    return chat


def paid(chat):
    return len(chat.services[Pay].requests)


def test_an_ambiguous_text_offers_its_options_for_one_turn():
    chat = talk("pay", "either")
    assert (chat.last.text.splitlines()[0], chat.labels) == ("Which did you mean?", ["Opening hours", "Find a branch"])
    assert "Looking for either" in chat.say("2").text
    assert chat.labels == ["Pay"]


def test_a_yes_to_which_did_you_mean_confirms_nothing():
    chat = talk("pay", "either", "yes")
    assert (paid(chat), chat.labels) == (0, ["Pay"])
    chat.say("yes")
    assert paid(chat) == 1


def test_the_rest_of_a_message_is_read_after_the_write():
    assert talk("pay", "yes, hours").last.text.splitlines() == [
        "It is paid.",
        "We are open all day.",
        "How can I help?",
    ]


def test_a_rest_that_is_not_understood_is_named():
    assert "“and {then} some”" in talk("pay", "yes, and {then} some").last.text


@pytest.mark.parametrize(("text", "state"), [("pay, yes", "desk.sure"), ("name, and be quick", "desk.naming")])
def test_the_rest_answers_no_question_that_was_not_yet_asked(text, state):
    chat = talk(text)
    assert (chat.state, paid(chat)) == (state, 0)


@pytest.mark.parametrize("way", ["paying", "passing", "checking"])
@pytest.mark.parametrize("reader", [{ReadText: Fake({"type": "agree"})}, {MatchText: Fake(("Agree",))}])
def test_only_the_person_confirms_a_write(way, reader):
    chat = talk("pay", "so be it", way=way, services=reader)
    assert (chat.state, paid(chat)) == ("desk.sure", 0)
    chat.tap("Pay")
    assert paid(chat) == 1


def test_meaning_is_offered_only_what_is_legal_and_passes_the_sentence_on():
    matcher = Fake(("Find a branch",))
    reply = talk("one near me", services={MatchText: matcher}).last
    assert matcher.requests[0].labels == ("Opening hours", "Find a branch", "Pay a bill")
    assert (reply.text, reply.understood) == ("Looking for one near me", {"intent": "find", "by": "meaning"})


def test_a_close_call_offers_chips():
    chat = talk("hmm", services={MatchText: Fake(("Pay a bill", "Opening hours"))})
    assert chat.labels == ["Pay a bill", "Opening hours"]
    assert chat.tap("Pay a bill").state == "desk.sure"


@pytest.mark.parametrize("match", [(), ServiceError("server_error")])
def test_rules_come_first_then_meaning_then_a_model(match):
    matcher, model = Fake(match), Fake({"type": "hours"})
    chat = talk("hours", "till when?", services={MatchText: matcher, ReadText: model})
    assert [effect.text for effect in (*matcher.requests, *model.requests)] == ["till when?"] * 2
    assert chat.last.understood == {"intent": "hours", "by": "model"}


def test_an_intent_needs_an_action_that_the_chart_has():
    with pytest.raises(ChartError, match="Fly"):
        Chart("c", [State("a", intents=[Intent("Fly", "fly")])])


@pytest.mark.parametrize("words", ["Hi", "确认", "OK", "Größe"])
def test_a_short_prompt_is_no_key(words):
    assert Driver(Chart("c", [State("a", prompt=words)])).last.text == words


def test_a_label_is_not_taken_for_one_of_the_engines_keys():
    chat = Driver(Chart("c", [State("a", chips=[Chip("busy", "go"), Chip("{", "go")])], [("go", "a", "a")]))
    assert chat.labels == ["busy", "{"]
