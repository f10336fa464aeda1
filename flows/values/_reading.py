"""One message, shared among the slots of a form or a task."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from types import MappingProxyType
from typing import Any, Literal

from attrs import evolve, field, frozen

from turnchart.engine import Refusal, Turn
from turnchart.engine.text import words
from turnchart.flows.values._choices import Choice
from turnchart.flows.values._counts import share_lone_person
from turnchart.flows.values._gloss import gloss
from turnchart.flows.values._lexicon import FUNCTION, NEGATIONS, POLITE, QUESTION_WORDS, listed, stem, stems
from turnchart.flows.values._names import share_names
from turnchart.flows.values._phrases import quotations
from turnchart.flows.values._placing import share_mentions
from turnchart.flows.values._sentence import Sentence, sentence
from turnchart.flows.values._share import Share, Wanted
from turnchart.flows.values._switches import share_switches
from turnchart.flows.values._text import Text, is_titled

__all__ = ["Heard", "Wanted", "read_values"]

Aside = Literal["skip", "help", "question"]

_LONGEST = 5_000  # characters; a longer message is not searched, but a Text slot that was asked for takes it whole
_SKIP = re.compile(
    r"(?:(?:can|could) (?:i|we|you) |lets |ill |i want to |id like to )?(?:skip|pass(?: on)?)"
    r"(?: (?:it|this|that)(?: 1| question| field)?)?(?: for)?"
    r"|leave (?:it|this|that)(?: 1)?(?: blank| empty| out)?|next(?: question)?|none|nothing|n a|not applicable|unknown"
    r"|(?:i )?(?:dont|do not) (?:know|remember|care|have 1)|(?:i )?(?:cant|cannot) remember|dunno|idk"
    r"|(?:i have |ive )?(?:idea|preference|clue)|(?:im |i am )?not sure"
    r"|(?:it )?(?:doesnt|does not) matter|(?:id |i would )?not say"
)
_HELP = re.compile(
    r"help(?: me)?|i need help|huh|what|pardon|eh|why|meaning|like what|such as|for example"
    r"|what (?:do|did) (?:you|u) mean(?: by .*)?|what does .* mean|whats? (?:is )?(?:that|this)(?: for| mean)?"
    r"|what (?:should|do|can) i (?:put|say|type|write|enter|answer|choose)\b.*|what are (?:my|the) (?:options|choices)"
    r"|(?:(?:can|could) you )?(?:explain|clarify|elaborate|give (?:me )?an example)(?: that| this| it)?"
    r"|why do you (?:need|ask|want)\b.*|i (?:dont|do not) (?:understand|get it|follow)\b.*|im confused"
    r"|(?:im |i am )?not sure what you mean|i dont know what (?:you mean|that means|to put)"
)
_STALL = re.compile(
    r"(?:(?:hold|hang) on|wait|let me (?:think|see|check|look)|(?:just |give me )?(?:a|1) (?:moment|minute|sec|2th)"
    r"|(?:thats a )?good question|(?:many )?(?:thanks|thank you|cheers(?= ))(?: mate| a lot| (?:so|very) much)?"
    r"|sorry|hmm+|um+|uh+|er+m?| )+"
)
_NO_ANSWER = re.compile(
    r"(?:the )?same (?:\w+ )?as(?: \w+){1,5}|the usual|(?:its )?up to you"
    r"|wh\w+ever(?: you (?:think|like|want|say|prefer|recommend|suggest)(?: is)?(?: best)?)?|you (?:choose|decide|pick)"
    r"|(?:(?:it|that) )?depends(?: on .*)?|(?:im )?still (?:deciding|thinking)|surprise me|mine|no idea really"
    r"|(?:i )?(?:dont know|cant remember|dont remember) (?:wh\w+|its|the|yet)\b.*"
)
_LIGHT = stems("want need like love prefer make put use go get take say think mean meant change call name let try set")
_WEIGHTY = NEGATIONS | QUESTION_WORDS | listed("but or if before after than more less later earlier")


@frozen
class Heard:
    """What one message gave."""

    values: Mapping[str, Any] = field(factory=dict)
    """By slot. One that was filled already is here if the message corrects it."""
    problems: Mapping[str, Refusal] = field(factory=dict)
    """By slot: why what was meant for it cannot be used."""
    unread: tuple[str, ...] = ()
    """The words, folded, that gave nothing and could matter."""
    aside: Aside | None = None
    """What the message is, if it is no answer."""
    guessed: bool = False
    """Whether a Text slot took words only because it was asked for. They may be a command or another request."""
    _unused: frozenset[str] = field(default=frozenset(), eq=False, repr=False)
    """Every word that gave nothing, however slight."""


def read_values(
    text: str,
    wanted: Sequence[Wanted],
    *,
    today: date,
    asked: str | None = None,
    values: Mapping[str, Any] = MappingProxyType({}),
    topic: str = "",
    turn: Turn | None = None,
) -> Heard:
    """The values that `text` gives to the `wanted` slots. A value may be missed, but one in doubt is never given.

    `asked` names the slot whose question is on screen, and `values` are those so far. `topic` says what the slots are
    for: its words are not taken for names. With a `turn`, its locale's words count too.
    """
    if turn and turn.locale != "en":
        read = partial(read_values, today=today, asked=asked, values=values, topic=topic)
        return _read_in_locale(turn, text, [_translated(turn, slot) for slot in wanted], asked, read)
    slot = next((slot for slot in wanted if slot.name == asked), None)
    if len(text) > _LONGEST:
        takes_it = slot and isinstance(slot.kind, Text) and text.strip()
        return _whole(slot, text) if slot and takes_it else Heard(unread=tuple(words(text)))
    said = sentence(text)
    share = Share(said, wanted, today, slot, values, topic)
    aside = _aside(said)
    if aside and (slot is None or isinstance(slot.kind, Text) or len(said) > 2):
        return Heard(aside=aside)
    if _STALL.fullmatch(" ".join(word for word in said.words[:12] if word.isalnum())) and not said.is_capital(1):
        return Heard(unread=tuple(words(text)))
    if slot and share.asks_for_text and slot._profile.sort == "note" and said:
        return Heard(aside="question") if share.stance[0] == "asked" else _whole(slot, text)
    evades = share.asks_for_text and "," not in said.words and _NO_ANSWER.fullmatch(said.after(0, 16).rstrip(" .!"))
    if evades and not is_titled(said, 0, len(said)):
        return Heard(unread=tuple(words(text)))
    share_mentions(share)
    share_lone_person(share)
    share_switches(share)
    share_names(share)
    if slot and share.asks_for_text and slot._profile.sort is None and _is_prose(share, slot):
        return _whole(slot, text)
    if share.values or share.problems:
        aside = None
    elif not aside and ("asked" in share.stance or said[len(said) - 1] == "?"):
        aside = "question"
    unused = frozenset(words(" ".join(said.typed(at) for at in range(len(said)) if at not in share.used)))
    return Heard(share.values, share.problems, _unread(share), aside, share.guessed, unused)


def _read_in_locale(
    turn: Turn, text: str, wanted: Sequence[Wanted], asked: str | None, read: Callable[[str, Sequence[Wanted]], Heard]
) -> Heard:
    kept = {word for slot in wanted if isinstance(slot.kind, Choice) for name in slot.kind._names for word in name}
    english = gloss(text, turn.locale, kept | {f"{word}s" for word in kept})
    heard = read(english.text, wanted)
    free = {slot.name for slot in wanted if isinstance(slot.kind, Text)}
    values = {name: english.as_typed(it) if name in free else it for name, it in heard.values.items()}
    # A small word may cut a name in two, as in "Weingut am Stein", or point it at another slot.
    is_cut = heard.unread or values.keys() != {asked}
    if asked in free and values and values.keys() <= free and is_cut and _WEIGHTY.isdisjoint(heard.unread):
        return read(text, wanted) if asked not in values or len(values) == 1 else evolve(heard, values=values)
    return evolve(heard, values=values)


def _translated(turn: Turn, slot: Wanted) -> Wanted:
    kind = slot.kind
    if type(kind) is Choice:
        synonyms = {option: [turn.translate(option)] for option in kind.options}
        for name, option in kind._names.items():
            synonyms[option].append(" ".join(name))
        kind = Choice(*kind.options, synonyms=synonyms)
    return Wanted(slot.name, kind, f"{slot.about} {turn.translate(slot.about)}")


def _whole(slot: Wanted, text: str) -> Heard:
    text = text.strip()
    quoted = text[0] + text[-1] in ('""', "“”") and text[1:-1].strip() and text[0] not in text[1:-1]
    return Heard({slot.name: " ".join((text[1:-1] if quoted else text).split())}, guessed=not quoted)


def _is_prose(share: Share, asked: Wanted) -> bool:
    """Whether picking values out of an answer, for a slot of no known sort, would lose some of what it says."""
    said = share.said
    if not said or share.labelled or share.stance[0] == "asked" or said[0] == "not" or asked.name in share.problems:
        return False
    left = [place for place in range(len(said)) if place not in share.used and share.stance[place] != "asked"]
    if not share.values and not share.problems:
        return not (share.set_aside and all(place in share.set_aside or share.is_plain(place) for place in left))
    if denied := [place for place in left if share.stance[place] == "denied" and place not in share.set_aside]:
        return len(said) - denied[0] > 2  # "ana, not bob" is an answer and its contrast
    return any(not (share.is_plain(place) or said.is_capital(place) or place in share.set_aside) for place in left)


def _aside(said: Sentence) -> Aside | None:
    if len(said) > 16 or any(quotations(said)):
        return None
    plain = " ".join(word for word in said.words if word.isalnum() and word not in POLITE)
    if _HELP.fullmatch(plain) or said.words == ["?"]:
        return "help"
    return (
        "skip"
        if _SKIP.fullmatch(plain) and (plain not in ("idea", "preference", "clue") or "no" in said.words)
        else None
    )


def _unread(share: Share) -> tuple[str, ...]:
    said = share.said
    # In "Tuesday, not Monday" the denial has been understood.
    settled = {place for place in share.set_aside if share.stance[place] == "denied" and share.values}
    settled |= {place - back for place in settled for back in (1, 2, 3) if said[place - back] in FUNCTION}
    unread = []
    for place, word in enumerate(said.words):
        if place in share.used or place in settled:
            continue
        if (
            word in _WEIGHTY
            or place in share.set_aside
            or not (word in FUNCTION or stem(word) in _LIGHT or stem(word) in share.known)
        ):
            unread += words(said.typed(place))
    return tuple(unread)
