"""The patterns that turn a message into a request.

A verb counts only at the head of the message, once its politeness is gone, and the verb's object decides what it
means. Dictation is read first, since its text may say anything. A negation or a question never acts.
"""

import re
import unicodedata

from attrs import evolve

from turnchart.engine.text import fold
from turnchart.flows._story.formats import ANY_DOCUMENT, FORMAT_NAMES, KINDS
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.dictation import read_dictation
from turnchart.flows._story.phrases.questions import read_listing, read_question
from turnchart.flows._story.phrases.sections import NUMBERED
from turnchart.flows._story.phrases.structure import read_creation, read_restructuring, read_undo
from turnchart.flows._story.request import Request

_LONGEST = 2000
_LONGEST_ASIDE = 200
_COURTESY = re.compile(rf"(?:(?:(?P<asks>{v.ASKS_POLITELY})|(?P<leave>{v.ASKS_LEAVE})|{v.FILLER})[,.!]? ){{0,8}}", re.I)
_TRAILING = re.compile(rf"(?:,? (?:{v.TRAILING})){{0,3}}$")
_DOCUMENT = rf"(?:{FORMAT_NAMES}|{ANY_DOCUMENT})s?"


def read_request(text: str, *, has_selection: bool = False) -> Request:
    """`doubtful` marks what a model should look at: no match, two matches, or a pronoun with no noun."""
    text = text.strip()
    courtesy = _COURTESY.match(text)
    if dictated := read_dictation(text[courtesy.end() if courtesy else 0 :]):
        return dictated
    text = " ".join(unicodedata.normalize("NFC", text[:_LONGEST]).replace("’", "'").split())
    request = _read_sentence(text, has_selection)
    if request is None and len(text) <= _LONGEST_ASIDE and not is_negated(text):
        # The request may follow an aside: "I'm done with it, delete the report".
        later = (_read_sentence(text[pause.end() :], has_selection) for pause in re.finditer(r"[,.;!] ", text))
        request = next((evolve(found, doubtful=True) for found in later if found), None)
    if request is None:
        return Request("chat", text, doubtful=True)
    is_bare_pronoun = re.fullmatch(rf"{v.PRONOUN}(?: (?!{_DOCUMENT}|{KINDS})\w+){{0,2}}", fold(request.target))
    return evolve(request, doubtful=True) if is_bare_pronoun else request


def is_negated(text: str) -> bool:
    return bool(re.search(r"\b(?:not|never|dont|wont|shouldnt|didnt|cant|cannot)\b", fold(text[:_LONGEST])))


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


def _read_sentence(text: str, has_selection: bool) -> Request | None:
    courtesy = _COURTESY.match(text)
    assert courtesy
    body = _TRAILING.sub("", text[courtesy.end() :].rstrip(" .!?…"))
    asks = text.rstrip(" !").endswith("?") and not (courtesy["asks"] or courtesy["leave"])
    if re.fullmatch(r"(?:hi|hello|hey|good (?:morning|afternoon|evening)|thanks|thank you)(?: there)?", fold(text)):
        return Request("greet")
    if re.match(rf"(?:{v.QUESTION})\b", body, re.I):
        return read_question(body)
    if re.match(rf"(?:{v.NEGATION})\b", body, re.I) and not asks:
        verbs = "|".join((v.DELETE, v.OPEN, v.SHOW, v.WRITE, v.IMPROVE, v.CREATE, v.RENAME, "add|move|undo|touch"))
        return Request("decline") if re.search(rf"\b(?:{verbs})\b", body, re.I) else None
    request = _read_commands(body, has_selection)
    if request and (re.search(v.RETRACTION, body, re.I) or re.match(r"(?:nothing|none|neither|no)\b", request.target)):
        return request if request.intent in ("write_content", "create_structure") else Request("decline")
    if request and request.operation == "delete":
        return Request("how", body) if courtesy["leave"] else request
    if asks and not (request and request.intent == "answer_question"):
        question = read_question(body)
        return evolve(question, doubtful=True) if request else question
    return request


def _read_commands(body: str, has_selection: bool) -> Request | None:
    """One request. A second, after "and", is left over, unless it is to write in what the first opens."""
    for joint in list(re.finditer(r"(?:,? and(?: then)?|,? then|[.;]) (?=[a-z])", body))[:3]:
        first = _read_command(body[: joint.start()], has_selection)
        second = _read_command(body[joint.end() :], has_selection)
        if not (first and second) or first.operation in ("write", "improve", "rewrite", "fill"):
            continue
        if first.intent == second.intent == "open_and_write":
            return Request("open", f"{second.target} in {first.target}")
        if first.intent == "open_and_write" and second.operation == "write":
            return Request("open_to_write", f"{second.target} in {first.target}".strip())
        return evolve(first, left_over=body[joint.end() :], doubtful=True)
    return _read_command(body, has_selection)


def _read_command(body: str, has_selection: bool) -> Request | None:
    def object_of(verbs: str) -> str | None:
        found = re.match(rf"(?:{verbs})(?:[ ,:]+|$)", body, re.I)
        return body[found.end() :] if found else None

    written, improved = object_of(v.WRITE), object_of(f"{v.IMPROVE}|make|keep|ensure|adjust")
    if (target := written if written is not None else improved) is not None:
        if re.search(v.COHERENCE, body, re.I):
            return Request("rewrite", target)
        if written and re.match(
            rf"(?:all|every|each|the (?:remaining|empty)) (?:of )?(?:the )?(?:{KINDS})", fold(written)
        ):
            return Request("fill", written)
    creation = read_creation(body)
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
        target = re.split(r",? (?:but|not|instead of|except|because|since|and keep)\b|[,;] ", target)[0]
        target = re.sub(r" (?:from|off|on) (?:the|my) canvas$", "", target, flags=re.I)
        both = re.fullmatch(rf"(.*\b{_DOCUMENT}) and ((?:the|my) {_DOCUMENT})", target)
        target, left_over = (both[1], f"delete {both[2]}") if both else (target, "")
        # "The Last Word" is a title until the canvas says otherwise, and "the dragon from the novel" may be text.
        is_title = re.fullmatch(r"(?:[A-Z][a-z']+ )+[A-Z][a-z']+", target) and not NUMBERED.search(fold(target))
        operation = "delete" if is_title else read_removal(target)
        return Request(operation, target, left_over=left_over, doubtful=operation == "delete" and " from " in target)
    if found := read_undo(body) or read_listing(body):
        return found
    if (target := object_of(v.OPEN)) is not None:
        return Request("open", target)
    if (target := object_of(v.SHOW)) is not None:
        return Request("show", re.sub(r"^the (?:text|contents?) (?:of|in) ", "", target, flags=re.I))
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
    if NUMBERED.search(said) and not re.sub(r"\b(?:the|of|in)\b", "", NUMBERED.sub("", said)).strip():
        return Request("open", body)
    return None
