"""What a client and a worker both need: the connection, the names, and a conversation in the form of a store."""

import base64
from collections.abc import Collection, Iterable, Mapping, Sequence

from temporalio.client import Client
from temporalio.envconfig import ClientConfig

from turnchart.engine import Chart, StoreError
from turnchart.engine.stores import MemoryStore, Row
from turnchart.hosts.temporal._workflow import JOURNAL_BYTES, Json, digest_of


async def connect(address: str) -> Client:
    """The namespace, API key and TLS are those of Temporal's own variables and configuration file."""
    try:
        options = ClientConfig.load_client_connect_config()
        options["target_host"] = address
        return await Client.connect(**options)
    except (RuntimeError, ValueError) as error:
        raise StoreError(f"Cannot reach Temporal at {address}: {error}") from error


def task_queue(chart: Chart) -> str:
    return f"turnchart.{chart.name}"


class Excerpt(MemoryStore):
    """As much of one conversation as a call needs. It notes what is committed, for the workflow to keep."""

    def __init__(
        self, row: Json, journal: Sequence[str] = (), ids: Collection[str] = (), pictures: Iterable[list[str]] = ()
    ) -> None:
        super().__init__()
        self._ids = ids
        self.added: Json = {"journal": [], "ids": [], "pictures": []}
        if row:
            held, blobs = Row(**row), {digest: base64.b64decode(data) for digest, data in pictures}
            for index, record in enumerate(journal or [""]):
                super().commit(held if index else None, held, record, None, blobs)
        self._first = row["turn"] - len(journal) if row else 0

    def commit(
        self, before: Row | None, after: Row, record: str, action_id: str | None, blobs: Mapping[str, bytes]
    ) -> bool:
        added = self.added
        # Two steps always fit, since a start or a migration may come before the one that was asked for.
        if len(added["journal"]) >= 2 and sum(map(len, added["journal"])) > JOURNAL_BYTES // 4:
            raise StoreError("So many steps at once would not fit in a payload. The rest will follow.")
        added["row"] = vars(after)
        added["journal"].append(record)
        added["ids"] += [] if action_id is None else [digest_of(action_id)]
        added["pictures"] += [[digest, base64.b64encode(data).decode()] for digest, data in blobs.items()]
        return super().commit(before, after, record, action_id, blobs)

    def has_action(self, conversation: str, action_id: str) -> bool:
        return digest_of(action_id) in self._ids

    def journal(self, conversation: str, after: int = 0) -> list[tuple[int, str]]:
        return super().journal(conversation, max(after, self._first))
