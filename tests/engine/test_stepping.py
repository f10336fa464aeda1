import logging
import time

import pytest
from attrs import frozen

from support.teashop import Buy, Quote, chart
from turnchart.engine import (
    Action,
    Chart,
    ChartError,
    Chip,
    Effect,
    Options,
    ServiceError,
    State,
    Transition,
    report,
    say,
)
from turnchart.engine.testing import Driver, Fake


@frozen
class Count:
    value: float = 0


@frozen
class Ping(Effect[int]):
    pass


class Choose(Action):
    colour: str


def explode(turn):
    raise ValueError("boom")


def at_the_question(**services):
    chat = Driver(chart, {Quote: Fake(12), Buy: services.get("buy", Fake())})
    chat.say("teapot")
    return chat


def test_handlers_run_in_the_order_of_transitions():
    def mark(name):
        return say(f"at {name}")

    states = [
        State("a", children=[State("a1", on_exit=mark("exit a1"))], on_exit=mark("exit a"), on_enter=mark("start")),
        State("b", children=[State("b1", on_enter=mark("enter b1"))], on_enter=mark("enter b")),
    ]
    chat = Driver(Chart("order", states, [Transition("go", "a", "b", before=mark("before"), after=mark("after"))]))
    assert chat.last.text == "at start"
    assert chat.do("go").text.replace("at ", "").split("\n") == [
        "before",
        "exit a1",
        "exit a",
        "enter b",
        "enter b1",
        "after",
    ]


def test_a_guard_may_give_any_truthy_value():
    assert Driver(Chart("c", ["a", "b"], [Transition("go", "a", "b", lambda turn: "yes")])).do("go").state == "b"


def test_pass_through_states_are_in_the_path_and_ask_nothing():
    states = ["a", State("b", prompt="Never asked?"), State("c", prompt="And now?")]
    reply = Driver(Chart("c", states, [["go", "a", "b"], ["next", "b", "c"]])).do("go")
    assert (reply.path, reply.text) == (("b", "c"), "And now?")


def test_next_edges_that_go_round_for_ever_are_an_error():
    chat = Driver(Chart("c", ["a", "b", "c"], [["go", "a", "b"], ["next", "b", "c"], ["next", "c", "b"]]))
    with pytest.raises(ChartError, match="never come to rest"):
        chat.do("go")


def test_a_state_reports_its_ancestor_as_the_phase_unless_it_names_another():
    states = [State("a", children=["x", State("y", phase="b")]), "b"]
    chat = Driver(Chart("c", states, [["go", "a.x", "a.y"]]))
    assert (chat.last.phase, chat.do("go").phase) == ("a", "b")


def test_an_action_out_of_place_is_rejected_with_the_question_and_its_chips():
    chat = at_the_question()
    turn, reply = chat.last.turn, chat.do("cancel_request")
    assert (reply.outcome, reply.turn, chat.labels) == ("rejected", turn, ["Yes", "No"])
    assert "Buy teapot for 12?" in reply.text


@pytest.mark.parametrize("trigger", ["done", "failed", "timeout", "next"])
def test_the_engines_own_triggers_cannot_be_sent(trigger):
    assert at_the_question().do(trigger).outcome == "invalid"


def test_a_chip_survives_help_but_not_a_new_question():
    chat = at_the_question()
    yes, no = (chip.action for chip in chat.last.chips)
    assert "Buy teapot" in chat.do("help").text
    assert chat.send(no).outcome == "accepted"
    chat.say("kettle")
    assert (chat.send(yes).outcome, chat.state) == ("stale", "confirming")


def test_an_id_is_used_up_only_by_an_accepted_action():
    chat = Driver(chart, {Quote: Fake(12), Buy: (buy := Fake())})
    assert chat.do("yes", id="once").outcome == "rejected"
    chat.say("teapot")
    assert [chat.do("yes", id="once").outcome for _ in range(2)] == ["accepted", "duplicate"]
    assert buy.requests == [Buy("teapot")]


def test_checks_run_in_order_invalid_duplicate_timers_stale():
    chat = at_the_question()
    chat.do("help", id="h")
    yes = chat.last.chips[0].action
    assert chat.do("fly", id="h", turn=0).outcome == "invalid"
    assert chat.do("help", id="h", turn=0).outcome == "duplicate"
    chat.clock.advance(61)
    assert (chat.send(yes).outcome, chat.data("error")[0]["type"]) == ("stale", "expired")


@pytest.mark.parametrize("text", ["Yes", "YES!", "1", "yeah sure"])
def test_a_chip_can_be_typed(text):
    assert at_the_question().say(text).path == ("buying", "idle")


def test_options_give_a_chip_each_and_a_shared_label_asks_which():
    each = Options(
        "choose", lambda turn: [("Red", {"colour": "r"}), ("Red", {"colour": "s"}), ("Blue", {"colour": "b"})]
    )
    chosen = Transition("choose", "a", None, before=lambda turn: turn.say("Got {it}", it=turn.event.colour))
    chat = Driver(Chart("c", [State("a", chips=[each])], [chosen], actions=[Choose]))
    assert chat.say("red").text.startswith("Which did you mean?")
    assert [chat.say("2").text, chat.tap("Blue").text] == ["Got s", "Got b"]


