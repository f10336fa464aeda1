"""The verdict on a replay: for a person, for a program, and over many conversations."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import asdict

from turnchart.engine import Chart
from turnchart.engine.interpreter import transcript
from turnchart.engine.replay import Difference, Entry, Recording, Replay
from turnchart.hosts._replay.timeline import differing, in_json, is_long, moment, row

_KINDS = {
    "behaviour": "Behaviour differs at turn {turn}.",
    "wording": "Only the wording differs, first at turn {turn}. Pass --ignore-wording to accept that.",
    "raises": "Turn {turn} now raises.",
    "no_longer_raises": "Turn {turn} raised in the log, and no longer raises.",
}
_STATUSES = {
    "same": "the same",
    "wording": "with new wording only",
    "behaviour": "with different behaviour",
    "raises": "that now raise",
    "no_longer_raises": "that no longer raise",
    "fault": "incomplete",
}


def status(replayed: Replay) -> str:
    return "fault" if replayed.fault else replayed.diverged.kind if replayed.diverged else "same"


def verdict(chart: Chart, replayed: Replay) -> Iterator[str]:
    if diverged := replayed.diverged:
        yield _KINDS[diverged.kind].format(turn=diverged.turn)
        entry = [entry for entry in replayed.entries if entry.turn == diverged.turn][-1]
        for difference in diverged.differences:
            yield from _sides(chart, entry, difference)
    elif replayed.state:
        reworded = ", apart from wording" if replayed.reworded else ""
        yield f"Replays as recorded{reworded}, to {replayed.state} at turn {replayed.turn}."
    versions = {record.get("version", 1) for record in replayed.recording.steps.values()}
    if replayed.migrated_at is None and versions and chart.version not in versions:
        yield f"It was recorded under version {max(versions)} of the chart, and this is version {chart.version}."
    for entry in raised_again(replayed):
        yield f"Turn {entry.turn} raises {entry.raised} again (reference {entry.reference})."
    if replayed.redacted_from is not None:
        yield f"Input is redacted from turn {replayed.redacted_from}, so from there values are not compared."


def raised_again(replayed: Replay) -> list[Entry]:
    return [entry for entry in replayed.entries if entry.reference and entry.raised]


def summary(statuses: Counter[str], from_checkpoints: int) -> str:
    counts = ", ".join(f"{statuses[kind]:,} {words}" for kind, words in _STATUSES.items() if statuses[kind])
    partial = f" {from_checkpoints:,} replayed only from a checkpoint on." if from_checkpoints else ""
    return f"{statuses.total():,} conversations: {counts}.{partial}"


def as_json(replayed: Replay) -> dict[str, Any]:
    recording = replayed.recording
    return {
        "conversation": recording.conversation,
        "turn": replayed.turn,
        "state": replayed.state,
        "diverged": replayed.diverged and asdict(replayed.diverged),
        "fault": replayed.fault,
        "chart": recording.chart,
        "seed": recording.seed,
        "checkpoint": replayed.checkpoint,
        "migrated_at": replayed.migrated_at,
        "redacted_from": replayed.redacted_from,
        "raised": [
            {"turn": entry.turn, "reference": entry.reference, "type": entry.raised, "traceback": entry.traceback}
            for entry in replayed.entries
            if entry.raised
        ],
    }


def listing(recording: Recording) -> dict[str, Any]:
    """What can be told without a chart."""
    steps, records = recording.steps, recording.records()
    return {
        "conversation": recording.conversation,
        "chart": recording.chart,
        "owner": recording.owner,
        "seed": recording.seed,
        "turn": recording.last_turn,
        "state": steps[max(steps)]["after"] if steps else None,
        "last": moment(records[-1]["at"]),
        "references": recording.references,
    }


def listing_line(listed: dict[str, Any]) -> str:
    errors = f"  errors {' '.join(listed['references'])}" if listed["references"] else ""
    line = "{last}  {conversation}  {chart}  owner {owner}  seed {seed}  turn {turn}  {state}".format_map(listed)
    return (line + errors).replace("\n", "\\n")


def _sides(chart: Chart, entry: Entry, difference: Difference) -> Iterator[str]:
    part, sides = difference.part, (difference.recorded, difference.replayed)
    if part.startswith(("context.", "notes")) and all(map(is_long, sides)) and (places := [*differing(part, *sides)]):
        for place, *values in places:
            yield f"  {place}"
            yield from map(row, ("recorded", "now"), map(in_json, values))
        return
    if part == "wording":
        words = "\n".join(message.text for message in transcript(chart, entry.record))
        texts = [f"the same messages in other words (a log keeps only their digest, {sides[0]})", words]
    elif part == "chips":
        texts = [f"chips that send actions with the digest {side}" if side else "no chips" for side in sides]
    elif part == "messages":
        texts = ["\n".join(map(_message, side or ())) or "none" for side in sides]
    elif part == "effect":
        texts = [f"{side['name']} {in_json(side['args'])}" if side else "none" for side in sides]
    else:
        texts = [side if part in ("outcome", "state") else in_json(side) for side in sides]
    yield f"  {part}"
    yield from map(row, ("recorded", "now"), texts)


def _message(message: dict[str, Any]) -> str:
    return f"{message['role']} {message['category']}: {in_json(message['key'])} {in_json(message['params'])}"
