import pytest
from attrs import frozen

from support.post_office import TASKS, Carries, Hold, Queue, asked_for, services, standing, talk
from turnchart.diagrams import check, draw
from turnchart.engine import ChartError, Effect, State, Transition, Write, say
from turnchart.engine.testing import Fake
from turnchart.flows.values import Date, Integer
from turnchart.machines.parts import global_commands, read_commands
from turnchart.machines.tasks import Slot, Task, assistant, with_tasks

DAYS = Slot("days", "How many?", Integer(max=9))


def task(*slots, **options):
    return Task("it", "Do it", slots=slots, **options)


@pytest.mark.parametrize(
    ("tasks", "error"),
    [
        ([], "one Task or more"),
        ([task(), task()], "'it' is declared twice"),
        ([task(DAYS, DAYS)], "'days' is declared twice"),
        ([Task("pay bill", "Pay")], "named 'pay bill'"),
        ([Task("switching", "Switch")], "reserved"),
        ([task(Slot("result", "Which?"))], "reserved"),
        ([task(DAYS, confirm="For {day}?")], "uses {day}, and can use {days}"),
        ([task(DAYS, confirm="For {days?")], "stray brace"),
        ([task(DAYS, done="Got {result}.")], "uses {result}"),
        ([task(DAYS, done="For {days:d}.")], "already text"),
        ([task(effect=Queue, done="Got {result.size}.")], r"Write {result\[size\]}"),
        ([task(Slot("who", "Who, for {days}?"), DAYS)], "uses {days}"),
        ([task(effect=Hold)], "field 'days', and no slot"),
        ([task(effect=Hold(1))], "subclass of Effect"),
        ([task(Slot("kilos", "How many?", check=Carries))], "field 'speed', and no slot"),
        ([task(Slot("days", "How many?", check=Hold))], "Write as its check"),
        ([task(Slot("days", "How many?", Integer(max=9), default=10))], "cannot have the default 10"),
        ([task(Slot("day", "When?", Date(), default="whenever"))], "cannot have the default"),
        ([task(Slot("day", "When?", Date))], "with its brackets"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_declaration_fails_when_it_is_built(tasks, error):
    with pytest.raises(ChartError, match=error):
        assistant("bad", tasks)


def test_sentences_may_be_single_words_or_keys_and_use_parts_of_the_result():
    @frozen
    class Receipt:
        total: float

    @frozen
    class Ring(Effect[Receipt]):
        pass

    ring = Task("ring", "Ring {it} up", slots=[Slot("name", "Name")], confirm=True, effect=Ring, done="rung")
    chart = assistant("till", [ring], wording={"rung": "{name} owes {result[total]:.2f}."})
    chat = talk("ring it up", chart=chart, using={Ring: Fake(Receipt(2.5))})
    assert [chat.last.text, chat.say("Lena").text[:13], chat.say("yes").text[:15]] == [
        "Name",
        "Ring {it} up.",
        "Lena owes 2.50.",
    ]


def test_each_task_adds_the_same_number_of_arrows():
    def arrows(count):
        return draw(assistant("many", [Task(f"t{n}", f"Do {n}", slots=[DAYS], effect=Hold) for n in range(count)]))

    one, two, five = (arrows(count).count("-->") for count in (1, 2, 5))
    assert five - one == 4 * (two - one)


def test_a_long_menu_names_what_it_has_no_chips_for():
    chat = talk("help", chart=assistant("many", [Task(f"t{n}", f"Job {n}") for n in range(10)]))
    assert (len(chat.labels), "Job 8, Job 9" in chat.last.text) == (8, True)


@frozen
class Visit:
    box: int = 12
    waiting: int = 0


@frozen
class Empty(Write[None]):
    box: int


def note_queue(turn, values):
    return turn.set(waiting=values["result"])


HOLD = TASKS[2]
MIXED = with_tasks(
    "mixed",
    [State("door", prompt="Come in."), State("inside", children=[State("counter", prompt="At the counter.")])],
    [
        Transition("enter", "door", "inside"),
        Transition("holiday", "inside", "tasks", before=lambda turn: HOLD.start(turn, days=14)),
        Transition("submit_text", "door", None, before=say("Not a task.")),
        *global_commands(help="Ask away.", home="door"),
    ],
    tasks=[
        HOLD,
        Task("queue", "Check the queue", effect=Queue, after=note_queue),
        Task("empty", "Empty your box", effect=Empty),
    ],
    at=["door", "inside.counter"],
    context=Visit,
    commands=read_commands,
)


def test_a_task_returns_to_the_state_that_heard_it_and_its_result_reaches_the_context():
    chat = talk({"type": "enter"}, "check the queue", chart=MIXED)
    assert (chat.state, chat.context.waiting) == ("inside.counter", 4)
    assert chat.last.text.endswith("At the counter.")


def test_a_handwritten_state_starts_a_task_with_values():
    chat = talk({"type": "enter"}, {"type": "holiday"}, "yes", chart=MIXED)
    assert (asked_for(chat, Hold), chat.state) == ([Hold(14)], "inside.counter")


def test_an_effect_takes_from_the_context_what_no_slot_gives():
    chat = talk("empty my box", "yes", chart=MIXED, using={**services(), Empty: Fake()})
    assert asked_for(chat, Empty) == [Empty(12)]


def test_the_charts_own_commands_and_texts_still_work():
    chat = talk("hold my mail", "cancel", chart=MIXED)
    assert standing(chat) == [("hold", "cancelled", None)]
    assert chat.say("lovely weather").text == "Not a task."
    chat.say("hold my mail")
    assert chat.say("start over").state == "door"
    assert standing(chat) == [("hold", "cancelled", None)]


def test_tasks_cannot_be_heard_at_a_state_that_is_missing():
    with pytest.raises(ChartError, match="'hall', which is not a state"):
        with_tasks("mixed", ["door"], tasks=TASKS, at=["hall"])


@pytest.mark.parametrize("chart", [assistant("office", TASKS), MIXED], ids=str)
def test_the_check_finds_no_fault(chart):
    assert not check(chart).problems