def test_wording_is_applied_at_the_edge_with_plurals_and_translated_labels():
    wording = {"n": "{count} Flaschen", "n.one": "eine Flasche", "More": "Mehr"}
    count = Transition(
        "more",
        "a",
        None,
        before=[lambda t: t.set(value=t.context.value + 1), lambda t: t.say("n", count=int(t.context.value))],
    )
    chat = Driver(Chart("c", [State("a", chips=[Chip("More", "more")])], [count], context=Count, wording=wording))
    assert [chat.say("mehr").text, chat.tap("Mehr").text] == ["eine Flasche", "2 Flaschen"]


def test_braces_in_a_users_text_stay_text():
    chat = Driver(chart, {Quote: Fake(1)})
    assert "Buy {price.__class__} {0 for 1?" in chat.say("{price.__class__} {0").text


def test_help_does_not_move_a_deadline():
    chat = at_the_question()
    chat.wait(59)
    chat.do("help")
    assert chat.wait(1).state == "idle"
    assert chat.data("error")[0].keys() == {"type", "retryable", "reference"}


def test_a_timer_belongs_to_one_visit():
    chat = at_the_question()
    chat.wait(59)
    chat.tap("No")
    chat.say("kettle")
    assert (chat.wait(59).state, chat.wait(1).state) == ("confirming", "idle")


def test_a_parents_timeout_outlives_its_children_and_takes_its_own_edge():
    form = State("form", timeout=100, children=[State("one", timeout=70), State("two", timeout=70)])
    edges = [["timeout", "form.one", "form.two"], ["timeout", "form.two", "form.one"], ["timeout", "form", "gone"]]
    chat = Driver(Chart("c", [form, "gone"], edges))
    assert [chat.wait(70).state, chat.wait(30).state] == ["form.two", "gone"]


def test_while_a_request_runs_text_is_refused_and_leaving_drops_it():
    chat = Driver(chart)
    assert (chat.say("teapot").input_enabled, chat.pending) == (False, Quote("teapot"))
    assert chat.say("kettle").outcome == "rejected"
    assert (chat.do("help").outcome, chat.pending) == ("accepted", Quote("teapot"))
    assert (chat.do("cancel_request").input_enabled, chat.pending) == (True, None)


def test_while_a_write_runs_actions_are_rejected_and_timers_wait():
    @frozen
    class Save(Buy):
        item: str = ""

    states = [State("session", timeout=5, children=[State("saving", effect=Save), "saved"]), "over"]
    edges = [["done", "session.saving", "session.saved"], ["timeout", "session", "over"], ["quit", "*", "over"]]
    chat = Driver(Chart("c", states, edges))
    assert (chat.do("quit").outcome, chat.wait(10).state) == ("rejected", "session.saving")
    assert chat.resolve().path == ("session.saved", "over")


def test_only_a_retryable_failure_is_tried_again_and_only_so_often():
    for error, tries in [(ServiceError("overloaded", retryable=True), 3), (ServiceError("limit_exceeded"), 1)]:
        chat = Driver(chart, {Quote: (quote := Fake(error))})
        chat.say("teapot")
        assert (len(quote.requests), chat.data("error")[0]["type"]) == (tries, error.type)


def test_a_handler_that_raises_changes_nothing():
    edge = Transition("go", "a", "b", before=lambda turn: turn.set(value=1), after=explode)
    chat = Driver(Chart("c", ["a", "b"], [edge], context=Count), raises=False)
    reply = chat.do("go")
    assert (reply.outcome, reply.state, reply.turn, chat.context) == ("failed", "a", 1, Count())
    assert chat.data("error")[0]["reference"] in reply.text


def test_a_handler_that_forgets_to_return_the_turn_is_named():
    def forgetful(turn):
        turn.say("Hello there")

    with pytest.raises(ChartError, match="forgetful returned None"):
        Driver(Chart("c", ["a"], [Transition("go", "a", None, before=forgetful)])).do("go")


def test_if_a_results_handler_raises_the_failure_edge_is_taken():
    edges = [Transition("done", "a", "b", before=explode), Transition("failed", "a", "c", before=report)]
    chat = Driver(Chart("c", [State("a", effect=Ping), "b", "c"], edges), {Ping: Fake(1)}, raises=False)
    assert (chat.state, chat.data("error")[0]["type"]) == ("c", "server_error")


def test_with_no_failure_edge_the_conversation_is_parked_until_the_user_tries_again():
    keys = []

    def ping(effect, call):
        keys.append(call.key)
        if len(keys) == 1:
            raise ServiceError("overloaded", retryable=True)
        return 1

    chat = Driver(Chart("c", [State("a", effect=Ping), "b"], [["done", "a", "b"]]), {Ping: ping})
    assert (chat.state, chat.labels, chat.data("error")[0]["type"]) == ("a", ["Try Again"], "overloaded")
    assert chat.say("try again").state == "b"
    assert keys[0] == keys[1]


def test_a_timer_whose_handler_raises_parks_and_does_not_spin():
    edge = Transition("timeout", "a", "b", before=explode)
    chat = Driver(Chart("c", [State("a", timeout=1), "b"], [edge]), raises=False)
    assert (chat.wait(2).turn, chat.wait(100).turn, chat.labels) == (2, 2, ["Try Again"])


def test_the_driver_catches_a_handler_that_reads_the_real_clock():
    edge = Transition("go", "a", None, before=lambda turn: turn.set(value=time.perf_counter()))
    with pytest.raises(AssertionError, match="impure"):
        Driver(Chart("c", ["a"], [edge], context=Count)).do("go")


def test_the_library_is_silent_in_a_hosts_log(caplog):
    with caplog.at_level(logging.INFO):
        assert at_the_question().tap("Yes").state == "idle"
    assert not caplog.records
