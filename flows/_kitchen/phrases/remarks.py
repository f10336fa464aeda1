"""Clauses that touch no data: constraints for recipes to come, signals about what was said, and courtesies."""

import re
from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

from turnchart.engine.text import CARDINAL, GREETINGS, POLITE_OPENINGS, fold, words
from turnchart.flows._kitchen.foods import is_protein
from turnchart.flows._kitchen.names import is_grocery, may_be_bought
from turnchart.flows._kitchen.phrases.clauses import LEAD
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.subdomains import subdomain_of
from turnchart.flows.parts import read_answer, read_command

Signal = Literal["reset", "reset_subdomain", "forget", "reject", "confirm", "courtesy", "refrain", "next"]

INSTEAD_OF = "instead of "
"""The key of a substitution is this and the food that it replaces."""

_RESET = re.compile(
    r"never ?mind|nvm|forget (?:everything|it all|all (?:of )?that)"
    r"|(?:clear|reset|forget|drop) (?:all |my |the )*constraints",
    re.I,
)
_RESET_PART = re.compile(
    rf"{LEAD}(?:reset|clear|forget|drop) (?:the |my |all )*(?:(.+) constraints|constraints (?:for|on) (.+))", re.I
)
_FORGET = re.compile(rf"{LEAD}(?:forget(?: about)?|scratch(?= (?:that|it)$)|drop(?= it$)) (.+)", re.I)
_REJECT = re.compile(r"(?:no,? )?(?:not|i don't (?:like|want)) (.+)", re.I)
_REFRAIN = re.compile(
    rf"{LEAD}(?:don't|dont|do not|never) (?:add|put|remove|delete|clear|change|save|take|tick|move|erase)\b.*"
    rf"|{LEAD}(?:don't|dont|do not)(?: do (?:it|that)| bother)?|no,? wait|wait,? no",
    re.I,
)
_NEXT = re.compile(
    r"(?:(?:ok|okay|and|done|so) )*(?:(?:what(?: ?s| is| comes| do i do)? )?(?:the )?(?:next|after that)(?: step)?"
    r"|then what|go on|continue)(?: please)?"
)
_COURTESY = re.compile(
    rf"(?:{'|'.join(GREETINGS)}|good night|cheers|bye|goodbye)(?: (?:there|alfred|a lot|so much|very much))?"
)
_INSTEAD = re.compile(r"\b(?:instead|actually|rather|switch|swap|change)\b", re.I)
_FOODS = r"(?P<value>[\w' -]{1,60}?(?:, (?!(?:no|for|in|but|make|use|under|please) )[\w' -]{1,60}?){0,6})"
_END = (
    r"(?=$|[,.;!?]| (?:please|instead|this time|tonight|today|for|in|on|but|though|with|that"
    r"|and (?:no|make|keep|use|add|show)|then)\b)"
)
_FOOD = r"(?:the |some )?(?P<%s>[\w' -]{1,40}?)"
_OLD, _NEW = _FOOD % "old", _FOOD % "new"
_SWAPS = [
    re.compile(rf"\b(?<!n't )(?<!not ){pattern}{_END}", re.I)
    for pattern in (
        rf"(?:use|using) {_NEW},? (?:instead of|in place of|rather than|not) {_OLD}",
        rf"(?:^|(?:have|try|prefer|want|like) )(?!.*\b(?:have|try|prefer|want|like) ){_NEW} "
        rf"(?:instead of|in place of|rather than) {_OLD}",
        rf"(?:swap|replace|switch)(?: out)? {_OLD} (?:for|with|to) {_NEW}",
        rf"(?:substitute|sub) {_NEW} for {_OLD}",
        rf"substitute {_OLD} with {_NEW}",
        rf"(?P<may_be_a_row>change) {_OLD} (?:to|for) {_NEW}",
    )
]
_FLAVORS = r"spicy|spicier|mild|milder|sweet|savou?ry|smoky|tangy|creamy|hot|garlicky|zesty"
_SORTS_OF_FOOD = r"dairy|meat|fish|seafood|gluten|lactose|nuts|pork|spicy|salads|dishes|recipes"
_CONSTRAINTS = [
    (key, re.compile(rf"\b(?:{pattern})", re.I))
    for key, pattern in {
        "avoid": (
            rf"(?:no(?! longer| need| thank|.* left$)(?!(?<=^no) more (?!.*(?:{_SORTS_OF_FOOD})))"
            r"|without(?: any)?|avoid|allergic to|nothing with|hold the|skip the"
            rf"|leave out(?: the)?"
            rf"|(?:don't|do not) (?:use|want)(?: any)?)(?: more)? {_FOODS}{_END}"
        ),
        "avoid ": r"(?:make (?:it|them) |keep it )?(?P<value>dairy|gluten|nut|egg|soy|meat|sugar|lactose)[ -]free\b",
        "use": (
            rf"(?<!n't )(?<!not )(?:use(?! up)|using|go with|(?:i'd |i would )rather have|(?:switch"
            rf"|change the protein|swap (?:it|that|the \w+)) "
            rf"(?:to|for)|(?:make|do|try) (?:it|that) with|^with|(?:sub|swap) in) (?:the "
            rf"|some )?{_FOODS}(?: instead of [\w ]+)?{_END}"
        ),
        "flavor": (
            rf"(?:(?:make|keep) (?:it|them|that) |something |^)(?:more |extra |really |a bit )?"
            rf"(?P<value>{_FLAVORS})\b"
        ),
        "diet": (
            r"(?:(?:make|keep) (?:it|them|that) |something |^)?"
            r"(?P<value>vegetarian|vegan|pescatarian|halal|kosher|keto|low[ -]carb)\b"
        ),
        "cuisine": (
            r"(?:make it |something |^)(?P<value>italian|thai|indian|mexican|chinese|japanese|french|greek|korean)\b"
        ),
        "time": (
            r"(?:(?:make|keep) it |something )?(?:in )?(?:under|less than|within|at most|in) "
            r"(?P<value>\d{1,3}) min\w*"
        ),
        "servings": (
            r"(?:make it )?(?:for (?=\w+ (?:people|persons|servings))|serves? |to serve )"
            rf"(?P<value>\d\d?|{CARDINAL})\b(?: people| persons| servings)?"
        ),
        "": r"(?P<value>(?:keep|make) it (?:simple|easy|quick|light|healthy|cheap))\b",
    }.items()
]
_FILLER = frozenset(
    words(
        f"{' '.join(POLITE_OPENINGS)} instead rather but id it this time tonight today for no something only on in that"
    )
)


