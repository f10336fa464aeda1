"""The step that takes up a conversation which an earlier chart left.

Its input holds the stored snapshot, so the step is as pure as any other, and a log can be replayed from it.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import attrs
from cattrs import transform_error

from turnchart.engine._chart.chart import Chart
from turnchart.engine._chart.effects import Write
from turnchart.engine._chart.hierarchy import ROOT
from turnchart.engine._chart.migration import Json, origin_note, origins_in
from turnchart.engine._chart.states import DONE
from turnchart.engine._codec import dumps, encode, from_json, loads, to_json
from turnchart.engine._copying import changed
from turnchart.engine._errors import StrandedError
from turnchart.engine._interpreter import question
from turnchart.engine._interpreter.firing import Run
from turnchart.engine._interpreter.snapshot import Pending, Snapshot, effect_misfit, load, load_context

MIGRATE = "migrate"
_UNASKED = "in {!r} it would start a write that nobody asked for"


def input_for(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {"kind": MIGRATE, "snapshot": stored}


def shell(chart: Chart, stored: Mapping[str, Any]) -> Snapshot:
    """What the step starts from: the parts of `stored` that no change to a chart can spoil."""
    kept = {name: stored[name] for name in ("seed", "turn", "asked", "misses", "history_from") if name in stored}
    return Snapshot(state=chart.hierarchy.leaf_entered(ROOT), context=chart.context(), **kept)


def snapshot_for(input: Mapping[str, Any], chart: Chart, stored: Mapping[str, Any]) -> Snapshot:
    """The snapshot to give the step, for any input."""
    return shell(chart, stored) if input["kind"] == MIGRATE else load(chart, stored)


def migrate(run: Run, input: Mapping[str, Any]) -> None:
    """Raises StrandedError if the conversation can neither carry on nor fall back."""
    chart = run.chart
    stored, cause = migrated(chart, input["snapshot"])
    if cause is None:
        _carry_on(run, stored)
    elif (effect := stored.get("effect")) and effect["write"]:
        raise StrandedError(f"{cause}, and its write {effect['name']} is unfinished, so it cannot fall back")
    elif chart.fallback is None:
        raise StrandedError(f"{cause}, and {chart.name} has no fallback")
    else:
        _fall_back(run, stored, chart.fallback)
    run.pass_through()
    if run.effect and run.effect.write and run.effect != run.before.effect:
        raise StrandedError(_UNASKED.format(run.state))


def migrated(chart: Chart, stored: Mapping[str, Any]) -> tuple[Json, str | None]:
    """`stored` after the chart's migrations, and why it still cannot carry on where it is, if so."""
    new, version = dict(stored), stored["version"]
    pending = [migration for migration in chart.migrations if migration.version > version]
    if len(pending) < chart.version - version:
        return new, f"it is at version {version}, from which no migration leads"
    for migration in pending:
        new = loads(dumps(to_json(migration.apply(new))))
    return new, next(_misfits(chart, new), None)


def _misfits(chart: Chart, stored: Json) -> Iterator[str]:
    nodes, state = chart.hierarchy.nodes, stored["state"]
    if state not in nodes:
        yield f"its state {state!r} is gone"
        return
    leaf = chart.hierarchy.leaf_entered(state)
    if cause := loss(stored["context"], chart.context, "context"):
        yield f"its context does not fit: {cause}"
    origins = origins_in(stored.get("notes", {}))
    for path in nodes[leaf].lineage:
        if (origin := origins.get(origin_note(path))) and origin not in nodes:
            yield f"the state {origin!r}, to which {path!r} returns, is gone"
    effect = Pending(**stored["effect"]) if "effect" in stored else None
    if effect and effect.write and (cause := _effect_misfit(chart, leaf, effect)):
        yield cause
    if _restarts(chart, state, effect) and chart.hierarchy.writes(leaf):
        yield _UNASKED.format(leaf)


def _effect_misfit(chart: Chart, leaf: str, effect: Pending) -> str | None:
    if cause := effect_misfit(chart, leaf, effect):
        return cause
    cause = loss(effect.args, chart.effects[effect.name], effect.name)
    return cause and f"its pending {effect.name} does not fit: {cause}"


