"""Which words of a message are put forward, and which are only denied, asked about or told of."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from turnchart.flows.values._lexicon import (
    AUXILIARIES,
    BREAKS,
    DETERMINERS,
    NEGATIONS,
    POLITE,
    PREPOSITIONS,
    QUESTION_WORDS,
    RELATIVES,
    STOPS,
    SUBJECTS,
    is_ordinary,
    is_verb,
    listed,
    stem,
    stems,
)
from turnchart.flows.values._sentence import Sentence, phrase

Stance = Literal["said", "denied", "asked", "told"]

_JOINS = listed("and but so because since though although however")
_RESTARTS = listed("i im id ill we its lets make change please just only actually")
_DENIAL = phrase(
    rf"{'|'.join(sorted(NEGATIONS))}|don t|instead of|(?:rather|other) than|apart from|no longer|in place of"
    r"|any(?:thing|where|one|time| \w+) but|forget(?: about)?"
)
_HARMLESS = re.compile(
    r"(?:why not|\w+ (?:\w+ )?(?:mind|forget|a problem|an issue|wait|object)|\w*n[o]?t (?:\w+ )?bad)\b"
)
_UNFIT = phrase(
    r"(?:is|are|its|was|am|im|were|be) (?:no good|bad|wrong|out|full|busy|away|too \w+|impossible|unavailable)(?! of)"
    r"|doesnt|isnt|arent|wasnt|wont|wouldnt|(?:is|are|was|does|will|would) not|hate|dislike"
    r"|already (?:have|had|got|own)|(?:have|ive|weve) already got|(?:i|we) (?:finish |start |have )?work|im working"
)
_REQUEST = re.compile(
    r"(?:(?:how|what) about|what if|why (?:not|dont)|how (?:is|does|would)\b.* (?:sound|work|look)"
    r"|(?!should i )(?:can|could|would|will|may|shall|should) (?:you|u|we|i|it)\b"
    r"(?! (?:\w+ )?(?:know|ask|cost|take long))|can be"
    r"|(?:is there|are there|do (?:you|they) have|have you got) (?:an?y? )?(?:\w+ )?"
    r"(?:anything|something|1|openings?|slots?|space|room|availability|tables?|seats?|tickets?)"
    r"|(?:is|would|will|does|are|do)\b.*\b(?:possible|ok|okay|alright|work|do|available|able|way|fine|suit|help))\b"
)
_ENQUIRY = phrase(
    r"tell me|let me know|(?:to|you) know|find out|wonder(?:ing)? (?:if|whether|what|how)|dont (?:know|care)"
    r"|(?:not sure|unsure) (?:if|whether|about)|(?:confirm|ask|check) whether|(?:confirm|ask) if"
)
WISHES = re.compile(
    r"\b(?:(?:want|need|prefer|like|love|hop|plan|wish|decid|chang|request|ask|suggest|think|intend|look)"
    r"(?:e?s|n?ed|n?ing|e)?|meant?|said|says|told|chose|picked|should|make|rather|thought|forgot|reali[sz]ed)\b"
)
"""A clause with one of these says what is wanted, whoever wants it."""
_ANOTHER_TIME = phrase(
    r"(?<!as )(?<!like )(?<!from )last time|(?:my|our) (?:last|previous) (?!name)\w+ was|(?:i|we) (?:usually|normally)"
    r"|(?:i|we|it) used to|already been|there were \d+ (?:\w+ ){0,2}originally"
    r"|i wish (?:it|i|we|they)|(?:today|yesterday) (?:has|had) been|(?:i|we) (?:doubt|nearly|almost)"
    r"|(?:^if|(?<=[,.] )if|(?<!i )suppos(?:e|ing)|(?<!i )imagine) (?:its|(?:i|we|it)(?! can| could| may| re[mc]))"
    r"|let me (?:check(?! in| out)|ask|think|look)"
    r"|(?:ill|will) (?:tell you|let you know|get back to you|decide|call you)"
)
_OTHERS = re.compile(
    r"(?:(?:he|she)|(?:my|our|his|her) (?:\w+ )??(?P<who>\w+)) (?:(?:only|just|also|always) )?"
    r"(?:is \d+(?: [,.!]|$)|(?!is |was |its |as |plus |this |\w+ss )\w+(?:s|[^e]ed) |paid |flew |went |had |got )"
)
ABOUT_OTHERS = stems("old age birth born patient recipient pupil student") | RELATIVES
"""A question with one of these words is answered by what is true of someone else."""


def stances(said: Sentence) -> list[Stance]:
    """One for each token."""
    stance: list[Stance] = ["said"] * len(said)
    clauses = list(_clauses(said))
    bounds = [clause for clause in clauses for _ in range(*clause)]
    reached = 0
    for _, first, stop in said.matches(_DENIAL):
        harmless = said[first - 1] in ("why", "dont") or _HARMLESS.match(said.after(first, 3))
        if first >= reached and not harmless and not _in_title(said, first):
            reached = bounds[stop - 1][1]
            if said[first] == "without" and "" not in (said[first + 1], said[first + 2]):
                ends = (place for place in range(stop + 1, reached) if said[place] in PREPOSITIONS)
                reached = next(ends, reached)
            stance[stop:reached] = ["denied"] * (reached - stop)
    reached = 0
    for _, first, _ in said.matches(_UNFIT):
        if (
            first >= reached
            and not _in_title(said, first)
            and not any(_HARMLESS.match(said.after(first + n, 3)) for n in (0, 1))
        ):
            start, reached = bounds[first]
            stance[start:reached] = ["denied"] * (reached - start)
    enquiries = {bounds[first]: first for _, first, _ in reversed(list(said.matches(_ENQUIRY)))}
    for first, stop in clauses:
        start = first if _is_question(said, first, stop) else enquiries.get((first, stop), stop)
        stance[start:stop] = ["asked"] * (stop - start)
    return stance


def told(said: Sentence, known: frozenset[str]) -> Iterator[int]:
    """The tokens of clauses about another occasion or another person. `known` are the stems of the task's words."""
    marked = {clause_at(said, at) for _, at, _ in said.matches(_ANOTHER_TIME) if not _in_title(said, at)}
    for first, stop in _clauses(said):
        start = clause_at(said, first)
        clause = said.after(start, stop - start)
        other = None if _in_title(said, start) else _OTHERS.match(clause)
        if other and other["who"] and stem(other["who"]) not in RELATIVES:
            other = None
        is_reason = (
            said[first] in ("because", "since", "although", "though") and first > 0 and said[start] not in SUBJECTS
        )
        is_reason = is_reason and not AUXILIARIES.isdisjoint(said.words[first:stop]) and said[first - 1] not in BREAKS
        is_theirs = other and known.isdisjoint(ABOUT_OTHERS)
        if start in marked or ((is_reason or is_theirs) and not WISHES.search(clause)):
            yield from range(first, stop)


