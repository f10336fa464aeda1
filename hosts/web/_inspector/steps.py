"""A recording as the steps of a timeline, found by replaying it."""

from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any

from turnchart.engine import Chart, to_json
from turnchart.engine.interpreter import Input, Snapshot, Step, accepted_actions, load, step, transcript
from turnchart.engine.replay import Entry, Recording, replay
from turnchart.hosts._replay.report import status, verdict
from turnchart.hosts._replay.timeline import details, in_words
from turnchart.hosts.web._inspector.diagrams import hop


def inspection(chart: Chart, recording: Recording, *, last: int | None = None, **options: Any) -> dict[str, Any]:
    """The `last` steps, or all. Each holds only the fields of the context that it changed. `options` go to `replay`."""
    taken: dict[int, Step] = {}

    def stepper(chart: Chart, snapshot: Snapshot, input: Input, now: float) -> Step:
        taken[id(input)] = step(chart, snapshot, input, now)
        return taken[id(input)]

    replayed = replay(chart, recording, stepper=stepper, **options)
    entries = replayed.entries[-last:] if last else replayed.entries
    return {
        "conversation": recording.conversation,
        "chart": chart.name,
        "standing": status(replayed),
        "verdict": [*verdict(chart, replayed), *filter(None, [replayed.fault])],
        "context": entries[0].before["context"] if entries else {},
        "steps": [_step(chart, entry, taken.get(id(entry.input))) for entry in entries],
    }


def _step(chart: Chart, entry: Entry, taken: Step | None) -> dict[str, Any]:
    record, before = entry.record, entry.before["state"]
    state, path = record["after"] if record else before, record.get("path", [])
    nodes = chart.hierarchy.nodes
    edges = [edge for edge in taken.edges if edge.dest is not None] if taken and record else []
    passed, hops = path if entry.turn == 1 or not path else [before, *path], []
    for edge, (left, entered) in zip(edges, pairwise(passed), strict=False):
        # The picture of one compound draws a chart-wide arrow from that compound.
        sources = [edge.source] if edge.source else ["", nodes[left].lineage[0]]
        hops += [hop(source, edge.dest or "") for source in sources]
        hops.append(hop(edge.source and nodes[left].phase, nodes[entered].phase, phases=True))
    return {
        "turn": entry.turn,
        "at": entry.at,
        "kind": entry.input["kind"],
        "input": in_words(entry),
        "failed": not record,
        "state": state,
        "phase": nodes[state].phase,
        "within": nodes[state].lineage[0],
        "passed": passed,
        "hops": hops,
        "actions": _actions(chart, entry, taken),
        "guards": _guards(taken) if taken else [],
        "details": [row for row in details(chart, entry) if row[0] != "says"],
        "messages": to_json(transcript(chart, record)),
        "context": record.get("context", {}),
    }


def _guards(taken: Step) -> list[dict[str, Any]]:
    """Each transition whose guards were asked, in order, with their answers."""
    return [
        {
            "trigger": edge.trigger,
            "source": edge.source or "*",
            "dest": edge.dest,
            "taken": edge in taken.edges,
            "answers": [
                [f"{'if' if place < len(edge.transition.conditions) else 'unless'} {name}", holds]
                for place, (_, (name, holds)) in enumerate(asked)
            ],
        }
        for edge, asked in groupby(zip(taken.guarded, taken.guards, strict=True), key=lambda pair: pair[0])
    ]


def _actions(chart: Chart, entry: Entry, taken: Step | None) -> list[str]:
    with suppress(Exception):  # A guard that raises is just what someone may be inspecting.
        snapshot = taken.snapshot if taken else load(chart, entry.before)
        return accepted_actions(chart, snapshot, entry.at, bool(entry.input.get("model")))
    return []
