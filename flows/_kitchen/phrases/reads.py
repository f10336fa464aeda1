"""Clauses that ask to see something."""

import re
from datetime import date, timedelta

from turnchart.engine.text import words
from turnchart.flows._kitchen.commands import Command, Scope, Verb
from turnchart.flows._kitchen.foods import traits
from turnchart.flows._kitchen.names import is_a_name, is_grocery, items
from turnchart.flows._kitchen.phrases.clauses import LEAD, trimmed
from turnchart.flows._kitchen.phrases.days import take_span
from turnchart.flows._kitchen.phrases.doubts import names_foods
from turnchart.flows._kitchen.phrases.mood import inquires, may_ask_for_a_change
from turnchart.flows._kitchen.phrases.places import MARK, Place, locate_all, names_a_strange_list
from turnchart.flows._kitchen.phrases.pointers import is_pointer, is_pronoun
from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PREFERENCES, RECIPES, SHOPPING, TASKS

MEAL_TYPE = re.compile(r"(?:\b(?:for|as|at) )?\b(breakfast|lunch|dinner|supper|snack)\b", re.I)
SOON = 7

# The words of asking. Whatever else a question holds is what it asks about.
_FRAME = frozenset(
    words("""what whats which is are was were will be been there theres do does did have has had i we you ive weve id im
    me us my our your the a an any anything some all every everything on in at to of for from off out up back about with
    and or if whether that it them they please can could would kindly just now right currently already still yet left so
    far ever also tell show list read display give get got see check know hear look view open pull bring recite say let
    lets like want wanna need needs remind remember remembered put add added adding include includes included contain
    contains consist consists written write wrote listed down item items thing things stuff content contents many much
    how number count make made note sure big long empty coming somewhere anywhere kind kinds sort type actually ok okay
    hey hi then again find go over through saved stored available inside home house hand wondering wonder was one place
    placed forget forgot not am food full whole entire current planned confirm verify search appear mentioned present
    buy purchase today isnt arent doesnt dont when rundown details summary overview status information info total""")
)
_ASKS = re.compile(
    rf"{LEAD}(?:what|whats|which|how|is|are|was|were|do|does|did|have|has|am|will|where|any|anything|show|list|read"
    r"|display|tell|give|check|see|view|open|pull|bring|recite|hear|know|look|let|find|go|count|describe|name|print"
    r"|review|say|repeat|run|speak|remind|search|confirm|verify|get (?:me )?§|get an?|when|walk|access|wonder"
    r"|i'm wondering|i was wondering)\b(?<!§)"
    rf"|.*\b(?:what|read)\b|{LEAD}get (?:me )?§",
    re.I,
)
_YES_OR_NO = re.compile(
    r"(?:(?:hey|ok|so|and|please|actually|on §|in §),? )*(?:is|are|was|were|do|does|did|has|am|will(?! you)"
    r"|have(?= (?:i|we|you|any|got|.* been)\b))\b"
    r"|.+ (?:is|are) (?:on|in) §,? (?:right|correct|isn't it)"
    r"|.*\b(?:if|whether|how (?:many|much))\b|.*\b(?:check|search|look)\b.* for (?!me)",
    re.I,
)
NEEDS_THOUGHT = re.compile(
    r"\b(?:(?:can|could|should|shall|would) (?:i|we) (?:make|cook|bake|eat|use|do|add|put|remove|delete|buy|get)"
    r"|substitut\w+|instead of"
    r"|suggest\w*|recommend\w*|ideas?|healthy|healthiest|best|cheap\w*|cost|price|calories|why|enough|order(?:ed)?"
    r"|how (?:do|can|to|would|should)|goes with|compare)\b",
    re.I,
)
_I, _SHOW = (
    r"(?:i|we)",
    r"(?:show|open|display|view|see|read|pull up|bring up|find|get|give|look up|tell me about)(?: me)?",
)
_WHAT = r"(?:what|which)(?: ingredients| else| things)?"
_LACKS = r"(?:(?: am i| are we)(?: still)? (?:missing|lacking|short of)|(?: is|'s| are) missing| (?:do i|do we) lack)"
_WITHOUT_A_PLACE: list[tuple[Verb, str | None, str]] = [
    (
        "cookable",
        RECIPES,
        rf"(?:what|(?:what|which) recipes) (?:can|could|should|shall) {_I} (?:cook|make)"
        r"(?: (?:today|tonight|for dinner))?"
        rf"(?: (?:with|from) (?:what(?:'s| is| {_I} have| {_I}'ve got)(?: in (?:my|the) \w+)?"
        rf"|(?:my|the) (?:pantry|inventory|ingredients)))?",
    ),
    (
        "cookable",
        RECIPES,
        rf"(?:(?:what|which)(?: recipes| dishes| meals| else)? (?:can|could|should|shall) {_I}"
        rf"|(?:is there )?(?:any|some)thing (?:{_I} (?:can|could)|to)"
        r"|(?:(?:i|we|i'm|i've) )?(?:(?:(?:have |got )?no (?:idea|clue)|don'?t know|can'?t \w+|not sure) )?what to)"
        r" (?:cook|make|bake|eat|do(?= with))(?: tonight| today| for \w+)?"
        rf"(?: (?:with|from|using|out of) (?P<having>.+))?",
    ),
    (
        "explain",
        RECIPES,
        r"(?:(?:(?:i'm|we're) (?:going|about|ready) to |time to )?(?:cook|make)|start (?:cooking|making)"
        r"|(?:walk|talk|take) me through) (?P<dish>.+?)(?: tonight| today)?",
    ),
    (
        "missing",
        RECIPES,
        rf"{_WHAT}(?:{_LACKS}| (?:do|would|will) {_I} (?:still )?(?:need|(?:need|have) to (?:buy|get)))"
        r" (?:for|from|to make|to cook) (?!(?:the |my )?(?:store|shop|grocer|supermarket|market))(?P<name>.+)",
    ),
    ("missing", RECIPES, rf"{_WHAT}{_LACKS}"),
    (
        "missing",
        RECIPES,
        rf"(?:do {_I} have (?:everything|enough|(?:all )?the ingredients|what {_I} need) (?:for|to make)"
        rf"|(?:(?:am i|are we) missing|do {_I} need(?: to buy)?) anything(?: else)? (?:for|to make)"
        rf"|can {_I} (?:make|cook)) (?P<name>.+?)(?: with what(?: {_I} have| {_I}'ve got|'s in .+))?",
    ),
    ("missing", RECIPES, r"(?:is|are|will|would) (?P<having>.+?) (?:be )?enough (?:for|to make) (?P<name>.+)"),
    ("explain", RECIPES, r"what goes (?:in|into) (?P<dish>.+)|how (?:is|are) (?P<name>.+) (?:made|cooked)"),
    ("find", INVENTORY, r"(?:is|are) (?P<food>.+?) (?:all )?(?:finished|gone|used up)"),
    ("find", SHOPPING, rf"(?:did|have) {_I} (?:already )?(?:buy|bought|get|pick(?:ed)? up) (?P<bought>.+?)(?: yet)?"),
    ("explain", RECIPES, rf"how (?:do {_I}|do you|to|can {_I}) (?:make|cook|prepare) (?P<name>.+)"),
    (
        "find",
        RECIPES,
        rf"(?:{_SHOW}|what are|what's|what is|list) (?:the |my )?(?:recipe|ingredients|steps|instructions) "
        rf"(?:for|of|in) (?P<name>.+)",
    ),
    ("find", RECIPES, rf"(?:{_SHOW}|what's in|what is in) (?P<name>(?!an? ).+ recipe)"),
    ("search", RECIPES, rf"(?:do {_I} have|is there) (?:an?|any) (?P<name>recipe for .+|.+ recipe)"),
    (
        "show",
        TASKS,
        rf"what(?: else)? (?:do {_I} (?:still )?(?:have|need)(?: left)?|is left|is there|'s left|are the \w+) to "
        rf"(?:do|get done|be done)(?: today)?|what's left to do|know what i have to do",
    ),
    (
        "show",
        SHOPPING,
        rf"(?:(?:tell me|know) )?what(?: \w+)? (?:(?:do|did) )?{_I} (?:still )?"
        rf"(?:(?:need|have|plan|want) to (?:buy|get|pick up|purchase|shop for|go shopping for)\b.*"
        rf"|need(?: (?:at|from|for) the .+| when .*shopping)?)|what's left to buy"
        rf"|what (?:should {_I} (?:buy|get)|am i shopping for)",
    ),
    (
        "find",
        SHOPPING,
        rf"do {_I} (?:still )?need (?:to (?:buy|get|pick up|purchase) )?(?P<name>(?!to )[^,]+?)"
        rf"(?: (?:at|from) the .+)?",
    ),
    ("show", PREFERENCES, r"what am i allergic to|am i allergic to .+"),
    ("show", INVENTORY, rf"what(?: food)? (?:do {_I} have|have {_I} got)(?: (?:at home|on hand|left))?"),
    (
        "find",
        INVENTORY,
        rf"how (?:much|many) (?P<name>.+?) (?:do {_I} (?:still )?have|have {_I} got|(?:is|are)(?: there| left))"
        rf"(?: left)?",
    ),
    (
        "find",
        INVENTORY,
        rf"(?:do {_I} (?:still )?have|have {_I}(?: got| any)|(?:check|see|tell me) (?:if|whether) {_I} have"
        rf"|(?:am i|are we) (?:out of|low on)) (?P<name>(?!to |enough ).+)",
    ),
    ("find", INVENTORY, rf"{_I} (?:already have|have (?:enough|plenty of)) (?P<name>\S+(?: \S+){{0,2}})"),
    (
        "find",
        INVENTORY,
        r"(?:is there|are there|where(?: is| are|'s)|when (?:does|do)|any|got any) (?P<food>.+?)"
        r"(?: left| expire| go off)?",
    ),
    ("find", None, rf"(?:{_SHOW}|what's in|what is in|what about) (?P<pointer>.+)"),
    (
        "explain",
        None,
        r"(?:show|open|display|view|(?:bring|pull) up|what's in|what is in)(?: me)? "
        r"(?P<name>(?!an? |some |how |what )\S+(?: \S+){0,4})",
    ),
]
# An order that no rule for writes could read must not pass for a question.
_COMMANDS = re.compile(
    rf"^{LEAD}(?:add|put|make|create|start|write|place|include|buy|note|remove|delete|take)\b(?! a look)"
    rf"|\bnew \w* ?list\b|\b(?:be added|be put|room)\b"
    r"|\b(?:and|then|please|not|so),? (?:add|put|remove|delete|erase)\b",
    re.I,
)
_COOKS = re.compile(rf"{LEAD}(?:cook|make) (?!an? |some |me |it \w)(?P<dish>.+)", re.I)
_EXPIRING = re.compile(
    r"(?:what|anything|show|list|which|is)\b.*\b(?:expir\w+|going (?:off|bad)|use up)\b(?: soon| this week)?", re.I
)
_PLANNED = re.compile(
    r"what(?:'s|s| is| am i| are we| have (?:i|we))(?: (?:planned|cooking|eating|having|making)"
    r"| (?=for (?:breakfast|lunch|dinner|supper))) ?",
    re.I,
)
_COOKED = re.compile(r"what (?:did|have) (?:i|we) (?:cook|make|eat|cooked|made|eaten)(?: recently| lately)?", re.I)


