"""From the words of a request to the documents that it may be about. Nothing here reads a document's text."""

import re
from collections.abc import Sequence

from turnchart.engine.text import fold
from turnchart.flows._story.effects import FindDocuments, Found
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.documents import Mention, by_part_of_title, by_spelling, find_mention
from turnchart.flows._story.phrases.requests import read_removal
from turnchart.flows._story.phrases.sections import NUMBERED, Reach, find_sections, points_at_selection
from turnchart.flows._story.request import COMPOSING
from turnchart.flows._story.values import Document, Node

MOST_LISTED = 30
WHOLE = "*"
"""The part that rules the selection out: "rename it" may mean a section, and "rename the novel" cannot."""

_EVERYTHING = re.compile(r"(?:all|everything|both|them|them all|all of them|one|one of them|something|total)")
# Words after a document's name that leave it whole, where "the novel's ending" does not.
_ASIDE = re.compile(r"$|(?:about|i|we|that|which|and|or|as|so|altogether|entirely|completely|draft$|for|on)\b")
_NAMES_WHOLE_DOCUMENTS = ("open", "show", "delete", "list", "length")


def reach_of(operation: str) -> Reach:
    return "object" if operation in COMPOSING else "anywhere" if operation in ("ask", "outline") else "whole"


def find(effect: FindDocuments, nodes: Sequence[Node], opened: Document | None) -> Found:
    operation, matches, part = _resolve(effect, tuple(nodes), opened)
    if operation == "delete" and part:
        # Whatever the words were, they name less than a document.
        operation = "improve" if read_removal(part) == "improve" else "remove"
    others = () if matches else tuple(nodes[:MOST_LISTED])
    mention = find_mention(fold(effect.target), nodes, reach_of(operation)) if matches else None
    return Found(operation, matches[:MOST_LISTED], len(matches), part, others, mention.unread if mention else "")


def _resolve(
    effect: FindDocuments, nodes: tuple[Node, ...], opened: Document | None
) -> tuple[str, tuple[Node, ...], str]:
    operation, focus, said = effect.operation, effect.focus, fold(effect.target)
    reach = reach_of(operation)
    here = tuple(node for node in nodes if opened and node.id == opened.id)
    is_section = bool(opened and said and find_sections(said, opened, focus.section, "whole"))
    titled = tuple(node for node in nodes if node.label == effect.target.strip("\"“”'"))
    if by_id := tuple(node for node in nodes if effect.target.removeprefix("node ") == node.id and not is_section):
        return operation, by_id, _whole(operation)
    if effect.pointed:
        return operation, tuple(node for node in nodes if node.id == effect.pointed), _whole(operation)
    if operation == "delete" and said in ("", "it", "this", "that") and opened and focus.section:
        return "remove", here, ""  # As in "rename it", the selected section is nearer than its document.
    if operation == "chat":
        # A bare title or section name asks to go there.
        bare = said.removeprefix("the ")
        if named := tuple(node for node in nodes if bare and fold(node.label).removeprefix("the ") == bare):
            return "open", named, ""
        is_name = opened and any(fold(section.name).removeprefix("the ") == bare for section in opened.sections)
        return ("open", here, said) if bare and is_name else (operation, here, "")
    if titled and operation in ("remove", "delete") and not is_section and not find_mention(said, (), "whole"):
        return "delete", titled, ""
    mention = find_mention(said, nodes, reach)
    names_only_a_document = mention and not mention.rest and (mention.nodes or not is_section)
    if is_section and not (names_only_a_document and operation in (*_NAMES_WHOLE_DOCUMENTS, "rename", "add")):
        return operation, here, said
    if mention:
        return operation, _narrow(mention, effect), _part(mention, operation)
    if effect.anchor and (mention := find_mention(fold(effect.anchor), nodes, reach)) and mention.nodes:
        return operation, _narrow(mention, effect), said
    if operation == "show" and here and re.fullmatch(r"everything|all|it all|all of it|the whole thing", said):
        return operation, here, WHOLE
    if _EVERYTHING.fullmatch(said) and operation in _NAMES_WHOLE_DOCUMENTS:
        return operation, nodes, ""
    if reach == "whole" and not _may_be_section(said):
        misspelt = by_spelling(said, nodes) if operation == "open" else ()
        if named := titled or by_part_of_title(said, nodes) or misspelt:
            return operation, named, _whole(operation)
        if operation in ("open", "show", "delete", "list") or not here:
            return operation, (), ""
    if operation in ("list", "where"):
        return operation, nodes if operation == "list" else here, ""
    is_pronoun = re.fullmatch(v.PRONOUN, said)
    return operation, _in_focus(nodes, effect) or nodes, "" if is_pronoun else said


def _may_be_section(said: str) -> bool:
    pointer = points_at_selection(said) or re.fullmatch(v.PRONOUN, said)
    return bool(pointer or NUMBERED.search(said) or re.search(rf"\b{v.SECTION}s?\b", said))


def _in_focus(nodes: tuple[Node, ...], effect: FindDocuments) -> tuple[Node, ...]:
    return tuple(node for wanted in (effect.focus.document, effect.mentioned) for node in nodes if node.id == wanted)[
        :1
    ]


def _narrow(mention: Mention, effect: FindDocuments) -> tuple[Node, ...]:
    """With a novel open, "add a chapter to the novel" means that one. "Delete the novel" still asks which."""
    if mention.points:
        return _in_focus(mention.nodes, effect) or mention.nodes
    if effect.operation not in _NAMES_WHOLE_DOCUMENTS or _part(mention, effect.operation) not in ("", WHOLE):
        return tuple(node for node in mention.nodes if node.id == effect.focus.document) or mention.nodes
    return mention.nodes


def _part(mention: Mention, operation: str) -> str:
    is_whole = not mention.before and _ASIDE.match(mention.after) and not re.search(v.SECTION, mention.after)
    rest = "" if is_whole and operation in _NAMES_WHOLE_DOCUMENTS else mention.rest
    return rest or _whole(operation)


def _whole(operation: str) -> str:
    return WHOLE if operation in ("rename", "show", "replace") else ""
