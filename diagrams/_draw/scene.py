"""What a picture shows, in no particular format."""

from collections.abc import Iterable, Iterator
from typing import Literal

from attrs import frozen

from turnchart.diagrams._draw.marks import Tone
from turnchart.diagrams._graph import Arrow


@frozen
class Caption:
    """One way to take an arrow."""

    trigger: str
    guard: str = ""

    @classmethod
    def of(cls, arrow: Arrow) -> "Caption":
        terms = (*arrow.guards, *(f"not {name}" for name in arrow.unless))
        return cls(arrow.trigger, f"[{' and '.join(terms)}]" if terms else "")

    def __str__(self) -> str:
        return f"{self.trigger} {self.guard}" if self.guard else self.trigger


@frozen
class Box:
    """A state. The scene's own root is one too, with the path ROOT."""

    path: str
    title: str
    role: Literal["waits", "works", "passes", "outside"] = "waits"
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


def merged(links: Iterable[Link]) -> tuple[Link, ...]:
    """Parallel links of one colour become one, with a stacked label."""
    stacks: dict[tuple[str, str, Tone | None], dict[Caption, None]] = {}
    for link in links:
        stacks.setdefault((link.source, link.dest, link.tone), {}).update(dict.fromkeys(link.captions))
    return tuple(Link(source, dest, tuple(stack), tone) for (source, dest, tone), stack in stacks.items())
