"""However a secret comes, its service gets it and nothing else does."""

import pytest
from attrs import frozen

from support.cards import ENROLMENT, PIN, Unlock, desk
from turnchart.engine import ChartError, Effect, InputError, ReadText, ServiceError
from turnchart.engine.testing import Driver, explore
from turnchart.flows.values import Integer, Money, Text
from turnchart.machines.tasks import Slot, Task, assistant

DESK, START, OTHER = desk(), "unlock my debit card", "5550123"
BEGIN, YES = {"type": "begin"}, {"type": "yes"}


class Watched:
    """A chat, with all that its service got and all that anything else saw."""

    def __init__(self, chart, *lines, services=None):
        self.got, self.seen = [], []
        services = {Unlock: lambda it, call: self.got.append(call.secret(it.pin)), **(services or {})}
        self.chat = Driver(chart, services, log=self, log_unread=True, raises=False)
        self.play(*lines)

    def play(self, *lines):
        for line in lines:
            self.seen.append(self.chat.wait(line) if isinstance(line, int) else self.chat.send(line))
        return self.chat.last

    def info(self, event, **fields):
        self.seen.append(fields)

    error = info

    def leaked(self, *values):
        everything = repr([self.seen, self.chat.store.journal("test"), self.chat.store.load("test")])
        return [value for value in values or (PIN[1:], OTHER) if value in everything]


@pytest.mark.parametrize(
    "lines",
    [
        [START, PIN],
        [START, f"it's {PIN}, thanks"],
        [START, f"My PIN is {PIN}."],
        [START, f"{PIN} is my pin"],
        [START, f"either {PIN} or {OTHER}", PIN],
        [START, "zero four nine one seven two six three"],
        [START, {"type": "set_slots", "values": {"pin": PIN}}],
        [START, "go back", f"debit, pin {PIN}"],
        [START, "when are you open?", PIN],
        [f"{START} with PIN {PIN}"],
        [f"{START}, the pin for that card is {PIN}"],
        [f"{START} {OTHER}", PIN],
        [f"{START}, my pin is not {OTHER}", PIN],
        [OTHER, f"my pin is {OTHER}", START, PIN],
        [{"type": "start_task", "task": "unlock", "values": {"card": "debit", "pin": PIN}}],
        [{"type": "start_task", "task": "unlock", "text": f"debit, PIN: {PIN}"}],
        [START, OTHER, f"no, it's {PIN}"],
        [START, OTHER, f"sorry, change the pin to {PIN}"],
        [START, OTHER, f"yes {PIN}"],
        [START, OTHER, "no", PIN],
    ],
)
def test_a_slot_however_it_is_given(lines):
    watched = Watched(DESK, *lines)
    assert watched.chat.data("task")[-1]["values"] == {"card": "debit", "pin": "••••"}
    watched.play("yes", PIN)
    assert (watched.got, watched.leaked()) == ([PIN], [])


@pytest.mark.parametrize(
    "lines",
    [
        ["Ana", PIN, "30"],
        ["Ana", f"{OTHER}x", f"the pin is {PIN}", "go back", "keep", "30"],
        [f"Ana, and my PIN is {PIN}", "30", f"no, it's {OTHER}"],
        [{"type": "enrol", "name": "Ana", "pin": PIN}],
        [{"type": "enrol", "name": "Ana", "pin": f"{OTHER}x"}, {"type": "enrol", "pin": PIN}],
        [{"type": "enrol", "pin": PIN}, {"type": "enrol", "name": "Ana", "pin": ""}],
    ],
)
def test_a_field_however_it_is_given(lines):
    watched = Watched(ENROLMENT, BEGIN, *lines, YES)
    assert (watched.got, watched.leaked()) == ([PIN], [])


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("password123", None),
        ("Tr0ub4dor&3!", None),
        ("correct  horse staple", None),
        ('"cancel"', "cancel"),
        ("my password is ox", "ox"),
    ],
)
def test_a_password_is_kept_as_it_was_typed(typed, kept):
    @frozen
    class SignIn(Effect[None]):
        password: str

    task = Task("sign_in", "Sign in", slots=[Slot("password", "Password?", secret=True)], effect=SignIn)
    got = []
    services = {SignIn: lambda it, call: got.append(call.secret(it.password))}
    watched = Watched(assistant("door", [task]), "sign in", typed, services=services)
    assert (got, watched.leaked(typed)) == ([kept or typed], [])


def test_the_other_values_of_a_sentence_are_still_read():
    slots = [Slot("amount", "How much?", Money()), Slot("pin", "Your PIN?", secret=True)]
    chart = assistant("till", [Task("pay", "Pay a bill", slots=slots, effect=Unlock)])
    watched = Watched(chart, f"pay a bill of 1500 dollars, pin {PIN}", "no, make it 1200 dollars")
    assert "$1,200.00" in watched.chat.last.text
    watched.play("yes")
    assert (watched.got, watched.leaked()) == ([PIN], [])


