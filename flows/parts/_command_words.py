"""The commands that every chart understands. A command is the whole message, less its polite filler."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS, words

_LONGEST = 200
_NO_EXTRA: Mapping[str, str] = MappingProxyType({})

LAST_CHANGE = (
    r"(?:(?:(?:the|my|that|this) )?(?:last |previous )?(?:change|edit|step|action|one|thing)|that|it|this"
    r"|what (?:i|you|we) (?:just )?did|(?:(?<=redo )|(?<=re-do )|(?<=apply ))what (?:i|you|we) (?:just )?undid)"
)
"""A pattern for what may follow "undo" or "redo". The verbs are each grammar's own, as "reverse" has other senses."""


def _phrases(text: str) -> frozenset[str]:
    """Phrases are compared without their spaces, so that "startover" and "re-start" count."""
    return frozenset("".join(phrase.split()) for phrase in text.split(","))


_TRIGGERS = {
    "start_over": """start, start over, restart, reset, fresh start, start again, begin again, start fresh,
        start afresh, start anew, start all over, start all over again, start over again, start from scratch,
        start again from scratch, start from the beginning, start from the top, back to the start,
        back to the beginning, go back to the start, go back to the beginning""",
    "cancel": """stop, cancel, never mind, nvm, quit, exit, forget it, forget that, forget about it, abort, halt,
        terminate, discontinue, shut up, shut down, shut off, be quiet, thats enough, that is enough, enough,
        silence, stop talking, quit talking, stop speaking, stop doing, scratch that, scrap that, call it off""",
    "go_back": """back, go back, undo, previous, previous step, step back, back up, take me back, back a step,
        back one step, go back a step, go back one step, go to the previous step, go back to the previous step""",
    "retry": """try again, retry, one more time, try that again, try it again, try once more, try one more time,
        try it once more, try that once more, try it one more time, try that one more time, do it again, do that again,
        once more, have another go, give it another go, give it another try""",
    "help": """help, help me, help me out, some help, instructions, show help, what can you do, how does this work,
        how does it work, how do i use this, how do i use you, how can i use you, what can i say, what can i do,
        what can i ask, what can i ask you, what can i ask you about, what can i type, what do you do,
        what else can you do, what can you help with, what can you help me with, how can you help,
        how can you help me, how can you assist me, what are my options, what are your capabilities,
        what are your features, what are your skills, what are you capable of, what are you able to do,
        what questions can you answer, what questions can i ask, what questions can i ask you, commands,
        what are the commands, list commands, list of commands, what can you answer, what do you know,
        what do i do, how do i use it, what can you tell me, what kinds of things can you do, what are you for""",
    "repeat": """repeat, repeat yourself, come again, pardon, pardon me, i beg your pardon, what was that,
        what did you say, what did you just say, what was the question, repeat what you said,
        repeat what you just said, i didnt catch that, i did not catch that,
        i didnt hear you, i did not hear you, i didnt hear that, i couldnt hear you, i missed that, i didnt get that,
        i didnt hear what you said, what was said, repeat what you just told me, replay""",
}
_COMMANDS = {phrase: command for command, phrases in _TRIGGERS.items() for phrase in _phrases(phrases)}
_COMMANDS |= {
    verb + what + again: "repeat"
    for verb in _phrases("say, speak, repeat, tell me, ask, ask me, hear, read")
    for what in _phrases(", it, that, this, the question")
    for again in _phrases("again, once again, once more, one more time, another time")
}
_BEFORE = _phrases(f"""{", ".join(POLITE_OPENINGS)}, im sorry, wait, let me, can i, could i, may i, i want, i need,
    id like, i would like, i just want, you to, you, to, a, thats enough, that is enough, thats all, that is all,
    i didnt catch that, i didnt hear you, i didnt get that, never mind""")
_AFTER = _phrases(f"{', '.join(POLITE_CLOSINGS)}, that, it, this, for now, immediately, instead, everything, all")
# "Cancel the last request" is about the conversation; "cancel the milk" is not.
_OBJECTS = frozenset(
    article + which + noun
    for article in ("", "the", "that", "this", "my", "your")
    for which in ("", "last", "current", "previous")
    for noun in _phrases("command, request, action, process, input, question, response, answer, message, conversation")
)
_NEGATIONS = _phrases("""dont, do not, not, never, no need, i dont want, i do not want, i dont need, i didnt say,
    i didnt mean, no dont, no do not, no i dont want, id rather not""")


def read_command(text: str, extra: Mapping[str, str] = _NO_EXTRA) -> str | None:
    """One of start_over, cancel, go_back, retry, help and repeat. `extra` maps more folded phrases to these."""
    return _command(_said(text), extra)


def is_negated_command(text: str, extra: Mapping[str, str] = _NO_EXTRA) -> bool:
    """Whether the message asks for a command not to run, as "don't start over" does."""
    return any(
        "".join(said[:length]) in _NEGATIONS and _command(said[length:], extra)
        for said in _trimmed(_said(text))
        for length in range(1, len(said))
    )


def _said(text: str) -> list[str]:
    said = words(text) if len(text.strip()) <= _LONGEST else []
    return said if len(said) <= 14 else []


def _command(said: list[str], extra: Mapping[str, str]) -> str | None:
    commands = _COMMANDS | {phrase.replace(" ", ""): command for phrase, command in extra.items()}
    return next(filter(None, (commands.get("".join(core)) for core in _trimmed(said))), None)


def _trimmed(said: list[str]) -> Iterator[list[str]]:
    """The message with more and more filler taken off its ends, since a trigger may itself hold filler."""
    starts, ends = [0], [len(said)]
    for at in range(1, len(said)):
        if any("".join(said[start:at]) in _BEFORE for start in starts):
            starts.append(at)
    for at in range(len(said) - 1, 0, -1):
        if any((tail := "".join(said[at:end])) in _AFTER or tail in _OBJECTS for end in ends):
            ends.append(at)
    return (said[start:end] for start in starts for end in ends if start < end)
