"""`turnchart diagram`."""

import difflib
import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from turnchart.engine import InputError
from turnchart.engine.text import decode
from turnchart.hosts._options import EncodingOption
from turnchart.hosts._printing import plain

Format = Literal["mermaid", "dot", "svg"]
FORMATS: dict[str, Format] = {".mmd": "mermaid", ".dot": "dot", ".svg": "svg"}
Target = Annotated[
    str,
    typer.Argument(
        metavar="TARGET",
        help="An installed chart, or module:name or file.py:name. The name is a chart or a machine, an object that "
        "holds one, a class or function that makes one, or a call with literal arguments.",
    ),
]


def diagram(
    chart: Target,
    format: Annotated[Format | None, typer.Option(help="Default: by the suffix of --output, else mermaid.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")] = None,
    into: Annotated[Path | None, typer.Option(metavar="FILE", help="Rewrite the marked block of a document.")] = None,
    block: Annotated[str, typer.Option(metavar="NAME", help="Which block, if the document names several.")] = "",
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and exit 1 if the file is stale.")] = False,
    phases: Annotated[bool, typer.Option("--phases", help="Draw only the phases.")] = False,
    state: Annotated[str, typer.Option(metavar="PATH", help="Draw one compound state, with its ways in and out.")] = "",
    around: Annotated[str, typer.Option(metavar="STATE", help="Draw only the states next to this one.")] = "",
    steps: Annotated[int, typer.Option(metavar="N", min=1, help="How many arrows away --around reaches.")] = 1,
    depth: Annotated[int | None, typer.Option(metavar="N", min=1, help="Collapse states nested deeper.")] = None,
    fold: Annotated[bool, typer.Option(help="Draw what leaves nearly every state as one arrow.")] = True,
    folder: Annotated[Path | None, typer.Option("--all", metavar="FOLDER", help="Write every view there.")] = None,
    encoding: EncodingOption = None,
) -> None:
    """Draw a chart, or any `transitions` machine."""
    from turnchart.diagrams import draw, draw_all
    from turnchart.hosts._targets import find_machine

    for is_wrong, message in (
        (phases and state, "Give --phases or --state, not both."),
        (around and (phases or state), "--around takes neither --phases nor --state."),
        (steps > 1 and not around, "--steps needs --around."),
        (into and output, "Give --into or --output, not both."),
        (into and format == "svg", "--into takes text. Write SVG with --output, and link to it."),
        (block and not into, "--block needs --into."),
        (check and not (into or output), "--check needs the file to compare with: --into or --output."),
        (
            folder and (format or output or into or phases or state or around or depth or not fold),
            "--all writes every view in every format, so it takes no other option.",
        ),
    ):
        if is_wrong:
            raise InputError(message)
    machine = find_machine(chart)
    format = format or FORMATS.get(output.suffix.lower() if output else "", "mermaid")
    try:
        if folder:
            print(plain("\n".join(f"Wrote {path}" for path in draw_all(machine, folder))))
            return
        picture = draw(machine, format, phases=phases, state=state, depth=depth, around=around, steps=steps, fold=fold)
        if into:
            _into(into, [f"```{format}", *picture.removesuffix("\n").split("\n"), "```"], block, check, encoding)
        elif output and check:
            # Git may have changed the line endings.
            _compare(output, output.read_text("utf-8", "replace") if output.exists() else "", picture)
        elif output:
            output.write_bytes(picture.encode())
    except OSError as error:
        raise InputError(f"Cannot write {into or error.filename or output or folder}: {error.strerror}.") from None
    if not (into or output):
        sys.stdout.buffer.write(picture.encode())


def _into(file: Path, lines: list[str], block: str, check: bool, encoding: str | None) -> None:
    from turnchart.hosts._marked import with_block

    try:
        data = file.read_bytes()
        codec = _exact_codec(data, encoding)
    except (OSError, InputError) as error:
        raise InputError(f"{file}: cannot be read: {getattr(error, 'strerror', error)}") from None
    old = data.decode(codec)
    new = with_block(old, lines, block, str(file))
    if check or new == old:
        _compare(file, old, new)
        return
    try:
        _replace(file.resolve(), new.encode(codec))
    except UnicodeEncodeError as error:
        raise InputError(f"{file} is {codec}, which has no {new[error.start]!r}. Save it as UTF-8.") from None
    print(plain(f"Updated {file}"))


def _exact_codec(data: bytes, encoding: str | None) -> str:
    """One that gives back the same bytes, with their mark and their byte order."""
    text, name = decode(data, encoding)
    for codec in (name, f"{name}-be") if name.upper() in ("UTF-16", "UTF-32") else (name,):
        if (read := data.decode(codec, "replace")).lstrip("\ufeff") == text and read.encode(codec) == data:
            return codec
    raise InputError(f"writing it as {name} would change other bytes.")


def _replace(file: Path, data: bytes) -> None:
    """A write that fails leaves the document whole."""
    draft = file.with_name(f".{file.name}.turnchart")
    try:
        draft.write_bytes(data)
        shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _compare(file: Path, old: str, new: str) -> None:
    if old == new:
        print(plain(f"{file} is up to date."))
        return
    changes = difflib.unified_diff(old.splitlines(), new.splitlines(), str(file), "the code", n=1, lineterm="")
    print(plain("\n".join([*changes, f"{file} is stale. Run the same command without --check."])))
    raise typer.Exit(1)