def read(clause: str, today: date) -> list[Command] | None:
    places, marked = locate_all(clause)
    if (_COMMANDS.search(clause) and (places or not _COOKS.fullmatch(clause))) or (
        places and may_ask_for_a_change(clause)
    ):
        return None
    if _EXPIRING.fullmatch(clause):
        return [Command("show", INVENTORY, scope=Scope(until=(today + timedelta(SOON)).isoformat()))]
    for table, opening in ((MEALS, _PLANNED), (HISTORY, _COOKED)):
        if (found := opening.match(clause)) and (shown := _dated(table, clause[found.end() :], today)):
            return shown
    for verb, where, pattern in _WITHOUT_A_PLACE:
        if (not places or verb in ("cookable", "missing")) and (
            found := re.fullmatch(rf"{LEAD}(?:{pattern})", clause, re.I)
        ):
            named = {group: text for group, text in found.groupdict().items() if text}
            if ("food" in named and not is_grocery(named["food"])) or (
                "pointer" in named and not is_pointer(named["pointer"])
            ):
                continue
            if "dish" in named and not (is_pointer(named["dish"]) or is_a_name(named["dish"].removeprefix("the "))):
                continue
            if "bought" in named:
                return (
                    [Command(verb, where, trimmed(named["bought"], _FRAME), scope=Scope(done=True))]
                    if is_grocery(named["bought"])
                    else None
                )
            if "having" in named:
                foods = [] if is_pronoun(named["having"]) else items(named["having"])
                command = Command(verb, where, named.get("name", ""), {"having": foods})
                return [command] if not foods or names_foods(named["having"]) else None
            name = next(iter(named.values()), "that recipe" if verb == "missing" else "")
            return [Command(verb, where, name if where in (RECIPES, None) else trimmed(name, _FRAME))]
    if not places or NEEDS_THOUGHT.search(marked) or names_a_strange_list(marked):
        return None
    if not trimmed(marked, _FRAME):
        return [_show(place) for place in places]
    # A task may mention the fridge, so only the plainest place counts.
    if tasks := next((place for place in places if place.table == TASKS), None):
        return _about(tasks, clause.replace(tasks.words, MARK), today)
    return _about(places[0], marked, today) if len(places) == 1 else None


