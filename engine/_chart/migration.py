"""What changed from one version of a chart to the next, as an edit to a stored conversation's JSON."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import field, frozen

from turnchart.engine._chart.hierarchy import Hierarchy
from turnchart.engine._errors import ChartError

Json = dict[str, Any]
Edit = Callable[[Json], Mapping[str, Any]]
"""A pure function from stored JSON to new JSON. It is given a copy."""

ORIGIN = "before."
"""A note named `before.NAME` holds the path of the state that was left for the state NAME, and follows both."""


@frozen
class Migration:
    """Brings a conversation to `version` from the version before. Names are those of these two versions."""

    version: int
    states: Mapping[str, str] = field(factory=dict, kw_only=True)
    """New full paths by old. A compound takes its children along, and the longest match wins."""
    context: Edit | None = field(default=None, kw_only=True)
    notes: Edit | None = field(default=None, kw_only=True)
    effects: Mapping[str, str | None] = field(factory=dict, kw_only=True)
    """New class names by old, for an effect that is pending. None gives it up, even if it is a write."""
    arguments: Mapping[str, Edit] = field(factory=dict, kw_only=True)
    """An edit to a pending effect's fields, by its new class name."""

    def apply(self, stored: Mapping[str, Any]) -> Json:
        new = copy.deepcopy(dict(stored))
        timers = new.get("timers", {})
        new["version"], new["state"] = self.version, self._moved(new["state"])
        # Under both names, since a leaf that is mapped into its own child may leave its timer with the parent.
        new["timers"] = timers | {self._moved(path): deadline for path, deadline in timers.items()}
        new["context"] = self._edited(self.context, new["context"])
        new["notes"] = self._edited(self.notes, self._with_origins_moved(new.get("notes", {})))
        if (effect := new.pop("effect", None)) and (name := self.effects.get(effect["name"], effect["name"])):
            new["effect"] = {**effect, "name": name, "args": self._edited(self.arguments.get(name), effect["args"])}
        elif effect:
            new["parked"] = False
        return new

    def _moved(self, path: str) -> str:
        old = max((old for old in self.states if f"{path}.".startswith(f"{old}.")), key=len, default=None)
        return path if old is None else self.states[old] + path.removeprefix(old)

    def _with_origins_moved(self, notes: Json) -> Json:
        origins = {name: self._moved(path) for name, path in origins_in(notes).items()}
        names = {origin_note(old): origin_note(new) for old, new in self.states.items()}
        return notes | origins | {names[name]: path for name, path in origins.items() if name in names}

    def _edited(self, edit: Edit | None, value: Json) -> Json:
        edited = edit(value) if edit else value
        if not isinstance(edited, Mapping):
            raise ChartError(f"Migration {self.version} returned {type(edited).__name__}. It must return a dict.")
        return dict(edited)


def origin_note(state: str) -> str:
    """The name of the note that says where `state` was reached from, however its path is written."""
    return ORIGIN + state.lstrip("/").rpartition(".")[2]


def origins_in(notes: Mapping[str, Any]) -> dict[str, str]:
    return {name: path for name, path in notes.items() if name.startswith(ORIGIN) and isinstance(path, str)}


def check_chain(where: str, version: int, migrations: Sequence[Migration]) -> None:
    """The oldest migrations may be left out, once no stored conversation needs them."""
    if type(version) is not int or version < 1:
        raise ChartError(f"{where} has version {version!r}. Give a whole number from 1 up.")
    for migration in migrations:
        if not isinstance(migration, Migration):
            raise ChartError(f"{where} has {migration!r} as a migration. Give a list of Migration(VERSION, ...).")
        if migration.version not in range(2, version + 1):
            raise ChartError(
                f"{where} is at version {version}, and has a migration to {migration.version!r}. "
                "A migration names the version that it leads to: at least 2, and at most the chart's."
            )
        if not all(map(callable, filter(None, (migration.context, migration.notes, *migration.arguments.values())))):
            raise ChartError(f"{where} needs functions as the context, notes and arguments of its migrations.")
    numbers = [migration.version for migration in migrations]
    for number in range(min(numbers, default=max(version, 2)), version + 1):
        if number not in numbers:
            raise ChartError(f"{where} has no migration to version {number}. Add Migration({number}), even if empty.")
        if numbers.count(number) > 1:
            raise ChartError(f"{where} has two migrations to version {number}. Join them.")


def check_targets(where: str, migration: Migration, hierarchy: Hierarchy, effects: Mapping[str, type]) -> None:
    """Only the latest migration can be checked: an earlier one leads to a chart that is gone."""
    for path in migration.states.values():
        if not path or path not in hierarchy.nodes:
            raise ChartError(f"{where} migrates to {path!r}, which is not a state. Give its full path.")
    for name in filter(None, (*migration.effects.values(), *migration.arguments)):
        if name not in effects:
            raise ChartError(f"{where} migrates to the effect {name!r}, which no state starts. Give its class's name.")


def check_fallback(where: str, fallback: str, hierarchy: Hierarchy) -> None:
    if not fallback or fallback not in hierarchy.nodes:
        raise ChartError(f"{where} falls back to {fallback!r}, which is not a state. Give its full path.")
    if hierarchy.writes(hierarchy.leaf_entered(fallback)):
        raise ChartError(f"{where} falls back to {fallback!r}, which would start a write that nobody asked for.")
