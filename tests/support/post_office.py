"""Tasks that use every feature of a declaration, for the tests of tasks."""

from datetime import UTC, date, datetime

from attrs import frozen

from turnchart.engine import Effect, Write
from turnchart.engine.testing import Driver, Fake, VirtualClock
from turnchart.flows.values import Choice, Date, Integer, YesNo
from turnchart.machines.tasks import Slot, Task, assistant


@frozen
class Post(Write[str]):
    recipient: str
    kilos: int
    speed: str
    day: date
    insured: bool | None
    note: str = ""


@frozen
class Carries(Effect[str | None]):
    kilos: int
    speed: str


@frozen
class Queue(Effect[int]):
    pass


@frozen
class Hold(Write[None]):
    days: int


@frozen
class Stamps(Write[None]):
    stamps: int


POST = Task(
    "parcel",
    "Post a parcel",
    ["send a parcel", "post 2 kilos to Maria", "ship a box"],
    [
        Slot("recipient", "Who is it for?", description="The person whose name goes on the label."),
        Slot("kilos", "How many kilos?", Integer(min=1, max=30), check=Carries),
        Slot("speed", "Standard or express for {recipient}?", Choice("standard", "express")),
        Slot("insured", "Shall I insure it?", YesNo(), when=lambda values: values["kilos"] > 10),
        Slot("day", "Which day?", Date(), default="today"),
        Slot("note", "What is the note?", required=False),
    ],
    confirm="Post {kilos} kg to {recipient} by {speed} on {day}?",
    effect=Post,
    done="Posted as {result}.",
)
TASKS = [
    POST,
    Task("queue", "Check the queue", ["how long is the queue", "is it busy"], effect=Queue, done="{result} waiting."),
    Task("hold", "Hold your mail", ["hold my mail"], [Slot("days", "For how many days?", Integer())], effect=Hold),
    Task("forward", "Forward your mail", ["forward my mail"], done="Forwarded"),
    Task(
        "stamps",
        "Order stamps",
        ["order 5 stamps", "I bought 5 stamps"],
        [Slot("stamps", "How many stamps?", Integer())],
        confirm=False,
        effect=Stamps,
        done="Noted {stamps}.",
    ),
]
OFFICE = assistant("office", TASKS)
FRIDAY, MONDAY = date(2019, 3, 1), date(2019, 3, 4)
READY = "post 3 kilos to Lena by express"
POSTED = Post("Lena", 3, "express", FRIDAY, None)


def services(**replaced):
    def carries(check, call):
        return "Express takes {20} kg at most." if check.speed == "express" and check.kilos > 20 else None

    given = {Post: Fake("P-7"), Carries: carries, Queue: Fake(4), Hold: Fake(), Stamps: Fake()}
    return {kind: replaced.get(kind.__name__, service) for kind, service in given.items()}


def talk(*lines, chart=OFFICE, using=None):
    """Sends the lines on Friday 1 March 2019."""
    chat = Driver(chart, using or services(), clock=VirtualClock(datetime(2019, 3, 1, 9, tzinfo=UTC)))
    for line in lines:
        chat.send(line)
    return chat


def asked_for(chat, kind):
    return chat.services[kind].requests


def standing(chat):
    """The (task, status, asking) of each task message in the last reply."""
    return [(data["task"], data["status"], data["asking"]) for data in chat.data("task")]


def values(chat):
    return chat.data("task")[-1]["values"]
