"""What a check finds."""

from collections.abc import Iterable
from typing import Any

from attrs import asdict, field, frozen

from turnchart.diagrams._graph import Arrow
from turnchart.engine import text


@frozen(repr=False)
class Problem:
    """One finding. `file` and `line` point into a spec, where a spec has a place for it."""

    kind: str
    message: str
    file: str | None = None
    line: int | None = None
    add: str | None = field(default=None, kw_only=True)
    """The Mermaid line that would correct the spec."""
    is_warning: bool = field(default=False, kw_only=True)
    states: tuple[str, ...] = field(default=(), kw_only=True)
    """The paths of the states at fault, be they declared or only drawn."""
    arrows: tuple[Arrow, ...] = field(default=(), kw_only=True)
    """The transitions at fault, be they declared or only drawn."""

    @property
    def is_extra(self) -> bool:
        return self.kind.startswith("extra-")

    @property
    def severity(self) -> str:
        return "warning" if self.is_warning else "error"

    @property
    def text(self) -> str:
        return f"{self.message}\n    {self.add}" if self.add else self.message

    def __repr__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file else ""
        return f"{place}{self.severity}: {self.text}"

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "message": self.message,
            "file": self.file,
            "line": self.line,
            "add": self.add,
            "states": list(self.states),
            "edges": [
                {"from": arrow.source or "*", "to": arrow.dest, "trigger": arrow.trigger} for arrow in self.arrows
            ],
        }


@frozen
class Placement:
    """How one diagram was understood."""

    file: str
    line: int
    anchor: str | None
    """The compound state that it describes, or None for the whole chart."""
    compared: str
    """With what: "states", "phases", or "transitions" one for one."""
    arrows: int


@frozen
class Report:
    """The check passes if there are no `problems`, whatever the `warnings`."""

    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...] = ()
    diagrams: tuple[Placement, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": not self.problems,
            "problems": [problem.as_json() for problem in self.problems],
            "warnings": [warning.as_json() for warning in self.warnings],
            "diagrams": [asdict(diagram) for diagram in self.diagrams],
        }


def listed(words: Iterable[str], most: int = 6, joint: str = "and") -> str:
    """Distinct words in quotes, cut short if they are many."""
    return text.listed(map(repr, dict.fromkeys(words)), most, joint)


def described(path: str) -> str:
    return repr(path) if path else "any state"
