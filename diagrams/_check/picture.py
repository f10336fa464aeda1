"""A machine with what the check found in colour."""

from turnchart.diagrams._check.report import Report
from turnchart.diagrams._draw import Marks, Tone

_TONES: dict[str, Tone] = {
    "missing-state": "missing",
    "missing-edge": "missing",
    "extra-state": "extra",
    "extra-edge": "extra",
}


def marks_of(report: Report) -> Marks:
    tones = [(problem, _TONES.get(problem.kind, "wrong")) for problem in report.problems]
    return Marks(
        {path: tone for problem, tone in tones for path in problem.states},
        {arrow: tone for problem, tone in tones for arrow in problem.arrows},
    )
