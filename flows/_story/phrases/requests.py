"""One clause that gives an order. The verb's object decides what the verb means."""

import re

from turnchart.engine.text import fold
from turnchart.flows._story.formats import ANY_DOCUMENT, CLOSINGS, FORMAT_NAMES, KINDS, OPENINGS
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.creation import read_creation
from turnchart.flows._story.phrases.names import is_title
from turnchart.flows._story.phrases.numbers import ORDINAL
from turnchart.flows._story.phrases.questions import read_listing, read_question
from turnchart.flows._story.phrases.sections import NUMBERED
from turnchart.flows._story.phrases.structure import read_restructuring, read_undo
from turnchart.flows._story.request import COMPOSING, Request
from turnchart.flows.parts import qualifiers, unread

_DOCUMENT = rf"(?:{FORMAT_NAMES}|{ANY_DOCUMENT})s?"
_OF_THE_WORK = re.compile(
    rf"^(?:$|about |more\b|{v.PRONOUN}(?: |$))"
    rf"|\b(?:{v.SECTION}|{v.TEXT}|{_DOCUMENT}|opening|ending|middle|prose|pacing)s?\b"
)
# These shape an instruction, which the model is given whole.
_SHAPING = ("but", "without", "only", "instead", "before", "after", "when", "or", "not", "no", "except")
_BACK = (
    r"(?: (?:back|out loud|aloud|out|to me|over|so far|again|from the (?:top|start|beginning)))+(?= (?:in|of|from) |$)"
)
_ENDS = {"the opening": "the start", "the top": "the start", "the ending": "the end", "the bottom": "the end"}
_LATEST = (
    r"^(?:(?:what|the (?:last )?(?:thing|bit)) (?:i|we)(?:'ve| have)?(?: just)?"
    r" (?:wrote|written|dictated|said|added|got|have)|what(?:'s| is) (?:there|here|in it)|(?:the|that) last "
    r"(?:bit|paragraph|line|sentence))"
)


def read_order(body: str, has_selection: bool) -> Request | None:
    request = _read_verb(body, has_selection)
    if request is None or request.operation not in COMPOSING:
        return request
    # "Fix my bike" has a verb of editing, and nothing in it of the writer's work.
    is_of_the_work = (
        request.operation == "rewrite" or _OF_THE_WORK.search(fold(request.target)) or is_title(request.target)
    )
    held_back = (word for word in qualifiers(body) if word.lower() not in _SHAPING)
    return request.leaving(*(held_back if is_of_the_work else unread(request.target)))


def read_removal(target: str) -> str:
    """What "delete" means for this object: text is improved, a section is removed, and only the rest is deleted."""
    said = fold(target)
    head = re.split(r" (?:of|in|from|with|called|named|titled|about|that|which|where) ", said)[0]
    if re.match(r"the (?:word|phrase|term)s? |(?:half|part|the rest) of ", said):
        return "improve"
    if re.search(rf"\b{_DOCUMENT}$", head):
        return "delete"
    if re.search(rf"\b{v.TEXT}\b", head) or re.match(r"(?:everything|anything|all|half|most|some) (?:in|from) ", said):
        return "delete" if said.endswith("canvas") else "improve"
    return "remove" if re.search(rf"\b{v.SECTION}s?\b", head) or NUMBERED.search(head) else "delete"


