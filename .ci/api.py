"""Report what would break a program written against a release."""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[1]
PACKAGES = ("engine", "flows", "machines", "diagrams", "hosts")
RELEASES = {"1.0.0": "7ffdbb4"}


def load(checkout):
    """The five folders as one package, which is how they are installed."""
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "turnchart")
        for name in PACKAGES:
            for source in (checkout / name).rglob("*.py"):
                copy = package / source.relative_to(checkout)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(source.read_bytes())
        (package / "__init__.py").touch()
        extensions = griffe.load_extensions(AttrsFields)
        return griffe.load("turnchart", search_paths=[folder], extensions=extensions, resolve_aliases=True)


class AttrsFields(griffe.Extension):
    """griffe works out the constructor of a dataclass, but not of an attrs class, so these pass as the former."""

    def on_class_instance(self, *, cls, **details):
        for decorator in cls.decorators:
            if decorator.callable_path in ("attrs.frozen", "attrs.define"):
                called = decorator.value.function if isinstance(decorator.value, griffe.ExprCall) else decorator.value
                called.name, called.parent = "dataclass", griffe.ExprName("dataclasses")


def breaks(old, new):
    return [
        found.explain(griffe.ExplanationStyle.ONE_LINE) for found in griffe.find_breaking_changes(load(old), load(new))
    ]


def breaks_since(commit):
    archived = subprocess.check_output(["git", "-C", ROOT, "archive", commit, *PACKAGES])
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archived)) as archive:
            archive.extractall(folder, filter="data")
        return breaks(Path(folder), ROOT)


def main():
    found = {version: breaks_since(commit) for version, commit in RELEASES.items()}
    for version, lines in found.items():
        print(*lines, f"Breaks in the public API since {version}: {len(lines)}", sep="\n")
    return any(found.values())


if __name__ == "__main__":
    sys.exit(main())
