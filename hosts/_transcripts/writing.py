"""A replay as a transcript. Each exchange is played as it is written, so what the file expects is what happens."""

import json
import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from attrs import Factory, define

from turnchart.engine import Chart, InputError, Reply, Said
from turnchart.engine.interpreter import load, result_type, step, transcript
from turnchart.engine.replay import Entry, Replay
from turnchart.hosts._printing import plain
from turnchart.hosts._replay.emitting import NOTABLE_PAUSE, shortest, tiers_of
from turnchart.hosts._transcripts.checks import Observed, in_json
from turnchart.hosts._transcripts.format import Exchange, parse, text_of
from turnchart.hosts._transcripts.player import MismatchError, Player

_LONGEST_FIELD = 80
_FILE = Path("transcript")


@define
class _Planned:
    """An exchange: the entry that is its move, or the seconds that it waits; and the entries that follow."""

    move: Entry | float | None = None
    entries: list[Entry] = Factory(list)


def transcript_of(chart: Chart, name: str, replayed: Replay) -> tuple[str, int | None]:
    """The text, and the turn before which it ends, if a transcript cannot follow the replay to its end."""
    entries = [entry for entry in replayed.entries if entry.record and entry.input["kind"] != "migrate"]
    written = []
    # Leaving out short pauses reads better, but a handler may have looked at the time.
    for pause in (NOTABLE_PAUSE, 0):
        written.append(_write(chart, name, replayed, entries, pause))
        if written[-1][1] is None:
            break
    return max(written, key=lambda attempt: attempt[1] or math.inf)


def run_line(name: str, fields: dict[str, Any], ending: str = "") -> str:
    shown = (f" {field}={_json(value)}" for field, value in fields.items() if value not in (None, "", [], {}))
    return f"run: {name}{''.join(it for it in shown if len(it) <= _LONGEST_FIELD)}{ending and f' -> {ending}'}"


def chips_line(reply: Reply) -> list[str]:
    labels = [chip.label for chip in reply.chips]
    is_plain = all(_text(label) == label and "|" not in label and not label.startswith("[") for label in labels)
    return [f"chips: {' | '.join(labels) if is_plain else _json(labels)}"] if labels else []


def _write(chart: Chart, name: str, replayed: Replay, entries: Sequence[Entry], pause: float) -> tuple[str, int | None]:
    at = entries[0].at if entries else replayed.recording.records()[-1]["at"]
    now = datetime.fromtimestamp(at, UTC).replace(**{"microsecond": 0} if pause else {})  # type: ignore[arg-type]
    before = entries[0].before if entries else replayed.snapshot or {}
    lines = [
        f"chart: {name}",
        f"now: {now.isoformat()}",
        f"seed: {_text(before['seed'])}" if replayed.checkpoint is None else f"checkpoint: {_json(before)}",
        *(f"{tier}: on" for tier in tiers_of(entries)),
        *(
            f"facts: {_json(it.input['facts'])}"
            for it in entries[:1]
            if it.input["kind"] == "start" and "facts" in it.input
        ),
        f"\n== Conversation {_json(replayed.recording.conversation)}",
    ]
    player = Player(chart, parse("\n".join([*lines, "wait: 0s"]), _FILE)[0])
    for planned in _plan(entries, now.timestamp(), pause):
        try:
            lines += _exchange(player, planned)
        except (MismatchError, InputError) as error:
            turn = planned.entries[0].turn if planned.entries else replayed.turn
            if planned.move is None:
                raise InputError(f"A transcript cannot be led through turn {turn} as recorded.") from error
            return "\n".join([*lines, ""]), turn
    return "\n".join([*lines, ""]), None


def _plan(entries: Sequence[Entry], clock: float, pause: float) -> list[_Planned]:
    plan = [_Planned()]
    for entry in entries:
        kind, gap = entry.input["kind"], entry.at - clock
        is_timer = "state" in entry.input or "scheduled" in entry.input
        if gap > pause or (is_timer and gap > 0):
            # A log's times are finer than a wait is written, and a timer needs all of its time.
            gap = math.ceil(gap) if pause else math.ceil(gap * 1e6) / 1e6
            plan.append(_Planned(gap))
            clock += gap
        if kind in ("action", "signal") and not is_timer:
            plan.append(_Planned(entry))
        plan[-1].entries.append(entry)
    return plan


