import pytest
from attrs import frozen

from turnchart.engine import Chart, Chip, State, Transition, Write, say
from turnchart.engine.testing import Driver, Fake
from turnchart.flows.parts import Answer, read_command, read_consent
from turnchart.machines.parts import yes_no

ASKED = "Delete the 3 old invoices?"


def kinds(texts, about=ASKED):
    return {text: getattr(read_consent(text, about), "kind", None) for text in texts.split("|")}


@pytest.mark.parametrize(
    "texts",
    [
        "yes|ok|Go for it!|that's fine|fine by me, cheers|that's okay with me|yes thanks, bye|100% correct|all good",
        "yes, delete them|yep, get rid of the old invoices|yes, the 3 old invoices|remove them|yes, do it now",
        "go ahead and delete the invoices",
        "sure, that fits my plans nicely|it's fine, go ahead|no problem|yes, I can't wait|couldn't agree more",
        "sure thing|yes I'm sure|I'd like that, thanks|that's exactly what I asked for|perfect, I appreciate your help",
    ],
)
def test_an_agreement_may_thank_praise_and_say_the_question_back(texts):
    assert {text: read_consent(text, ASKED) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), Answer("yes")
    )


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Yes, and how much room is left?", "how much room is left?"),
        ("that's right. Is there a backup?", "Is there a backup?"),
        ("yes please, delete them, and then show me my receipts", "show me my receipts"),
        ("Correct! Could you tell me if Ann was told?", "Could you tell me if Ann was told?"),
        ("that is great for me and when is the next audit", "when is the next audit"),
        ("yes and pay Bo 20 dollars", "pay Bo 20 dollars"),
    ],
)
def test_an_agreement_may_ask_for_more(text, rest):
    assert read_consent(text, ASKED) == Answer("yes", rest)


@pytest.mark.parametrize(
    "texts",
    [
        "it's okay|that's alright, thanks|that's fine thank you|no worries|great, thanks anyway|we're good|"
        "it's all good|all good thanks|All fine, thank you|thanks, that's fine|right...|ok…",
        "alright, see you|ok goodnight|yes, that will be all|good for now|that's kind of you|perfect, bye",
        "sure?|really, yes?|ok, which ones?|okay, what happens to them?|yes, are you sure?|delete them?|yeah right",
        "yes but|yes, only one|yes, today instead|yes in a minute|yes, one second|yes, but is it safe?|"
        "yes, some of them",
        "yes if they are paid|yes, once Ann agrees|yes, when they are paid|yes after lunch|yes, back them up first",
        "yes, delete 2|yes, delete the receipts|yes, the blue ones|yes, keep them|yes, save them|yes, cancel",
        "yes, can you do it on Monday?|yes, could we archive them?|yes, and do it tomorrow|yes, and for Bo",
        "yes, and don't touch March|yes, what about the rest?|Ann said yes|I would say yes if I could|"
        "yes, I guess not|yes, is 5 ok?",
        "go ahead and empty my basket|ok then pay the rent|thanks, that was helpful|you have been a great help",
        "yes, that is good for the paid ones|yes, and leave the last|yes, how long will it take, and skip March",
        "right, I need to think|ok, I have a question|yes, I need time|ok let me look|great, I'll let you know|"
        "I need to confirm|ok I've done it|I can do it|ok, will let you know|ok, need to think",
        "ok, that's too much|yes, that's a lot|sure, at some point|good question|correct the date|good, now the time|"
        "ok so|that would have been good|exactly what|right, thanks for the information|cool, what was it again?",
    ],
)
def test_a_polite_refusal_a_farewell_a_question_or_a_change_is_no_consent(texts):
    assert [text for text, kind in kinds(texts).items() if kind == "yes"] == []


def test_to_name_one_of_several_things_is_no_consent():
    assert list(kinds("yes, the milk|yes, the milk and eggs", "Remove milk and eggs?").values()) == ["unsure", "yes"]


def test_a_word_that_would_take_a_yes_back_may_be_what_was_asked():
    assert list(kinds("yes, cancel it|yes, book it", "Cancel your table?").values()) == ["yes", "unsure"]


def test_a_correction_is_kept():
    assert read_consent("no, make it 2") == Answer("no", "make it 2")
    assert read_consent("yes, but not March") == Answer("unsure", "but not March")


def test_another_language_brings_its_own_words():
    german = {"jawohl": "yes", "auf keinen Fall": "no", "bitte": "filler", "zuruck": "go_back"}
    texts = ("Jawohl, bitte!", "auf keinen Fall", "jawohl, aber morgen")
    assert [read_consent(text, extra=german).kind for text in texts] == ["yes", "no", "unsure"]
    assert read_command("zurück", german) == "go_back"


@frozen
class Shred(Write[None]):
    pass


def asked(yes=Chip("Yes", "yes")):  # noqa: B008
    shred = Fake(None)
    idle = State("idle", readers=[lambda turn, text: "count" if "how many" in text else None])
    edges = [
        [yes.action, "asking", "shredding"],
        ["no", "asking", "idle"],
        Transition("done", "shredding", "idle", before=say("They are gone.")),
        Transition("count", "idle", None, before=say("You have nine.")),
    ]
    states = [yes_no("asking", ASKED, yes), State("shredding", effect=Shred), idle]
    return Driver(Chart("c", states, edges), {Shred: shred}), shred.requests


def test_what_follows_a_yes_is_handled_after_the_write():
    chat, writes = asked()
    assert (chat.say("yes, delete the invoices, and how many are left?").text, len(writes)) == (
        "They are gone.\nYou have nine.",
        1,
    )


@pytest.mark.parametrize(("text", "said"), [("no, how many do I have?", "You have nine."), ("no, too risky", "")])
def test_what_follows_a_no_is_handled_if_it_asks_for_something(text, said):
    chat, writes = asked()
    assert (chat.say(text).text, chat.last.state, len(writes)) == (said, "idle", 0)


def test_a_word_of_the_chip_is_no_consent():
    chat, writes = asked(Chip("Shred the papers", "shred"))
    assert (chat.say("the papers").state, len(writes)) == ("asking", 0)
