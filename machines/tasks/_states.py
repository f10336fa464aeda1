"""The table of one task, and of the state that holds them all.

A task never leads to another task. It goes to the hub `switching`, which enters whichever is on top of the stack, or
returns to where the user came from. So each task adds a fixed number of arrows.
"""

from collections.abc import Iterable, Sequence

from turnchart.engine import Chip, Intent, Options, Secrets, State, Transition, Turn, report, say
from turnchart.flows._tasks import handlers as h
from turnchart.flows._tasks.handlers import Handlers
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.readers import Readers
from turnchart.flows._tasks.stack import TASKS, WAY_BACK, note_origin
from turnchart.flows._tasks.wording import label_of

HUB, CHOOSING = f"/{TASKS}.switching", f"/{TASKS}.choosing"
_CANCEL = Chip("Cancel", "cancel")


def ways_in(sources: str | Sequence[str], do: Handlers) -> list[Transition]:
    return [
        Transition("start_task", sources, HUB, h.has_room, before=do.begin),
        Transition("start_tasks", sources, HUB, h.has_room, before=do.begin),
        Transition("clarify_task", sources, CHOOSING, before=note_origin),
    ]


def all_tasks(
    plans: Iterable[Plan],
    do: Handlers,
    read: Readers,
    intents: Sequence[Intent],
    homes: Sequence[str],
    secrets: Secrets | None,
) -> State:
    tasks = [_task(plan, do, read) for plan in plans]
    choosing = State(
        "choosing",
        prompt="task.which",
        chips=[Options("start_task", do.choices), Chip("Something else", "no")],
        readers=[read.choice],
        on_enter=h.note_choices,
        on_exit=h.forget_choices,
        transitions=[Transition("no", "*", HUB), Transition("cancel", "*", HUB)],
    )
    first, *others = (f"/{home}" for home in homes)
    full = [say("task.full"), Turn.ask_again]
    return State(
        TASKS,
        children=[State("switching", on_enter=do.take_up), choosing, *tasks],
        intents=intents,
        on_exit=do.cancel_all,
        secrets=secrets,
        transitions=[
            *(Transition("next", HUB, f"/{TASKS}.{task.name}", h.is_up(task.name)) for task in tasks),
            *(Transition("next", HUB, home, WAY_BACK.came_from(home)) for home in others),
            Transition("next", HUB, first),
            *ways_in("*", do),
            Transition("start_task", "*", None, before=full),
            Transition("start_tasks", "*", None, before=full),
            Transition("cancel", "*", HUB, before=do.cancel),
            Transition("cancel_task", "*", HUB, h.is_open, before=do.cancel),
            Transition("help", "*", None, before=do.explain),
            Transition("repeat", "*", None, before=Turn.ask_again),
        ],
    )


def _task(plan: Plan, do: Handlers, read: Readers) -> State:
    """`deciding` takes the first way on that applies. A task has only the states that it can reach."""
    task = plan.task
    checks = any(slot.check for slot in task.slots)
    confirms = plan.confirms or plan.writes
    states, ways, rows = [State("deciding", on_enter=do.take_stock)], [], []
    # The last move of a task: into its effect, or out.
    act, acting = ("running", []) if task.effect else (HUB, [do.finish])

    if plan.writes:
        lacking = [h.needs_value, h.needs_check] if plan.secrets else []  # Only a secret can be lacking after a try.
        ways.append(Transition("next", "deciding", "failed", h.was_tried, lacking))
    if checks:
        states.append(State("checking", effect=do.check_of(plan)))
        ways.append(Transition("next", "deciding", "checking", h.needs_check))
        rows.append(Transition("done", "checking", "deciding", before=do.note_verdict))
    if task.slots:
        labels = [label for slot in task.slots for label in (label_of(slot), *getattr(slot.kind, "options", ()))]
        chips = [
            Options("set_slots", do.answers, labels=labels),
            *([Options("clear_slot", do.skip)] if plan.optional else []),
        ]
        states.append(State("asking", prompt=do.ask, chips=chips, readers=[read.command, read.answer]))
        ways.append(Transition("next", "deciding", "asking", h.needs_value))
        rows += _repairs(plan, do)
    if confirms:
        answers = [Chip("Yes", "yes", primary=True), Chip("No", "no")]
        states.append(State("confirming", prompt=do.read_back, chips=answers, readers=[read.command, read.consent]))
        ways.append(Transition("next", "deciding", "confirming", () if plan.confirms else h.is_doubtful))
        rows += [
            Transition("yes", "confirming", act, do.is_as_read_back, unless=h.is_inferred, before=acting),
            Transition("yes", "confirming", "deciding"),
            Transition("no", "confirming", "changing" if task.slots else HUB, before=[] if task.slots else do.cancel),
            Transition("unsure", "confirming", None, before=[say("task.unsure"), Turn.ask_again]),
        ]
    if confirms and task.slots:
        slots = Options("change_slot", do.changeable)
        states.append(State("changing", prompt=do.ask, chips=[slots, _CANCEL], readers=[read.command, read.change]))
        rows.append(Transition("keep_slots", "changing", "deciding"))
    if not plan.confirms:
        ways.append(Transition("next", "deciding", act, before=acting))
    if task.effect:
        once = [h.fix_key] if plan.writes else []
        states.append(State("running", effect=do.effect_of(plan, task.effect), on_enter=once))
        rows.append(Transition("done", "running", HUB, before=do.finish))
    if working := [state.name for state in states if state.effect]:
        again = [Chip("Try again", "retry", primary=True), _CANCEL]
        states.append(State("failed", prompt=do.offer_retry, chips=again, readers=[read.command, read.retry]))
        if plan.secrets:
            rows.append(Transition("failed", working, "deciding", h.lost_secret, before=h.reopen_lost))
        rows += [
            Transition("failed", working, "failed", h.is_retryable, before=report),
            Transition("failed", working, HUB, before=[report, do.give_up]),
            *([Transition("retry", "failed", "running", h.was_tried, unless=h.is_inferred)] if plan.writes else []),
            *([Transition("retry", "failed", "deciding", unless=h.was_tried)] if checks or not plan.writes else []),
        ]
    return State(task.name, children=states, transitions=[*ways, *rows])


def _repairs(plan: Plan, do: Handlers) -> list[Transition]:
    """A write that has been tried keeps its values, since it keeps its key."""
    fixed = [h.was_tried] if plan.writes else []
    rows = [
        Transition("set_slots", "*", "deciding", do.has_these_slots, fixed, before=do.fill),
        Transition("change_slot", "*", "deciding", do.has_slot, fixed, before=h.change_slot),
        Transition("go_back", "*", "deciding", h.has_answers, fixed, before=do.go_back),
    ]
    if plan.secrets and plan.writes:
        rows.append(Transition("set_slots", "*", "deciding", do.gives_only_secrets, before=do.fill))
    if plan.optional:
        rows.append(Transition("clear_slot", "*", "deciding", do.can_be_left, fixed, before=h.clear_slot))
    return rows
