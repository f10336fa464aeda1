"""From the source of a label, which is HTML with entities such as `#59;`, to the text that a reader sees."""

import html
import re
import sys

from turnchart.diagrams._mermaid.characters import trim

_ENTITY = re.compile(r"#(\w++);", re.ASCII)
_MASKED = re.compile(r"ﬂ°(?:°(\d++)|(\w++))¶ß", re.ASCII)
_HTML_ENTITY = re.compile(r"&#?\w{1,32};?", re.ASCII)
_BREAK = re.compile(r"</?br(?![^\s/>])[^>]*+>", re.IGNORECASE | re.ASCII)
_TAG = re.compile(r"<(?:[a-zA-Z!?]|/(?!\Z))[^>]*+>?")
_SURROGATES = range(0xD800, 0xE000)


def mask_entities(source: str) -> str:
    """Hide each entity's `#` and `;` from the lexer. The masks are Mermaid's own, since they stay in ids."""
    return _ENTITY.sub(lambda entity: f"ﬂ°{'°' if entity[1].isdigit() else ''}{entity[1]}¶ß", source)


def visible_text(masked: str) -> str:
    """The text without its tags, with a newline for each `<br>`, and with its entities decoded."""
    text = _TAG.sub(lambda tag: "\n" if _BREAK.fullmatch(tag[0]) else "", trim(masked))
    text = _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _MASKED.sub(_unmask, text)


def _unmask(entity: re.Match[str]) -> str:
    digits, name = entity.groups()
    if name:
        return html.unescape(f"&{name};")
    # Eight digits are already past Unicode, and Python refuses to convert thousands.
    code = int(digits.lstrip("0")[:8] or "0")
    return "\ufffd" if code > sys.maxunicode or code in _SURROGATES else chr(code)
