"""Finds the fenced blocks in a Markdown document."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block

from turnchart.diagrams._mermaid.preprocessing import blank_front_matter

# mermaid, mermaid title="x", {mermaid}, {#id .mermaid}
_LANGUAGE = re.compile(r"\s*+(?:\{\s*+|\{[^}]*?\.)?(mermaid|plantuml|puml|uml)(?![\w-])", re.IGNORECASE)
# A document may also open with a rule; front matter has a key or a comment right after it.
_OPENS_FRONT_MATTER = re.compile(r"---[ \t]*+\n(?:[\w-]++:|#)")


def fences(document: str) -> Iterator[tuple[str, str, int]]:
    """The diagram language of each fence or "", its text, and the number of its first line.

    Site generators nest fences by indenting them or wrapping them in tags, which CommonMark takes for code or HTML.
    A diagram that is missed goes unchecked, so those count; only a comment or a longer fence hides one.
    """
    if _OPENS_FRONT_MATTER.match(document):
        document = blank_front_matter(document)
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["code", "inline", "reference", "lheading"])
    markdown.block.ruler.at("html_block", _html_comment, {"alt": ["paragraph", "blockquote"]})
    markdown.block.ruler.push("end_of_quote", _end_of_quote, {"alt": ["blockquote"]})
    for token in markdown.parse(document):
        if token.type == "fence" and token.map:
            language = _LANGUAGE.match(token.info)
            yield language[1].lower() if language else "", token.content, token.map[0] + 2


def _end_of_quote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line without ">" ends a quote. Only prose may run on past it, and looking for that takes quadratic time."""
    return silent


def _html_comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    return state.src.startswith("<!--", start) and html_block(state, line, end, silent)