def _exchange(player: Player, planned: _Planned) -> list[str]:
    chart, move = player.chart, [*_move(player, planned.move)]
    ends = [it for it in planned.entries if it.input["kind"] in ("done", "failed") and "key" in it.input]
    endings = [(entry.before["effect"]["name"], _ending(chart, entry)) for entry in ends]
    started = [it for it in planned.entries if "effect" in it.record]
    if started and all(end.turn <= started[-1].turn for end in ends) and _is_running(started[-1], planned.entries):
        endings.append((started[-1].record["effect"]["name"], "pending"))
    runs = [run_line(effect, {}, ending) for effect, ending in endings]
    exchange = parse("\n".join([*move, *runs]), _FILE)[0].exchanges[-1] if move or runs else Exchange()
    observed = player.play(exchange)
    if not _went_as_recorded(chart, planned, observed):
        raise MismatchError
    lines, ending = [*(["", *move] if move else [])], (ending for _, ending in endings)
    for event in observed.events:
        if isinstance(event, Said):
            lines += [f"< {_text(line.strip())}" for line in event.text.split("\n") if line.replace("...", "").strip()]
        else:
            lines.append(run_line(*event, next(ending)))
    return [*lines, *chips_line(observed.last), f"state: {observed.last.state}"]


def _is_running(started: Entry, entries: Sequence[Entry]) -> bool:
    """Whether no later step left the state that started the effect."""
    return not any(entry.turn > started.turn and entry.record.get("path") for entry in entries)


def _move(player: Player, move: Entry | float | None) -> Iterator[str]:
    if isinstance(move, int | float):
        yield f"wait: {move:.6f}".rstrip("0").rstrip(".") + "s"
    elif move and move.input["kind"] == "signal":
        yield f"signal: {_json(move.input['signal'])}"
    elif move and player.driver:
        action, driver = move.input["action"], player.driver
        labels = [chip.label for chip in driver.last.chips if chip.action == {**action, "turn": chip.action["turn"]}]
        if action.keys() == {"type", "text"} and action["type"] == "submit_text":
            yield f"> {_text(action['text'])}"
        elif action["type"] == "submit_image":
            yield f"send: submit_image text={_json(action['text'])}" if action.get("text") else "picture:"
        elif labels and driver.labels.count(labels[0]) == 1:
            yield f"tap: {_text(labels[0])}"
        elif all(name.isidentifier() for name in (action["type"], *action)):
            fields = (f" {name}={_json(value)}" for name, value in action.items() if name != "type")
            yield f"send: {action['type']}{''.join(fields)}"
        else:
            yield f"send: {_json(action)}"


def _ending(chart: Chart, entry: Entry) -> str:
    if error := entry.input.get("error"):
        return f"error {plain('_'.join(error['type'].split()))}{'' if error.get('retryable') else ' permanent'}"
    return _json(shortest(entry.input["result"], result_type(chart.effects[entry.before["effect"]["name"]])))


def _went_as_recorded(chart: Chart, planned: _Planned, observed: Observed) -> bool:
    """An error's reference and advice, and text that was cut short, come from outside the chart."""

    def words(messages: Sequence[Said]) -> list[str]:
        kept = (it for it in messages if it.role != "user" and it.category not in ("chips", "error"))
        return [it.text for it in kept if not (isinstance(it.data, dict) and it.data.get("cut_short"))]

    # A step knows its locale, and a record does not.
    steps = (step(chart, load(chart, entry.before), entry.input, entry.at) for entry in planned.entries)
    recorded = [message for taken in steps for message in transcript(chart, taken)]
    state = planned.entries[-1].record["after"] if planned.entries else observed.last.state
    return (observed.last.state, words(observed.messages)) == (state, words(recorded))


def _text(text: str) -> str:
    return text if text and text.isprintable() and text == text.strip() == text_of(text) else _json(text)


def _json(value: Any) -> str:
    """Control characters are escaped, so that the file is safe to show and each line is one line."""
    return "".join(it if it.isprintable() else json.dumps(it)[1:-1] for it in in_json(value))
