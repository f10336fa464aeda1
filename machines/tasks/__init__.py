"""Tasks: declare what a user can ask for, and get a chart that fills, checks, confirms and runs each request."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from turnchart.engine import Chart, ChartError, Intent, Options, Reader, Services, State, Transition, Turn, say
from turnchart.flows._tasks.actions import actions_of
from turnchart.flows._tasks.concealing import Concealer
from turnchart.flows._tasks.declaration import Slot, Task
from turnchart.flows._tasks.handlers import Handlers
from turnchart.flows._tasks.menu import Menu, repeat
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.readers import Readers
from turnchart.flows._tasks.requests import Requests
from turnchart.flows._tasks.stack import TASKS
from turnchart.flows._tasks.translating import Translations
from turnchart.flows._tasks.validation import validate
from turnchart.flows._tasks.wording import WORDING, wording_of
from turnchart.machines.tasks._states import all_tasks, ways_in

__all__ = ["Slot", "Task", "assistant", "with_tasks"]


def assistant(name: str, tasks: Iterable[Task], services: Any = None, **options: Any) -> Chart:
    """A chart of these tasks and nothing else. Raises ChartError, naming the task and slot, for a bad declaration.

    `services` maps effects to their services, or builds that mapping from a `Setup`. `options` are those of `Chart`.
    """
    kit = _Kit(name, list(tasks), options, owns_all=True)
    menu = Menu(kit.tasks)
    idle = State(
        "idle",
        chips=[Options("start_task", menu.tasks)],
        readers=[kit.read.idle],
        intents=kit.intents,
        transitions=[
            Transition("submit_text", "*", None, before=[say("not_understood.task"), menu.offer]),
            Transition("help", "*", None, before=menu.offer),
            Transition("repeat", "*", None, before=repeat),
            Transition("greet", "*", None, before=[say("task.greeting"), Turn.ask_again]),
            Transition("thank", "*", None, before=say("task.welcome")),
            Transition("part", "*", None, before=say("task.farewell")),
        ],
    )
    hello = Transition("next", "greeting", "idle", before=say("task.greeting"))
    fixed: Services = services
    options["services"] = (lambda setup: fixed) if isinstance(services, Mapping) else services
    return kit.chart(name, [State("greeting"), idle], [hello], ["idle"], options)


def with_tasks(
    name: str,
    states: Iterable[State | str | Mapping[str, Any]],
    transitions: Iterable[Transition | Mapping[str, Any] | Sequence[Any]] = (),
    *,
    tasks: Iterable[Task],
    at: Sequence[str] = (),
    **options: Any,
) -> Chart:
    """`Chart(name, states, transitions, **options)`, with the tasks in one more top-level state, "tasks".

    `at` has the paths of the states that hear requests for them, after their own readers. The default is the state
    that the chart starts in. The last task returns to the one that was left, or else to the first of them.
    """
    kit, root = _Kit(name, list(tasks), options), State(name, children=states, transitions=transitions)
    own = list(root.children)
    homes = [at] if isinstance(at, str) else list(at) or [options.get("initial") or state.name for state in own[:1]]
    if not homes:
        raise ChartError(f"Chart {name!r} has no states of its own. Declare one, or use `assistant`.")
    for home in homes:
        own = _hearing(own, home.split("."), kit.read.request, kit.intents, home)
    return kit.chart(name, own, root.transitions, homes, options)


class _Kit:
    """What both kinds of chart are made from."""

    def __init__(self, name: str, tasks: list[Task], options: Mapping[str, Any], owns_all: bool = False) -> None:
        given, context = options.get("wording") or {}, options.get("context")
        validate(tasks, attrs.fields_dict(context) if context and attrs.has(context) else (), given)
        made = {key: sentence for task in tasks for key, sentence in wording_of(task, given).items()}
        self.wording = {**WORDING, **made, **given}
        self.tasks, self.locales = tasks, options.get("locales")
        if self.locales:
            translations = Translations(name, tasks, self.wording, self.locales)
            self.locales, heard = translations.locales(), list(map(translations.with_examples, tasks))
        self.plans = {task.name: Plan(task) for task in (heard if self.locales else tasks)}
        requests = Requests(self.plans)
        self.do, self.read = Handlers(self.plans, requests, self.wording), Readers(self.plans, requests)
        self.secrets = Concealer(self.plans, requests, self.read, owns_all).declared()
        self.intents = [
            Intent(task.description, {"type": "start_task", "task": task.name}, task.examples) for task in tasks
        ]

    def chart(
        self, name: str, states: list[State], rows: Sequence[Transition], homes: list[str], options: dict[str, Any]
    ) -> Chart:
        rows = [*rows, *ways_in([f"/{home}" for home in homes], self.do)]
        if not any(row.trigger == "start_over" and "*" in row.source for row in rows):
            rows.append(Transition("start_over", TASKS, homes[0]))
        tasks = all_tasks(self.plans.values(), self.do, self.read, self.intents, homes, self.secrets)
        options.update(actions=[*options.get("actions", ()), *actions_of(self.plans)], wording=self.wording)
        options["locales"] = self.locales
        return Chart(name, [*states, tasks], rows, **options)


def _hearing(states: Sequence[State], path: list[str], read: Reader, intents: list[Intent], home: str) -> list[State]:
    """The states, with the one at `path` hearing requests."""
    if all(state.name != path[0] for state in states):
        raise ChartError(f"Tasks are to be heard at {home!r}, which is not a state. Give its path from the top.")

    def changed(state: State) -> State:
        if path[1:]:
            return attrs.evolve(state, children=_hearing(state.children, path[1:], read, intents, home))
        return attrs.evolve(state, readers=[*state.readers, read], intents=[*state.intents, *intents])

    return [changed(state) if state.name == path[0] else state for state in states]
