"""Answers to a yes/no question.

A message is cut into clauses, and each word or idiom gets a role. A clause made only of answer words is judged whole.
Any other clause counts only by how it opens or by what it plainly asserts, and is handed back as `rest`.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Literal

from attrs import field, frozen

from turnchart.engine.text import words
from turnchart.flows.parts._answer_words import (
    AUXILIARIES,
    LONGEST_IDIOM,
    OPENERS,
    QUESTION_WORDS,
    ROLES,
    SUBJECTS,
    Role,
    phrases,
    role_of,
    roles_with,
    spell_out,
)
from turnchart.flows.parts._command_words import read_command

Kind = Literal["yes", "no", "unsure"]

_LONGEST = 2000
_EMOJI = dict.fromkeys("👍👌✅✔✓☑", "yes") | dict.fromkeys("👎❌✗✘🚫", "nope") | {"🤷": "dunno"}
_PIECE = re.compile(rf"(?P<pause>[,.;:!?…\n—–]|\s-+\s)|(?:[^\W_]|['’‘`´ʼ\u0300-\u036f])+|[{''.join(_EMOJI)}]")
_ECHOES = phrases(
    "i do, i would, i can, i should, i want to, it was, it will, it would, you are, you did, let us, let us go,"
    " i will, i am, i did, i have, we do, it is, it does, that is, please, you can, go, i would like to,"
    " i would love to, love to"
)
_KINDS: dict[Role, Kind] = {
    **dict.fromkeys((Role.YES, Role.OKAY, Role.GOOD), "yes"),
    **dict.fromkeys((Role.NO, Role.BAD, Role.NOT, Role.ENOUGH), "no"),
    **dict.fromkeys((Role.HEDGE, Role.UNSURE), "unsure"),
}
_OUTRIGHT = (Role.YES, Role.NO, Role.NOT, Role.BAD, Role.UNSURE)
_REFUSES = re.compile(
    r"(?:(?:but|sorry|please|oh|actually|i think|i am afraid) )*"
    r"(?:(?:it|that|this) (?:is|was) (?:\w+ly )?(?:not|(?:the |a )?(?:wrong|incorrect))|not|wrong|incorrect"
    r"|(?:you|that|it|this) (?:did|do|does|have|are|will|would) not|i did not \w+ (?:it|this|that|for)"
    r"|do not(?! forget| worry| you| know))\b"
)
_CORRECTS = re.compile(
    r"(?:(?:and|sorry|oh|please) )*(?:actually (?:it|i|we|make|change|could|can|let)|it is actually|i meant"
    r"|i would (?:rather|prefer)|(?:make|change) (?:it|that)|it should be|change the|change \w+ to|close but"
    r"|(?:sorry|wait) i (?:want|need|would)|i (?:actually|only) (?:want|need))\b|.* instead(?: please)?$"
)
# "I want the right one" asks, and does not approve.
_DEMANDS = re.compile(r"(?:want|need|wish) (?:a|an|the|it)")
_AGREES = re.compile(r"(?:i |please )?(?:confirm|agree|approve)\b")
_JUDGES = re.compile(r"(?:but )?(?:the|that|this|your) (?:\w+ ){1,3}?(?:is|are|was|looks|sounds|seems)\b")
# After a mere "ok", these show that the user is not agreeing.
_SECOND_THOUGHTS = re.compile(
    r"\b(?:wait|stop|cancel|hold on|hang on|never ?mind|forget it|else|other|another|instead)\b"
)


@frozen
class Answer:
    """`rest` is what the message says beyond the answer and its filler, as the user typed it."""

    kind: Kind
    rest: str = ""
    outright: bool = field(default=False, eq=False, repr=False)
    """Whether it used a word that only answers, as "yes" and "nope" do. "Ok" and "wrong" have other uses too."""


@frozen
class _Term:
    text: str
    role: Role
    start: int
    end: int


def read_answer(text: str, topics: Collection[str] = (), extra: Mapping[str, str] | None = None) -> Answer | None:
    """The answer that `text` gives, if it gives one. Negatives win, and doubt is never a yes.

    `topics` are folded words that name what was asked about. They count as filler, so "wrong size" is a plain no.
    `extra` maps more phrases, such as another language's, to "yes", "no", "unsure" or "filler".
    """
    if len(text.strip()) > _LONGEST or read_command(text):
        return None
    text = text.strip()
    clauses = list(_clauses(text, topics, roles_with(extra) if extra else ROLES))
    verdicts: list[Role] = []
    rest: list[_Term] = []
    for clause in clauses:
        found, left = _read_clause(clause, answered=bool(verdicts))
        if rest and not verdicts:
            # After other matter, only an outright answer counts: "add milk, ok" is a request.
            found = [] if left else [role for role in found if role in _OUTRIGHT]
        verdicts += found
        rest += left
    whole = _spelt([term for clause in clauses for term in clause])
    if not verdicts and _CORRECTS.match(whole) and rest:
        verdicts = [Role.NO]
    if re.sub(r" (?:please|thanks|thank you)$", "", whole) in _ECHOES:
        return Answer("yes")
    kind = _weigh(verdicts)
    if kind is None or (kind == "yes" and Role.YES not in verdicts and _SECOND_THOUGHTS.search(_spelt(rest))):
        return None
    return Answer(kind, _typed(text, rest, clauses[-1][-1]), Role.YES in verdicts or Role.NO in verdicts)


def _weigh(verdicts: list[Role]) -> Kind | None:
    kinds = {_KINDS[role] for role in verdicts if role is not Role.ENOUGH}
    if "unsure" in kinds and not (verdicts[0] is Role.NO and Role.UNSURE not in verdicts):  # "no, maybe tomorrow"
        return "unsure"
    if kinds == {"yes"} and Role.ENOUGH in verdicts and verdicts[0] in (Role.OKAY, Role.ENOUGH):  # "ok, I'm good"
        return "yes" if Role.YES in verdicts else "unsure"
    if "no" in kinds or (verdicts and not kinds):
        return "no"
    return "yes" if kinds else None


def _read_clause(clause: list[_Term], answered: bool) -> tuple[list[Role], list[_Term]]:
    """The clause's verdicts, and the terms that say something else."""
    if _is_question(clause):
        return [], clause
    known = next((at for at, term in enumerate(clause) if term.role is Role.OTHER), len(clause))
    if known == len(clause):
        return _verdicts(clause), []
    for cut in range(known, 0, -1):
        if _ends_an_answer(clause, cut, answered):
            return _verdicts(clause[:cut]) + _asserted(clause[cut:]), clause[cut:]
    return _asserted(clause), clause


