"""What the engine needs of a store. tests/engine/test_stores.py holds every store to it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping

from attrs import frozen

from turnchart.engine._errors import StoreError
from turnchart.engine._events import Committed, Streamed

Listener = Callable[[Committed | Streamed], None]

SHARE = 32
"""How many due conversations one worker takes at a time, from a store that shares them out."""


@frozen(kw_only=True, slots=False)
class Row:
    """One conversation as stored. Times are Unix times."""

    id: str
    chart: str
    owner: str
    turn: int
    state: str
    snapshot: str
    updated: float
    due: float | None = None
    """The next timer's deadline, on the conversation's clock."""
    effect: str | None = None
    """The key of the effect that must run."""
    lease: float = 0.0
    """Until this time by `Store.now`, the effect belongs to the worker that holds `fence`."""
    fence: int = 0


class Store(ABC):
    """Every method is atomic and thread-safe, and raises StoreError if the store cannot be used."""

    location: str | None = None
    """Where the owners' own data belongs, or None for memory."""

    @abstractmethod
    def load(self, conversation: str) -> Row | None: ...

    @abstractmethod
    def commit(
        self, before: Row | None, after: Row, record: str, action_id: str | None, blobs: Mapping[str, bytes]
    ) -> bool:
        """Write a step, unless the turn or fence has moved since `before` was loaded. A lease is never shortened.

        A StoreError means that nothing was written. If that is not known, raise UnconfirmedError.
        """

    @abstractmethod
    def has_action(self, conversation: str, action_id: str) -> bool: ...

    @abstractmethod
    def journal(self, conversation: str, after: int = 0) -> list[tuple[int, str]]:
        """The turn and record of each step later than `after`, in order."""

    @abstractmethod
    def blob(self, conversation: str, digest: str) -> bytes | None: ...

    @abstractmethod
    def due(self, chart: str, now: float, real_now: float) -> list[str]:
        """Conversations with a timer due at `now`, or an effect whose lease has lapsed at `real_now`."""

    @abstractmethod
    def claim(self, row: Row, until: float) -> bool:
        """Take over the effect under the next fence, unless its key, fence or lease has moved since `row`."""

    @abstractmethod
    def renew(self, row: Row, until: float) -> bool:
        """Move the lease, if the effect and fence are still those of `row`."""

    @abstractmethod
    def conversations(self, chart: str | None = None, owner: str | None = None, limit: int = -1) -> list[Row]:
        """The most recently used first. A negative limit is none."""

    @abstractmethod
    def delete(self, conversation: str) -> bool:
        """Remove a conversation with its journal and pictures. The owner's data stays."""

    @abstractmethod
    def prune(self, before: float, chart: str | None = None, owner: str | None = None) -> int:
        """Delete the conversations last used before this time, except those with an effect or timer still to run."""

    def steps(self, conversation: str, after: int, until: int) -> list[tuple[int, str]]:
        """The part of the `journal` that ends with turn `until`."""
        return [(turn, record) for turn, record in self.journal(conversation, after) if turn <= until]

    def scan(self, chart: str) -> Iterator[Row]:
        """All of a chart's conversations. A store on disk reads them a page at a time, and is not held meanwhile."""
        return iter(self.conversations(chart))

    # Only an engine that has a secret key calls the next five.

    def prepare_secrets(self) -> None:
        """Make a place for secrets, from which a conversation's are deleted with it."""
        raise StoreError(f"{type(self).__name__} cannot keep secrets. Add `prepare_secrets`, or give no secret key.")

    def keep_secret(self, conversation: str, reference: str, token: str, until: float) -> None:
        raise NotImplementedError

    def secrets(self, conversation: str, now: float) -> dict[str, str]:
        """The encrypted tokens that have not expired, by reference."""
        raise NotImplementedError

    def forget_secret(self, conversation: str, reference: str) -> None:
        raise NotImplementedError

    def expire_secrets(self, now: float) -> None:
        raise NotImplementedError

    # A store that workers on several machines share overrides the next four.

    def now(self) -> float:
        """The real time that leases go by. It neither waits nor raises."""
        return time.time()

    def take_due(self, chart: str, now: float, real_now: float) -> list[str]:
        """What is `due`, or a share of it that other workers are not given for a moment."""
        return self.due(chart, now, real_now)

    def announce(self, chart: str, event: Committed | Streamed) -> None:  # noqa: B027
        """Pass an event to those who `follow` the chart elsewhere. It neither waits nor raises."""

    def follow(self, chart: str, hear: Listener) -> Callable[[], None]:
        """Pass what is announced elsewhere to `hear`, until the returned function is called."""
        return lambda: None

    def close(self) -> None:  # noqa: B027 - not every store holds something open
        pass
