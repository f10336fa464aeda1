"""A chart's workflows as a store that can be read and deleted from, which is what the web host needs."""

import asyncio
import base64
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any, NoReturn

from temporalio.client import Client, WorkflowExecutionStatus, WorkflowQueryRejectedError
from temporalio.common import QueryRejectCondition, SearchAttributeKey
from temporalio.service import RPCError, RPCStatusCode

from turnchart.engine import Chart, StoreError
from turnchart.engine.stores import Row, Store
from turnchart.hosts.temporal._shared import Excerpt, task_queue
from turnchart.hosts.temporal._workflow import Json, digest_of

OWNER = SearchAttributeKey.for_keyword("TurnchartOwner")
"""It holds a digest, so that no name needs quoting in a query."""
ANSWER_WITHIN = timedelta(seconds=30)
LATEST = 2**53
"""A turn that none comes after."""


class WorkflowStore(Store):
    def __init__(
        self, chart: Chart, client: Client, run: Callable[[Coroutine[Any, Any, Any]], Any], location: str | None
    ) -> None:
        self._chart, self._client, self._run, self.location = chart, client, run, location

    def workflow_id(self, conversation: str) -> str:
        return f"{task_queue(self._chart)}/{conversation}"

    def excerpt(self, conversation: str, after: int = LATEST) -> Json:
        return self._run(self._query(conversation, "read", after)) or {"row": {}, "journal": []}

    def load(self, conversation: str) -> Row | None:
        return Row(**row) if (row := self.excerpt(conversation)["row"]) else None

    def journal(self, conversation: str, after: int = 0) -> list[tuple[int, str]]:
        return Excerpt(**self.excerpt(conversation, after)).journal(conversation, after)

    def blob(self, conversation: str, digest: str) -> bytes | None:
        return base64.b64decode(data) if (data := self._run(self._query(conversation, "picture", digest))) else None

    def conversations(self, chart: str | None = None, owner: str | None = None, limit: int = -1) -> list[Row]:
        """Those whose runs began last, the most recently used first."""
        rows = self._run(self._list(owner, limit)) if chart in (None, self._chart.name) else []
        return sorted((row for row in rows if owner in (None, row.owner)), key=lambda row: -row.updated)

    def delete(self, conversation: str) -> bool:
        """Temporal erases the history when the namespace's retention period has passed."""
        return bool(self._run(self._terminate(conversation)))

    def _refuse(self, *args: Any, **options: Any) -> NoReturn:
        raise StoreError("Only its workflow changes a conversation on Temporal.")

    commit = has_action = due = claim = renew = prune = _refuse

    async def _query(self, conversation: str, name: str, argument: object) -> Any:
        handle = self._client.get_workflow_handle(self.workflow_id(conversation))
        while True:
            try:
                closed = QueryRejectCondition.NOT_OPEN
                return await handle.query(name, argument, reject_condition=closed, rpc_timeout=ANSWER_WITHIN)
            except WorkflowQueryRejectedError as error:
                if error.status != WorkflowExecutionStatus.CONTINUED_AS_NEW:
                    return None
            except RPCError as error:
                _raise_unless_missing(error)
                return None

    async def _list(self, owner: str | None, limit: int) -> list[Row]:
        query = f"TaskQueue = '{task_queue(self._chart)}' AND ExecutionStatus = 'Running'"
        query += "" if owner is None else f" AND {OWNER.name} = '{digest_of(owner)}'"
        try:
            ids = [it.id async for it in self._client.list_workflows(query, limit=None if limit < 0 else limit)]
        except RPCError as error:
            raise StoreError(f"Temporal cannot list the conversations: {error}") from error
        names = dict.fromkeys(id.removeprefix(self.workflow_id("")) for id in ids)
        found = await asyncio.gather(*(self._query(name, "read", LATEST) for name in names))
        return [Row(**it["row"]) for it in found if it and it["row"]]

    async def _terminate(self, conversation: str) -> bool:
        try:
            await self._client.get_workflow_handle(self.workflow_id(conversation)).terminate(reason="deleted")
        except RPCError as error:
            _raise_unless_missing(error)
            return False
        return True


def _raise_unless_missing(error: RPCError) -> None:
    if error.status != RPCStatusCode.NOT_FOUND:
        raise StoreError(f"Temporal gave no answer. Is a worker running? ({error})") from error
