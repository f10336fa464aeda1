"""Reads PlantUML state diagrams, which have one statement on each line."""

import re
from collections.abc import Iterator
from itertools import accumulate

from attrs import evolve

from turnchart.diagrams._mermaid.model import TERMINAL, Block, Diagram, Edge, Kind, Mention, Node
from turnchart.diagrams._mermaid.parser import MAX_LEVELS
from turnchart.engine import InputError

Line = tuple[int, str]

_END = r'\[\*\]|[\w.]*+\[H\*?\]|==++[\w.]++==++|"[^"]++"|[\w.]++'
_LOOK = r"(?:\s*+(?:<<[^<>]*+>>|\[\[[^\]]*+\]\]|\$\w++|#[\w#\[\]|/\\;.:-]++))*+"
_SHAFT = r"-++(?:\[[^\]]*+\])?[a-z]*+(?:\[[^\]]*+\])?-*+"
_ARROW = re.compile(
    rf"(?P<left>{_END})(?P<left_look>{_LOOK})\s*+(?P<arrow>x?{_SHAFT}>(?:o\s)?|(?:o)?<{_SHAFT}(?:x\s)?)\s*+"
    rf"(?P<right>{_END})(?P<right_look>{_LOOK})\s*+(?::(?P<label>.*))?",
    re.IGNORECASE,
)
_STATE = re.compile(
    rf'(?:state|frame)\s++(?P<first>"[^"]*+"|[\w.]++)(?:\s++as\s++(?P<second>"[^"]*+"|[\w.]++))?(?P<look>{_LOOK})'
    r"\s*+(?:(?P<open>\{|begin)(?P<closed>\s*+\})?|:(?P<text>.*))?",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(r'(?P<id>"[^"]++"|[\w.]++)\s*+:(?P<text>.*)')
_CLOSE = re.compile(r"\}|end\s?state", re.IGNORECASE)
_DIVIDER = re.compile(r"--++|\|\|++")
_NOTE_NAME = re.compile(r'note\s++(?:"[^"]*+"\s++)?as\s++([\w.]++)', re.IGNORECASE)
_SETTING = re.compile(
    r"(?:skinparam|skin|hide|show|remove|restore|scale|title|caption|mainframe|note|set|header|footer|legend|url|page"
    r"|rotate|minwidth|sprite"
    r"|(?:left|right|center)\s++(?:header|footer)|left to right direction|top to bottom direction|allow_?mixing)\b"
    r"|!(?!if|else|while|foreach|procedure|function|unquoted|definelong|define\s++\w++\()",
    re.IGNORECASE,
)
# What opens lines that are not graph, and what closes them.
_SKIPPED = [
    (re.compile(opening, re.IGNORECASE), re.compile(closing, re.IGNORECASE))
    for opening, closing in (
        (r'note\s++(?:left|right|top|bottom|on|of|as)\b(?:#\S*[^\s:]|"[^"]*+"|[^:"])*+', r"end\s?note|\}"),
        (r"legend(?:\s++(?:top|bottom|left|right|center))*+", r"end\s?legend"),
        (r"(?:(?:left|right|center)\s++)?(?:title|header|footer)", r"end\s?(?:title|header|footer)"),
        (r"<style>(?!.*</style>).*", r".*</style>"),
    )
]
_BRACED_SETTING = re.compile(r"(?:skinparam|sprite)\b[^{]*+\{", re.IGNORECASE)
_CONSTANT = re.compile(r'!(?:define\s++(\w++)\s|(?:global\s++)?(\$\w++)\s*+\??=)\s*+("[^"]*+"|[^"]*+)')
_WORD = re.compile(r"\$?\w++")
# `A -> B` alone is a sequence diagram, to PlantUML as well.
_SIGN = re.compile(r'state\s++["\w]|\[\*\]|hide empty description|[^:]*?[->]\s*+\[\*\]', re.IGNORECASE)
_BLOCK_COMMENT = re.compile(r"^[ \t]*+/'.*?(?:'/|\Z)|/'[^\n']*+'/", re.DOTALL | re.MULTILINE)
_MARKUP = re.compile(r'</?(?:[biusw]|color|size|font|back|plain|&\w++)(?:[: ][^<>]*+)?>|\*\*|""', re.IGNORECASE)
_STEREOTYPE = re.compile(r"<<\s*+(\w++)\*?\s*+>>")
_POINTS = ("choice", "entrypoint", "exitpoint", "inputpin", "outputpin", "expansioninput", "expansionoutput")
_KINDS: dict[str, Kind] = {"fork": "fork", "join": "join", **dict.fromkeys(_POINTS, "choice")}


def opens_with_header(text: str) -> bool:
    return text.lstrip().lower().startswith("@startuml")


def parse(text: str, file: str, first_line: int = 1) -> Iterator[Diagram]:
    """Each state diagram between `@startuml` and `@enduml`, which a text of one diagram may leave out."""
    text = _BLOCK_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = list(_joined(text, first_line))
    starts = [place for place, (_, line) in enumerate(lines) if opens_with_header(line)]
    for start, stop in zip(starts or [-1], [*starts[1:], len(lines)], strict=True):
        body = lines[start + 1 : stop]
        end = next((place for place, (_, line) in enumerate(body) if line.lower().startswith("@end")), None)
        if any(_SIGN.match(line) for _, line in body[:end]):
            yield _Reader(file).diagram(lines[start][0] if starts else first_line, iter(body[:end]))


def _joined(text: str, first_line: int) -> Iterator[Line]:
    """The lines that say something. One that ends in a backslash goes on in the next."""
    pieces: list[str] = []
    for number, line in enumerate(text.split("\n"), first_line):
        pieces.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if (whole := "".join(pieces).strip()) and not whole.startswith("'"):
                yield number - len(pieces) + 1, whole
            pieces = []


def _visible(text: str) -> str:
    return "\n".join(line.strip() for line in re.split(r"\\[nlr]", _MARKUP.sub("", text)))


class _Reader:
    def __init__(self, file: str) -> None:
        self.file, self.line = file, 0
        self.block: Block = ()
        self.states: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self.mentions: list[Mention] = []
        self.notes: set[str] = set()
        self.constants: dict[str, str] = {}
        self.stand_for: dict[str, str] = {}
        """The names given to starts, ends and histories."""

    def diagram(self, first_line: int, lines: Iterator[Line]) -> Diagram:
        for number, written in lines:
            self.line, text = number, self._expanded(written)
            if note := _NOTE_NAME.match(text):
                self.notes.add(note[1])
            if closing := next((closing for opening, closing in _SKIPPED if opening.fullmatch(text)), None):
                if not any(closing.fullmatch(later) for _, later in lines):
                    raise self._error(f"{text[:40]!r} is never closed")
            elif _BRACED_SETTING.fullmatch(text):
                if 0 not in accumulate((later.endswith("{") - (later == "}") for _, later in lines), initial=1):
                    raise self._error(f"{text[:40]!r} is never closed")
            else:
                self._statement(text)
        if self.block:
            self.line = self.states[self.block[-1]].line
            raise self._error(f"the state {self.block[-1]!r} is never closed with '}}'")
        return Diagram(self.file, first_line, self.states, tuple(self.edges), tuple(self.mentions))

    def _expanded(self, text: str) -> str:
        if found := _CONSTANT.fullmatch(text):
            self.constants[found[1] or found[2]] = found[3] if found[1] else found[3].strip('"')
            return text
        return _WORD.sub(lambda word: self.constants.get(word[0], word[0]), text) if self.constants else text

    def _statement(self, text: str) -> None:
        if found := _ARROW.fullmatch(text):
            self._arrow(found)
        elif found := _STATE.fullmatch(text):
            self._state(found)
        elif found := _DESCRIPTION.fullmatch(text):
            if found["id"].lower() not in ("title", "caption", "header", "footer") or found["id"] in self.states:
                self._describe(self._mention(found["id"]), found["text"])
        elif self.block and _CLOSE.fullmatch(text):
            self.block = self.block[:-1]
        elif _DIVIDER.fullmatch(text):
            for id in self.block[-1:]:
                self.states[id] = evolve(self.states[id], has_regions=True)
        elif text.startswith("!") and not _SETTING.match(text):
            raise self._error("conditions, macros and procedures are not run; give what `plantuml -preproc` writes")
        elif not (_SETTING.match(text) or text.startswith("<style>") or self.notes.intersection(text.split())):
            raise self._error(f"expected a state or a transition, found {text[:40]!r}")

    def _arrow(self, found: re.Match[str]) -> None:
        if self.notes.isdisjoint((found["left"], found["right"])):
            left, right = (self._mention(found[side], found[f"{side}_look"]) for side in ("left", "right"))
            source, target = (right, left) if "<" in found["arrow"] else (left, right)
            # A hidden arrow only steers the layout.
            if "hidden" not in found["arrow"]:
                self.edges.append(Edge(source, target, _visible(found["label"] or ""), self.line, self.block))

    def _state(self, found: re.Match[str]) -> None:
        name, alias = found["first"], found["second"]
        if alias and not alias.startswith('"'):
            name, alias = alias, name
        id = self._mention(name, found["look"])
        self._describe(id, (alias or "").strip('"'))
        self._describe(id, found["text"] or "")
        if found["open"] and id != TERMINAL:
            if len(self.block) == MAX_LEVELS:
                raise self._error(f"states are nested past the limit of {MAX_LEVELS} levels")
            self.states[id] = evolve(self.states[id], is_compound=True)
            self.block += () if found["closed"] else (id,)

    def _mention(self, name: str, look: str = "") -> str:
        """The id that `name` stands for. A history stands for its compound."""
        id = name.strip('"=')
        stereotype = found[1].lower() if (found := _STEREOTYPE.search(look)) else "fork" * name.startswith("==")
        enclosing = self.block[-1] if self.block else TERMINAL
        if stereotype in ("start", "end", "history"):
            self.stand_for[id] = enclosing if stereotype == "history" else TERMINAL
        if id.endswith(("[H]", "[H*]")):
            id = id.partition("[")[0] or enclosing
        if (id := self.stand_for.get(id, id)) == TERMINAL:
            return id
        node = self.states.get(id) or Node(
            id, self.block[-1] if self.block else None, "state", (), self.line, False, False
        )
        self.states[id] = evolve(node, kind=_KINDS.get(stereotype, node.kind))
        if id not in self.block:
            self.mentions.append(Mention(id, self.block, self.line))
        return id

    def _describe(self, id: str, text: str) -> None:
        if id != TERMINAL and (shown := _visible(text)):
            self.states[id] = evolve(self.states[id], descriptions=(*self.states[id].descriptions, shown))

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {cause}")
