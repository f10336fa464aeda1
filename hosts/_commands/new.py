"""`turnchart new`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from turnchart.engine import InputError
from turnchart.hosts._options import EncodingOption
from turnchart.hosts._printing import plain


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name of the chart, and of its Python module.")],
    spec: Annotated[Path, typer.Option("--from", metavar="SPEC", help="A Markdown, Mermaid or PlantUML file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write.")] = Path(),
    encoding: EncodingOption = None,
) -> None:
    """Write a runnable chart, handler outlines and a test that match a diagram."""
    from turnchart.diagrams import scaffold

    files = scaffold(name, spec, encoding=encoding)
    if (output / name / "__init__.py").exists():
        raise InputError(f"The package {output / name} would hide {name}.py. Choose another name or folder.")
    _write_all({output / file: text for file, text in files.items()})
    steps = [
        f"turnchart run {name}:chart",
        shlex.join(["turnchart", "check", f"{name}:chart", os.path.relpath(spec, output)]),
    ]
    if output.resolve() != Path.cwd():
        steps.insert(0, shlex.join(["cd", str(output)]))
    print(plain("Try it, and check it against the diagram:\n  " + "\n  ".join(steps)))


def _write_all(files: dict[Path, str]) -> None:
    """All of them or none, and never over a file that is there."""
    written: list[Path] = []
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for path in written:
            path.unlink()
        raise InputError(f"Cannot write {error.filename or path}: {error.strerror}. Nothing was changed.") from None
    for path in written:
        print(plain(f"Wrote {path}"))
