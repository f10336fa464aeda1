"""Mermaid text, read and checked as a user's file would be."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from transitions import Machine

from turnchart.diagrams import check, draw, read_diagrams


@contextmanager
def saved(text, name="spec.mmd"):
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(text.encode(errors="surrogatepass"))
        yield path


def parse(text):
    with saved(text) as path:
        [diagram] = read_diagrams(path)
    return diagram


@cache
def id_of(name):
    """The id that a drawing gives to the state of this name or path."""
    [id] = parse(draw(Machine(states=[name], initial=name, auto_transitions=False))).states
    return id


def arrows(text):
    return sorted((edge.source, edge.target, edge.label) for edge in parse(text).edges)


def checked(machine, text, name="spec.mmd", **options):
    with saved(text, name) as path:
        return check(machine, path, **options)


def differences(machine, text, name="spec.mmd"):
    """What the check finds, without the lints."""
    report = checked(machine, text, name)
    kinds = ("missing", "extra", "wrong", "doubtful", "ambiguous", "loose")
    return [problem for problem in (*report.problems, *report.warnings) if problem.kind.startswith(kinds)]
