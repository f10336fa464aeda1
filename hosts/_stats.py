"""Counts over the recorded conversations of one chart. Memory holds the counts, and one conversation at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import Factory, define

from turnchart.engine import Chart
from turnchart.engine.interpreter import Input, Snapshot, Step, step
from turnchart.engine.replay import Recording, replay

_LONGEST_TEXT = 200
_TEXT_SHOWN = 70


@define
class TaskCounts:
    """A task that does not finish is counted under the slot that it last asked for, or else its state in brackets."""

    done: int = 0
    cancelled: Counter[str] = Factory(Counter)
    abandoned: Counter[str] = Factory(Counter)


@define
class Stats:
    chart: str
    conversations: int = 0
    steps: int = 0
    ended: Counter[str] = Factory(Counter)
    entered: Counter[str] = Factory(Counter)
    tasks: dict[str, TaskCounts] = Factory(lambda: defaultdict(TaskCounts))
    unread: dict[str, Counter[str]] = Factory(lambda: defaultdict(Counter))
    """For each text, the states in which it was typed."""
    arrows: Counter[tuple[str, str, str]] = Factory(Counter)
    replayed_in_part: int = 0

    def add(self, recording: Recording) -> None:
        records = [record for _, record in sorted(recording.steps.items())]
        self.conversations += bool(records)
        self.steps += len(records)
        self.ended.update(record["after"] for record in records[-1:])
        for record in records:
            self.entered.update(record.get("path", ()))
        self._add_tasks(records)
        for unread in recording.unread.values():
            self.unread[" ".join(unread["text"].lower().split())[:_LONGEST_TEXT]][unread["state"]] += 1

    def add_arrows(self, chart: Chart, recording: Recording) -> None:
        """A log names no transition, so these are found by replaying it."""
        arrows = {}

        def stepper(chart: Chart, snapshot: Snapshot, input: Input, now: float) -> Step:
            taken = step(chart, snapshot, input, now)
            arrows[snapshot.turn + 1] = [*_arrows(chart, snapshot.state, taken)]
            return taken

        replayed = replay(chart, recording, ignore_wording=True, stepper=stepper)
        self.replayed_in_part += bool(recording.steps) and (replayed.turn < recording.last_turn)
        self.arrows.update(arrow for turn, some in arrows.items() if turn <= replayed.turn for arrow in some)

    def notes(self) -> dict[Any, Any]:
        """For `draw`."""
        unread = sum(self.unread.values(), Counter[str]())
        counts = {"entered": self.entered, "ended here": self.ended, "unread": unread}
        states = {
            state: ", ".join(f"{count[state]:,} {words}" for words, count in counts.items() if count[state])
            for state in self.entered + self.ended + unread
        }
        return {**states, **{arrow: f"{count:,}" for arrow, count in self.arrows.items()}}

    def as_json(self, top: int) -> dict[str, Any]:
        texts = sorted(self.unread.items(), key=lambda item: (-item[1].total(), item[0]))[:top]
        return {
            "chart": self.chart,
            "conversations": self.conversations,
            "steps": self.steps,
            "ended": _ranked(self.ended),
            "entered": _ranked(self.entered),
            "tasks": {
                name: {
                    "started": task.done + task.cancelled.total() + task.abandoned.total(),
                    "done": task.done,
                    "cancelled": _ranked(task.cancelled),
                    "abandoned": _ranked(task.abandoned),
                }
                for name, task in sorted(self.tasks.items())
            },
            "unread": [{"text": text, "count": states.total(), "states": _ranked(states)} for text, states in texts],
            "unread_total": sum(states.total() for states in self.unread.values()),
        }

    def _add_tasks(self, records: Sequence[Mapping[str, Any]]) -> None:
        waiting_at: dict[str, str] = {}
        told = ((it, record["after"]) for record in records for it in record.get("messages", ()))
        for message, state in (pair for pair in told if pair[0]["category"] == "task"):
            match message["params"].get("data", message["params"]):
                case {"task": str(name), "status": "done"}:
                    waiting_at.pop(name, None)
                    self.tasks[name].done += 1
                case {"task": str(name), "status": "cancelled"}:
                    self.tasks[name].cancelled[waiting_at.pop(name, "(start)")] += 1
                case {"task": str(name), "asking": str(slot)}:
                    waiting_at[name] = slot
                case {"task": str(name)}:
                    waiting_at[name] = f"({state.rpartition('.')[2]})"
        for name, slot in waiting_at.items():
            self.tasks[name].abandoned[slot] += 1


def _arrows(chart: Chart, leaf: str, taken: Step) -> Iterator[tuple[str, str, str]]:
    """The picture of one compound draws the arrows that it inherits as its own, so those are counted for it too."""
    for edge in taken.edges:
        if edge.dest:
            inside = (path for path in chart.hierarchy.nodes[leaf].lineage[:-1] if len(path) > len(edge.source))
            yield from ((source, edge.trigger, edge.dest) for source in (edge.source or "*", *inside))
            leaf = chart.hierarchy.leaf_entered(edge.dest)


def as_text(stats: Mapping[str, Any], top: int) -> Iterator[str]:
    """From `as_json`. Callers pass it through `plain`."""
    total, ended = stats["conversations"], [*stats["ended"].items()]
    yield f"{_cell(stats['chart'])}: conversations {total:,}, steps {stats['steps']:,}"
    if rest := ended[top:]:
        ended[top:] = [(f"({len(rest):,} more)", sum(count for _, count in rest))]
    yield from _table(["Ended", "Share", "In state"], [[n, f"{n / total:.0%}", state] for state, n in ended])
    tasks, stops = [], []
    for name, task in stats["tasks"].items():
        cancelled, abandoned = Counter(task["cancelled"]), Counter(task["abandoned"])
        tasks.append([task["started"], task["done"], cancelled.total(), abandoned.total(), name])
        stops += [[cancelled[slot], abandoned[slot], f"{name}: {slot}"] for slot in _ranked(cancelled + abandoned)]
    yield from _table(["Started", "Done", "Cancelled", "Abandoned", "Task"], tasks)
    yield from _table(["Cancelled", "Abandoned", "At slot"], stops)
    texts = [[it["count"], next(iter(it["states"])), it["text"]] for it in stats["unread"]]
    yield from _table(["Unread", "Mostly in", "Text"], texts)
    if not texts:
        yield "\nNo unread texts are logged. A host logs them with --log-unread, or log_unread=True."


def _table(head: list[str], rows: list[list[Any]]) -> Iterator[str]:
    """Counts go right, and words left. The last column is not padded, so text of any script can stand there."""
    if rows:
        cells = [head, *([f"{it:,}" if isinstance(it, int) else _cell(it) for it in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        sides = [">" if isinstance(it, int) or it.endswith("%") else "<" for it in rows[0]]
        yield ""
        for *row, last in cells:
            padded = (f"{it:{side}{width}}" for it, side, width in zip(row, sides, widths, strict=False))
            yield "  ".join([*padded, last])


def _cell(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _TEXT_SHOWN else f"{line[: _TEXT_SHOWN - 1]}…"


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