def _ends_an_answer(clause: list[_Term], cut: int, answered: bool) -> bool:
    """Whether a comma is missing before `cut`. "No", "good" and "right" may instead describe the next word."""
    last, following = clause[cut - 1], clause[cut].text.split()[0]
    if last.role is Role.YES or (last.role is Role.NO and last.text != "no"):
        return len(last.text) > 2 or following in OPENERS
    if last.role is Role.NO:
        return following in OPENERS or (not answered and (following.isdigit() or clause[cut].role is Role.FILLER))
    if following in AUXILIARIES and not _is_question(clause[cut:]):  # "that one is dearer"
        return last.role is Role.OKAY
    return last.role in (Role.OKAY, Role.GOOD, Role.BAD) and following in OPENERS


def _is_question(clause: list[_Term]) -> bool:
    first, second = [*(term.text for term in clause if term.text != "not"), "", ""][:2]
    if first in QUESTION_WORDS:
        return True
    asks = first in AUXILIARIES and second.partition(" ")[0] in SUBJECTS
    return asks and not re.fullmatch(
        r"(?:can|could|would|will) you (?:please )?do (?:so|that|it)( please)?", _spelt(clause)
    )


def _verdicts(terms: list[_Term]) -> list[Role]:
    """The roles that decide, once each negation is applied to the word that it governs."""
    found: list[Role] = []
    negation: _Term | None = None
    for at, term in enumerate(terms):
        if term.text in ("sure", "positive") and any(word.role is Role.NOT or word.text == "no" for word in terms[:at]):
            return [Role.UNSURE]  # "not exactly sure"
        if not negation and _DEMANDS.fullmatch(_spelt(terms[at : at + 2])):
            return found + [role for role in _verdicts(terms[at + 2 :]) if _KINDS[role] != "yes"]
        if term.role is Role.NOT or term.text in ("no", "nothing"):
            found.append(term.role)
            negation = term
        elif negation and term.role is Role.KNOW:
            found[-1], negation = Role.UNSURE, None
        elif negation and term.role is Role.BAD and negation.role is not Role.NO:
            # Only "not wrong" and "nothing is wrong": in "not that one wrong year" the two are separate refusals.
            between = terms[terms.index(negation) + 1 : at]
            found[-1] = Role.GOOD if all(word.text in ("is", "a", "too", "at", "all") for word in between) else Role.BAD
            negation = None
        elif negation and negation.role is not Role.NO and term.role in (Role.GOOD, Role.OKAY):
            found[-1], negation = Role.BAD, None
        elif term.role is Role.GOOD and found[-1:] == [Role.ENOUGH]:  # "that's all correct"
            found[-1] = Role.GOOD
        elif term.role in _KINDS:
            found.append(term.role)
            negation = None
    return found


