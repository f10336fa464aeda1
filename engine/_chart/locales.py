"""A chart's translations: checked when it is built, and chosen for each turn by the `locale` fact."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from turnchart.engine._chart.formats import FORMATS, PLURALS, known_tag
from turnchart.engine._chart.phrases import WORDS, Phrases
from turnchart.engine._chart.wording import Language, Wording, is_literal, singular
from turnchart.engine._errors import ChartError

_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8}){0,6}")
_OF_ERRORS = {"type", "retryable", "reference"}
_MOST_KEPT = 256
_LONGEST_LABEL = 40
PAGE = "page."


class Locales:
    def __init__(self, where: str, default: Wording, given: Mapping[str, Wording]) -> None:
        self.default = Language(default)
        self.declared: dict[str, Wording] = {}
        for tag, table in given.items():
            if not (isinstance(tag, str) and _TAG.fullmatch(tag) and isinstance(table, Mapping)):
                raise ChartError(f"{where} has the locale {tag!r}. Give a tag such as de or de-AT, with its wording.")
            if _plain(tag) in self.declared:
                raise ChartError(f"{where} has the locale {tag!r} twice. Join the two.")
            for key, template in table.items():
                if problem := _problem(key, template, default):
                    raise ChartError(f"{where} translates {key!r} for {tag!r}, but {problem}")
            self.declared[_plain(tag)] = table
        self._chosen: dict[str, tuple[Language, Phrases | None]] = {}

    def language(self, facts: Mapping[str, Any]) -> Language:
        return self._choose(facts["locale"])[0] if self.declared and facts.get("locale") else self.default

    def phrases(self, facts: Mapping[str, Any]) -> Phrases | None:
        return self._choose(facts["locale"])[1] if self.declared and facts.get("locale") else None

    def for_page(self, facts: Mapping[str, Any]) -> dict[str, str]:
        """The page's own words, and the labels that its data may hold. The chart's sentences stay on the server."""
        language = self.language(facts)
        page = {key: it for key, it in language.own.items() if key.startswith(PAGE) and isinstance(it, str)}
        return page | {key: it for key in filter(_is_label, language.own) if (it := language.label(key)) != key}

    def _choose(self, tag: str) -> tuple[Language, Phrases | None]:
        if (chosen := self._chosen.get(tag)) is None:
            if len(self._chosen) >= _MOST_KEPT:  # Clients name the tags.
                self._chosen.clear()
            chosen = self._chosen[tag] = self._build(_plain(tag).split("-"))
        return chosen

    def _build(self, parts: list[str]) -> tuple[Language, Phrases | None]:
        tags = ["-".join(parts[:length]) for length in range(1, len(parts) + 1)]
        if not (tables := [self.declared[tag] for tag in tags if tag in self.declared]):
            return self.default, None
        tables = [*shipped(tags[0]).values(), *tables]
        own = {key: it for table in tables for key, it in table.items() if not key.startswith(WORDS)}
        locale = next(filter(None, map(known_tag, reversed(tags))), self.default.locale)
        return Language(self.default.default, own, locale), Phrases.of(tables)


@cache
def shipped(language: str) -> Mapping[str, Wording]:
    """The translation of turnchart's own sentences, by section, if it has one."""
    file = files("turnchart.engine") / "_locales" / f"{language}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}


def _is_label(key: str) -> bool:
    is_name = is_literal(key) or "." not in key
    return is_name and len(key) <= _LONGEST_LABEL and not (key.startswith(PAGE) or re.search(r"[.?!…]$|\{", key))


def _plain(tag: str) -> str:
    return tag.replace("_", "-").lower()


def _problem(key: object, template: object, default: Wording) -> str | None:
    lines = template if isinstance(template, tuple) else (template,)
    if not (isinstance(key, str) and all(isinstance(line, str) for line in lines)):
        return "a translation is a string, or a tuple of lines."
    try:
        used = [field for line in lines for field in _fields(str(line))]
    except ValueError as error:
        return f"it is no format string ({error}). Double a brace to show it."
    known = _known(key, default) if used else set()
    for name, spec in used:
        if name not in known:
            has = ", ".join(f"{{{it}}}" for it in sorted(known)) or "none"
            return f"it uses {{{name}}}, which the original does not. The original has {has}."
        if re.fullmatch(r"[a-z]{2,}", spec) and spec not in (*FORMATS, "label"):
            return f"there is no format {spec!r}. Use {', '.join(FORMATS)} or label."
    return None


def _known(key: str, default: Wording) -> set[str]:
    base = singular(key)
    originals = [default[it] for it in (key, base, *(f"{base}.{form}" for form in PLURALS)) if it in default]
    lines = [line for it in originals for line in ([it] if isinstance(it, str) else it)]
    known = {"count"} if base != key else set()
    known |= _OF_ERRORS if key.partition(".")[0] == "error" else set()
    try:
        return known | {name for line in (*lines, base if is_literal(base) else "") for name, _ in _fields(line)}
    except ValueError:
        return known


def _fields(template: str) -> Iterator[tuple[str, str]]:
    for _, name, spec, _ in Formatter().parse(template):
        if name is not None:
            yield re.split(r"[.\[]", name)[0], spec or ""