def _show(place: Place) -> Command:
    return Command("show", place.table, scope=Scope(location=place.shelf))


def _about(place: Place, marked: str, today: date) -> list[Command] | None:
    """A question that names one place, and something more."""
    if place.table in (MEALS, HISTORY):
        return _dated(place.table, marked, today)
    name = trimmed(marked, _FRAME)
    if place.table == RECIPES:
        if is_pointer(phrase := trimmed(marked.replace(MARK, place.words), _FRAME - {"the", "that", "all"})):
            return [Command("find", RECIPES, phrase)]
        name = re.sub(r"^(?:use|uses|using|containing) ", "", name)
        is_a_search = (_ASKS.match(marked) or marked.endswith(MARK)) and len(words(name)) <= 3
        return [Command("search", RECIPES, name)] if is_a_search and not _INVENTS.search(marked) else None
    if _YES_OR_NO.match(marked):
        return [Command("find", place.table, name, scope=Scope(location=place.shelf))]
    if not _ASKS.match(marked):
        return None
    if place.table == INVENTORY:
        return [Command("find", INVENTORY, name, scope=Scope(location=place.shelf))] if is_grocery(name) else None
    if place.table == SHOPPING and traits(name) and not inquires(marked):
        # "Find tea on my list" looks for it. "Run tea down my list" may mean anything.
        looks = re.match(rf"{LEAD}(?:find|check|confirm|verify|any|show)\b", marked, re.I)
        return [Command("find", SHOPPING, name)] if looks else None
    return [_show(place)]


_INVENTS = re.compile(r"\b(?:new|create|invent|write|draft|make|generate|give|some|two|three|\d+|without|no)\b", re.I)


def _dated(table: str, text: str, today: date) -> list[Command] | None:
    since, until, rest = take_span(text, today, past=table == HISTORY)
    meal_type = take_meal_type(rest)[0] if table == MEALS else None
    if trimmed(MEAL_TYPE.sub("", rest), _FRAME):
        return None
    if meal_type and not since:
        since = until = today.isoformat()
    return [Command("show", table, scope=Scope(since=since, until=until, meal_type=meal_type))]


def take_meal_type(text: str) -> tuple[str | None, str]:
    found = MEAL_TYPE.search(text)
    return (found[1].lower().replace("supper", "dinner"), MEAL_TYPE.sub("", text, 1).strip()) if found else (None, text)
