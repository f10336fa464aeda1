import pytest

from turnchart.engine import Refusal
from turnchart.flows.parts import read_command, read_commands


def is_negated_command(text, *extra):
    return isinstance(read_commands(None, text, *extra), Refusal)


@pytest.mark.parametrize(
    ("command", "texts"),
    [
        ("start_over", ["start", "Start over!", "startover", "re-start", "can we start again please", "a fresh start"]),
        ("cancel", ["STOP", "nevermind", "forget it", "cancel that", "could you cancel the last request"]),
        ("go_back", ["back", "goback", "undo that", "let's go back now"]),
        ("retry", ["try again", "one more time", "ok, retry it"]),
        ("help", ["help?", "I need help", "what can you do", "how do I use this"]),
        ("repeat", ["repeat that", "sorry, say it once more", "pardon?"]),
        (None, ["", "please", "Christopher", "Saddleback", "Mundo", "stag", "cancle", "don't stop", "stop " * 20_000]),
        (None, ["cancel my order of milk", "help me buy milk", "repeat my list", "start chapter two"]),
    ],
)
def test_a_command_is_the_whole_message_less_its_filler(command, texts):
    assert {text: read_command(text) for text in texts} == dict.fromkeys(texts, command)


def test_a_chart_adds_its_own_phrases():
    extra = {"new story": "start_over"}
    assert read_command("newstory please", extra) == "start_over"
    assert is_negated_command("I don't want a new story", extra)
    assert read_command("new story") is None


@pytest.mark.parametrize("text", ["don't start over", "please do not cancel", "no, don’t go back", "no need to retry"])
def test_a_negated_command_is_noticed_and_not_run(text):
    assert is_negated_command(text)
    assert read_command(text) is None


@pytest.mark.parametrize("text", ["start over", "never mind", "don't", "don't cancel my milk", "not right"])
def test_other_messages_are_not_negated_commands(text):
    assert not is_negated_command(text)
