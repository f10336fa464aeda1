"""Corrections of the request before, each reworded as a whole request."""

import re

from turnchart.engine.text import fold
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.messages import read_request
from turnchart.flows._story.phrases.names import is_title, read_name
from turnchart.flows._story.phrases.sections import NUMBERED
from turnchart.flows._story.request import Request
from turnchart.flows.parts import read_correction


def other_section(text: str) -> str | None:
    """The section that "no, I meant chapter 4" names."""
    meant = read_correction(text)
    return meant if meant and _is_a_section(meant) else None


def corrected(previous: str, text: str) -> Request | None:
    """Another section to look at, or another name for what was just named."""
    if not (meant := read_correction(text)):
        return None
    before = read_request(previous)
    if _is_a_section(meant):
        return Request(before.operation, meant, kind=before.kind) if before.operation in ("open", "show") else None
    meant = re.sub(rf"(?i)^(?:{v.RENAME}) it(?: to)? ", "", meant)
    if meant and is_title(meant) and before.value and before.operation in ("create", "add", "rename"):
        return Request("rename", before.value, read_name(meant).value, guessed=True)
    return None


def _is_a_section(said: str) -> bool:
    return bool(re.fullmatch(rf"(?:the )?(?:{NUMBERED.pattern}|{v.SECTION})", fold(said)))
