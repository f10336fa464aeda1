"""The sentences that are made for each task, made again for each of the chart's locales."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from attrs import evolve

from turnchart.engine import Chart, ChartError, Wording
from turnchart.flows._tasks.declaration import Task
from turnchart.flows._tasks.wording import escaped, fields_of, label_of

_ABOUT = {
    "resumed": "Back to your earlier request: {task}.",
    "next": "Next: {task}.",
    "dropped": "Cancelled: {task}.",
    "about": "This is for your request: {task}.",
}


class Translations:
    def __init__(self, name: str, tasks: Sequence[Task], wording: Wording, given: Mapping[str, Wording]) -> None:
        self._tasks, self._wording, self._given = tasks, wording, given
        self._chart = Chart(name, ["any"], wording=wording, locales=given)

    def with_examples(self, task: Task) -> Task:
        """The rules hear a request in any locale by the translations of the description and the examples."""
        own = (task.description, *task.examples)
        translated = (self._chart.translate(tag, it) for tag in self._given for it in own)
        return evolve(task, examples=[*task.examples, *(it for it in dict.fromkeys(translated) if it not in own)])

    def locales(self) -> dict[str, Wording]:
        """What the builder has translated for a locale, or for its language, is not made again."""
        tables: dict[str, Wording] = {}
        for tag, table in self._given.items():
            plain = f"{tag}-".replace("_", "-").lower()
            above = [it for other, it in self._given.items() if plain.startswith(f"{other}-".replace("_", "-").lower())]
            made = (pair for task in self._tasks for pair in self._made(task, partial(self._chart.translate, tag)))
            tables[tag] = {**{key: it for key, it in made if not any(key in each for each in above)}, **table}
            for task in self._tasks:
                self._check_read_back(task, tag, table)
        return tables

    def _made(self, task: Task, translate: Callable[..., str]) -> Iterator[tuple[str, str | tuple[str, ...]]]:
        doing = translate(task.description).rstrip(". ")
        for name, template in _ABOUT.items():
            yield f"task.{task.name}.{name}", escaped(translate(template, task=doing))
        lines = {slot.name: f"{escaped(translate(label_of(slot)))}: {{{slot.name}}}" for slot in task.slots}
        if (details := f"task.{task.name}.details") in self._wording:
            yield details, tuple(lines[name] for name, _ in fields_of(self._wording[details]) if name in lines)
        else:
            asked = escaped(translate("Shall I go ahead?"))
            yield f"task.{task.name}.confirm", (f"{escaped(doing)}.", *lines.values(), asked)

    def _check_read_back(self, task: Task, tag: str, table: Wording) -> None:
        """The user must see each value that they say yes to."""
        for key in (task.confirm, f"task.{task.name}.confirm", f"task.{task.name}.details"):
            if isinstance(key, str) and key in table:
                shown = {name for name, _ in fields_of(table[key])}
                for name in (name for name, _ in fields_of(self._wording.get(key, "")) if name not in shown):
                    raise ChartError(f"The {tag!r} read-back of task {task.name!r} leaves out {{{name}}}. Add it.")
