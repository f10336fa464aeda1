"""What a chart can be seen to say, and which of it a locale lacks."""

import dis
import re
from collections.abc import Iterator
from itertools import pairwise

from turnchart.engine._chart.formats import PLURALS, plural
from turnchart.engine._chart.hierarchy import Hierarchy
from turnchart.engine._chart.locales import PAGE, Locales, shipped
from turnchart.engine._chart.phrases import WORDS
from turnchart.engine._chart.states import Chip
from turnchart.engine._chart.turn import Saying
from turnchart.engine._chart.wording import Wording, placeholders, singular
from turnchart.engine.text import words

_SPEAKERS = ("say", "translate", "Refusal", "InvalidValue")
_NEEDED_WORDS = ("yes", "no", "cancel", "go_back", "skip")
_LISTS_ALL = "de"


def untranslated(hierarchy: Hierarchy, locales: Locales) -> dict[str, list[str]]:
    if not locales.declared:
        return {}
    wording = locales.default.default
    keys = [key for key in dict.fromkeys(_said(hierarchy, wording)) if _has_words(wording.get(key, key))]
    lacking = {}
    for tag in locales.declared:
        if tag.partition("-")[0] != "en":  # The default wording is taken to be English.
            own, phrases = locales.language({"locale": tag}), locales.phrases({"locale": tag})
            has = {name for key in own.own for name in (key, _base_of(key, own.own, own.locale))}
            lacking[tag] = [key for key in keys if key not in has and singular(key) not in has]
            if any(key.startswith(PAGE) for key in has):  # A chart need not be on the page at all.
                lacking[tag] += [key for key in shipped(_LISTS_ALL)["page"] if key not in has]
            unheard = (it for it in _NEEDED_WORDS if not (phrases and phrases.knows(it.replace("_", " "))))
            lacking[tag] += [WORDS + it for it in unheard]
    return lacking


def _base_of(key: str, own: Wording, locale: str) -> str:
    """Plural forms stand for their key, if they cover every whole number."""
    base = singular(key)
    needed = {plural(count, locale) for count in range(112)} if base != key else PLURALS
    return base if f"{base}.other" in own or all(f"{base}.{form}" in own for form in needed) else key


def _said(hierarchy: Hierarchy, wording: Wording) -> Iterator[str]:
    yield from wording
    functions: list[object] = [
        it for edge in hierarchy.edges for it in (*edge.transition.before, *edge.transition.after)
    ]
    for node in hierarchy.nodes.values():
        state = node.state
        functions += [node.prompt, *state.on_enter, *state.on_exit, *state.readers]
        yield from (*state.says, *(intent.label for intent in state.intents))
        for chip in state.chips:
            yield from [chip.label] if isinstance(chip, Chip) else chip.labels
    for function in functions:
        yield from [function.key] if isinstance(function, Saying) else _constants_said(function)
    # What the shared parts say from deep within is listed by the translation that is shipped.
    modules = " ".join(str(getattr(function, "__module__", "")) for function in functions)
    has_forms, has_tasks = "turnchart.flows.parts._form" in modules, "turnchart.flows._tasks" in modules
    used = {"engine": True, "causes": True, "forms": has_forms, "tasks": has_tasks, "values": has_forms or has_tasks}
    used["parts"] = "turnchart.flows." in modules
    yield from (key for section, table in shipped(_LISTS_ALL).items() if used.get(section) for key in table)


def _constants_said(function: object) -> Iterator[str]:
    """The sentences that the function itself hands to `turn.say`, `Refusal` and the like."""
    code = getattr(function, "__code__", None)
    steps = [it for it in dis.get_instructions(code) if it.opname not in ("PUSH_NULL", "EXTENDED_ARG")] if code else []
    for call, first in pairwise(steps):
        is_given = call.opname != "LOAD_CONST" and call.argval in _SPEAKERS and first.opname == "LOAD_CONST"
        # The start of an f-string is a constant too, but ends in a space or a key's dot.
        if is_given and isinstance(first.argval, str) and not re.fullmatch(r"[a-z_][\w.]*|.* ", first.argval):
            yield first.argval


def _has_words(template: str | tuple[str, ...]) -> bool:
    text = template if isinstance(template, str) else " ".join(template)
    try:
        return len(words(text)) > len(words(" ".join(placeholders(text))))
    except ValueError:
        return True
