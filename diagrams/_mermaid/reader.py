"""Reads the state diagrams in a file or a string."""

import re
from os import PathLike
from pathlib import Path

from turnchart.diagrams._mermaid.characters import BLANK, SPACE
from turnchart.diagrams._mermaid.decoding import read_text, refuse_past_limit
from turnchart.diagrams._mermaid.graph import build
from turnchart.diagrams._mermaid.lexer import tokenize
from turnchart.diagrams._mermaid.model import Diagram
from turnchart.diagrams._mermaid.parser import Parser
from turnchart.diagrams._mermaid.preprocessing import preprocess

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdx"}
_OPENS_WITH_HEADER = re.compile(f"(?:{SPACE}|%%.*+)*+stateDiagram", re.IGNORECASE)
_HEADER_LINE = re.compile(f"^stateDiagram(?:-v2)?{BLANK}*+$", re.MULTILINE)


def read_diagrams(path: str | PathLike[str]) -> list[Diagram]:
    """The state diagrams in a Mermaid or Markdown file, in order. Diagrams of other kinds are passed over."""
    text = read_text(path := Path(path))
    if "statediagram" not in text.lower():
        return []
    return [parse(source, str(path), line) for source, line in _sources(text, path.suffix.lower())]


def parse(text: str, file: str = "<text>", first_line: int = 1) -> Diagram:
    """The state diagram that `text` holds. `file` and `first_line` say where it came from."""
    refuse_past_limit(len(text), file)
    line, statements = Parser(tokenize(preprocess(text), first_line), file).diagram()
    return build(statements, file, line)


def _sources(text: str, suffix: str) -> list[tuple[str, int]]:
    """The text and first line of each state diagram. The content decides, since .mmd files get fences pasted in."""
    is_markdown = suffix in _MARKDOWN_SUFFIXES
    if not is_markdown and _opens_with_header(text):
        return [(text, 1)]
    from turnchart.diagrams._mermaid.markdown import mermaid_fences

    if fences := list(mermaid_fences(text)):
        return [(source, line) for source, line in fences if _is_meant_as_state_diagram(source)]
    if is_markdown:
        return [(text, 1)] if _opens_with_header(text) and _HEADER_LINE.search(text) else []
    return [(text, 1)] if _is_meant_as_state_diagram(text) else []


def _opens_with_header(source: str) -> bool:
    return bool(_OPENS_WITH_HEADER.match(preprocess(source)))


def _is_meant_as_state_diagram(source: str) -> bool:
    """A header behind stray text or an unclosed directive counts, so that the diagram is refused and not missed."""
    return bool(_HEADER_LINE.search(source)) or _opens_with_header(source)
