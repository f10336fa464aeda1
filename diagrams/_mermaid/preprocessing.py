"""What Mermaid does to a diagram before it parses it, in linear time and with every line kept at its number."""

import re

from turnchart.diagrams._mermaid.characters import BLANK, IN_LINE, SPACE, SPACES
from turnchart.diagrams._mermaid.labels import mask_entities

_NEWLINE = re.compile(r"\r\n?")
_TAG = re.compile(r"<\w[^>]*+>", re.ASCII)
_ATTRIBUTE = re.compile(r'="([^"]*+)"')
_FRONT_MATTER = re.compile(rf"(?:{BLANK}*+\n)*+({BLANK}*+)---{BLANK}*+(?=\n).*?\n\1---{BLANK}*+\n", re.DOTALL)
_DIRECTIVE = re.compile(
    rf"%%\{{{SPACE}*+\w++(?:{SPACE}*+:)?{SPACE}*+(?:\w++|(?:(?!\}}%%)[^\u2028\u2029])*+){SPACE}*+(?:\}}%%)?", re.ASCII
)
_COMMENT_LINE = re.compile(rf"^{BLANK}*+%%(?!\{{).+", re.MULTILINE)
_STYLES = (re.compile(f"style{IN_LINE}*+"), re.compile(f"classDef{IN_LINE}*+"))
_COLOUR = re.compile(f":[^{SPACES}:#]*+#")


def preprocess(source: str) -> str:
    """`source` as the lexer takes it: no front matter, directives or comment lines, and with entities masked."""
    text = _single_quote_attributes(unix_newlines(source).removeprefix("\ufeff"))
    text = _COMMENT_LINE.sub("", _drop_directives(blank_front_matter(text)))
    for style in _STYLES:
        text = style.sub(_drop_semicolon_after_colour, text)
    return mask_entities(text) + "\n"


def unix_newlines(text: str) -> str:
    return _NEWLINE.sub("\n", text)


def blank_front_matter(text: str) -> str:
    found = _FRONT_MATTER.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def _single_quote_attributes(text: str) -> str:
    # Past the last ">", every "<" would scan to the end in vain.
    end = text.rfind(">") + 1
    return _TAG.sub(lambda tag: _ATTRIBUTE.sub(r"='\1'", tag[0]), text[:end]) + text[end:]


def _drop_directives(text: str) -> str:
    """A directive's newlines move to the next line end, so that the text around it still joins up."""
    kept, owed, start = [], 0, 0
    for directive in _DIRECTIVE.finditer(text):
        between = text[start : directive.start()]
        if "\n" in between:
            between, owed = between.replace("\n", "\n" * (owed + 1), 1), 0
        kept.append(between)
        owed += directive[0].count("\n")
        start = directive.end()
    return "".join(kept) + text[start:].replace("\n", "\n" * (owed + 1), 1)


def _drop_semicolon_after_colour(style: re.Match[str]) -> str:
    """So that `fill:#f00;` is no entity. Mermaid does this on any line with the word in it, labels included."""
    before, _, after = style[0].rpartition(";")
    return before + after if _COLOUR.search(before) else style[0]
