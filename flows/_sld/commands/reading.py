"""A message as a list of commands, and whether all of it was read as those."""

import re
from functools import lru_cache
from itertools import groupby
from math import inf

from attrs import frozen

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, words
from turnchart.flows._sld.commands.changes import is_accessory
from turnchart.flows._sld.commands.grammar import VERBS, links, read_clause
from turnchart.flows._sld.commands.mentions import UNQUOTED, read_mention
from turnchart.flows._sld.commands.questions import read_listing, read_question, supposed
from turnchart.flows._sld.commands.ratings import with_digits
from turnchart.flows._sld.commands.values import Command
from turnchart.flows.parts import qualifiers, unread

LONGEST = 1000
MOST_COMMANDS = 30
_LONGEST_NAME = 5
_LONGEST_SEARCHED = 30

_SENTENCES = re.compile(rf"(?:; ?|(?<!avg)(?<!\bsq)(?<!\bno)[.!] |(?<=\?) ){UNQUOTED}", re.I)
_CLAUSES = re.compile(
    rf"(?:,? (?:and )?then |(?:,? and |, )(?=(?:also |please |finally )?(?:{VERBS}|what|how"
    rf"|tell me)\b(?![- ]?over\b))){UNQUOTED}",
    re.I,
)
_OPENING = re.compile(
    rf"(?:(?:{'|'.join(POLITE_OPENINGS)}|next|finally|first(?=,| (?:{VERBS}))|right|alright|great|good"
    r"|cheers)(?:,? |$))*",
    re.I,
)
_CLOSING = re.compile(rf"(?:,? (?:{'|'.join(POLITE_CLOSINGS)}|again|mate|cheers))+$", re.I)
_STATEMENT = re.compile(
    r"(.+?) (?:is|are|should be|(?:needs|has|wants|ought) to be|must be|will be|needs|should have|draws|takes) "
    r"(?:about |actually |really |now |rated (?:at )?)?(.+)",
    re.I,
)
_BEFORE_THE_VALUE = re.compile(r"(?::|,| -| =| to| at)? (?=[\d.]+ ?(?!(?:to|of|on|in|at) )[a-z])", re.I)
_MEASURE = re.compile(
    r"(?i)[\d.]+ (?!(?:i|we|it|is|if|as|so|and|or|but|for|on|in|at|to|because|since|when|later|maybe)\b)[a-z]"
)
# As in "call it a day" and "rename it to something sensible".
_NO_NAME = re.compile(r"(?:an? [a-z]|(?i:some|any|no)thing\b|(?i:whatever|you|quits)\b)")
# With one of these, the words that could be read are likely to be the opposite of what is wanted.
_REVERSING = {"not", "dont", "never", "no", "except", "but", "without", "didnt", "wont", "shouldnt", "cant", "wouldnt"}


@frozen
class Understood:
    commands: tuple[Command, ...] = ()
    text: str = ""
    """The commands alone, in words that read as them."""
    is_certain: bool = True
    """Whether they may run unasked: all of the message was read, or they change nothing."""


def read_commands(text: str) -> tuple[Command, ...]:
    """Empty unless they may run unasked."""
    understood = understand(text)
    return understood.commands if understood.is_certain else ()


@lru_cache(maxsize=8)
def understand(text: str) -> Understood:
    if len(text) > LONGEST:
        return Understood()
    text = re.sub(r"[“”]", '"', text).replace("’", "'")
    text = with_digits("; ".join(" ".join(line.split()) for line in text.splitlines() if line.strip()))
    parts = [part for sentence in _SENTENCES.split(text) for part in _sentence(sentence.strip())]
    commands = _last_first([command for part in parts for command in part.commands])
    if len(commands) > MOST_COMMANDS:
        return Understood()
    is_certain = all(part.is_certain for part in parts) or not any(command.changes for command in commands)
    if not is_certain and not any(it.changes and (it.is_plain or it.subject.kinds) for it in commands):
        return Understood()  # A verb alone does not show that the message is about the drawing.
    return Understood(commands, "; ".join(part.text for part in parts if part.commands), is_certain)


def _last_first(commands: list[Command]) -> tuple[Command, ...]:
    """To delete "bulb 1 and bulb 2" in that order would renumber them on the way, and take the third."""
    ordered: list[Command] = []
    for _, run in groupby(commands, lambda it: it.verb if it.verb in ("delete", "replace") else object()):
        own = list(run)
        numbered = iter(sorted((it for it in own if it.subject.position), key=_from_the_end))
        ordered += [next(numbered) if it.subject.position else it for it in own]
    return tuple(ordered)


