from turnchart.engine import Chart, Transition
from turnchart.engine.testing import Driver


def test_a_parameter_named_data_keeps_a_messages_data_apart_from_its_words():
    def show(turn):
        return turn.say("Added {name}.", "result", name="a bulb", data={"id": 7})

    chat = Driver(Chart("shop", ["idle"], [Transition("add", "idle", None, before=show)]))
    assert chat.do("add").text == "Added a bulb."
    assert chat.data("result") == [{"id": 7}]
