"""`turnchart conversations list`, `delete` and `prune`."""

import time
from contextlib import closing
from datetime import UTC, datetime
from typing import Annotated

import typer

from turnchart.engine import ConversationError
from turnchart.engine.stores import open_store
from turnchart.hosts._options import OwnerOption, StoreOption, store_location
from turnchart.hosts._printing import plain

app = typer.Typer(help="List, delete and prune stored conversations.", no_args_is_help=True, rich_markup_mode=None)
AnyChart = Annotated[str | None, typer.Option("--chart", metavar="NAME", help="Only this chart's.")]


@app.command("list")
def list_conversations(store: StoreOption = None, owner: OwnerOption = "local", chart: AnyChart = None) -> None:
    """List the owner's conversations, the latest first."""
    with closing(open_store(store_location(store))) as opened:
        for row in opened.conversations(chart, owner):
            used = datetime.fromtimestamp(row.updated, UTC).astimezone()
            print(plain(f"{row.id}\t{row.chart}\t{used:%Y-%m-%d %H:%M}\tturn {row.turn}\t{row.state}"))


@app.command()
def delete(conversation: str, store: StoreOption = None, owner: OwnerOption = "local") -> None:
    """Delete a conversation with its journal and pictures. The owner's data stays."""
    with closing(open_store(store_location(store))) as opened:
        row = opened.load(conversation)
        if row is None or row.owner != owner:
            raise ConversationError(f"{owner} has no conversation {conversation!r}.")
        opened.delete(conversation)


@app.command()
def prune(
    days: Annotated[float, typer.Option("--days", min=0, help="How long a conversation must have lain unused.")],
    store: StoreOption = None,
    owner: Annotated[str | None, typer.Option("--owner", metavar="NAME", help="Only this owner's.")] = None,
    chart: AnyChart = None,
) -> None:
    """Delete old conversations, except those with an effect or timer still to run."""
    with closing(open_store(store_location(store))) as opened:
        print(f"Conversations deleted: {opened.prune(time.time() - days * 86_400, chart, owner)}")
