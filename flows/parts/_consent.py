"""Whether a reply lets something be done that cannot be taken back.

`read_answer` finds the yes or the no. A yes stands only if all else in the message is known to be harmless: thanks,
praise, the question said back, a question of fact, or a request for something more.
"""

import re
from collections.abc import Mapping
from itertools import pairwise

from turnchart.engine.text import fold, words
from turnchart.flows.parts import _consent_words as w
from turnchart.flows.parts._answer_words import AUXILIARIES, VERBS, Role, role_of, spell_out
from turnchart.flows.parts._answers import Answer, read_answer

_SENTENCE = re.compile(r"(?:[^.!?;\n]|(?<=\d)\.(?=\d))+[.!?;]*")
_CLAUSE = re.compile(r"(?:(?! and )[^,:—–])+|(?<= )and (?:(?! and )[^,:—–])+", re.IGNORECASE)
_RUN_ON = re.compile(r" (?=(?:and )?(?:what|which|where|when|how|who|(?:can|could) you|do they) )", re.IGNORECASE)
# "Go ahead and sell the piano" is one request, and not a yes with another.
_GO_AHEAD = re.compile(r"\b(go (?:right )?ahead|go on|proceed|continue) and\b", re.IGNORECASE)
_BARE_ORDER = re.compile(r"(?:get )?(\w+)(?: of)? (?:it|them|that|those)(?: all| both)?(?: please| thanks)?")
_AGREEING = (Role.YES, Role.OKAY, Role.GOOD, Role.WISH, Role.FILLER)


def read_consent(text: str, about: str = "", extra: Mapping[str, str] | None = None) -> Answer | None:
    """The answer to "shall I?". What may be a polite refusal, a farewell, a question or a change is `unsure`.

    With a yes, `rest` is a further question or request; otherwise it may be a correction. `about` is the question,
    whose words the answer may repeat. `extra` is as for `read_answer`.
    """
    text = _GO_AHEAD.sub(r"\1,", text.strip())
    answer = read_answer(text, extra=extra) or read_answer(_RUN_ON.sub(", ", text, 1), extra=extra)
    if answer is None:
        return _bare_order(text, words(about))
    head = text[: text.rfind(answer.rest)] if answer.rest else text
    if answer.kind == "no" and answer.rest and read_answer(head, extra=extra) == Answer("yes"):
        return Answer("unsure", answer.rest)  # "yes, but not the photos"
    if answer.kind != "yes":
        return answer
    further = None if _is_doubtful(text, head, answer, extra) else _further(answer.rest, about)
    # Before a question or a request, "ok" may only take the floor. A bare "what?" is about what was asked.
    is_open = further and (w.ACKNOWLEDGES.fullmatch(fold(head)) or w.OPEN_QUESTION.fullmatch(fold(further)))
    if further is None or is_open:
        return Answer("unsure", answer.rest)
    return Answer("yes", further, answer.outright)


def is_a_request(rest: str) -> bool:
    """Whether what follows a no asks for something, and does not merely give a reason."""
    said = _without_lead_in(fold(rest))
    opens = said.partition(" ")[0] in VERBS | w.ACTING | AUXILIARIES or w.ORDER.match(said)
    is_negated = any(Role.NOT is role_of(word) for word in _spelt(fold(rest.partition(",")[0]))[:3])
    return not is_negated and bool(opens or w.OPEN_QUESTION.match(said) or w.WANTS.match(said) or w.VALUE.search(said))


def _bare_order(text: str, asked: list[str]) -> Answer | None:
    """ "Delete it" answers "Delete the folder?", and so does "keep it"."""
    order = _BARE_ORDER.fullmatch(_without_lead_in(fold(text[:100])))
    verb = next((word for word in asked if word in w.ACTING), None)
    if not order or not verb or "?" in text:
        return None
    if order[1] == verb or {order[1], verb} <= w.DESTROYING:
        return Answer("yes")
    return Answer("no") if order[1] == "keep" and verb in w.DESTROYING else None


