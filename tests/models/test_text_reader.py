import pytest

from support.provider import reading, says
from turnchart.engine import ReadText, ServiceError
from turnchart.engine.models import TextReader


def sized(*sizes):
    size = {"size": {"$ref": "#/$defs/Size"}}
    return {"properties": size, "required": ["size"], "$defs": {"Size": {"enum": list(sizes)}}}


OFFERS = (
    ("cancel", "Give up the order", {}),
    ("tea", "Order tea", sized("cup", "pot")),
    ("beer", "Order beer", sized("half", "pint")),
)
READ = reading("a big brew please", "What would you like?", *OFFERS)


@pytest.mark.parametrize(
    "action", [None, {"type": "cancel"}, {"type": "tea", "size": "pot"}, {"type": "beer", "size": "pint"}]
)
def test_the_model_chooses_an_offered_action_or_none(provider, gateway, call, action):
    provider.script(says({"action": action}))
    assert TextReader(gateway)(READ, call) == action
    (request,) = provider.requests
    assert (request.data["text"], request.data["question"]) == (READ.text, READ.question)
    assert "brew" not in request.instructions


@pytest.mark.parametrize(
    "answer",
    [
        {"action": {"type": "delete_everything"}},
        {"action": {"type": "tea", "size": "pint"}},
        {"action": {"type": "tea"}},
        {"action": {"type": "cancel", "turn": 1}},
        {"action": "cancel"},
        {},
    ],
)
def test_nothing_else_comes_through(provider, gateway, call, answer):
    provider.script(says(answer))
    with pytest.raises(ServiceError, match="no usable answer"):
        TextReader(gateway)(READ, call)


def test_with_nothing_on_offer_no_model_is_asked(provider, gateway, call):
    assert TextReader(gateway)(ReadText("hello", "", ()), call) is None
    assert provider.requests == []
