"""One commit: a step, and the ends of the inline effects that follow from it.

An inline service is run before its step is committed, which is safe while it only reads, or while it writes in the
commit's own transaction. If anything goes wrong, or it would wait for an import, the steps before it are committed
without it, and it is run as any other service is. So timeouts, retries and doubt have no second implementation here.
"""

import time
from collections.abc import Callable, Mapping
from typing import cast

from attrs import Factory, define

from turnchart.engine._errors import StoreError, UnconfirmedError
from turnchart.engine._runtime.prepare import STEPS_KEPT, Loaded, Prepared
from turnchart.engine._services import Inline, Sharing
from turnchart.engine.stores import Store
from turnchart.engine.stores._batches import Batch, BatchStore, Postponed, takes_batches

CONFIRM_WITHIN = 3.0
"""Seconds spent finding out whether a commit landed, once its connection is lost."""

Blobs = Mapping[str, bytes]


class _LostError(Exception):
    """Another writer got there first."""


@define
class Batches:
    store: Store
    inline: Mapping[str, Inline] = Factory(dict)
    """By the name of the effect."""
    finish: Callable[[Loaded], Prepared] | None = None
    """Runs the conversation's inline effect, and prepares the step of its result. It raises unless all goes well."""

    def commit(self, steps: list[Prepared], blobs: Blobs) -> list[Prepared]:
        """The steps that were stored: these and perhaps more, or none if another writer got there first."""
        store = self.store
        while self.finish and len(steps) < STEPS_KEPT and (effect := steps[-1].step.started):
            # A service would not find a picture that this very commit is to store.
            if not (service := self.inline.get(effect.name)) or blobs or not takes_batches(store):
                break
            if effect.write:
                if service.database and service.database._shares(store.location):
                    return self._commit_with_write(store, service.database, steps)
                break
            try:
                steps.append(self.finish(steps[-1].after))
            except Exception:
                break
        return self._commit(steps, blobs)

    def _commit_with_write(self, store: BatchStore, database: Sharing, steps: list[Prepared]) -> list[Prepared]:
        assert self.finish
        whole, has_begun = steps, False
        try:
            with database._share(steps[0].before.row.owner) as connection:
                has_begun = True
                whole = [*steps, self.finish(steps[-1].after)]
                if not store._write_batch(connection, _batch(whole, {})):
                    raise _LostError
        except _LostError:
            return []
        except UnconfirmedError as doubt:
            # Of the transaction and the steps without it, at most one can win.
            won = self._confirm(doubt, steps, {})
            return self._confirm(doubt, whole, None) or won
        except (Exception, Postponed) as error:
            if isinstance(error, StoreError) and not has_begun:  # There is no point in waiting for its lock twice.
                raise
            return self._commit(steps, {})
        return whole

    def _commit(self, steps: list[Prepared], blobs: Blobs) -> list[Prepared]:
        try:
            return steps if self._write(steps, blobs) else []
        except UnconfirmedError as doubt:
            return self._confirm(doubt, steps, blobs)

    def _confirm(self, doubt: UnconfirmedError, steps: list[Prepared], blobs: Blobs | None) -> list[Prepared]:
        """Commit again, unless `blobs` is None. At most one try can win, and then the journal says which."""
        deadline, (turn, _, record) = time.monotonic() + CONFIRM_WITHIN, steps[-1].entry
        while True:
            try:
                won = blobs is not None and self._write(steps, blobs)
                is_ours = won or self.store.journal(steps[0].after.row.id, turn - 1)[:1] == [(turn, record)]
                return steps if is_ours else []
            except StoreError:
                if time.monotonic() > deadline:
                    raise doubt from None
                time.sleep(CONFIRM_WITHIN / 30)

    def _write(self, steps: list[Prepared], blobs: Blobs) -> bool:
        batch = _batch(steps, blobs)
        if len(steps) > 1 or batch.assumed:
            return cast(BatchStore, self.store)._commit_batch(batch)
        [(_, action_id, record)] = batch.entries
        return self.store.commit(batch.before, batch.after, record, action_id, blobs)


def _batch(steps: list[Prepared], blobs: Blobs) -> Batch:
    before, entries = steps[0].before, [step.entry for step in steps]
    assumed = before.row.snapshot if before.is_assumed else None
    return Batch(before.row if before.row.turn else None, steps[-1].after.row, entries, blobs, assumed)
