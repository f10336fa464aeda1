"""Cutting a message into clauses, and a clause into items. It is verbs that count, and not conjunctions."""

import re
import unicodedata
from datetime import date

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, words
from turnchart.flows._kitchen.foods import is_protein
from turnchart.flows._kitchen.phrases.places import MARK, locate, locate_all
from turnchart.flows._kitchen.subdomains import TASKS
from turnchart.flows.values import Number

_POLITE = " ".join(dict.fromkeys(word for phrase in POLITE_OPENINGS for word in phrase.split()))
_POLITE += " alfred right i'll love needs for may quickly maybe sure yes yeah yep but help me looks seems"
LEAD = (
    rf"(?:(?:{'|'.join(_POLITE.split())}|don't forget|do not forget|remember|be sure|make sure"
    rf"|remind me)[ ,]+){{0,12}}?"
)
"""What may come before a verb without changing what is asked."""

_ASIDES = frozenset(
    words(f"""{_POLITE} do a favor favour thanks thank am im are were is its it them all out of almost nearly completely
    totally running ran run low on some more have none any dont no left there if not that as too got used up the last
    im were ive weve forget wont ill one thing something else great""")
)
_VERBS = r"""add|put|remove|delete|erase|take (?!out the)|cross|scratch|strike|tick|untick|uncheck|mark|clear|show
    |display|tell me|read (?:me|my|the|it|out|back)|list (?:my|the|all|out|what)|include|get rid|forget|rename
    |what|whats|\w+(?: \w+)? (?:removed|deleted|taken off)$|(?:it|they|that) (?:needs?|should|must|has to)
    |remind me|need|undo|redo|which|any (?:ideas|suggestions)|is there anything
    |(?:is|will|would) (?:that|this|it) (?:be )?enough|can (?:i|we) (?:make|cook)
    |save|replace|swap|i'?m|i am|we'?re|we are|i've|we've
    |(?:i|we) (?:need|have|bought|got|used|ran|don't|no longer|just
    |cooked|made|also)|do (?:i|we)|is there|are there|how (?:much|many)|don't|do not|never"""
# These also start what one might put on a to-do list.
_CHORE_VERBS = r"""check|change|set|update|move|make|use|keep|plan|buy|get|order|suggest|create|give|find|no
    |shop for|without|avoid|write|open|log|rate|send|email|text|call|book|play|print|throw
    |drop|empty|under|nothing|invent|draft|stick|place"""
_JOIN = r"(?:,? (?:and then|and also|and|then|but|so|also|plus|after that),? |[,:] | [-–—] )"
_RUN_ON = (
    r",? (?=(?:can|could|would|will) you (?:please )?(?:add|put|order|remove|take)\b(?<=.{20})"
    r"|(?:please )?(?:add|put|remove|delete) "
    r"(?:it|that|them|those|some)\b(?! (?:to|on) (?:it|there))|if (?:not|so)\b)"
)
SPOILT = r"(?:(?:gone|went) )?(?:off|bad|mou?ldy|stale|rotten|sour|expired|out of date)"
_REASON = re.compile(
    r",? (?:because|'?cause|cuz|since|as|so that|before|so (?=i (?:don't|can|won't|remember))) ?"
    r"(?:i|i'm|im|we|we're|it's|there|they)\b[^.;!?]*"
    rf"|, (?:it|they)(?:'s|'re|'ve| is| are| has| have)? {SPOILT}(?=[.;!]|$)",
    re.I,
)
_ROUNDABOUT = re.compile(
    r"\b(?:(?:is it|would it be) possible(?: for you)? to|(?:are you|would you be) (?:able|willing) to"
    r"|do you think you (?:can|could)|do you mind|(?:what|how) about(?= we | you | adding| putting| removing))\b",
    re.I,
)
_KEEPING = re.compile(
    r"(\b(?:everything|all|clear|empty|wipe|the lot|the shopping|whole)\b[^.;!?]{0,80}?)"
    r"(?:(?:,? (?:but|and)|[,.;]| [-–—])(?: just| only)? (?:keep|leave|spare|h(?:ang|old) on ?to)"
    r"|(?:,? but|, just|,) not|,? (?:keep|leav)ing"
    r"|(?:,? but|[,.;]) (?:(?:they|the \w+) (?:had no|didn't have(?: any)?|(?:were|was) out of)|there (?:was|were) no"
    r"|(?:i |we )?(?:couldn't (?:find|get)|forgot|didn't get)(?! to\b)(?: any)?)"
    r"|,? but(?= the |\s[\w ]{1,20}$)(?! (?:use|i|we|do|don't|add|show|what)\b)) ",
    re.I,
)
_WITH_ANOTHER = re.compile(r",? (?:but )?(?:with|using) ((?:[\w'-]+ ){1,3}(?:instead|in place of|rather than)\b)", re.I)
_DISH_WITH = re.compile(r"(.*\b(?:make|cook|do|plan|shop for) (.+?)),? (?:but )?with (\w+(?: \w+)?)(?=[.!?]*$)", re.I)
_EXCEPTS = (
    r"(?:except(?: for)?|apart from|other than|besides|aside from|excluding|minus"
    r"|(?:bar|(?<=thing )save)(?: for)?(?= the ))"
)
_EXCEPT = re.compile(rf",? {_EXCEPTS} ", re.I)
_EXCEPT_FIRST = re.compile(rf"^({_EXCEPTS} [^,.;]+), ([^.;!?]+)", re.I)
_LONG_NUMBER = re.compile(r" (?:hundred|thousand|point)\b", re.I)
_SENTENCE = re.compile(
    r"[;!?]+ ?|(?<!\btbsp)(?<!\btsp)(?<!\boz)(?<!\blb)(?<!\blbs)(?<!\bdr)(?<!\bmrs)(?<!\bmr)\.+(?: |$)", re.I
)
_TAIL = re.compile(
    rf"(?:[ ,]+(?:{'|'.join(POLITE_CLOSINGS)}|also|instead|again|already"
    r"|any ?more|though|asap|ok|okay|real quick|if you (?:can|could|would|don't mind)|will you|would you))+$",
    re.I,
)


