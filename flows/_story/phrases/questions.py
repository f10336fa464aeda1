"""Questions, and which of them the canvas can answer with no model."""

import re

from turnchart.engine.text import fold
from turnchart.flows._story.formats import ANY_DOCUMENT, FORMAT_NAMES, KINDS
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.request import Request

_DOCUMENTS = rf"(?:{FORMAT_NAMES}|{ANY_DOCUMENT})s"
_HELD = r"(?:$| (?:are|is|do|does|have|has|exist|in|of|for)\b)"
_HOW = (
    r"(?:how (?:do|can|would|should|could) (?:i|you|we)|how to|can i|could i|is it possible to|what (?:happens )?if i"
    rf"|is there a way to) (?:{v.DELETE}|{v.OPEN}|create|rename|move|reorder|undo|redo|restore|dictate|import|export"
    rf"|(?:add|make|start) (?:a|an|another)(?: new)? (?:{KINDS}|{FORMAT_NAMES}|{ANY_DOCUMENT})|add text)\b"
)
_LENGTH = (
    r"(?:how (?:long|big) (?:is|are)|how many words(?: (?:is|are|does|do|have))?(?: there)?"
    r"|.*\b(?:word ?counts?|length)|how much have i written|count(?: the)? words)\b"
)
_OUTLINE = (
    rf"(?:(?:what|which|how many)(?: are)?(?: the| my)? ({KINDS})s{_HELD}"
    r"|(?:whats|what is) (?:the|its) (?:outline|structure|table of contents))"
)
_LIST = (
    rf"(?:what|which|how many)(?: are)?(?: all)?(?: the| my)? ({_DOCUMENTS}){_HELD}"
    rf"|(?:do i have|are there) any ({_DOCUMENTS})"
    r"|what.* (?:on|in) (?:the|my) canvas$|what (?:do i have|have i (?:got|written))$"
    rf"|(?:which|what)(?: is| of)?(?: the| my)?(?: ({FORMAT_NAMES}|{ANY_DOCUMENT})s?)?(?: is)?"
    r"(?: the)? (?:long|short)e(?:r|st)\b"
)


def read_question(body: str) -> Request:
    said = re.sub(r"^(?:tell me|do you know) ", "", fold(body))
    if re.match(_HOW, said):
        return Request("how", body)
    if re.fullmatch(
        r"where (?:am i|are we|was i)|what am i working on|(?:what|which)s?(?: \w+){0,2} (?:open|selected)", said
    ):
        return Request("where")
    if found := re.fullmatch(
        rf"(?:do i have|is there) an? ({FORMAT_NAMES})|what (?:format|kind of document) is (.+)", said
    ):
        return Request("list", found[1] or found[2])
    if found := re.fullmatch(rf"what(?:s| is) in ((?:the|my) (?:{FORMAT_NAMES}))", said):
        return Request("outline", found[1])
    if found := re.fullmatch(
        rf"what(?:s| does) (.+) say|how does (?!the (?:story|plot))(.+?) (?:go|read)(?: so far)?"
        r"|what (?:have i got|do i have) (?:so far|here)"
        r"|what (?:it|this) says|what i(?: just)? (?:wrote|dictated)"
        rf"|what(?:s| is)(?: written)? in ((?:the )?(?:\w+ )?{v.SECTION}(?: \w+)?)"
        r"|what (?:did|have) i(?: just)? (?:write|written|dictated?|got)(?: so far)? (?:in|for) (.+?)(?: so far)?"
        r"|what did i(?: just)? (?:write|dictate)",
        said,
    ):
        return Request("show", next(filter(None, found.groups()), ""), kind="text")
    if found := re.match(_LIST, said):
        return Request("list", next(filter(None, found.groups()), ""))
    if re.fullmatch(r"how (?:much|many words) have i (?:written|got)(?: so far| in total| altogether)?", said):
        return Request("list")
    if found := re.match(_LENGTH, said):
        rest = re.sub(r"\b(?:have|has|long|i|written|so far|in total|altogether)\b", "", said[found.end() :]).split()
        # "The report's word count" names its document first.
        return Request(
            "length", " ".join(rest) or re.sub(r"^what(?:s| is) | ?(?:word ?counts?|length)$|^how .*", "", said)
        )
    if found := re.match(_OUTLINE, said):
        return Request("outline", said[found.end() :].strip(), kind=found[1] or "")
    return Request("ask", body)


def read_listing(body: str) -> Request | None:
    """A question put as a command: "list my novels", "show the outline", "word count"."""
    said = fold(body)
    verb = r"(?:(?:list|show|display|give|see|view)(?: me)? )?(?:all )?(?:of )?(?:the |my |its )?"
    if found := re.fullmatch(rf"{verb}(?:({_DOCUMENTS})|canvas|everything)|list|ls", said):
        return Request("list", found[1] or "")
    if found := re.fullmatch(
        rf"{verb}(?:({KINDS})s|outline|structure|table of contents)(?: (?:of|in|for) (.+))?", said
    ):
        return Request("outline", found[2] or "", kind=found[1] or "")
    if found := re.fullmatch(rf"(?:{verb}word ?count|count(?: the)? words)(?: (?:of|in|for) (.+))?", said):
        return Request("length", found[1] or "")
    return None
