"""The values that a property may take. A value is respelled ("63a" is "63 A"), and never replaced by another."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from attrs import field, frozen
from rapidfuzz.distance import OSA

from turnchart.engine import InputError
from turnchart.engine.text import quoted

Properties = dict[str, str]

_MOST_PROPERTIES = 40
_LONGEST_NAME = 60
_AMOUNT = re.compile(r"([0-9]{1,7}(?:\.[0-9]{1,3})?) ?([a-z]*)")


class Setting(Protocol):
    @property
    def default(self) -> str | None:
        """None if the property is absent until it is set."""

    @property
    def options(self) -> list[str] | str:
        """The values, or a description of them."""

    def read(self, value: str) -> str | None:
        """`value` in its usual spelling, or None if it is not allowed."""


@frozen
class Choice:
    default: str | None
    values: tuple[str, ...]
    suffix: str = ""
    """An ending that may be written or left out."""
    spellings: Mapping[str, str] = field(factory=dict, hash=False)
    """Other names for the values, in lower case."""

    @property
    def options(self) -> list[str]:
        return list(self.values)

    def read(self, value: str) -> str | None:
        if value in self.values:
            return value
        wanted = self._bare(value)
        return next((option for option in self.values if self._bare(option) == wanted), self.spellings.get(wanted))

    def _bare(self, value: str) -> str:
        return _squeezed(value).removesuffix(self.suffix).removesuffix("-").removesuffix(".0")


@frozen
class Amount:
    default: str | None
    units: tuple[str, ...]
    """The first is meant when none is written."""
    least: float = 0
    most: float = 1_000_000

    @property
    def options(self) -> str:
        units = f" in {' or '.join(self.units)}" if any(self.units) else ""
        return f"a number from {self.least:,} to {self.most:,}{units}"

    def read(self, value: str) -> str | None:
        found = _AMOUNT.fullmatch(value.strip().lower())
        if not found or not self.least <= float(found[1]) <= self.most:
            return None
        unit = next((unit for unit in self.units if found[2] in ("", unit.lower())), None)
        return None if unit is None else f"{found[1]} {unit}".strip()


@frozen
class Words:
    default: str | None = None
    longest: int = 200

    @property
    def options(self) -> str:
        return f"any text of up to {self.longest:,} characters"

    def read(self, value: str) -> str | None:
        return value if len(value) <= self.longest else None


@frozen
class OnceFree:
    """A setting that took any text in turnchart 1.0. An edit is checked, and a drawing keeps what it holds."""

    setting: Setting

    @property
    def default(self) -> str | None:
        return self.setting.default

    @property
    def options(self) -> list[str] | str:
        return self.setting.options

    def read(self, value: str) -> str | None:
        return self.setting.read(value)


def as_stored(settings: Mapping[str, Setting]) -> dict[str, Setting]:
    """What a drawing that exists already may hold."""
    return {name: Words(each.default) if isinstance(each, OnceFree) else each for name, each in settings.items()}


def defaults(settings: Mapping[str, Setting]) -> Properties:
    return {name: setting.default for name, setting in settings.items() if setting.default is not None}


def checked(given: Mapping[str, str], settings: Mapping[str, Setting], of: str, *, others: bool = False) -> Properties:
    """`given` in the catalogue's spelling. With `others`, a name that it does not know holds free text."""
    names = {_squeezed(name): name for name in settings}
    found = {}
    for written, value in given.items():
        name = names.get(_squeezed(written), written)
        if name not in settings and not (others and 0 < len(name) <= _LONGEST_NAME):
            raise InputError(f"{of} has no property {quoted(name)}. Its properties are: {', '.join(settings)}.")
        setting = settings.get(name, Words())
        if (read := setting.read(value)) is None:
            options = setting.options
            wanted = options if isinstance(options, str) else f"one of: {', '.join(options)}"
            raise InputError(f"{quoted(value)} is not a valid {name} for {of}. Give {wanted}.")
        found[name] = read
    return found


def merged(
    old: Mapping[str, str], given: Mapping[str, str], settings: Mapping[str, Setting], of: str, *, stored: bool = False
) -> Properties:
    """`old` with `given` on top, for the parts whose makers' details no catalogue can list.

    If the values are `stored` ones, those that turnchart 1.0 left unchecked are kept as they are.
    """
    given = {name: value for name, value in given.items() if old.get(name) != value}
    for name in () if stored else given:
        if name not in old and (meant := _misnamed(name, settings)):
            raise InputError(f"{of} has no property {quoted(name)}. Did you mean {meant}?")
    result = {**old, **checked(given, as_stored(settings) if stored else settings, of, others=True)}
    if len(result) > _MOST_PROPERTIES:
        raise InputError(f"{of} can have at most {_MOST_PROPERTIES} properties.")
    return result


def magnitude(value: str) -> float:
    """The number in a value, in watts if it is a power, or 0 if it has none."""
    found = _AMOUNT.fullmatch(value.lower())
    return float(found[1]) * (1000 if found[2] == "kw" else 1) if found else 0


def numbers(values: Iterable[float], pattern: str = "{}") -> tuple[str, ...]:
    return tuple(map(pattern.format, values))


def _misnamed(written: str, names: Collection[str]) -> str | None:
    """The name that this is a word or a slip of. As free text, it would seem to be set and change nothing."""
    if (wanted := _squeezed(written)) in map(_squeezed, names):
        return None
    forms = ((name, form) for name in names for form in (_squeezed(name), *name.casefold().split()))
    return next((name for name, form in forms if OSA.distance(wanted.removesuffix("s"), form) <= len(form) // 6), None)


def _squeezed(text: str) -> str:
    return "".join(text.split()).casefold()
