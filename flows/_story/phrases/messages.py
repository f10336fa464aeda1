"""A whole message: its sentences, the requests among them, and the words that no request accounts for."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve

from turnchart.engine.text import GREETINGS, fold
from turnchart.flows._story.formats import ANY_DOCUMENT, FORMAT_NAMES, KINDS
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.creation import elaborated, read_new_work, with_format_of
from turnchart.flows._story.phrases.dictation import read_dictation
from turnchart.flows._story.phrases.names import QUOTED
from turnchart.flows._story.phrases.questions import read_question
from turnchart.flows._story.phrases.requests import read_order
from turnchart.flows._story.phrases.sections import NUMBERED
from turnchart.flows._story.request import Request
from turnchart.flows.parts import read_answer, unread

_LONGEST = 2000
_LONGEST_ASIDE = 200
_MOST_CLAUSES = 12
_COURTESY = re.compile(
    rf"(?:(?:(?P<asks>{v.ASKS_POLITELY})|(?P<leave>{v.ASKS_LEAVE})|{v.MUSING}|{v.FILLER})[,.!]? ){{0,8}}", re.I
)
_HARMLESS = re.compile(rf"\b(?:{v.ASKS_POLITELY}|{v.FILLER})\b", re.I)
_TRAILING = re.compile(rf"(?:,? (?:{v.TRAILING})){{0,3}}$")
_BREAK = re.compile(
    rf"(?<!\w)(?:{QUOTED})(?:(?<=[.!?].)(?P<closed> +)(?=[A-Z]))?"
    r"|\b(?:Mrs?|Ms|Dr|St|Prof|Vol|No|[Cc]h|vs|[A-HJ-UW-Z])\. "
    r"|(?P<stop>(?<=[.!?;])\s+|\s*\n\s*)|(?P<joint>(?:,? and(?: then)?|,? then|,| [—–-]) (?=[a-z]|I\b))"
)
_GREETING = re.compile(rf"(?:{'|'.join(GREETINGS)})(?: there)?")
_BARE_PRONOUN = re.compile(rf"{v.PRONOUN}(?: (?!{FORMAT_NAMES}|{ANY_DOCUMENT}|{KINDS})\w+){{0,2}}")
_CORRECTS = re.compile(r"^(?:\w+,? ){0,2}?(?:actually|no|wait|sorry|oops|instead|never ?mind)\b|\binstead\W*$", re.I)
_TALK = ("ask", "how", "decline", "greet")


@lru_cache(maxsize=64)  # A reader, a guard and a handler may each ask about one message.
def read_request(text: str, *, has_selection: bool = False) -> Request:
    """The first request. `doubtful` marks what a model should look at: no match, two, or a pronoun with no noun."""
    text = text.strip()
    found: list[tuple[int, Request]] = []
    asides: list[str] = []
    for start, clause in _clauses(text, has_selection):
        if found and (fuller := _elaborated(found[-1][1], clause)):
            found[-1] = found[-1][0], fuller
        elif (request := _read_clause(clause, has_selection)) and request.operation not in _TALK:
            # "Add a chapter. No, add an epilogue" asks for one thing, and not for two.
            found.append((start, request.leaving(clause) if found and _CORRECTS.search(clause) else request))
        elif not _is_pleasantry(clause):
            asides.append(clause)
    only_names = all(one.operation == "rename" and fold(one.target) in ("it", "this one") for _, one in found)
    is_statement = asides and "?" not in text and not is_negated(text) and not re.match(v.QUESTION, text, re.I)
    if only_names and is_statement and (new := read_new_work(text)):
        return new
    if not found:
        whole = _read_clause(text[:_LONGEST], has_selection)
        spoken = (_read_clause(aside, has_selection) for aside in asides)
        talk = next((one for one in (whole, *spoken) if one and one.operation in _TALK), None)
        return talk or Request("chat", _plain(text), doubtful=True)
    if asides and re.search(v.RETRACTION, _plain(text).rstrip(".!"), re.I):
        return Request("decline")
    request = with_format_of(_first(found, text), " ".join(asides)).leaving(
        *asides, *(later.unread for _, later in found[1:])
    )
    reads_back = has_selection and request.operation == "show"
    is_vague = _BARE_PRONOUN.fullmatch(fold(request.target)) and not reads_back
    return evolve(request, doubtful=True) if asides or is_vague else request


def is_negated(text: str) -> bool:
    return bool(re.search(r"\b(?:not|never|dont|wont|shouldnt|didnt|cant|cannot)\b", fold(text[:_LONGEST])))


def without_courtesy(text: str) -> str:
    return _parts(_plain(text))[1]


def _first(found: list[tuple[int, Request]], text: str) -> Request:
    """The other requests are left over, unless one only says more exactly where to go, or to write there."""
    first = found[0][1]
    if len(found) == 1:
        return first
    start, second = found[1]
    if len(found) == 2 and first.operation == "open" and second.operation == "write":
        return Request("open_to_write", f"{second.target} in {first.target}".strip())
    if len(found) == 2 and first.operation == second.operation == "open" and not NUMBERED.search(fold(first.target)):
        return Request("open", f"{second.target} in {first.target}")
    return evolve(first, left_over=text[start:], doubtful=True)


def _clauses(text: str, has_selection: bool) -> Iterator[tuple[int, str]]:
    """Each with its start. Dictation runs to the end, and "and" or a comma parts only what can be read apart."""
    breaks = [found for found in _BREAK.finditer(text, 0, _LONGEST) if found.lastgroup][:_MOST_CLAUSES]
    start = 0
    for at, found in enumerate(breaks):
        begin, end = found.span(found.lastgroup or 0)
        if (dictated := _dictation(text[start:])) and dictated.value:
            break
        if found["joint"]:
            stop = next((later.end() for later in breaks[at:] if not later["joint"]), len(text))
            if not _are_apart(text[start:begin], text[end:stop], has_selection):
                continue
        yield start, text[start:begin]
        start = end
    yield start, text[start:]


def _are_apart(before: str, after: str, has_selection: bool) -> bool:
    first, second = _read_clause(before, has_selection), _read_clause(after, has_selection)
    if second and second.operation == "open" and second.target == without_courtesy(after):
        return False  # With no verb, "and chapter 3" goes on with the same request.
    if first is None:
        return bool(second and second.operation not in _TALK and len(before) <= _LONGEST_ASIDE) and not (
            is_negated(before) or _COURTESY.fullmatch(f"{before} ")
        )
    if first.operation in (*_TALK, "write", "improve", "rewrite", "fill"):
        return False  # What follows is more of the question, or of the instruction.
    return bool(_elaborated(first, after) or (second and second.operation not in _TALK))


def _elaborated(request: Request, clause: str) -> Request | None:
    courtesy, body, ending = _parts(_plain(clause))
    fuller = elaborated(request, body)
    return fuller and _finished(fuller, courtesy, body, ending)


def _dictation(text: str) -> Request | None:
    courtesy = _COURTESY.match(text)
    assert courtesy
    request = read_dictation(text[courtesy.end() :])
    return request and request.leaving(*_unread(courtesy))


def _read_clause(text: str, has_selection: bool) -> Request | None:
    """A verb counts only at the head, once politeness is gone. A negation or a question never acts."""
    if dictated := _dictation(text):
        return dictated
    courtesy, body, ending = _parts(_plain(text))
    if _GREETING.fullmatch(fold(text[:_LONGEST])):
        return Request("greet")
    if re.match(rf"(?:{v.QUESTION})\b", body, re.I):
        return read_question(body)
    asks = "?" in ending and not (courtesy["asks"] or courtesy["leave"])
    if re.match(rf"(?:{v.NEGATION})\b", body, re.I) and not asks:
        verbs = "|".join((v.DELETE, v.OPEN, v.SHOW, v.WRITE, v.IMPROVE, v.CREATE, v.RENAME, "add|move|undo|touch"))
        return Request("decline") if re.search(rf"\b(?:{verbs})\b", body, re.I) else None
    if (request := read_order(body, has_selection)) is None:
        return read_question(body) if asks else None
    is_retracted = re.search(v.RETRACTION, body, re.I) or re.match(r"(?:nothing|none|neither|no)\b", request.target)
    if is_retracted and not request.value:
        return Request("decline")
    if request.operation == "rename" and has_selection and not request.target:
        request = evolve(request, guessed=True)  # "The title" may be the document's.
    if request.operation == "delete":
        return Request("how", body) if courtesy["leave"] else _finished(request, courtesy, body, ending)
    if asks and request.intent != "answer_question" and request.operation != "show" and not request.value:
        return evolve(read_question(body), doubtful=True)
    return _finished(request, courtesy, body, ending).leaving(text[_LONGEST:])


def _finished(request: Request, courtesy: re.Match[str], body: str, ending: str) -> Request:
    """A title that ends the sentence may own what follows it, as in "Who Goes There?" and "then and now"."""
    name, is_polite = request.value, courtesy["asks"] or courtesy["leave"]
    if name and body.endswith(name):
        is_question = re.match(rf"(?:{v.QUESTION})\b", name, re.I)
        if (ending == "?" and is_question) or (ending in ("!", "...", "…") and not is_polite):
            name, ending = name + ending, ""
        elif name.islower() and re.match(r" (?!please|pls|thank|for me)\w", ending):
            name, request = name + ending.rstrip(" .!?"), evolve(request, guessed=True)
    is_asked = "?" in ending and not is_polite
    # As in "call it Monday then".
    is_settling = bool(re.match(r"(?i)call (?:it|that) ", body) and re.search(r"\bthen\b", ending))
    return evolve(request, value=name, guessed=request.guessed or is_asked or is_settling).leaving(*_unread(courtesy))


def _parts(text: str) -> tuple[re.Match[str], str, str]:
    """The politeness at the start, the request itself, and the politeness and punctuation at the end."""
    courtesy = _COURTESY.match(text)
    assert courtesy
    body = _TRAILING.sub("", text[courtesy.end() :].rstrip(" .!?…;"))
    return courtesy, body, text[courtesy.end() + len(body) :]


def _unread(courtesy: re.Match[str]) -> tuple[str, ...]:
    return unread(courtesy[0], *_HARMLESS.finditer(courtesy[0]))


def _is_pleasantry(clause: str) -> bool:
    answer = read_answer(clause)
    return bool(
        _GREETING.fullmatch(fold(clause)) or not unread(clause) or (answer and answer.kind == "yes" and not answer.rest)
    )


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text[:_LONGEST]).replace("’", "'").split())
