"""A card desk with a secret slot, and a form with a secret field."""

from attrs import frozen

from turnchart.engine import Action, Chart, Effect, State, Transition, Turn, Write, say
from turnchart.flows.values import Choice, Integer
from turnchart.machines.parts import Field, FillField, Form, form_step, read_commands
from turnchart.machines.tasks import Slot, Task, assistant

PIN = "04917263"


@frozen
class Unlock(Write[str | None]):
    pin: str
    card: str = "debit"


@frozen
class Hours(Effect[None]): ...


def desk(**pin):
    slots = [Slot("card", "Which card?", Choice("debit", "credit")), Slot("pin", "Your PIN?", secret=True, **pin)]
    unlock = Task("unlock", "Unlock a card", ["unlock my card"], slots, effect=Unlock, done="Unlocked. {result}")
    return assistant(
        "desk", [unlock, Task("hours", "See the opening hours", ["when are you open"], done="Nine to five.")]
    )


class Enrol(Action):
    name: str | None = None
    pin: str | None = None
    age: str | None = None


FORM = Form(
    "enrol",
    (
        Field("name", "Name", required=True),
        Field("pin", "PIN", required=True, kind=Integer(max=10**8), secret=True),
        Field("age", "Age", kind=Integer()),
    ),
    submit="enrol",
)


def unlock(turn: Turn) -> Unlock:
    return Unlock(FORM.parsed(turn)["pin"])


ENROLMENT = Chart(
    "enrolment",
    ["idle", form_step("form", FORM), State("sure", prompt="Are you sure?"), State("saving", effect=unlock), "thanks"],
    [
        Transition("begin", "idle", "form"),
        Transition("enrol", "form", "sure", before=FORM.save),
        Transition("yes", "sure", "saving"),
        Transition("done", "saving", "thanks", before=say("You are in.")),
        Transition("cancel", "*", "idle"),
    ],
    actions=[Enrol, FillField],
    commands=read_commands,
    wording={"enrol.name": "Your name?", "enrol.pin": "Your PIN?", "enrol.age": "Your age?"},
)
