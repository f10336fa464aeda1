"""A replayed conversation, stored as a new one that can go on live."""

import secrets
import time
from collections.abc import Iterator

from attrs import evolve, frozen

from turnchart.engine._chart.chart import Chart
from turnchart.engine._codec import dumps
from turnchart.engine._errors import ConversationError
from turnchart.engine._interpreter import snapshot as snapshots
from turnchart.engine._interpreter.compacting import compact
from turnchart.engine._interpreter.record import Record
from turnchart.engine.limits import MAX_NAME
from turnchart.engine.replay._replaying import Dumped, Replay, forked, replay
from turnchart.engine.stores import Row, Store


@frozen
class Fork:
    conversation: str
    turn: int
    """Later than the turn asked for if a write was under way there: the fork takes its recorded end."""
    missing_pictures: int


def fork(chart: Chart, replayed: Replay, store: Store, *, now: float | None = None) -> Fork:
    """Store the conversation as `replayed` leaves it. Raises ConversationError if that could repeat a write.

    The fork has a new seed, so its later writes have idempotency keys of their own. Its timers keep the time that
    they had left. Pictures are copied if `store` holds the original.
    """
    replayed, recording = _past_any_write(chart, replayed), replayed.recording
    history, seed = dict(_history(replayed)), secrets.token_hex(8)
    last, dumped = history[replayed.turn], replayed.snapshot or {}
    shift = (time.time() if now is None else now) - last["at"]
    last["fork"] = {
        "of": recording.conversation,
        "seeds": [last["fork"]["seeds"][0] if "fork" in last else dumped["seed"], seed],
        "timers": {state: deadline + shift for state, deadline in dumped.get("timers", {}).items()},
    }
    last.pop("checkpoint", None)
    name = f"{''.join(filter(str.isprintable, recording.conversation))[: MAX_NAME - 12]}-fork-{seed[:6]}"
    pictures = {digest: store.blob(recording.conversation, digest) for digest in _pictures(history)}
    kept = {digest: data for digest, data in pictures.items() if data is not None}
    _store(store, row_of(chart, name, recording.owner, forked(dumped, last["fork"])), history, kept)
    return Fork(name, replayed.turn, len(pictures) - len(kept))


def _past_any_write(chart: Chart, replayed: Replay) -> Replay:
    if not replayed.snapshot or not replayed.turn:
        raise ConversationError("There is no turn to fork from.")
    asked = replayed
    while (effect := snapshots.load(chart, replayed.snapshot or {}).running) and effect.write:
        turn = replayed.turn + 1
        replayed = replay(chart, asked.recording, since=asked.checkpoint or 0, until=turn, ignore_wording=True)
        if replayed.turn < turn:
            raise ConversationError(
                f"At turn {turn - 1} the write {effect.name} is under way, and its end cannot be replayed, "
                "so a fork might repeat it. Fork from a turn before it began."
            )
    return replayed


def _history(replayed: Replay) -> Iterator[tuple[int, Record]]:
    if (first := replayed.checkpoint) is not None:
        checkpoint, recording = replayed.recording.checkpoints[first], replayed.recording
        if first not in recording.steps:
            raise ConversationError(f"Turn {first}, where this replay starts, is missing, so it cannot be forked.")
        turn = first
        while turn - 1 in recording.steps:
            turn -= 1
        yield from ((turn, dict(recording.steps[turn])) for turn in range(turn, first))
        # With the start gone, the fork's own journal needs somewhere to be replayed from.
        yield first, {**recording.steps[first], "checkpoint": checkpoint}
    for entry in replayed.entries:
        if entry.turn <= replayed.turn and entry.reference is None:
            yield entry.turn, dict(compact(entry.record, entry.before))


def _pictures(history: dict[int, Record]) -> set[str]:
    actions = (record["input"]["action"] for record in history.values() if record["input"]["kind"] == "action")
    return {str(action.get("picture")) for action in actions if action.get("type") == "submit_image"}


def row_of(chart: Chart, conversation: str, owner: str, dumped: Dumped) -> Row:
    snapshot = snapshots.load(chart, dumped)
    return Row(
        id=conversation,
        chart=chart.name,
        owner=owner,
        turn=snapshot.turn,
        state=snapshot.state,
        snapshot=dumps(dumped),
        updated=time.time(),
        due=due[0] if (due := snapshot.next_due) else None,
        effect=snapshot.running.key if snapshot.running else None,
    )


def _store(store: Store, row: Row, history: dict[int, Record], pictures: dict[str, bytes]) -> None:
    before = None
    try:
        for turn, record in history.items():
            # Until the last commit there is nothing for a worker on this store to pick up.
            after = row if turn == row.turn else evolve(row, turn=turn, due=None, effect=None)
            action_id = str(record["input"]["id"]) if "id" in record["input"] else None
            if not store.commit(before, after, dumps(record), action_id, {} if before else pictures):
                raise ConversationError(f"The conversation id {row.id!r} is in use. Fork again.")
            before = after
    except BaseException:
        if before:
            store.delete(row.id)
        raise
