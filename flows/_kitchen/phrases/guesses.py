"""What a clause may ask for, when its verb is one that no rule knows. A guess is shown, and needs a yes.

Verbs are many, but what follows them is not: foods, and then where or when they go.
"""

import re
from collections.abc import Iterator
from datetime import date

from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.names import is_wholly_known
from turnchart.flows._kitchen.phrases.doubts import names_in
from turnchart.flows._kitchen.phrases.mood import inquires
from turnchart.flows._kitchen.phrases.writes import write
from turnchart.flows.parts import qualifiers

_LONGEST_VERB = 5
_LONGEST_CLAUSE = 200
_TELLS = re.compile(r"\b(?:had|ate|he|she|they|like|love|hate|always|usually|often|sometimes|from|of)\b|\w+n't", re.I)
_STARTS_A_NAME = re.compile(r"(?:the|an?|my|our|one|two|six|ten|\d\S*|\S{4,}|egg|cod|ham|jam|tea|oil)\b", re.I)
# What may follow the verb, and the request that it then is.
_SHAPES = [
    (re.compile(shape, re.I), request)
    for shape, request in (
        (r"(.+?) (?:out of|from) (.+?)(?: and)? (?:in ?to|to|in) (.+)", r"move \1 from \2 to \3"),
        (r"(.+?)(?: over| back| away| down| up)? (?:in ?to|on ?to|to|in|on) (.+)", r"put \1 in \2"),
        (r"(.+?) (?:off|from)(?: of)? (.+ list)", r"remove \1 from \2"),
        (r"(.+?) ((?:for|on|this|next|tomorrow)\b.*)", r"schedule \1 \2"),
    )
]


def guess(clause: str, today: date) -> list[Command] | None:
    if len(clause) > _LONGEST_CLAUSE or inquires(clause) or qualifiers(clause):
        return None
    return next(filter(None, (write(request, today) for request in _requests(clause))), None)


def _requests(clause: str) -> Iterator[str]:
    # An exclamation, or how it came about: "damn, out of tea", "I went out and got the milk".
    if aside := re.match(r"[^,]+, |(?:i|we)\b.+? (?:and|so) |\w+ (?=(?:undo|redo|i|we)\b)", clause, re.I):
        yield clause[aside.end() :]
    said = clause.split()
    for length in range(1, min(len(said), _LONGEST_VERB + 1)):
        verb, rest = " ".join(said[:length]), " ".join(said[length:])
        if _TELLS.search(verb):
            return
        for shape, request in _SHAPES if _STARTS_A_NAME.match(rest) else ():
            if (found := shape.fullmatch(rest)) and (names := names_in(found[1])) and all(map(is_wholly_known, names)):
                yield found.expand(request)
