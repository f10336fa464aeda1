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
    meant = read_correction(text) or ""
    return meant if re.fullmatch(rf"(?:the )?(?:{NUMBERED.pattern}|{v.SECTION})", fold(meant)) else None


def corrected(previous: str, text: str) -> Request | None:
    """Another section to look at, or another name for what was just named."""
    before = read_request(previous)
    if section := other_section(text):
        return Request(before.operation, section, kind=before.kind) if before.operation in ("open", "show") else None
    meant = re.sub(rf"(?i)^(?:{v.RENAME}) it(?: to)? ", "", read_correction(text) or "")
    if meant and is_title(meant) and before.value and before.operation in ("create", "add", "rename"):
        return Request("rename", before.value, read_name(meant).value, guessed=True)
    return None
