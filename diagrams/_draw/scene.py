"""What a picture shows, in no particular format."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from attrs import evolve, field, frozen

from turnchart.diagrams._draw.marks import Tone
from turnchart.diagrams._graph import Arrow

Notes = Mapping[str | tuple[str, str, str], object]
"""By a state's path, or by an arrow's (source, trigger, dest) as it is drawn. A chart-wide source is "*"."""


@frozen
class Caption:
    """One way to take an arrow."""

    trigger: str
    guard: str = ""
    note: str = ""
    is_signal: bool = field(default=False, eq=False)

    @classmethod
    def of(cls, arrow: Arrow) -> "Caption":
        terms = (*arrow.guards, *(f"not {name}" for name in arrow.unless))
        return cls(arrow.trigger, f"[{' and '.join(terms)}]" if terms else "", is_signal=arrow.is_signal)

    @property
    def name(self) -> str:
        return f"{self.trigger} (signal)" if self.is_signal else self.trigger

    def __str__(self) -> str:
        return " ".join(filter(None, (self.name, self.guard, self.note)))


@frozen
class Box:
    """A state. The scene's own root is one too, with the path ROOT."""

    path: str
    title: str
    role: Literal["waits", "works", "passes", "outside", "focus"] = "waits"
    facts: tuple[str, ...] = ()
    """Its effects and timeout."""
    stays: tuple[Caption, ...] = ()
    """Its internal transitions."""
    children: tuple["Box", ...] = ()
    starts: tuple[str, ...] = ()
    final: bool = False
    tone: Tone | None = None

    def walk(self) -> Iterator["Box"]:
        yield self
        for child in self.children:
            yield from child.walk()


@frozen
class Link:
    """Every arrow between two boxes. The source ROOT means any state."""

    source: str
    dest: str
    captions: tuple[Caption, ...]
    tone: Tone | None = None


@frozen
class Scene:
    root: Box
    links: tuple[Link, ...]


def count_of(states: int) -> str:
    return "1 state" if states == 1 else f"{states} states"


def merged(links: Iterable[Link]) -> tuple[Link, ...]:
    """Parallel links of one colour become one, with a stacked label."""
    stacks: dict[tuple[str, str, Tone | None], dict[Caption, None]] = {}
    for link in links:
        stacks.setdefault((link.source, link.dest, link.tone), {}).update(dict.fromkeys(link.captions))
    return tuple(Link(source, dest, tuple(stack), tone) for (source, dest, tone), stack in stacks.items())


def with_notes(scene: Scene, notes: Notes) -> Scene:
    def noted(source: str, dest: str, captions: tuple[Caption, ...]) -> tuple[Caption, ...]:
        keys = ((each, (source or "*", each.trigger, dest)) for each in captions)
        return tuple(evolve(each, note=f"({notes[key]})") if key in notes else each for each, key in keys)

    def box(old: Box) -> Box:
        facts = (*old.facts, str(notes[old.path])) if old.path in notes else old.facts
        return evolve(old, facts=facts, children=tuple(map(box, old.children)))

    links = (evolve(link, captions=noted(link.source, link.dest, link.captions)) for link in scene.links)
    return Scene(box(scene.root), tuple(links))
