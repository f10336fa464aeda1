"""What the user has asked of recipes in this conversation. Allergies and diets are stored, and are not among these."""

from collections.abc import Sequence

from attrs import frozen

from turnchart.flows._kitchen.phrases.remarks import INSTEAD_OF, constraints_in
from turnchart.flows._kitchen.understanding import ConstraintSnapshot

_ACCUMULATING = ("avoid", "note")
_KEPT = 40


@frozen
class Constraint:
    key: str
    value: str
    subdomain: str = "recipes"

    def __str__(self) -> str:
        return self.value if self.key == "note" else f"{self.key}: {self.value}"


def keyed(stated: str) -> list[str]:
    """ "use cod" gives "protein: cod". Text that has a key, or that no rule reads, stays as it is."""
    remark, is_all = constraints_in(stated, replacing=False)
    return list(remark.constraints) if is_all and ":" not in stated else [stated]


def updated(held: Sequence[Constraint], change: ConstraintSnapshot, subdomain: str) -> tuple[Constraint, ...]:
    """Resets come first. Then `avoid` and notes accumulate, and any other key replaces its earlier value."""
    kept = [] if change.reset_all else [one for one in held if one.subdomain != change.reset_subdomain]
    pairs = [stated.partition(":")[::2] if ":" in stated else ("note", stated) for stated in change.new_constraints]
    for key, value in (*pairs, *change.overrides.items()):
        new = Constraint(key.strip().lower(), value.strip()[:200], subdomain)
        # The later word wins between "use cod" and "no cod".
        kept = [one for one in kept if not _is_replaced(one, new)]
        kept += [new] if new.value else []
    return tuple(kept[-_KEPT:])


def _is_replaced(old: Constraint, new: Constraint) -> bool:
    if old.key.startswith(INSTEAD_OF) and new.key != "avoid":
        return new.key == old.key or old.key == INSTEAD_OF + new.value
    return old.value == new.value or (old.key == new.key and new.key not in _ACCUMULATING)


def swaps(held: Sequence[Constraint]) -> tuple[tuple[str, str], ...]:
    """The substitutions that were asked for. A bare "use cod" replaces the main protein, which has no name here."""
    named = [(one.key.removeprefix(INSTEAD_OF), one.value) for one in held if one.key.startswith(INSTEAD_OF)]
    placed = {new for _, new in named}
    return (*named, *(("", new) for new in values_of(held, "protein") if new not in placed))


def values_of(constraints: Sequence[Constraint], *keys: str) -> list[str]:
    return [one.value for one in constraints if one.key in keys]
