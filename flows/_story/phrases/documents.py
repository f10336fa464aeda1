"""Which documents some words name: by title, then by format or type, then by what is open or was last mentioned."""

import re
from collections.abc import Sequence

from attrs import frozen

from turnchart.engine.text import counted, fold
from turnchart.flows._story.formats import ANY_DOCUMENT, FORMAT_NAMES, KINDS, format_named
from turnchart.flows._story.phrases.sections import LEAD, Reach
from turnchart.flows._story.values import Node
from turnchart.flows.parts import Option, Question

_ALIKE = 88
_NOUN = rf"(?:{FORMAT_NAMES}|{ANY_DOCUMENT})s?"
_STOPS = rf"in|into|inside|of|for|to|on|from|at|about|with|and|the|my|{KINDS}"
_QUANTITY = r"(?:(?:one|any|either|all|both|each|some|another) (?:of )?)"
_DESCRIBES = r"with \d.*|(?:that|which) (?:has|is) .*|(?:called|named|titled) .*"
# "The back story" and "Mara's story" are strands of a text.
_STRAND = re.compile(r"\b(?:back|love|side|sub|origin|cover|(?!this\b|previous\b)\w+s)$")
_VAGUE = re.compile(r"^(?:the|my|our|this|that|these|those|an?|current|open|whole|entire|same|other|every|two|one)$")


@frozen
class Mention:
    nodes: tuple[Node, ...]
    before: str
    after: str
    """With `before`, the folded words that were no part of the mention."""
    by: str
    """`title`, `kind`, or `pointer` for words such as "that node", which every document fits."""
    points: bool = False
    """Whether the words, as "this novel" does, prefer the document in focus."""
    unread: str = ""
    """Words such as "credit" in "my credit report", which describe no document."""

    @property
    def rest(self) -> str:
        before = re.sub(r"\b(?:in|into|inside|of|for|to|on|from|at|under)$", "", self.before)
        return f"{before.strip()} {self.after}".strip()


def options_of(nodes: Sequence[Node]) -> tuple[Option, ...]:
    mixed = len({node.kind for node in nodes}) > 1
    return tuple(
        Option(node.id, node.label, f"{node.kind}, " * mixed + counted(node.words, "word"), node.words)
        for node in nodes
    )


def find_mention(said: str, nodes: Sequence[Node], reach: Reach) -> Mention | None:
    """None if the folded words speak of no document. A mention of one that is not there has no nodes."""
    lead = r"\b(?:(?:the|my|our|this|that) )?" if reach == "anywhere" else LEAD
    return _by_title(said, nodes, lead) or _by_kind(said, nodes, reach)


def by_part_of_title(said: str, nodes: Sequence[Node]) -> tuple[Node, ...]:
    """The documents that words such as "harbour" or "the longest one" describe."""
    wanted = {word for word in said.split() if not _VAGUE.match(word)}
    found = tuple(node for node in nodes if wanted and wanted <= set(fold(node.label).split()))
    if found or not wanted:
        return found
    return tuple(nodes[at] for at in Question("", options_of(nodes)).picked(said))


def by_spelling(said: str, nodes: Sequence[Node]) -> tuple[Node, ...]:
    """The documents whose titles are a slip of the finger away. It is only good enough for opening one."""
    from rapidfuzz.fuzz import ratio

    return tuple(node for node in nodes if ratio(said, fold(node.label)) >= _ALIKE)


def _by_title(said: str, nodes: Sequence[Node], lead: str) -> Mention | None:
    titles = {node: fold(node.label).removeprefix("the ") for node in nodes}
    # "The novel" means every novel, even if one of them is called Novel.
    present = {title for title in titles.values() if title and title in said and not re.fullmatch(_NOUN, title)}
    for title in sorted(present, key=lambda title: (-len(title), title)):
        pattern = rf"{lead}(?:({_NOUN}) (?:(?:called|named|titled) )?(?:the )?)?{title}s?(?: ({_NOUN}))?\b"
        if found := re.search(pattern, said):
            named = tuple(node for node in nodes if titles[node] == title)
            format = format_named(found[1] or found[2] or "")
            named = tuple(node for node in named if format in (None, node.format))
            return Mention(named, said[: found.start()].strip(), said[found.end() :].strip(), "title")
    return None


def _by_kind(said: str, nodes: Sequence[Node], reach: Reach) -> Mention | None:
    types = "".join(f"|{name}s?" for name in sorted({fold(node.node_type) for node in nodes}) if name)
    start = r"\b" if reach == "anywhere" else r"(?:^|\b(?:in|into|inside|of|for|to|on|from|at) )"
    owner = r"(?:the|my|our|this|that) " if reach != "whole" else rf"{_QUANTITY}?(?:(?:the|my|our) )?"
    pattern = (
        rf"{start}(?P<named>{owner}(?P<marks>(?:(?!(?:{_STOPS})\b)\w+ ){{0,4}}?)(?P<noun>{_NOUN}{types})\b"
        rf"(?: (?:{ANY_DOCUMENT})s?\b)?)(?: (?P<described>{_DESCRIBES}))?"
    )
    if not (found := re.search(pattern, said)):
        return None
    noun, format = found["noun"], format_named(found["noun"])
    is_any = re.fullmatch(f"(?:{ANY_DOCUMENT})s?", noun)
    fitting = (
        tuple(node for node in nodes if format and node.format == format)
        or tuple(node for node in nodes if not is_any and noun.rstrip("s") == fold(node.node_type).rstrip("s"))
        or tuple(node for node in nodes if is_any or fold(node.label).removeprefix("the ") == noun)
    )
    if noun.startswith("stor"):
        fitting = tuple(node for node in nodes if node.format in ("short-story", "novel", "screenplay")) or fitting
    marks, described = found["marks"].strip(), found["described"]
    narrowed = by_part_of_title(marks, fitting)
    if noun == "story" and not narrowed and _STRAND.search(marks):
        return None
    if described:
        fitting = tuple(fitting[at] for at in Question("", options_of(fitting)).picked(described))
    is_definite = not re.match(rf"{_QUANTITY}|(?:an?|every) |.*\bother\b", found["named"])
    is_plural = bool(re.search(r"(?<!analysi)s$", noun)) and found.end() == len(said)
    points = (
        is_definite and not is_plural and bool(is_any or re.search(r"\b(?:this|that|current|open)\b", found["named"]))
    )
    before, after = said[: found.start()].strip(), said[found.end() :].strip()
    unknown = "" if narrowed else " ".join(word for word in marks.split() if not _VAGUE.match(word))
    return Mention(
        narrowed or fitting, before, after, "pointer" if is_any and not narrowed else "kind", points, unknown
    )
