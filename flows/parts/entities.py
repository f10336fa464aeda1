"""What a conversation has touched, under short refs, and which of those things "it" or "the second one" means.

Keep an `Entities` in the chart's context. It is a value: every method gives a changed copy.

    seen = Entities().next_turn().register([Entity("pet", "7", "Rex"), Entity("pet", "9", "Tiddles")])
    seen.resolve("the second one").refs  # ("pet_2",)
    seen.resolve("it").resolution        # "ambiguous"

A ref stands in for a stored id wherever a model might see one, and its number is never used twice.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Self

from attrs import evolve, field, frozen

from turnchart.engine.text import words
from turnchart.flows.parts._options import read_option
from turnchart.flows.parts._referent import Entity, Referent, Resolution
from turnchart.flows.parts._referent import Referent as Match  # Its name in 1.0.0.

__all__ = ["Entities", "Entity", "Match", "Referent", "Resolution"]

FADES_AFTER = 2
"""Turns without a mention, after which an entity goes to the background."""
CAPACITY = 150


_PLURAL = {"those", "these", "them", "they", "all", "both", "ones"}
_POINTING = {*_PLURAL, "it", "its", "that", "this", "the", "one", "of", "my", "same", "a", "an"}


@frozen
class Entities:
    known: tuple[Entity, ...] = ()
    """The most recently touched come last, and those touched together keep the order in which they were shown."""
    issued: Mapping[str, int] = field(factory=dict)
    turn: int = 0
    listed: tuple[str, ...] = ()
    """The refs that were last shown together, in which "the second one" counts."""

    @property
    def active(self) -> tuple[Entity, ...]:
        return tuple(entity for entity in self.known if entity.active)

    @property
    def background(self) -> tuple[Entity, ...]:
        return tuple(entity for entity in self.known if not entity.active)

    def get(self, ref: object) -> Entity | None:
        return next((entity for entity in self.known if entity.ref == ref), None)

    def find(self, kind: str, id: str) -> Entity | None:
        return next((entity for entity in self.known if (entity.kind, entity.id) == (kind, id)), None)

    def next_turn(self) -> Self:
        """Call it once for each request of the user's."""
        turn = self.turn + 1
        known = (evolve(entity, active=False) if turn - entity.turn > FADES_AFTER else entity for entity in self.known)
        return evolve(self, known=tuple(known), turn=turn)

    def register(self, entities: Iterable[Entity]) -> Self:
        """Add or refresh what was just read or written. One that is known, by its ref or its id, keeps its ref.

        An entity given as not `active` only gets a ref: it takes no part in "it" or "those".
        """
        known, issued = {entity.ref: entity for entity in self.known}, dict(self.issued)
        refs: dict[tuple[str, str | None], str] = {(one.kind, one.id): one.ref for one in self.known if one.id}
        shown = []
        for entity in entities:
            if not (ref := entity.ref or refs.get((entity.kind, entity.id))):
                prefix = entity.kind if entity.id is not None else f"gen_{entity.kind}"
                issued[prefix] = issued.get(prefix, 0) + 1
                ref = f"{prefix}_{issued[prefix]}"
            if entity.id is not None:
                refs[entity.kind, entity.id] = ref
            if entity.active:
                shown.append(ref)
            if entity.active or ref not in known:
                known.pop(ref, None)
                known[ref] = evolve(entity, ref=ref, turn=self.turn)
        # A draft exists nowhere else, so it stays.
        older = [one for one in known.values() if one.turn < self.turn and one.id is not None]
        for entity in older[: max(0, len(known) - CAPACITY)]:
            del known[entity.ref]
        listed = tuple(dict.fromkeys(shown))
        is_a_list = len(listed) > 1 or not set(listed) <= set(self.listed)
        return evolve(self, known=tuple(known.values()), issued=issued, listed=listed if is_a_list else self.listed)

    def curate(self, *, keep: Collection[str] = (), demote: Collection[str] = (), drop: Collection[str] = ()) -> Self:
        """For a ref in several lists, `drop` beats `keep`, which beats `demote`. Unlisted refs stay as they are."""
        left = [entity for entity in self.known if entity.ref not in drop]
        rest = (evolve(one, active=False) if one.ref in demote else one for one in left if one.ref not in keep)
        kept = (evolve(one, active=True, turn=self.turn) for one in left if one.ref in keep)
        return evolve(self, known=(*rest, *kept))

    def clear(self) -> Self:
        return evolve(self, known=(), listed=())

    def resolve(
        self, phrase: str, kinds: Collection[str] = (), stem: Callable[[str], str] = lambda word: word
    ) -> Referent:
        """What a noun phrase means. Take out any word that names the kind, and give that in `kinds`.

        A pronoun is exact if one active entity fits, or the last turn touched just one. Otherwise the one touched last
        is inferred. "Those" is the active entities of one kind, never all that are stored.
        `stem` evens out word forms, such as plurals.
        """
        said = words(phrase)
        plural = not _PLURAL.isdisjoint(said)
        pool = [entity for entity in self.known if not kinds or entity.kind in kinds]
        active = [entity for entity in pool if entity.active]
        wanted = {stem(word) for word in said if word not in _POINTING}
        if not wanted:
            return _pointed_at(active, pool, plural, self.turn)
        if match := _described(wanted, active, plural, stem):
            return match
        place = read_option(phrase, [""] * len(self.listed))
        if place is not None and (counted := self.get(self.listed[place])) and counted in pool:
            return Referent("exact" if counted.active else "inferred", (counted,))
        return _described(wanted, pool, plural, stem) or Referent("unknown", plural=plural)


def _latest(entities: Sequence[Entity]) -> list[Entity]:
    """Those of the last one's kind and turn."""
    return [one for one in entities if (one.kind, one.turn) == (entities[-1].kind, entities[-1].turn)]


def _pointed_at(active: Sequence[Entity], pool: Sequence[Entity], plural: bool, turn: int) -> Referent:
    if not pool:
        return Referent("unknown", plural=plural)
    if plural:
        those = [one for one in active if one.kind == active[-1].kind]
        return Referent("exact" if those else "inferred", tuple(those or _latest(pool)), plural)
    latest = _latest(active or pool)
    if len(latest) > 1:
        return Referent("ambiguous", tuple(latest))
    is_plain = len(active) == 1 or (bool(active) and turn - latest[0].turn <= 1)
    return Referent("exact" if is_plain else "inferred", tuple(latest))


def _described(wanted: set[str], pool: Sequence[Entity], plural: bool, stem: Callable[[str], str]) -> Referent | None:
    def stems(*texts: str) -> set[str]:
        return {stem(word) for word in words(" ".join(texts)) if word not in _POINTING}

    whole = [one for one in pool if wanted == stems(one.label)]
    fits = [one for one in pool if wanted <= stems(one.label, *one.traits)]
    if not (found := fits if plural else whole or fits):
        return None
    if len(found) > 1 and not plural:
        return Referent("ambiguous", tuple(found))
    is_named = all(wanted <= stems(one.label) for one in found)
    return Referent("exact" if is_named else "inferred", tuple(found), plural)