def _from_the_end(command: Command) -> float:
    position = command.subject.position or 0
    return -inf if position < 0 else -position


def _sentence(sentence: str) -> list[Understood]:
    start, end = _opening(sentence), len(sentence.rstrip(" .!?"))
    is_asked = "?" in unread(sentence, (min(start, end), end))
    if (change := supposed(sentence[start:end])) and any(it.changes and it.is_plain for it in read_commands(change)):
        return [Understood((Command("suppose", change),), sentence)]
    clauses = [_CLOSING.sub("", clause[_opening(clause) :]) for clause in _CLAUSES.split(sentence[start:end])]
    if len(clauses) == 2 and (place := re.fullmatch(r"(?i)(?:on|in|at|for) (.+)", clauses[0])):
        clauses = [f"{clauses[1]} on {place[1]}"] if read_mention(place[1]).kinds else clauses
    return [_clause(link, is_asked) for clause in clauses if unread(clause) for link in links(clause)]


def _opening(text: str) -> int:
    return found.end() if (found := _OPENING.match(text)) else 0


def _clause(clause: str, is_asked: bool) -> Understood:
    commands = read_listing(clause) or read_clause(clause)
    is_read = bool(commands) and not any(map(_is_hedged, commands))
    if is_read and all(command.is_plain for command in commands):
        return Understood(
            tuple(commands), clause, not any(it.changes and (is_asked or _needs_asking(it)) for it in commands)
        )
    # Unknown words may be a label, which the project will tell. A new item has no such excuse.
    if is_read and not any(it.verb == "add" and it.subject.kinds and it.subject.words for it in commands):
        is_question = commands[0].verb == "add" and (asked := read_question(clause, is_asked))
        return Understood(tuple(asked if is_question else commands), clause, not is_asked)
    if within := _within(clause):
        return within
    if asked := read_question(clause, is_asked):
        return Understood(tuple(asked), clause)
    return Understood(tuple(commands), clause, not is_asked) if is_read else Understood(is_certain=False)


def _within(clause: str) -> Understood | None:
    """A change that the clause mentions among other words, or states as a fact."""
    said = clause.split()
    if _REVERSING & set(words(clause)) or len(said) > _LONGEST_SEARCHED:
        return None
    starts = (at for at, word in enumerate(said) if re.fullmatch(VERBS, word, re.I))
    # A number is never parted from the word after it, which may be its unit.
    ends = [at for at in range(len(said), 0, -1) if not _MEASURE.match(" ".join(said[at - 1 : at + 1]))]
    parts = [" ".join(said[at:end]).rstrip(",") for at in starts for end in ends if end > at + 1]
    parts = [part for part in parts if not re.search(r"(?i)(?<!\d) an?$| (?:the|for|of|with|in|at|to|and|\W+)$", part)]
    stated = [f"set {found[1]} to {found[2]}"] if (found := _STATEMENT.fullmatch(clause)) else []
    if found and re.search(r"(?i) (?:needs|should have) ", clause):
        stated.insert(0 if is_accessory(found[2]) else 1, f"add {found[2]} to {found[1]}")
    noted = ["set " + _BEFORE_THE_VALUE.sub(" to ", clause, count=1)]  # As in "main switch 125 A".
    for part in (*stated, *parts, *noted):
        commands = read_clause(part)
        if commands and all(it.changes and it.is_plain and it.names_a_part and not _is_hedged(it) for it in commands):
            return Understood(tuple(commands), part, is_certain=False)
    return None


def _is_hedged(command: Command) -> bool:
    """Whether words that were taken as a name hold a condition, or run on for too long to be one."""
    names = [command.values[key] for key in command.values if key.lower() in ("label", "name", "room", "note", "text")]
    bare = [name for name in names if f'"{name}"' not in command.text and f"'{name}'" not in command.text]
    if command.subject.kinds != ("Text",) and any(len(name.split()) > _LONGEST_NAME for name in bare):
        return True
    if command.subject.kinds != ("Text",) and any(map(_NO_NAME.match, bare)):
        return True
    return bool(qualifiers(" ".join([*command.subject.words, *command.target.words, *bare])))


def _needs_asking(command: Command) -> bool:
    subject = command.subject
    if command.text.lower() == "copy that":  # It more often means "understood".
        return True
    return command.verb in ("delete", "disconnect") and subject.many and not (subject.kinds or subject.recent)
