"""Several steps of one conversation in one commit, which the shipped stores can take."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeGuard

from turnchart.engine.stores._base import Row, Store

is_ahead: ContextVar[bool] = ContextVar("is_ahead", default=False)
"""Set beneath a service whose step is not stored yet. It has no timeout and no lease, so it must not wait long."""


class Postponed(BaseException):
    """Such a service must run after its step's commit instead. Not an `Exception`, which the service might catch."""


def refuse_if_ahead() -> None:
    if is_ahead.get():
        raise Postponed


class Batch(NamedTuple):
    before: Row | None
    after: Row
    entries: Sequence[tuple[int, str | None, str]]
    """The turn, action id and record of each step, in order."""
    blobs: Mapping[str, bytes]
    assumed: str | None = None
    """The snapshot that must be there, if `before` was not read from the store."""


class BatchStore(Store):
    _checks_assumed = True

    def commit(
        self, before: Row | None, after: Row, record: str, action_id: str | None, blobs: Mapping[str, bytes]
    ) -> bool:
        return self._commit_batch(Batch(before, after, ((after.turn, action_id, record),), blobs))

    @abstractmethod
    def _commit_batch(self, batch: Batch) -> bool: ...

    def _write_batch(self, connection: Any, batch: Batch) -> bool:
        """The same, inside a transaction that a `Database` has open at this store's location."""
        raise NotImplementedError


def takes_batches(store: Store) -> TypeGuard[BatchStore]:
    """A store that was subclassed or patched, as for an audit, must see every read and every step."""
    is_shipped = type(store).__module__.startswith(__package__) and "load" not in vars(store)
    return is_shipped and getattr(store.commit, "__func__", None) is BatchStore.commit