def _asserted(clause: list[_Term]) -> list[Role]:
    """The verdict of a clause that also holds other words, as "I don't want a table" and "the date is wrong" do."""
    spelt = _spelt(clause)
    known = clause[: next((at for at, term in enumerate(clause) if term.role is Role.OTHER), len(clause))]
    opening = _verdicts(known)
    if doubts := [role for role in opening if _KINDS[role] == "unsure"]:
        return doubts
    if _is_question(clause):
        return []
    negated = next((known[at:] for at, term in enumerate(known) if term.role is Role.NOT), [])
    if _REFUSES.match(spelt) or any(term.role in (Role.WISH, Role.GOOD) for term in negated):
        return [Role.BAD]
    if opening == [Role.ENOUGH] and clause[0].text.startswith(("that", "nothing")):
        return opening
    if Role.BAD in opening and clause[0].text.split()[0] in SUBJECTS:
        return [Role.BAD]
    tail = clause[max((at for at, term in enumerate(clause) if term.role is Role.OTHER), default=0) + 1 :]
    closing = _verdicts(tail)
    if _JUDGES.match(spelt) and _JUDGES.match(f"the thing {_spelt(tail)}") and Role.NOT not in opening:
        return closing
    if _AGREES.match(spelt) and not closing:
        return [Role.GOOD]
    # "You got my order wrong" refuses, where "delete the wrong one" does not.
    blames = clause[0].text in ("but", "you", "that", "this", "it")
    return [role for role in closing if role is Role.UNSURE or (role is Role.BAD and blames)]


def _clauses(text: str, topics: Collection[str], roles: Mapping[str, Role]) -> Iterator[list[_Term]]:
    said: list[tuple[str, int, int]] = []
    for piece in _PIECE.finditer(text + "."):
        folded = [_EMOJI[piece[0]]] if piece[0] in _EMOJI else words(piece[0])
        if said and (piece["pause"] or (folded == ["but"] and said[-1][0] != "anything")):
            yield list(_terms(said, topics, roles))
            said = []
        said += [(part, *piece.span()) for word in folded for part in spell_out(word)]


def _terms(said: list[tuple[str, int, int]], topics: Collection[str], roles: Mapping[str, Role]) -> Iterator[_Term]:
    """The longest idiom at each point, or else the word."""
    at = 0
    while at < len(said):
        for end in range(min(at + LONGEST_IDIOM, len(said)), at, -1):
            phrase = " ".join(word for word, _, _ in said[at:end])
            if phrase in roles:
                break
        role = roles.get(phrase) or (Role.FILLER if phrase in topics else role_of(phrase))
        yield _Term(phrase, role, said[at][1], said[end - 1][2])
        at = end


def _spelt(terms: list[_Term]) -> str:
    return " ".join(term.text for term in terms)


def _typed(text: str, rest: list[_Term], last: _Term) -> str:
    if not rest:
        return ""
    end = len(text) if rest[-1] is last else rest[-1].end
    # An opening quote or a currency sign belongs to the first word.
    start = len(text[: rest[0].start].rstrip('"“(#$£€'))
    return text[start:end].strip()
