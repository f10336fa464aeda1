"""A message as a list of commands, and whether all of it was read as those."""

import re
from functools import lru_cache

from attrs import frozen

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, words
from turnchart.flows._sld.commands.grammar import VERBS, links, read_clause
from turnchart.flows._sld.commands.mentions import UNQUOTED
from turnchart.flows._sld.commands.questions import read_listing, read_question, supposed
from turnchart.flows._sld.commands.ratings import with_digits
from turnchart.flows._sld.commands.values import Command
from turnchart.flows.parts import unread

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
    r"(.+?) (?:is|are|should be|needs to be|has to be|must be|will be|needs|draws|takes) (?:about )?(.+)", re.I
)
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
    commands = tuple(command for part in parts for command in part.commands)
    if len(commands) > MOST_COMMANDS:
        return Understood()
    is_certain = all(part.is_certain for part in parts) or not any(command.changes for command in commands)
    if not is_certain and not any(it.changes and (it.is_plain or it.subject.kinds) for it in commands):
        return Understood()  # A verb alone does not show that the message is about the drawing.
    return Understood(commands, "; ".join(part.text for part in parts if part.commands), is_certain)


def _sentence(sentence: str) -> list[Understood]:
    start, end = _opening(sentence), len(sentence.rstrip(" .!?"))
    is_asked = "?" in unread(sentence, (min(start, end), end))
    if (change := supposed(sentence[start:end])) and any(it.changes and it.is_plain for it in read_commands(change)):
        return [Understood((Command("suppose", change),), sentence)]
    clauses = [_CLOSING.sub("", clause[_opening(clause) :]) for clause in _CLAUSES.split(sentence[start:end])]
    return [_clause(link, is_asked) for clause in clauses if unread(clause) for link in links(clause)]


def _opening(text: str) -> int:
    return found.end() if (found := _OPENING.match(text)) else 0


def _clause(clause: str, is_asked: bool) -> Understood:
    commands = read_listing(clause) or read_clause(clause)
    is_read = bool(commands) and not any(map(_is_hedged, commands))
    if is_read and all(command.is_plain for command in commands):
        return Understood(
            tuple(commands), clause, not any(it.changes and (is_asked or _is_sweeping(it)) for it in commands)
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
    parts = [" ".join(said[at:end]).rstrip(",") for at in starts for end in range(len(said), at + 1, -1)]
    parts = [part for part in parts if not re.search(r"(?i) (?:the|an?|for|of|with|in|at)$", part)]
    stated = [f"set {found[1]} to {found[2]}"] if (found := _STATEMENT.fullmatch(clause)) else []
    for part in (*stated, *parts):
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
    free = " ".join([*command.subject.words, *command.target.words, *bare])
    return any(unread(found.string, found) for found in re.finditer(r"(.+)", free))


def _is_sweeping(command: Command) -> bool:
    subject = command.subject
    return command.verb in ("delete", "disconnect") and subject.many and not (subject.kinds or subject.recent)