def _read_verb(body: str, has_selection: bool) -> Request | None:
    def object_of(verbs: str) -> str | None:
        found = re.match(rf"(?:{verbs})(?:[ ,:]+|$)", body, re.I)
        return body[found.end() :] if found else None

    if re.match(rf"(?:finish|end|close|start|begin|open)(?: it)? with an? (?:{OPENINGS}|{CLOSINGS})$", body, re.I):
        return read_restructuring(f"add {body.partition(' with ')[2]}")
    written, improved = object_of(v.WRITE), object_of(f"{v.IMPROVE}|make|keep|ensure|adjust")
    if (target := written if written is not None else improved) is not None:
        if re.search(v.COHERENCE, body, re.I):
            return Request("rewrite", target)
        if written and re.match(
            rf"(?:all|every|each|the (?:remaining|empty)) (?:of )?(?:the )?(?:{KINDS})", fold(written)
        ):
            return Request("fill", written)
    creation = read_creation(body)
    if creation and (creation.value or re.search(r"\b(?:new|another)\b", creation.target)):
        return creation
    if written is not None and (has_selection or not creation) and not re.match(v.OPEN, body, re.I):
        into_document = re.fullmatch(rf"(?:in|on|into) (?:the|my|our|that|this) (?:\w+ )?{_DOCUMENT}", fold(written))
        if into_document and not has_selection:
            return Request("open", written.partition(" ")[2])
        return Request("write", written, doubtful=creation is not None)
    if shortened := re.fullmatch(
        r"cut (?:(?:down|back)(?: on)? (.+)|(.+) (?:down|back|short|in half)(?: .+)?)", body, re.I
    ):
        return Request("improve", shortened[1] or shortened[2])
    thrown = re.fullmatch(r"throw (.+) (?:away|out)", body, re.I)
    if (target := thrown[1] if thrown else object_of(v.DELETE)) is not None:
        aside = re.search(r"(?:,? (?:but|not|instead of|except|because|since|and keep)\b|[,;] ).*|$", target)
        assert aside
        target = target[: aside.start()]
        target = re.sub(r" (?:from|off|on) (?:the|my) canvas$", "", target, flags=re.I)
        both = re.fullmatch(rf"(.*\b{_DOCUMENT}) and ((?:the|my) {_DOCUMENT})", target)
        target, left_over = (both[1], f"delete {both[2]}") if both else (target, "")
        # "The Last Word" is a title until the canvas says otherwise, and "the dragon from the novel" may be text.
        is_name = re.fullmatch(r"(?:[A-Z][a-z']+ )+[A-Z][a-z']+", target) and not NUMBERED.search(fold(target))
        operation = "delete" if is_name else read_removal(target)
        doubtful = operation == "delete" and " from " in target
        # "Drop it" and "scrap that" more often end a subject.
        is_idiom = re.fullmatch(v.PRONOUN, fold(target)) and not re.match(r"delet|remov|erase", body, re.I)
        request = Request(operation, target, left_over=left_over, doubtful=doubtful, guessed=bool(is_idiom))
        return request.leaving(aside[0].strip(",; "))
    if found := read_undo(body) or read_listing(body):
        return found
    if (target := object_of(v.OPEN)) is not None:
        return Request("open", _ENDS.get(fold(target), target))
    if (target := object_of(v.SHOW)) is not None:
        target = re.sub(rf"^the (?:text|contents?)(?: (?:of|in) |$)|{_LATEST}|{_BACK}", "", target, flags=re.I).strip()
        return Request("show", target, kind="text" if re.match(v.READ, body, re.I) else "")
    if found := creation or read_restructuring(body):
        return found
    if (target := object_of(v.IMPROVE)) is not None:
        opens = body.lower().startswith("edit") and re.fullmatch(rf"(?:the|my) {_DOCUMENT}", fold(target))
        return Request("open" if opens and not has_selection else "improve", target, doubtful=bool(opens))
    if (target := object_of("make")) and re.search(
        r" (?:(?!chapter)\w+er|more \w+|less \w+|sound|read|flow)\b", target
    ):
        return Request("improve", target)
    if target := object_of("add|insert|include"):
        return Request("write", target)
    said = fold(body)
    if re.fullmatch(rf"(?:next|previous)(?: one)?|the (?:{OPENINGS}|{CLOSINGS})", said):
        return Request("open", said)
    if wanted := re.fullmatch(
        rf"(?:i want|i need|find) (the (?:(?:{ORDINAL}) (?:{KINDS})|{OPENINGS}|{CLOSINGS}))", said
    ):
        return Request("open", wanted[1])
    if beside := re.fullmatch(rf"the (one|{KINDS}) (before|after)(?: (?:this|that|it)(?: one)?)?", said):
        return Request("open", f"{'previous' if beside[2] == 'before' else 'next'} {beside[1]}")
    if re.match(r"remind me (?:what|how)\b", said):
        return read_question(said.removeprefix("remind me "))
    if step := re.fullmatch(rf"(?:(?:go|skip|move) )?(back|forward|on|ahead) (?:one|an?) ({KINDS})", said):
        return Request("open", f"{'previous' if step[1] == 'back' else 'next'} {step[2]}")
    if NUMBERED.search(said) and not re.sub(r"\b(?:the|of|in)\b", "", NUMBERED.sub("", said)).strip():
        return Request("open", body)
    return None
