"""Python expressions, laid out as a formatter would. Text enters generated code only through `literal`."""

import re
from collections.abc import Iterator

from attrs import frozen

_WIDTH = 88
_LONGEST_STRING = 80
_INDENT = "    "


@frozen
class Group:
    """Items between brackets. `opening` holds whatever comes before the first, such as `State(`."""

    opening: str
    items: tuple["Code", ...]
    closing: str
    spread: bool = False
    """Whether to put each item on its own line even if they would fit on one."""
    separator: str = ","


Code = str | Group


def literal(text: str) -> Code:
    pieces = re.findall(rf".{{1,{_LONGEST_STRING // 2}}}", text, re.DOTALL)
    if len(_quoted(text)) <= _LONGEST_STRING or len(pieces) == 1:
        return _quoted(text)
    return Group("(", tuple(map(_quoted, pieces)), ")", spread=True, separator="")


def call(function: str, *arguments: Code, **keywords: Code | None) -> Group:
    named = (prefixed(f"{name}=", value) for name, value in keywords.items() if value is not None)
    return Group(f"{function}(", (*arguments, *named), ")")


def listed(items: list[Code], *, spread: bool = False) -> Group:
    return Group("[", tuple(items), "]", spread)


def prefixed(prefix: str, code: Code) -> Code:
    if isinstance(code, str):
        return prefix + code
    return Group(prefix + code.opening, code.items, code.closing, code.spread, code.separator)


def render(code: Code, indent: str = "") -> str:
    return "\n".join(_lines(code, indent, ""))


def _lines(code: Code, indent: str, end: str) -> Iterator[str]:
    flat = _flat(code)
    if isinstance(code, str) or (flat and len(indent + flat + end) <= _WIDTH):
        yield f"{indent}{flat}{end}"
        return
    yield indent + code.opening
    for item in code.items:
        yield from _lines(item, indent + _INDENT, code.separator)
    yield indent + code.closing + end


def _flat(code: Code) -> str | None:
    if isinstance(code, str):
        return code
    items = [flat for flat in map(_flat, code.items) if flat]
    if len(items) < len(code.items) or (code.spread and items):
        return None
    return f"{code.opening}{', '.join(items)}{code.closing}"


def _quoted(text: str) -> str:
    # With one more apostrophe in it, `repr` picks double quotes unless the text holds some.
    return repr(text) if '"' in text else '"' + repr(f"'{text}")[2:]
