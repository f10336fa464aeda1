"""`turnchart forget`."""

from typing import Annotated

import typer

from turnchart.engine import InputError
from turnchart.hosts._options import StoreOption, store_location


def forget(
    owner: Annotated[str, typer.Option("--owner", metavar="NAME", help="Whom to forget.")],
    store: StoreOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm it. It cannot be undone.")] = False,
) -> None:
    """Delete all of one owner's conversations, pictures and data."""
    if not yes:
        raise InputError(f"This deletes everything of {owner!r}, and cannot be undone. Add --yes to go on.")
    from turnchart.flows.parts import forgetting

    forgotten = forgetting.forget(store_location(store), owner)
    print(f"Conversations deleted: {forgotten.conversations:,}\nRows of data deleted: {forgotten.rows:,}")