def _is_doubtful(text: str, head: str, answer: Answer, extra: Mapping[str, str] | None) -> bool:
    said = w.IDIOMS.sub("", fold(text))
    if w.LIMITS.search(said) or w.CLOSES.search(said):
        return True
    if "?" in head or w.VALUE.search(w.IDIOMS.sub("", fold(head))):
        return True
    clauses = [it for it in map(fold, re.split(r"[,.;:!]", head)) if not (answer.rest and w.LEAD_IN.fullmatch(it))]
    if any(map(_says_more, clauses)):
        return True
    if answer.outright:
        return False
    if w.FAREWELL.search(said) or _trails_off(text, said):
        return True
    beside = (w.OPENING_OKAY.sub("", clause, 1) for clause in clauses)
    if not extra and not all(w.COURTESY.fullmatch(it) or read_answer(it) for it in beside):
        return True  # "sure, at some point"
    others, found = w.POLITE_NO.subn(",", fold(head))
    return bool(found) and getattr(read_answer(others), "kind", None) != "yes"


def _trails_off(text: str, said: str) -> bool:
    return bool(w.TRAILS_OFF.fullmatch(said) or (text.endswith(("..", "…")) and w.ACKNOWLEDGES.fullmatch(said)))


def _says_more(clause: str) -> bool:
    """Words that are each harmless can still make a remark. Of the speaker, only what is known to agree may be said."""
    said = " ".join(_spelt(clause))
    speakers = w.SPEAKER.finditer(said)
    return bool(w.REMARKS.search(said)) or any(not w.ASSENTS.match(said, speaker.end()) for speaker in speakers)


def _further(rest: str, about: str) -> str | None:
    """The part of `rest` that asks for more. None if any of it may change what is agreed to."""
    if not rest:
        return ""
    start, asked, echoes = None, words(about), _echoes(about, rest)
    for sentence in _SENTENCE.finditer(rest):
        is_asking = False
        for clause in _CLAUSE.finditer(sentence[0]):
            whole = w.IDIOMS.sub("", fold(clause[0])).strip()
            said = _without_lead_in(whole)
            reverses = not w.OPEN_QUESTION.match(said) and not (w.REVERSING - echoes).isdisjoint(said.split())
            if reverses or (w.CONDITION.match(said) and not is_asking):
                return None
            if _only_agrees(said, asked, echoes):
                continue
            if _asks_for_more(said, whole):
                is_asking, start = True, sentence.start() + clause.start() if start is None else start
            elif not is_asking or w.VALUE.search(said) or _is_negated(said) or said.split()[0] in w.ACTING:
                return None
    return "" if start is None else re.sub(r"(?i)^(?:(?:and|also|then|plus)\b[, ]*)+", "", rest[start:].strip())


def _asks_for_more(said: str, whole: str) -> bool:
    if w.OPEN_QUESTION.match(said):
        return True
    if _is_negated(said):
        return False
    if w.CLOSED_QUESTION.match(said) or w.ASKS_FOR_A_FACT.search(said):
        return not w.VALUE.search(said) or said.startswith(("was ", "were ", "did "))
    return bool(w.ADDS.search(whole) and w.ORDER.match(said))


def _echoes(about: str, rest: str) -> frozenset[str]:
    """The words that only say back what was asked."""
    asked = frozenset(words(about))
    verbs = [group for group in (w.DESTROYING, w.MAKING) if group & asked or not w.ACTING & asked]
    # To name one of several things is to leave the others out.
    joints = re.findall(r"\w+(?:,| and) \w+", about)
    is_partial = any(fold(joint) not in fold(rest) for joint in joints)
    return w.NEUTRAL.union(*verbs, asked & w.ACTING if is_partial else asked)


def _only_agrees(said: str, asked: list[str], echoes: frozenset[str]) -> bool:
    """Whether a clause is praise, or says back what was asked."""
    spelt = _spelt(said)
    if not spelt or w.FAREWELL.fullmatch(said):
        return True
    if w.OPEN_QUESTION.match(said) or w.CLOSED_QUESTION.match(said):
        return False
    values = (pair for pair in pairwise(["", *said.split()]) if w.VALUE.search(pair[1]))
    if _is_negated(said) or not set(values) <= set(pairwise(asked)) or _says_more(said):
        return False
    if said.startswith("i love ") or all(word in echoes or role_of(word) in _AGREEING for word in spelt):
        return True
    praises = any(role_of(word) is Role.GOOD for word in spelt[:5]) and w.ACTING.isdisjoint(spelt[:3])
    return spelt[0] in ("that", "this", "you", "everything") and praises and not w.NARROWS.search(said)


def _is_negated(said: str) -> bool:
    return any(word in ("no", "not", "never", "nothing", "none") for word in _spelt(said))


def _spelt(said: str) -> list[str]:
    return [part for word in said.split() for part in spell_out(word)]


def _without_lead_in(said: str) -> str:
    return w.LEAD_IN.sub("", said, 1)
