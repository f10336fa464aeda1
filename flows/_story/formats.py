"""The seven formats, the kinds of section in each, and what writers call them."""

import re

from attrs import frozen

from turnchart.engine.text import fold


@frozen
class Format:
    names: str
    """A pattern for its folded names, in the singular."""
    levels: tuple[str, ...]
    usual: str
    """The kind of a section whose name does not say."""
    words: int
    """A typical length for one such section."""


FORMATS = {
    "short-story": Format("short stor(?:y|ie)|flash fiction", ("scene",), "scene", 1500),
    "novel": Format("novel|novella|book", ("part", "chapter", "scene"), "chapter", 3000),
    "screenplay": Format(
        "screen ?play|script(?! coverage)|tv pilot|short film|feature film|movie",
        ("act", "sequence", "scene", "beat"),
        "scene",
        600,
    ),
    "report": Format("report|script coverage|content analysis", ("section", "subsection"), "section", 1500),
    "article": Format("article|blog post|listicle", ("section", "subsection"), "section", 500),
    "essay": Format("essay", ("section", "subsection"), "section", 400),
    "podcast": Format("podcast", ("season", "episode", "segment", "topic"), "segment", 800),
}
DEFAULT = "novel"
FORMAT_NAMES = "|".join(format.names for format in FORMATS.values())
ANY_DOCUMENT = "document|doc|node|stor(?:y|ie)|manuscript|project|file"
KINDS = "|".join(dict.fromkeys(kind for format in FORMATS.values() for kind in format.levels))
OPENINGS = "prologue|prolog|preface|foreword|introduction|intro|abstract|dedication|front matter"
CLOSINGS = "epilogue|epilog|afterword|conclusion|outro|appendix|acknowledge?ments|bibliography"


def format_named(text: str) -> str | None:
    """The format that is exactly `text`, in the singular or plural."""
    return next((name for name, format in FORMATS.items() if re.fullmatch(f"(?:{format.names})s?", fold(text))), None)


def kind_of(name: str, format: str | None, parent_kind: str = "") -> str:
    """What a section is, by its name or else by its place. A prologue is no chapter, so it has no kind."""
    if named := re.match(rf"({KINDS})\b", fold(name)):
        return named[1]
    if format is None:
        return "section"
    levels, usual = FORMATS[format].levels, FORMATS[format].usual
    if usual != "section" and re.match(rf"(?:{OPENINGS}|{CLOSINGS})\b", fold(name)):
        return ""
    if parent_kind in levels[levels.index(usual) :]:
        return levels[min(levels.index(parent_kind) + 1, len(levels) - 1)]
    return usual
