"""A thing that a conversation has touched, and what a phrase refers to."""

from typing import Any, Literal

from attrs import frozen

Resolution = Literal["exact", "inferred", "ambiguous", "unknown"]


@frozen
class Entity:
    kind: str
    """Also the prefix of its ref."""
    id: str | None
    """Where it is stored. A draft has none."""
    label: str
    traits: tuple[str, ...] = ()
    """Words that describe it without being in its label, such as "fish" for "Salmon Teriyaki"."""
    draft: Any = None
    """The content, as JSON, until it is saved."""
    ref: str = ""
    turn: int = 0
    """When it was last read, written or mentioned."""
    active: bool = True


@frozen
class Referent:
    resolution: Resolution
    entities: tuple[Entity, ...] = ()
    """What is meant or, if that is ambiguous, the candidates."""
    plural: bool = False

    @property
    def refs(self) -> tuple[str, ...]:
        return tuple(entity.ref for entity in self.entities)
