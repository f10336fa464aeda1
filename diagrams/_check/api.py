"""The check from end to end."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from attrs import evolve

from turnchart.diagrams._check.claims import Claims
from turnchart.diagrams._check.drawing import Drawing, Spec
from turnchart.diagrams._check.extras import Extras
from turnchart.diagrams._check.labels import Vocabulary
from turnchart.diagrams._check.moves import Moves
from turnchart.diagrams._check.names import Index
from turnchart.diagrams._check.report import Problem, Report
from turnchart.diagrams._lint import lint
from turnchart.diagrams._mermaid.decoding import read_text
from turnchart.diagrams._sources import graph_of, machine_of
from turnchart.diagrams._specs import diagrams_in
from turnchart.engine import Chart, InputError

_EXACT = re.compile(r"^[ \t>]*+(?:%%|<!--|')[ \t]*+turnchart:[ \t]*+exact\b", re.MULTILINE | re.IGNORECASE)


def check(
    machine: object, *specs: str | PathLike[str], allow_extra: bool = False, encoding: str | None = None
) -> Report:
    """Lint a Chart or a `transitions` machine, and compare it with the state diagrams in `specs`, taken together.

    `allow_extra` accepts states and edges that no spec draws. Raises InputError if a spec cannot be used.
    """
    moves = Moves(graph_of(machine))
    drawings, found = compare(moves, [spec for path in specs for spec in read_specs(Path(path), encoding)], allow_extra)
    order = {str(Path(path)): number for number, path in enumerate(specs)}
    found.sort(key=lambda problem: (problem.is_extra, order[problem.file or ""], problem.line or 0))
    places = {path: (each.diagram.file, line) for each in reversed(drawings) for path, (_, line) in each.states.items()}
    ends = {end.state for drawing in drawings for end in drawing.ends}
    for problem in lint(moves, machine, drawn_as_ends=ends):
        at = next(iter((*problem.states, *(arrow.source for arrow in problem.arrows))), "")
        found.append(evolve(problem, file=places[at][0], line=places[at][1]) if at in places else problem)
    found += _untranslated(machine_of(machine))
    return Report(
        tuple(problem for problem in found if not problem.is_warning),
        tuple(problem for problem in found if problem.is_warning),
        tuple(drawing.placement() for drawing in drawings),
    )


def _untranslated(machine: object) -> list[Problem]:
    lacking = machine.untranslated() if isinstance(machine, Chart) else {}
    return [
        Problem("untranslated", f"The locale {tag!r} lacks {key!r}.", is_warning=True)
        for tag, keys in lacking.items()
        for key in keys
    ]


def read_specs(path: Path, encoding: str | None = None) -> list[Spec]:
    text = read_text(path, encoding)
    if not (diagrams := diagrams_in(text, path)):
        raise InputError(
            f"{path}: holds no Mermaid state diagram (stateDiagram or stateDiagram-v2), nor a PlantUML one."
        )
    is_exact = bool(_EXACT.search(text))
    return [Spec(diagram, is_exact) for diagram in diagrams]


def compare(moves: Moves, specs: Sequence[Spec], allow_extra: bool = False) -> tuple[list[Drawing], list[Problem]]:
    """The specs as they were understood, and their differences from the machine."""
    index, vocabulary = Index(moves), Vocabulary(moves.graph)
    drawings = [Drawing(spec, index, vocabulary) for spec in specs]
    claims = Claims(moves, vocabulary)
    found = [problem for drawing in drawings for problem in (*drawing.problems, *claims.judge(drawing))]
    if drawings and not allow_extra:
        found += Extras(moves, drawings).problems(claims.covered)
    return drawings, list(dict.fromkeys(found))
