"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

ChartName = Annotated[str, typer.Argument(metavar="CHART", help="An installed chart's name, or module:attribute.")]
ChartNames = Annotated[list[str] | None, typer.Argument(metavar="[CHART]...", help="Default: every installed chart.")]
StoreOption = Annotated[
    str | None,
    typer.Option(
        "--store",
        envvar="TURNCHART_STORE",
        metavar="PATH_OR_URL",
        help="The SQLite file or postgresql:// URL of conversations and data. Default: a file in your data folder.",
    ),
]
OwnerOption = Annotated[str, typer.Option("--owner", metavar="NAME", help="Whose conversations and data.")]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Of text that is not UTF-8, UTF-16, UTF-32 or Windows-1252."),
]


def store_location(given: str | None) -> str:
    if not given:
        return str(platformdirs.user_data_path("turnchart") / "store.db")
    return given if "://" in given else str(Path(given).expanduser())