def _splitter(verbs: str) -> re.Pattern[str]:
    verbs = re.sub(r"\n +", "", verbs)
    return re.compile(rf"{_JOIN}(?=(?:if not,? )?{LEAD}(?:{verbs})\b)|{_RUN_ON}", re.I)


_SPLIT, _SPLIT_AROUND_CHORES = _splitter(f"{_VERBS}|{_CHORE_VERBS}"), _splitter(_VERBS)


def clauses(text: str) -> list[str]:
    """Without reasons, closing courtesies, and clauses that ask for nothing."""
    text = unicodedata.normalize("NFC", text).translate(str.maketrans("’‘“”", "''\"\"", MARK))
    text = re.sub(r":?\s*\n\s*(?:[-*•] )?", ", ", text.strip())
    text = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    text = _in_digits(_ROUNDABOUT.sub("please", text))
    text = _KEEPING.sub(r"\1 except ", _EXCEPT_FIRST.sub(r"\2 \1", _WITH_ANOTHER.sub(r", use \1", text)))
    # "Make the salmon pie with cod" swaps the fish, where "make rice with chicken" may name a dish.
    if (dish := _DISH_WITH.match(text)) and is_protein(dish[2]) and is_protein(dish[3]):
        text = f"{dish[1]}, use {dish[3]}"
    found = []
    for sentence in _SENTENCE.split(_REASON.sub(lambda reason: reason[0] * bool(locate(reason[0])[0]), text)):
        place, marked = locate(sentence)
        if place and re.match(rf"(?:(?:on|to|for|in|from) )?{MARK}[,:] ", marked, re.I):
            sentence = re.sub("[,:]", "", sentence, count=1)
        splitter = _SPLIT_AROUND_CHORES if place and place.table == TASKS else _SPLIT
        found += [_TAIL.sub("", one) for clause in splitter.split(sentence) for one in _unfolded(clause.strip(" ,"))]
    return [clause for clause in found if words(clause)]


def take_exception(clause: str) -> tuple[str, str]:
    """What follows "except", and the clause without it. A place that comes last stays with the clause."""
    head, *tail = _EXCEPT.split(clause, maxsplit=1)
    if not tail:
        return "", clause
    place = locate(tail[0])[0]
    where = place and re.search(rf" (?:from|off|on|to|in|into)(?: of)? {re.escape(place.words)}$", tail[0], re.I)
    head = _TAIL.sub("", head)
    return (tail[0][: where.start()], head + where[0]) if where else (tail[0], head)


def _in_digits(text: str) -> str:
    """So that "two hundred and fifty grams" is not cut at its "and"."""
    for one in reversed([*Number().find(text, date.min, False)] if _LONG_NUMBER.search(text) else []):
        if one.value and _LONG_NUMBER.search(text[one.start : one.end]):
            text = f"{text[: one.start]}{one.value}{text[one.end :]}"
    return text


def _unfolded(clause: str) -> list[str]:
    """ "Add milk to my list and rice to the pantry" is two clauses, which share a verb."""
    verb, places = re.match(rf"{LEAD}(add|put|remove|delete|take) ", clause, re.I), locate_all(clause)[0]
    cut = places and re.search(
        rf" (?:to|in|on|from|off) {re.escape(places[0].words)}(,? (?:and|plus|as well as|along with) |, )", clause, re.I
    )
    if (
        not (verb and cut)
        or is_aside(rest := clause[cut.end() :])
        or re.match(r"(?:if|unless|due|by|expir\w+|for|i|we)\b", rest, re.I)
    ):
        return [clause]
    return [clause[: cut.start(1)], *_unfolded(f"{verb[1]} {rest}")]


def is_aside(clause: str) -> bool:
    return _ASIDES.issuperset(words(clause))


def trimmed(text: str, frame: frozenset[str]) -> str:
    """`text` without the words of `frame` at either end."""
    said = text.replace(MARK, " ").split()
    kept = [index for index, word in enumerate(said) if not frame.issuperset(words(word))]
    return " ".join(said[kept[0] : kept[-1] + 1]).strip(' ,:"') if kept else ""