@frozen
class Remark:
    signal: Signal | None = None
    about: str = ""
    """The phrase or the subdomain that the signal is about."""
    constraints: tuple[str, ...] = ()
    overrides: Mapping[str, str] = field(factory=dict)


def signal_in(clause: str) -> Remark | None:
    if (
        _RESET.fullmatch(re.sub(r"^(?:oh|ok|okay|actually|no),? | (?:that|then)$", "", clause, flags=re.I))
        or read_command(clause) == "start_over"
    ):
        return Remark("reset")
    if (part := _RESET_PART.fullmatch(clause)) and (subdomain := subdomain_of(part[1] or part[2])):
        return Remark("reset_subdomain", subdomain)
    if (forgotten := _FORGET.fullmatch(clause)) and "list" not in words(clause):
        return Remark("forget", forgotten[1])
    if (rejected := _REJECT.fullmatch(clause)) and is_pointer(rejected[1]):
        return Remark("reject", rejected[1])
    if _REFRAIN.fullmatch(clause):
        return Remark("refrain")
    if _NEXT.fullmatch(fold(clause)):
        return Remark("next")
    return Remark("courtesy") if _COURTESY.fullmatch(fold(clause)) else None


def answer_in(text: str) -> Remark | None:
    """A bare yes or no."""
    answer = read_answer(text)
    if answer is None or answer.rest or answer.kind == "unsure":
        return None
    return Remark("confirm") if answer.kind == "yes" else Remark("reject", "it")


def constraints_in(clause: str, *, replacing: bool) -> tuple[Remark, bool]:
    """The clause's constraints, and whether it says nothing else."""
    stated: list[tuple[str, str]] = []
    for swap in _SWAPS:
        if (found := swap.search(clause)) and is_grocery(found["old"]) and may_be_bought(found["new"]):
            old, new = found["old"].lower(), found["new"].lower()
            if "may_be_a_row" in swap.groupindex and not (is_protein(old) and is_protein(new)):
                continue
            stated += [*([("protein", new)] if is_protein(new) else []), (INSTEAD_OF + old, new)]
            clause = clause[: found.start()] + clause[found.end() :]
    for key, pattern in _CONSTRAINTS:
        while (found := pattern.search(clause)) and (
            pairs := _pairs(key.strip(), found["value"].lower(), found[0] == clause)
        ):
            stated += pairs
            clause = clause[: found.start()] + clause[found.end() :]
    replaced = {key: value for key, value in stated if replacing and key not in ("avoid", "")}
    added = tuple(f"{key}: {value}" if key else value for key, value in stated if key not in replaced)
    return Remark(constraints=added, overrides=replaced), bool(stated) and _FILLER.issuperset(words(clause))


def replaces(text: str) -> bool:
    return bool(_INSTEAD.search(text))


def _pairs(key: str, value: str, is_alone: bool) -> list[tuple[str, str]]:
    if key not in ("avoid", "use"):
        return [
            (key, {"spicier": "spicy", "milder": "mild"}.get(value, f"{value} minutes" if key == "time" else value))
        ]
    foods = re.split(r", | or | and ", value)
    # "No okra" is about food even if the lists lack it; "no idea" and "no problem" are not.
    is_plain = (
        is_alone
        and len(words(value)) <= 2
        and not re.search(r"\b(?:idea|problem|way|worries|clue|that|it|this|one|not|i|you|sir|is)\b", value)
    )
    if not is_plain and not all(is_grocery(food) or food in ("seafood", "lactose", "spicy food") for food in foods):
        return []
    return [(key if key == "avoid" else "protein" if is_protein(food) else "ingredient", food) for food in foods]
