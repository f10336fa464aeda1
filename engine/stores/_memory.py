"""A store that lasts as long as the process, for tests and trials."""

import threading

from attrs import Factory, define

from turnchart.engine._copying import changed
from turnchart.engine.stores._base import Row
from turnchart.engine.stores._batches import Batch, BatchStore
from turnchart.engine.stores._forks import ForkAware, delaying_forks, watch_forks


@define
class _Conversation:
    row: Row
    records: list[str] = Factory(list)
    action_ids: set[str | None] = Factory(set)
    blobs: dict[str, bytes] = Factory(dict)
    secrets: dict[str, tuple[str, float]] = Factory(dict)


class MemoryStore(BatchStore, ForkAware):
    def __init__(self) -> None:
        self._all: dict[str, _Conversation] = {}
        self._lock = threading.RLock()
        watch_forks(self)

    def in_child(self) -> None:
        self._lock = threading.RLock()

    def load(self, conversation: str) -> Row | None:
        kept = self._all.get(conversation)
        return kept.row if kept else None

    def has_action(self, conversation: str, action_id: str) -> bool:
        kept = self._all.get(conversation)
        return kept is not None and action_id in kept.action_ids

    def journal(self, conversation: str, after: int = 0) -> list[tuple[int, str]]:
        with self._lock:
            if (kept := self._all.get(conversation)) is None:
                return []
            absent = kept.row.turn - len(kept.records)  # A fork from a checkpoint lacks its first turns.
            after = max(after, absent)
            return list(enumerate(kept.records[after - absent :], after + 1))

    def blob(self, conversation: str, digest: str) -> bytes | None:
        kept = self._all.get(conversation)
        return kept.blobs.get(digest) if kept else None

    def due(self, chart: str, now: float, real_now: float) -> list[str]:
        return [
            row.id
            for row in self._rows(chart, None)
            if (row.due is not None and row.due <= now) or (row.effect and row.lease <= real_now)
        ]

    def claim(self, row: Row, until: float) -> bool:
        with self._lock:
            if not self._holds(row) or (kept := self._all[row.id]).row.lease != row.lease:
                return False
            kept.row = changed(kept.row, lease=until, fence=row.fence + 1)
            return True

    def renew(self, row: Row, until: float) -> bool:
        with self._lock:
            if held := self._holds(row):
                self._all[row.id].row = changed(self._all[row.id].row, lease=until)
            return held

    def conversations(self, chart: str | None = None, owner: str | None = None, limit: int = -1) -> list[Row]:
        return sorted(self._rows(chart, owner), key=lambda row: -row.updated)[: None if limit < 0 else limit]

    def delete(self, conversation: str) -> bool:
        with self._lock:
            return self._all.pop(conversation, None) is not None

    def prune(self, before: float, chart: str | None = None, owner: str | None = None) -> int:
        with self._lock:
            idle = [row for row in self._rows(chart, owner) if not row.effect and row.due is None]
            return sum(self.delete(row.id) for row in idle if row.updated < before)

    def prepare_secrets(self) -> None:
        pass

    def keep_secret(self, conversation: str, reference: str, token: str, until: float) -> None:
        with self._lock:
            if kept := self._all.get(conversation):
                kept.secrets[reference] = token, until

    def secrets(self, conversation: str, now: float) -> dict[str, str]:
        with self._lock:
            held = kept.secrets if (kept := self._all.get(conversation)) else {}
            return {reference: token for reference, (token, until) in held.items() if until > now}

    def forget_secret(self, conversation: str, reference: str) -> None:
        with self._lock:
            if kept := self._all.get(conversation):
                kept.secrets.pop(reference, None)

    def expire_secrets(self, now: float) -> None:
        with self._lock:
            for kept in self._all.values():
                kept.secrets = {reference: it for reference, it in kept.secrets.items() if it[1] > now}

    def _commit_batch(self, batch: Batch) -> bool:
        before, after, entries, blobs, assumed = batch
        with delaying_forks(), self._lock:
            kept = self._all.get(after.id)
            if (kept and (kept.row.turn, kept.row.fence)) != (before and (before.turn, before.fence)):
                return False
            if kept and assumed not in (None, kept.row.snapshot):
                return False
            if kept is None:
                kept = self._all[after.id] = _Conversation(after)
            for _, action_id, record in entries:
                kept.records.append(record)
                kept.action_ids.add(action_id)
            kept.blobs.update(blobs)
            kept.row = after if after.lease >= kept.row.lease else changed(after, lease=kept.row.lease)
            return True

    def _rows(self, chart: str | None, owner: str | None) -> list[Row]:
        with self._lock:
            rows = [kept.row for kept in self._all.values()]
        return [row for row in rows if chart in (None, row.chart) and owner in (None, row.owner)]

    def _holds(self, row: Row) -> bool:
        now = self.load(row.id)
        return now is not None and now.effect is not None and (now.effect, now.fence) == (row.effect, row.fence)
