"""The tokens of a state diagram, and for each mode of the lexer, the rules that find them. The first match wins."""

from enum import Enum, auto

import attrs

from turnchart.diagrams._mermaid.characters import BLANK, IN_LINE, SPACE, SPACES


class Type(Enum):
    """A type of token. Its value is what an error message calls it."""

    HEADER = "stateDiagram-v2"
    NEWLINE = "the end of the line"
    END = "the end of the diagram"
    ID = "a state's name"
    TERMINAL = "[*]"
    ARROW = "-->"
    LABEL = "a label"
    CLASS_MARK = ":::"
    NAME = "a name after 'state'"
    ALIAS = "a quoted description"
    AS = "'as'"
    FORK = "<<fork>>"
    JOIN = "<<join>>"
    CHOICE = "<<choice>>"
    OPEN = "'{'"
    CLOSE = "'}'"
    DIVIDER = "'--'"
    NOTE = "'note'"
    SIDE = "'left of' or 'right of'"
    NOTE_TEXT = "the note's text"
    CLICK = "'click'"
    HREF = "'href'"
    STRING = "quoted text"
    SETTING = "a direction, style or other setting"
    RESERVED = "a reserved word"
    INVALID = "something that Mermaid does not allow here"


class Mode(Enum):
    TOP = auto()
    BLOCK = auto()
    STATE = auto()
    ALIAS = auto()
    ALIASED_ID = auto()
    NOTE = auto()
    NOTE_ID = auto()
    NOTE_TEXT = auto()
    FLOATING_NOTE = auto()
    FLOATING_NOTE_ID = auto()


@attrs.frozen
class Rule:
    """Text that matches gives a token of `type`, if any. The lexer then `leaves` its mode, `enters` another, or both.

    A rule that `scans` looks along the whole line, so it is tried only on lines where SCANNED_FOR is found.
    """

    pattern: str
    type: Type | None = None
    leaves: bool = False
    enters: Mode | None = None
    scans: bool = False


_GAP = f"{SPACE}++"
_REST = r"[^\n]*+"
_DIRECTIONS = ("TB", "BT", "RL", "LR")

# A line that holds "direction LR" anywhere, even in a label, is a direction and nothing else.
_DIRECTION = [Rule(f"{IN_LINE}*direction{_GAP}{way}{_REST}", Type.SETTING, scans=True) for way in _DIRECTIONS]
_SKIPPED = Rule(rf"{BLANK}++|(?:#|%%(?!\{{)){_REST}")
_STATEMENTS = [
    Rule(rf"class{_GAP}\w++(?:,{SPACE}*+\w++)*+{_REST}", Type.SETTING),
    Rule(rf"(?:classDef{_GAP}\w++|style{_GAP}[\w,]++){_GAP}{_REST}", Type.SETTING),
    Rule(f"(?:classDef|class|style)(?={SPACE})", Type.RESERVED),
    Rule(f"state{_GAP}", enters=Mode.STATE),
]
_NOTE = Rule(f"note{_GAP}", Type.NOTE, enters=Mode.NOTE)
_ARROWS = [
    Rule(r"\[\*\]", Type.TERMINAL),
    Rule(rf"[^{SPACES}:{{-]++", Type.ID),
    Rule(r":(?:[^:\n;]++|:[^:\n;])++", Type.LABEL),
    Rule("-->", Type.ARROW),
    Rule(":::", Type.CLASS_MARK),
]

RULES: dict[Mode, list[Rule]] = {
    Mode.TOP: [
        Rule(r"click\b", Type.CLICK),
        Rule(r"href\b", Type.HREF),
        Rule(r'"[^"]*+"', Type.STRING),
        Rule(r"default\b", Type.RESERVED),
        *_DIRECTION,
        Rule(r"\n++", Type.NEWLINE),
        Rule(_GAP),
        _SKIPPED,
        Rule(rf"scale{_GAP}\d++{_GAP}width\b", Type.SETTING),
        Rule(f"scale(?={SPACE})", Type.RESERVED),
        Rule(f"acc(?:Title|Descr){SPACE}*+:{SPACE}*+{_REST}", Type.SETTING),
        Rule(rf"accDescr{SPACE}*+\{{{SPACE}*+\}}"),
        Rule(rf"accDescr{SPACE}*+\{{[^}}]*+\}}?", Type.SETTING),
        *_STATEMENTS,
        Rule(r"\{", Type.OPEN, enters=Mode.BLOCK),
        _NOTE,
        Rule(f"stateDiagram(?:-v2)?{_GAP}", Type.HEADER),
        Rule(r"hide empty description\b", Type.SETTING),
        *_ARROWS,
    ],
    # Within braces, newlines end nothing, and fewer words are reserved.
    Mode.BLOCK: [
        _SKIPPED,
        *_STATEMENTS,
        *_DIRECTION,
        Rule(r"\}", Type.CLOSE, leaves=True),
        Rule(r"\n"),
        _NOTE,
        *_ARROWS,
        Rule("--", Type.DIVIDER),
    ],
    Mode.STATE: [
        _SKIPPED,
        *(
            Rule(f"{IN_LINE}*{opening}{type.name}{closing}", type, leaves=True, scans=True)
            for opening, closing in (("<<", ">>"), (r"\[\[", r"\]\]"))
            for type in (Type.FORK, Type.JOIN, Type.CHOICE)
        ),
        Rule('"', enters=Mode.ALIAS),
        Rule(f"{SPACE}*+as{_GAP}", Type.AS, enters=Mode.ALIASED_ID),
        Rule(rf"[^{SPACES}{{]++", Type.NAME),
        Rule(r"\n", leaves=True),
        Rule(r"\{", Type.OPEN, leaves=True, enters=Mode.BLOCK),
    ],
    Mode.ALIAS: [Rule('"', leaves=True), Rule('[^"]++', Type.ALIAS)],
    Mode.ALIASED_ID: [Rule(r"[^\n{]*+", Type.ID, leaves=True)],
    Mode.NOTE: [
        Rule(r"(?:left|right) of\b", Type.SIDE, leaves=True, enters=Mode.NOTE_ID),
        Rule('"', leaves=True, enters=Mode.FLOATING_NOTE),
    ],
    Mode.NOTE_ID: [Rule(f"{SPACE}*+[^{SPACES}:-]++", Type.ID, leaves=True, enters=Mode.NOTE_TEXT)],
    Mode.NOTE_TEXT: [Rule(rf"{SPACE}*+:[^:\n;]++|(?s:.*?)\n{BLANK}*+end note\b", Type.NOTE_TEXT, leaves=True)],
    Mode.FLOATING_NOTE: [
        Rule(f"{SPACE}*+as{SPACE}*+", Type.AS, leaves=True, enters=Mode.FLOATING_NOTE_ID),
        Rule('"'),
        Rule('[^"]++', Type.NOTE_TEXT),
    ],
    Mode.FLOATING_NOTE_ID: [Rule(_REST, Type.ID, leaves=True)],
}

_ANY_DIRECTION = f"direction{_GAP}(?:{'|'.join(_DIRECTIONS)})"
SCANNED_FOR = {
    Mode.TOP: _ANY_DIRECTION,
    Mode.BLOCK: _ANY_DIRECTION,
    Mode.STATE: r"<<(?:fork|join|choice)>>|\[\[(?:fork|join|choice)\]\]",
}
