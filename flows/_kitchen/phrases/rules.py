"""The vocabulary of the rules for writes, and how one is matched. `§` marks the place that a clause names."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any

from attrs import evolve, frozen

from turnchart.engine.text import words
from turnchart.flows._kitchen.commands import Command, Scope, Verb
from turnchart.flows._kitchen.phrases.clauses import LEAD
from turnchart.flows._kitchen.phrases.doubts import only_asks
from turnchart.flows._kitchen.phrases.places import MARK, Place, locate, names_a_strange_list
from turnchart.flows._kitchen.subdomains import SHOPPING, TASKS

ADD = (
    r"(?:re[ -]?)?(?:add|put|place|include|insert|append|write|jot|stick|throw|toss|pop|enter|note|tack|store"
    r"|(?<=also )list)"
)
REMOVE = (
    r"(?:remove|removing|delete|erase|drop|discard|eliminate|scratch|strike|cancel(?=.* (?:§|breakfast|lunch"
    r"|dinner))|trash|scrap|nix|ditch|omit"
    r"|exclude|get rid of|throw (?:away|out)|toss(?: out)?|bin|chuck"
    r"|(?:pull|lose)(?= (?!up |the items|everything|what).+ (?:off|from) §))"
)
CLEAR = r"(?:clear|empty|wipe|clean|blank|nuke|reset|purge)"
TICK = r"(?:tick|check|cross|mark)"
DONE = r"(?:bought|purchased|done|complete|completed|finished|ticked(?: off)?|checked(?: off)?|crossed off)"
IN = r"(?:on ?to|in ?to|to|on|in|for)"
ONTO = (
    rf"(?: (?:down|back))?(?: {IN}(?: the (?:end|top|bottom) of)?)? (?:§|(?<=on )(?:it|there)|(?<=to )it)"
    rf"(?P<after>,? .+)?"
)
FROM = r"(?: (?:(?:off|out) )?(?:from|off|of|on|in|for) (?:§|it|there))"
WE = (
    r"(?:i|we)(?:'ve| have|'m| am|'re| are|m|ve)?(?: (?:just|already|also|still|all|completely|totally|really"
    r"|now|finally))*"
)
_NOUN = (
    r"(?!(?:i|i'd|we|you|to|needs?|want|like|get|have|please|can|could|would|list|out|is|was|were|been|what"
    r"|anything|last|recently|confirm|verify)\b)\S+"
)
SUBJECT = rf"{_NOUN}(?: {_NOUN}){{0,5}}?"
EVERYTHING = re.compile(
    r"(?:everything|all|it all|all of it|the (?:whole )?lot|what(?:ever)?(?:'s|s| is)"
    r"|(?:all |every )?(?:of )?(?:the |my )?(?:items?|things|stuff|entries|contents|food)|)",
    re.I,
)
TICKED = re.compile(
    rf"(?:all |everything |anything )?(?:of )?(?:the |my )?"
    rf"(?:{DONE}(?: (?:items|things|stuff|ones|groceries|tasks|food))?"
    rf"|(?:what(?:ever)?|everything|all|things|items|stuff|groceries)(?: that)? (?:{WE} |is |that's )?(?:{DONE}|got))",
    re.I,
)
EDGES = frozenset(words("please also down back off out in on to onto from for of me and with"))
NO_ITEM = re.compile(
    r"^(?:together|up|away|(?:an? |the )?order)\b|\b(?:i|you|we|to|onto|is|are)\b(?![-'])|\bwhat|^(?:out|off)$"
    r"|\b(?:total|update|info|information|help|rundown|details?|summary|status|report|overview|count|advice)$"
    r"|\b(?:printout|copy)$|\blist of\b",
    re.I,
)
"""What stands where an item would in "I need an update on my list"."""
_PLAIN_VERB = r"(?:add|adding|put|putting|include|remove|removing|delete|erase|take|cross|tick)\b"
_SHUNNED = (
    r"gluten|wheat|grain|dairy|lactose|milk|egg|nut|peanut|sesame|soya?|corn|meat|pork|fish|shellfish|sugar|salt"
    r"|sodium|fat|oil|yeast|alcohol|caffeine"
)
DIET = rf"vegetarian|vegan|pescatarian|halal|kosher|keto|paleo|c[o]?eliac|\w+[ -]intolerant|(?:{_SHUNNED})[ -]free"
CUISINES = r"italian|thai|indian|mexican|chinese|japanese|french|greek|korean|spanish|vietnamese|turkish|lebanese"
_LOOSE_LEAD = (
    r"(?:(?!(?:did|does|do|have|has|had|what|whats|which|how|why|when|whether|who|should|not|never|know|tell|see"
    r"|check|was|were|already|said|thought|if(?! you)|is(?! it (?:possible|ok))|are(?! you able)|dont|didnt|cant"
    r"|wont|show|read|list|give|hear|things|items|stuff|everything|stop|without)\b|\w+n't)[\w']+,? ){1,10}?"
)


@frozen
class Said:
    """A clause that a pattern matched."""

    found: re.Match[str]
    place: Place | None
    today: date

    def __getitem__(self, group: str) -> str:
        """The group's text, with the place in its own words."""
        text = self.found.groupdict().get(group) or ""
        return text.replace(MARK, self.place.words if self.place else "").strip(' ,:"')

    @property
    def table(self) -> str | None:
        """That of the place, unless the place is only part of a name."""
        return self.place.table if self.place and MARK not in (self.found.groupdict().get("name") or "") else None

    def command(self, verb: Verb, table: str | None = None, **values: Any) -> list[Command]:
        shelf = self.place.shelf if self.place and self.table else None
        given = {column: value for column, value in values.items() if value is not None}
        return [Command(verb, table or self.table, self["name"], given, Scope(location=shelf))]


Rule = Callable[[Said], list[Command] | None]
Rules = list[tuple[str, Rule]]


def rule(rules: Rules, *patterns: str) -> Callable[[Rule], Rule]:
    """Rules are tried in the order in which they are declared."""

    def register(function: Rule) -> Rule:
        rules.extend((pattern, function) for pattern in patterns)
        return function

    return register


def doubted(commands: list[Command], if_: object = True) -> list[Command]:
    return [evolve(one, doubtful=True) for one in commands] if if_ else commands


def apply(rules: Rules, clause: str, today: date, *, loosely: bool) -> list[Command] | None:
    """`loosely` lets any words but those of a question or a refusal precede the verb, if the clause names a list."""
    place, marked = locate(clause)
    if names_a_strange_list(marked) or (loosely and not (place and place.table in (SHOPPING, TASKS))):
        return None
    if fronted := re.fullmatch(
        rf"(?:(?:on|to|for|in|from) )?§[,:]? ({LEAD}(?:{ADD}|{REMOVE}|i need) .+)", marked, re.I
    ):
        marked = f"{fronted[1]} on §"
    skipped = ""
    if loosely:
        if not (verb := re.match(rf"{_LOOSE_LEAD}(?<!\bthe )(?<!\ba )(?={_PLAIN_VERB})", marked, re.I)):
            return None
        skipped, marked = verb[0], marked[verb.end() :]
    for pattern, function in rules:
        found = _compiled(pattern).fullmatch(marked)
        if found and (commands := function(Said(found, place, today))):
            # In "I need tea on my list", the verb is one of the words of asking.
            verb_too = re.match(r"(?:need|want|like)\b|", marked[found.end("lead") :], re.I)
            return doubted(commands, not only_asks(skipped + found["lead"] + (verb_too[0] if verb_too else "")))
    return None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<lead>{LEAD})(?:{pattern})", re.I)
