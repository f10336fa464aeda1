"""What a message puts in place of something that was just said."""

import re

from turnchart.engine.text import POLITE_CLOSINGS
from turnchart.flows.parts._unread import qualifiers

_LONGEST = 200
_REGRET = r"(?:no+|nope|sorry|oops|whoops|wait|actually|my mistake|my bad|hang on|typo|correction)\b[,.:!]? "
_MEANT = r"(?:i meant?(?: to say)?|make (?:it|that)|(?:(?:it|that) )?should (?:be|have been)|(?:it|that) was)"
_FORMS = [
    re.compile(rf"(?i)(?:oh,? )?{form}(?:,? (?:instead|actually|sorry|{'|'.join(POLITE_CLOSINGS)}))*[.!]*")
    for form in (
        rf"(?:{_REGRET}){{0,3}}not [^,]+(?:,|,? but) (?:{_MEANT} )?(.+?)",
        rf"(?:{_REGRET}){{1,3}}(?:{_MEANT} )?(.+?)(?:,? not [^,]+)?",
        r"(?:i meant(?: to say)?|make that|that should (?:be|have been)) (.+?)(?:,? not [^,]+)?",
        r"(.+?)(?:, not [^,]+|,? (?:actually|instead|i meant?))",
    )
]


def read_correction(text: str) -> str | None:
    """The "6" of "no, I meant 6" and of "6, not 5". Whether it fits what was said before is for the caller to judge."""
    said = " ".join(text.split()) if len(text) <= _LONGEST else ""
    found = next(filter(None, (form.fullmatch(said) for form in _FORMS)), None)
    return found[1] if found and not qualifiers(found[1]) else None