def clause_at(said: Sentence, place: int) -> int:
    """Where the clause that holds this token begins, less any "but" or "well"."""
    first = clause_of(said, place).start
    return next((at for at in range(first, first + 3) if said[at] not in POLITE and said[at] not in _JOINS), first)


def clause_of(said: Sentence, place: int) -> range:
    starts = _starts(said)
    following = bisect_right(starts, place)
    return range(starts[following - 1], starts[following] if following < len(starts) else len(said))


@lru_cache(maxsize=16)
def _starts(said: Sentence) -> list[int]:
    return [first for first, _ in _clauses(said)]


def _clauses(said: Sentence) -> Iterator[tuple[int, int]]:
    first, denied = 0, False
    for place, word in enumerate(said.words):
        last = said[place - 1]
        joins = word in _JOINS and not (word == "but" and "any" in said.before(place, 2))
        joins = joins and (word != "so" or said[place + 1] in SUBJECTS or is_verb(said[place + 1]))
        restarts = denied and word in _RESTARTS and last not in NEGATIONS and last not in ("to", "think")
        restarts = restarts or (
            denied
            and said[place + 1] == "it"
            and is_verb(word)
            and not (is_verb(last) or last in NEGATIONS | PREPOSITIONS | SUBJECTS | POLITE)
        )
        asks = word in QUESTION_WORDS and (word.endswith("s") or last in POLITE) and not said.is_capital(place)
        if place > first and (last in BREAKS or joins or restarts or asks):
            yield first, place
            first, denied = place, False
        denied = denied or word in NEGATIONS
    if first < len(said):
        yield first, len(said)


def _is_question(said: Sentence, first: int, stop: int) -> bool:
    while first < stop - 1 and (said[first] in POLITE or said[first] in _JOINS):
        first += 1
    word, following, marked = said[first], said[first + 1], said[stop - 1] == "?"
    if word in PREPOSITIONS and following in QUESTION_WORDS and following != "which":
        return True
    if word not in QUESTION_WORDS and word not in AUXILIARIES:
        return False
    if _REQUEST.match(said.after(first, min(stop - first, 16))) or (_in_title(said, first) and not marked):
        return False
    if word in QUESTION_WORDS:
        return marked or word != "which" or said[first - 1] != ","
    if word in ("do", "have", "be", "am") and following not in ("you", "they", "i", "we", "u"):
        return False
    inverted = following in SUBJECTS or following in ("this", "that")
    return inverted or (marked and word != "may") or (following in DETERMINERS and said[first - 1] in ("", *STOPS))


def _in_title(said: Sentence, place: int) -> bool:
    """As in "Never Let Me Go" or "What Women Want"."""
    if not said.is_capital(place) or said.is_shouted:
        return False
    if not said.is_opening(place) and said[place - 1] not in BREAKS:
        return not said.typed(place).isupper()
    place += said.after(place, 2) == "how to"
    following = said[place + 1]
    titled = said.is_capital(place + 1) and following not in ("i", "im")
    return titled and (said[place] not in NEGATIONS or (said[place] != "not" and is_ordinary(following)))
