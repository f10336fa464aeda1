"""`turnchart import` and `turnchart export`."""

import inspect
import sys
from pathlib import Path
from typing import Annotated

import typer

from turnchart.engine import InputError, OwnerData, Setup
from turnchart.hosts._charts import find_chart
from turnchart.hosts._options import ChartName, EncodingOption, OwnerOption, StoreOption, store_location
from turnchart.hosts._printing import plain


def import_data(
    chart: ChartName,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    store: StoreOption = None,
    owner: OwnerOption = "local",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be imported, and change nothing.")] = False,
    encoding: EncodingOption = None,
) -> None:
    """Load the owner's data from a file: all of it, or none."""
    from rich.console import Console

    data = _data_of(chart, store)
    named = {} if encoding is None else {"encoding": encoding}
    try:
        inspect.signature(data.load).bind_partial(**named)
    except TypeError:
        raise InputError(f"The import of {chart} takes no --encoding. Save the file as UTF-8.") from None
    with Console(stderr=True).status("Reading") as status:
        summary = data.load(
            owner, file, dry_run=dry_run, progress=lambda rows: status.update(f"{rows:,} rows read"), **named
        )
    print(plain(summary))


def export_data(
    chart: ChartName,
    store: StoreOption = None,
    owner: OwnerOption = "local",
    format: Annotated[str, typer.Option("--format", help="json, or another format that the chart offers.")] = "json",
) -> None:
    """Print the owner's data."""
    text = _data_of(chart, store).dump(owner, format)
    text += "" if text.endswith("\n") else "\n"
    if sys.stdout.isatty():
        sys.stdout.write(plain(text))
    else:
        sys.stdout.buffer.write(text.encode())


def _data_of(name: str, store: str | None) -> OwnerData:
    chart = find_chart(name)
    if chart.data is None:
        raise InputError(f"The chart {chart.name} keeps no data to import or export.")
    return chart.data(Setup(store_location(store)))