def _restarts(chart: Chart, state: str, effect: Pending | None) -> bool:
    """Whether the state's effect or question begins afresh, in place of the pending `effect`."""
    leaf = chart.hierarchy.leaf_entered(state)
    if effect and not effect.is_reading:
        return bool(_effect_misfit(chart, leaf, effect))
    return leaf != state or _needs_effect(chart, leaf)


def _needs_effect(chart: Chart, leaf: str) -> bool:
    """Whether a conversation would be stuck there without the state's effect. Elsewhere that may be over already."""
    state = chart.hierarchy.nodes[leaf].state
    ends = [edge.dest for edge in chart.hierarchy.edges_from(leaf) if edge.trigger == DONE]
    return bool(state.effect and ends and all(ends) and not (state.prompt or state.chips))


def loss(value: Any, kind: Any, name: str) -> str | None:
    """Why `value` cannot be read as a `kind` without loss. No value is quoted, since it may be a user's."""
    try:
        read = encode(from_json(value, kind))
    except Exception as error:
        return transform_error(error, name)[0]
    return next((f"the value at {path} would be altered" for path in _altered(value, read, name)), None)


def _altered(old: Any, new: Any, path: str) -> Iterator[str]:
    """The converter makes a 5 of 5.7, and a text of anything. A field that only one side has is no alteration."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in (name for name in old if name in new):
            yield from _altered(old[name], new[name], f"{path}.{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _altered(*pair, f"{path}[{index}]")
    elif old != new:
        yield path


def _carry_on(run: Run, stored: Json) -> None:
    """The visit goes on: no handler runs again, and its chips, deadlines and effect's key stay good."""
    chart, hierarchy = run.chart, run.chart.hierarchy
    reached, leaf = hierarchy.nodes[stored["state"]].lineage, hierarchy.leaf_entered(stored["state"])
    notes = stored.get("notes", {})
    origins = {name: hierarchy.leaf_entered(it) for name, it in origins_in(notes).items() if it in hierarchy.nodes}
    run.state, run.parked = leaf, stored.get("parked", False)
    run.turn = changed(run.turn, state=leaf, context=load_context(chart, stored["context"]), notes=notes | origins)
    for path in reached:
        if hierarchy.nodes[path].state.timeout and path in stored.get("timers", {}):
            run.timers[path] = stored["timers"][path]
        else:
            run.set_timer(hierarchy.nodes[path])
    for path in hierarchy.nodes[leaf].lineage[len(reached) :]:
        run.enter(hierarchy.nodes[path])
    effect = Pending(**stored["effect"]) if "effect" in stored else None
    if _restarts(chart, stored["state"], effect):
        run.restart_effect()
    elif effect:
        run.resume(attrs.evolve(effect, write=effect.write or issubclass(chart.effects[effect.name], Write)))
    else:
        # A question that cannot be asked fails here, where nothing is committed yet.
        question.ask(chart, changed(run.before, state=leaf, parked=run.parked), run.turn)


def _fall_back(run: Run, stored: Json, fallback: str) -> None:
    hierarchy, notes = run.chart.hierarchy, stored.get("notes", {})
    kept = {name: note for name, note in notes.items() if name not in origins_in(notes)}
    run.state = hierarchy.leaf_entered(fallback)
    run.turn = changed(run.turn, context=_salvaged(run.chart.context, stored["context"]), notes=kept)
    run.turn = run.turn.say("fell_back", variant="warning")
    for path in hierarchy.nodes[run.state].lineage:
        run.enter(hierarchy.nodes[path])


def _salvaged(kind: Any, stored: Json) -> Any:
    """A context with every field that can still be read, and defaults for the rest."""
    kept = dict(stored)
    if loss(kept, kind, ""):
        kept = {}
        for name, value in stored.items():
            if not loss({**kept, name: value}, kind, ""):
                kept[name] = value
    return from_json(kept, kind)
