import sys
from datetime import UTC, datetime
from decimal import Decimal
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

from turnchart.engine.testing import Driver, VirtualClock, explore
from turnchart.flows.values import Amount

SOURCE = Path(__file__).parents[2] / "examples" / "bank.py"
spec = spec_from_file_location("bank", SOURCE)
bank = sys.modules["bank"] = module_from_spec(spec)
spec.loader.exec_module(bank)


def test_it_fits_in_eighty_lines():
    assert len(SOURCE.read_text(encoding="utf-8").splitlines()) <= 80


def test_an_unknown_payee_is_added_on_the_way():
    chat = Driver(bank.chart, clock=VirtualClock(datetime(2019, 3, 1, tzinfo=UTC)))
    assert "Zoe isn't a contact." in chat.say("pay Zoe $500").text
    chat.say("add Zoe to my contacts")
    assert "You can send up to $320.00." in chat.say("yes").text
    assert "Send $20.00 to Zoe on 1 March 2019?" in chat.say("20 dollars").text
    assert "You have $300.00." in chat.say("yes, and how much is left?").text


def a_write_follows_a_yes_to_its_values(trail):
    effect = trail.step.started
    if not (effect and effect.write):
        return True
    said = (message for earlier in trail.before for message in reversed(earlier.step.messages))
    asked = next(message.params["data"] for message in said if message.category == "task")
    consented = trail.move.words in ("tap 'Yes'", "say 'yes'", "tap 'Try again'", "say 'yes, and my balance?'")
    return consented and (asked["status"], asked["values"]) == ("confirming", effect.args)


@pytest.mark.slow
def test_the_explorer_finds_no_dead_end_and_no_unconfirmed_write():
    found = explore(
        bank.chart,
        texts=["pay Ana 5 dollars", "yes", "yes, and my balance?", "Bob", "make it 7", "block my card and add Zoe"],
        actions=[
            {"type": "clarify_task", "tasks": ["transfer", "balance"]},
            {"type": "cancel_task", "task": "transfer"},
            {"type": "clear_slot", "slot": "on"},
        ],
        results={
            bank.KnownPayee: [None, "Who?"],
            bank.Affordable: [None, "Too much."],
            bank.Transfer: ["T-1"],
            bank.Balance: [Amount(Decimal(9), "USD")],
            bank.BlockCard: [None],
            bank.AddContact: [None],
        },
        rules=[a_write_follows_a_yes_to_its_values],
        has_model=(False, True),
        limit=450,
    )
    assert not found.violations, str(found)
    assert found.coverage > 0.85, str(found)


@pytest.mark.parametrize("correction", ["not Bob, Ana", "Ana, not Bob", "no, not Bob but Ana", "not to Bob. Ana"])
def test_a_denied_name_is_replaced(correction):
    chat = Driver(bank.chart)
    chat.say("pay Bob $5")
    assert "Send $5.00 to Ana" in chat.say(correction).text


@pytest.mark.parametrize("remark", ["not Bob", "not Bob, sorry", "not Bob, Ana is away", "not Bob, and not Ana"])
def test_a_denial_alone_names_nobody(remark):
    chat = Driver(bank.chart)
    chat.say("pay Bob $5")
    chat.say(remark)
    assert chat.data("task")[-1]["values"].get("payee") in ("Bob", None)


@pytest.mark.parametrize("number", ["50", "fifty", "12.50"])
def test_a_number_is_no_payee(number):
    chat = Driver(bank.chart)
    chat.say("send 5 dollars")
    assert "I need a name" in chat.say(number).text


@pytest.mark.parametrize(
    "asked", ["pay Bob $5 yesterday", {"type": "start_task", "task": "transfer", "values": {"on": "2001-03-01"}}]
)
def test_a_day_that_has_passed_is_asked_for_again(asked):
    chat = Driver(bank.chart)
    assert "That day has passed" in chat.send(asked).text
    assert chat.data("task")[-1]["asking"] == "on"


def test_a_reason_after_the_name_does_not_hide_the_request():
    chat = Driver(bank.chart)
    chat.say("I need to pay Bob back for lunch")
    assert chat.data("task")[-1]["values"]["payee"] == "Bob"


def test_two_payments_may_share_a_verb():
    chat = Driver(bank.chart)
    chat.say("pay Bob 12 and Ana 14")
    assert "Send $14.00 to Ana" in chat.say("yes").text
