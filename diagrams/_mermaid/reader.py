"""Recognises and reads a Mermaid state diagram."""

import re

from turnchart.diagrams._mermaid.characters import BLANK, SPACE
from turnchart.diagrams._mermaid.decoding import refuse_past_limit
from turnchart.diagrams._mermaid.graph import build
from turnchart.diagrams._mermaid.lexer import tokenize
from turnchart.diagrams._mermaid.model import Diagram
from turnchart.diagrams._mermaid.parser import Parser
from turnchart.diagrams._mermaid.preprocessing import preprocess

_OPENS_WITH_HEADER = re.compile(f"(?:{SPACE}|%%.*+)*+stateDiagram", re.IGNORECASE)
_HEADER_LINE = re.compile(f"^stateDiagram(?:-v2)?{BLANK}*+$", re.MULTILINE)


def parse(text: str, file: str = "<text>", first_line: int = 1) -> Diagram:
    """The state diagram that `text` holds. `file` and `first_line` say where it came from."""
    refuse_past_limit(len(text), file)
    line, statements = Parser(tokenize(preprocess(text), first_line), file).diagram()
    return build(statements, file, line)


def is_whole_document(text: str) -> bool:
    """Whether a Markdown file is a bare diagram, and does not merely start with the word."""
    return opens_with_header(text) and bool(_HEADER_LINE.search(text))


def opens_with_header(source: str) -> bool:
    return bool(_OPENS_WITH_HEADER.match(preprocess(source)))


def is_meant_as_state_diagram(source: str) -> bool:
    """A header behind stray text or an unclosed directive counts, so that the diagram is refused and not missed."""
    return bool(_HEADER_LINE.search(source)) or opens_with_header(source)