def test_a_guess_that_the_user_could_not_see_is_asked_about():
    slots = [Slot("payee", "To whom?"), Slot("amount", "How much?", Money()), Slot("pin", "Your PIN?", secret=True)]
    chart = assistant("till", [Task("pay", "Pay a bill", slots=slots, effect=Unlock)])
    watched = Watched(chart, "pay a bill of $5 to Ana with pin marmalade")
    assert watched.chat.last.secret
    assert watched.play(PIN, f"no, it's {OTHER}").secret
    assert not watched.leaked("marmalade", OTHER)


def test_the_kind_checks_it_and_zeros_survive():
    watched = Watched(desk(kind=Integer(max=9999)), START)
    assert "at most 9999" in watched.play(PIN).text
    watched.play("0042", "yes")
    assert (watched.got, watched.leaked()) == (["0042"], [])


@pytest.mark.parametrize("error", [InputError, ValueError])
def test_a_kind_cannot_quote_it(error):
    class Quoting(Integer):
        def from_json(self, data):
            raise error(f"{data} will not do.")

    watched = Watched(desk(kind=Quoting()), START, PIN)
    assert watched.chat.last.secret
    assert not watched.leaked()


def test_commands_work_at_the_question_which_the_reply_marks():
    watched = Watched(DESK)
    replies = [watched.play(line) for line in (START, "help", "go back", "debit", "cancel")]
    assert [reply.secret for reply in replies] == [True, True, False, True, False]
    assert "You can change an answer" in replies[1].text
    assert "cancelled" in replies[-1].text


def test_a_model_is_not_shown_it():
    asked = []
    services = {ReadText: lambda it, call: asked.append(it.text)}
    watched = Watched(DESK, f"plastic is frozen, pin {PIN}", START, OTHER, f"hmm {OTHER} looks odd", services=services)
    assert asked
    assert not watched.leaked()


def test_text_typed_during_the_write_is_not_kept():
    watched = Watched(DESK, START, PIN, "yes", OTHER, services={Unlock: None})
    assert (watched.chat.last.outcome, watched.leaked()) == ("rejected", [])


def raising(error):
    def service(it, call):
        try:
            int(f"x{call.secret(it.pin)}")
        except ValueError as cause:
            raise error(f"bad pin={call.secret(it.pin)}") from cause

    return service


@pytest.mark.parametrize(
    "service",
    [
        raising(KeyError),
        raising(lambda text: ServiceError("declined", text, advice=text)),
        lambda it, call: f"It was {call.secret(it.pin)}.",
    ],
)
def test_a_service_cannot_quote_it(service):
    watched = Watched(DESK, START, PIN, "yes", services={Unlock: service})
    assert "••••" in repr(watched.chat.store.journal("test")[-1])
    assert not watched.leaked()


def test_a_check_that_refuses_it_is_not_run_on_it_again():
    @frozen
    class Right(Effect[str | None]):
        pin: str

    tried = []

    def right(it, call):
        tried.append(call.secret(it.pin))
        return None if tried[-1] == PIN else f"{tried[-1]} is wrong."

    watched = Watched(desk(check=Right), START, OTHER, services={Right: right})
    assert "•••• is wrong." in watched.chat.last.text
    watched.play("when are you open?", PIN, "yes")
    assert (tried, watched.got, watched.leaked()) == ([OTHER, PIN], [PIN], [])


def test_a_secret_has_no_default():
    with pytest.raises(ChartError, match="cannot have a default"):
        desk(kind=Text(), default="1234")


def test_the_explorer_gets_past_the_question():
    report = explore(DESK, texts=[PIN, "yes"], results={Unlock: [None]})
    assert not report.violations
    assert not [edge for edge in report.missed if edge.source == "tasks.unlock.running"]


@pytest.mark.parametrize(
    ("kind", "first", "text", "value"),
    [
        (Text(), "Ana", "no, it's Tulip", "Tulip"),
        (Text(), "Ana", "no, tulip", "tulip"),
        (Money(), "5", "no, 739184", "739184"),
        (Money(), "5", "the password was wrong, it's 739184", "739184"),
    ],
)
def test_a_correction_that_may_be_the_secret_fills_no_other_slot(kind, first, text, value):
    slots = [Slot("other", "Which?", kind), Slot("password", "Your password?", secret=True)]
    watched = Watched(assistant("door", [Task("enter", "Sign in", slots=slots, confirm=True)]), "sign in", first, "x1")
    watched.play(text)
    assert (watched.chat.data("task")[-1]["status"], watched.leaked(value)) == ("asking", [])
