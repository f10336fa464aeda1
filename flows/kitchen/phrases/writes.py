"""Clauses that ask for a change. Each rule is a pattern, and a function from its match to commands, or to None."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from attrs import frozen

from turnchart.engine.text import fold, words
from turnchart.flows.kitchen.amounts import read_item
from turnchart.flows.kitchen.commands import Command, Scope, Verb
from turnchart.flows.kitchen.foods import is_grocery
from turnchart.flows.kitchen.phrases.clauses import LEAD, items, trimmed
from turnchart.flows.kitchen.phrases.days import DAY, read_day, take_day, take_span
from turnchart.flows.kitchen.phrases.places import MARK, Place, locate, names_a_strange_list
from turnchart.flows.kitchen.phrases.pointers import is_pointer
from turnchart.flows.kitchen.phrases.reads import take_meal_type
from turnchart.flows.kitchen.subdomains import HISTORY, INVENTORY, MEALS, PREFERENCES, RECIPES, SHOPPING, TASKS

_ADD = r"(?:re[ -]?)?(?:add|put|place|include|insert|append|write|jot|stick|throw|toss|pop|enter|note|tack|store|list(?! (?:out|all|every|what|the|my|off|items|§)))"
_REMOVE = r"(?:remove|removing|delete|erase|drop|discard|eliminate|scratch|strike|cancel(?=.* §)|trash|nix|ditch|omit|exclude|get rid of|throw (?:away|out)|toss(?: out)?|bin)"
_CLEAR = r"(?:clear|empty|wipe|clean|blank|nuke|reset|purge)"
_TICK = r"(?:tick|check|cross|mark)"
_DONE = r"(?:bought|purchased|done|complete|completed|finished|ticked(?: off)?|checked(?: off)?|crossed off)"
_IN = r"(?:on ?to|in ?to|to|on|in|for)"
_ONTO = rf"(?: (?:down|back))?(?: {_IN}(?: the (?:end|top|bottom) of)?)? (?:§|(?<=on )(?:it|there)|(?<=to )it)(?P<after> .+)?"
_FROM = r"(?: (?:(?:off|out) )?(?:from|off|of|on|in|for) (?:§|it|there))"
_I = r"(?:i|we)(?:'ve| have|'m| am|'re| are|m|ve)?(?: (?:just|already|also|still|all|almost|nearly|completely|really|now))*"
_EVERYTHING = re.compile(r"(?:everything|all|it all|(?:all |every )?(?:of )?(?:the |my )?(?:items?|things|stuff|entries|contents|food)|)", re.I)
_TICKED = re.compile(
    rf"(?:all |everything |anything )?(?:of )?(?:the |my )?(?:{_DONE}(?: (?:items|things|stuff|ones|groceries|tasks|food))?"
    rf"|(?:what(?:ever)?|everything|all|things|items|stuff|groceries)(?: that)? (?:{_I} |is |that's )?(?:{_DONE}|got))",
    re.I,
)
_EDGES = frozenset(words("please also down back off out in on to onto from for of me and with"))
_LOOSE_LEAD = r"(?:(?!(?:did|does|do|have|has|had|what|whats|which|how|why|when|whether|who|should|not|never|know|tell|see|check|was|were|already|said|thought|if(?! you)|is(?! it (?:possible|ok))|are(?! you able)|dont|didnt|cant|wont|show|read|list|give|hear|things|items|stuff|everything|stop|without)\b|\w+n't)[\w']+,? ){1,10}?"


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
_RULES: list[tuple[str, Rule]] = []


def rule(*patterns: str) -> Callable[[Rule], Rule]:
    """Rules are tried in the order of this file."""

    def register(function: Rule) -> Rule:
        _RULES.extend((pattern, function) for pattern in patterns)
        return function

    return register


def write(clause: str, today: date, *, loosely: bool = False) -> list[Command] | None:
    """`loosely` lets any words but those of a question or a refusal precede the verb, if the clause names a list."""
    place, marked = locate(clause)
    if names_a_strange_list(marked) or (loosely and not (place and place.table in (SHOPPING, TASKS))):
        return None
    if fronted := re.fullmatch(rf"(?:(?:on|to|for|in|from) )?§[,:]? ({LEAD}(?:{_ADD}|{_REMOVE}|i need) .+)", marked, re.I):
        marked = f"{fronted[1]} on §"
    if loosely:
        verb = re.match(rf"{_LOOSE_LEAD}(?=(?:{_ADD}|{_REMOVE}|{_TICK}|take|adding|putting|removing)\b)", marked, re.I)
        marked = marked[verb.end() :] if verb else ""
    for pattern, function in _RULES:
        found = re.fullmatch(rf"{LEAD}(?:{pattern})", marked, re.I)
        if found and (commands := function(Said(found, place, today))):
            return commands
    return None


@rule(
    rf"(?:{_ADD}|get|buy|shop for) (?:all )?(?:of )?(?:the |any |my )?(?:missing (?:ingredients?|items|things|stuff)|ingredients|what(?:ever)?(?:'s| is| i'm| i am| we're) missing|(?:what(?:ever)?|everything|ingredients|things) (?:i|we) (?:need|don't have|lack))(?: (?:needed )?(?:for|from|of|in|to make) (?P<name>.+?))?(?: {_IN} §)?",
    rf"{_ADD} (?P<name>.+?)(?:'s|(?<=it)s|(?= missing))(?: missing)? ingredients(?: {_IN} §)?",
    rf"{_ADD} (?:the )?(?:missing )?ingredients {_IN} § for (?P<name>.+)",
    r"(?:shop|(?:make|create|build) §) for (?P<name>.+)",
)
def _shop_for(said: Said) -> list[Command] | None:
    is_for_the_list = said.table in (None, SHOPPING) and not locate(said["name"])[0]
    return [Command("shop_for", RECIPES, said["name"] or "that recipe")] if is_for_the_list else None


@rule(r"(?:put away|unpack) (?P<name>.+)", r"put (?P<name>.+) away")
def _unpack(said: Said) -> list[Command] | None:
    is_all = _TICKED.fullmatch(said["name"]) or _EVERYTHING.fullmatch(said["name"]) or re.search("groceries|shopping", said["name"])
    return [Command("put_away", SHOPPING)] if is_all else None


@rule(r"(?P<verb>move|transfer|put|add) (?P<name>.+?)(?: (?:from|off|on|out of) (?P<source>.+?))? (?:in ?to|to|in) (?P<target>.+)")
def _move(said: Said) -> list[Command] | None:
    (source, _), (target, rest), name = locate(said["source"]), locate(said["target"]), said["name"]
    if not target or target.table != INVENTORY or rest != MARK or bool(source) != bool(said["source"]):
        return None
    values = {"location": target.location} if target.location else {}
    if _TICKED.fullmatch(name) or re.fullmatch(r"(?:the |my )?(?:groceries|shopping)", name, re.I):
        return [Command("put_away", SHOPPING, values=values)]
    if source and source.table == SHOPPING:
        return [Command("put_away", SHOPPING, name, values)]
    is_a_move = source or said["verb"].lower() in ("move", "transfer")
    return [Command("put_away", None, name, values, Scope(location=source.shelf if source else None))] if is_a_move else None


@rule(rf"{_I} (?:no longer|not) allergic to (?P<name>.+)", rf"{_I} no longer (?:a )?(?P<diet>\S+(?: free)?)")
def _lift_restriction(said: Said) -> list[Command] | None:
    return [Command("unprefer", PREFERENCES, said["name"] or said["diet"])]


_DIET = r"vegetarian|vegan|pescatarian|halal|kosher|keto|paleo|c[o]?eliac|\w+[ -](?:free|intolerant)"
_CUISINES = r"italian|thai|indian|mexican|chinese|japanese|french|greek|korean|spanish|vietnamese|turkish|lebanese"


@rule(
    rf"(?:that )?{_I} allergic to (?P<allergies>.+)|{_I} (?:got )?an? (?P<allergies_>.+) allergy",
    rf"(?:that )?{_I} (?:an? |gone |going )?(?P<dietary_restrictions>{_DIET})",
    rf"{_I} (?:don't like|do not like|dislike|hate|can't stand) (?P<disliked_ingredients>.+)",
    rf"{_I} (?:love|like) (?P<favorite_cuisines>{_CUISINES})(?: food| cooking| cuisine)?",
    rf"{_I} (?:an? )?(?P<cooking_skill_level>beginner|intermediate|advanced)(?: cook)?",
    r"(?:set|change) my (?:cooking )?skill(?: level)? to (?P<cooking_skill_level>\w+)",
    rf"{_I} (?:own |got )?an? (?P<available_equipment>air fryer|slow cooker|pressure cooker|instant pot|blender|wok|microwave|food processor|rice cooker|stand mixer)",
)
def _prefer(said: Said) -> list[Command] | None:
    column = said.found.lastgroup or ""
    names = items(said[column].lower())
    if column == "disliked_ingredients" and not all(map(is_grocery, names)):
        return None
    return [Command("prefer", PREFERENCES, name, {"column": column.rstrip("_")}) for name in names]


@rule(r"(?:update|change|edit|set) §")
def _edit_what(said: Said) -> list[Command] | None:
    return said.command("change")


@rule(r"(?:save|keep(?= (?:it|this|that|them|the \w+ (?:one|recipe))$)) (?P<name>.+?)(?: (?:to|in) §| for later)?", r"save")
def _save(said: Said) -> list[Command] | None:
    if said.table in (SHOPPING, TASKS):
        return said.command("add")
    return [Command("save", RECIPES, said["name"] or "it")]


@rule(
    rf"(?:untick|uncheck|unmark|uncross|reopen) (?P<name>.+?){_FROM}?",
    rf"mark (?P<name>.+?) (?:as )?(?:not |un)(?:{_DONE}){_FROM}?",
)
def _untick(said: Said) -> list[Command] | None:
    return said.command("untick")


@rule(
    rf"(?:{_TICK} off|cross out|tick(?!.* off\b)|complete|finish) (?P<name>.+?){_FROM}?",
    rf"{_TICK} (?P<name>.+?) (?:off|(?<!check )out)(?: §|{_FROM})?",
    rf"(?:mark|set) (?P<name>.+?){_FROM}? (?:as |to )?{_DONE}{_FROM}?",
)
def _tick(said: Said) -> list[Command] | None:
    is_all = _EVERYTHING.fullmatch(said["name"]) or said.found["name"] in (MARK, f"all {MARK}")
    return [Command("tick", said.place.table if said.place else SHOPPING)] if is_all else said.command("tick")


@rule(rf"{_I} (?:bought|purchased|picked up|(?<!'ve )(?<!have )got) (?P<name>.+?){_FROM}?")
def _buy(said: Said) -> list[Command] | None:
    if _EVERYTHING.fullmatch(said["name"]):
        return [Command("tick", SHOPPING)]
    return said.command("buy", SHOPPING) if said.table in (None, SHOPPING) else None


@rule(
    rf"(?:{_CLEAR}|{_REMOVE})(?: out| off| up)? §",
    r"(?:make|make sure) § (?:is )?(?:completely |totally )?(?:blank|empty|clear|cleared)",
    rf"(?:{_CLEAR}|{_REMOVE})(?: out)? all(?: of)? §",
)
def _clear(said: Said) -> list[Command] | None:
    return said.command("clear")


@rule(
    rf"(?:{_REMOVE}|(?:take|knock) (?:off|out|away)|clear(?: out| off)?(?=.* §|.*\b{_DONE})|forget(?: about)?(?=.* §)) (?P<name>.+?)(?:{_FROM}(?P<after> .+)?)?",
    rf"(?:take|get|knock|pull|wipe|{_CLEAR}) (?P<name>.+?)(?: (?:off|out|from|removed|deleted)(?: of| from)? §| off(?: of)?(?: it| there)?)",
    rf"{_CLEAR} (?P<name>.+?){_FROM}",
    r"(?:update|amend|edit) § (?:by removing|by deleting|to remove) (?P<name>.+)",
    rf"(?:{_I} (?:need|want)|like|have|can) (?P<name>.+?) (?:to be |be )?(?:removed|deleted|erased|taken off|taken|off)(?: §|{_FROM})",
    rf"{_I} (?:no longer|don't|do not|dont) (?:need|want)(?: to (?:buy|get))? (?P<name>.+?){_FROM}",
)
def _remove(said: Said) -> list[Command] | None:
    name = said["name"]
    if re.search(r"\blists?\b", name, re.I):
        return None
    if _TICKED.fullmatch(name):
        return [Command("clear", TASKS if "task" in name else said.table or SHOPPING, scope=Scope(done=True))]
    if said.table == PREFERENCES:
        return said.command("unprefer")
    since, until, rest = take_span(f"{name} {said['after']}".strip(), said.today, past=said.table == HISTORY)
    meal_type, rest = take_meal_type(rest)
    if said.table in (MEALS, HISTORY) or (said.table is None and since and not trimmed(rest, _EDGES | {"the", "my", "meal", "meals", "plan"})):
        scope = Scope(since=since, until=until, meal_type=meal_type)
        rest = trimmed(rest, _EDGES | {"the", "my", "meal", "meals", "plan"})
        return [Command("clear" if _EVERYTHING.fullmatch(rest) and not meal_type else "remove", said.table or MEALS, "" if _EVERYTHING.fullmatch(rest) else rest, scope=scope)]
    if said["after"] and not since:
        return None
    if said.table and _EVERYTHING.fullmatch(name) and not re.fullmatch(r"(?:the )?item", name, re.I):
        return [Command("clear", said.table, scope=Scope(location=said.place.shelf if said.place else None))]
    if said.table in (None, INVENTORY, SHOPPING) and not is_pointer(name) and read_item(name).quantity and read_item(name).name:
        return said.command("use")
    return said.command("remove")


@rule(rf"{_I} (?:no longer|don't|do not|dont) need(?: to (?:buy|get))? (?P<name>.+)")
def _need_no_more(said: Said) -> list[Command] | None:
    return said.command("remove", SHOPPING)


@rule(rf"{_I} (?:used up|used|ate|eaten|drank|finished(?: off)?|threw (?:out|away)) (?:all (?:of )?|the (?:last|rest) of )?(?P<name>.+?){_FROM}?")
def _use(said: Said) -> list[Command] | None:
    if read_item(said["name"]).quantity:
        return said.command("use", INVENTORY)
    if not re.search(r"\b(?:used up|finished|threw|all|last|rest)\b", said.found[0], re.I):
        return None
    return said.command("remove", INVENTORY) if is_grocery(said["name"]) else said.command("tick", TASKS)


@rule(
    rf"(?:log (?:that )?)?{_I} (?:cooked|made) (?P<name>.+?)(?:,? (?:and )?(?:it was |give it )?(?P<rating>\d)(?: stars?|/5| out of 5))?",
    r"rate (?P<name>.+?) (?P<rating>\d)(?: stars?|/5| out of 5)?",
)
def _log(said: Said) -> list[Command] | None:
    day, name = take_day(said["name"], said.today, past=True)
    values = {"cooked_at": day or said.today.isoformat(), "rating": int(said["rating"]) if said["rating"] else None}
    return [Command("log", RECIPES, take_meal_type(name)[1], values)]


@rule(
    rf"(?:replace|swap|switch|substitute)(?: out)? (?P<name>.+?){_FROM}? (?:with|for) (?P<new>.+?){_FROM}?",
    rf"instead of (?P<name>.+?),? {_ADD} (?P<new>.+?) {_IN} §",
    rf"{_ADD} (?P<new>.+?) {_IN} § (?:instead|in place) of (?P<name>.+)",
    rf"{_ADD} (?P<new>.+?) (?:instead|in place) of (?P<name>.+) {_IN} §",
)
def _replace(said: Said) -> list[Command] | None:
    return [*said.command("remove"), Command("add", said.table, said["new"])] if said.table in (SHOPPING, TASKS) else None


@rule(rf"(?P<name>(?:\S+ ){{1,4}}?)(?:expires?|goes off|is good until)(?: on)? (?P<day>{DAY})")
def _expire(said: Said) -> list[Command] | None:
    return said.command("change", INVENTORY, expiry_date=read_day(said["day"], said.today).isoformat())


@rule(
    rf"(?P<verb>change|set|update|rename|move|increase|reduce|decrease|correct|reschedule) (?:the )?(?:(?:quantity|amount|number) of |(?P<expiry>expiry(?: date)? (?:of|for|on) ))?(?P<name>.+?)(?: quantity| amount)?{_FROM}? to (?P<new>.+?){_FROM}?",
    r"(?P<verb>make) (?P<name>it|that) (?P<new>\S+(?: \S+)?)",
)
def _change(said: Said) -> list[Command] | None:
    amount, verb = read_item(said["new"]), said["verb"].lower()
    name = said["name"] if not re.fullmatch(r"\w+ (?:ones?|recipe|item|task)", said["name"]) else f"the {said['name']}"
    if verb != "rename" and amount.quantity is not None and fold(amount.name) in ("", fold(name)):
        values: dict[str, Any] = {"quantity": amount.quantity, "unit": amount.unit}
    elif verb != "rename" and re.fullmatch(DAY, said["new"], re.I):
        values = {"day": read_day(said["new"], said.today).isoformat()}
    elif verb == "rename" or (verb == "change" and (said.table or is_grocery(said["new"])) and "protein" not in name):
        values = {"name": said["new"]}
    else:
        return None
    return [Command("change", said.table, name, values, said.command("change")[0].scope)]


@rule(rf"(?:{_I} (?:only )?(?:have|got)|{_I}(?<=ve)|there(?: is| are|'s))(?: only)? (?P<name>.+?)(?: left)?(?: (?:in|on) §)?(?: left)?")
def _count_stock(said: Said) -> list[Command] | None:
    stock = [read_item(piece) for piece in items(said["name"])]
    if said.table not in (None, INVENTORY) or not all(one.quantity is not None and (said.table or is_grocery(one.name)) for one in stock):
        return None
    location = said.place.location if said.place else None
    return said.command("add", INVENTORY, location=location, recount=True)


@rule(rf"(?P<verb>plan|schedule|add|put|have|cook|make|{_I} (?:having|making|cooking)) (?P<name>.+?)(?: {_IN} §(?P<after> .+)?)?")
def _plan(said: Said) -> list[Command] | None:
    if said.table not in (None, MEALS):
        return None
    day, rest = take_day(f"{said['name']} {said['after']}".strip(), said.today)
    meal_type, name = take_meal_type(rest)
    is_plain = said.table == MEALS or (day and (meal_type or said["verb"].lower() == "plan"))
    if not is_plain or not name or re.match(r"(?:a|an|some|something|my|me|meals?|\d+)\b", name, re.I):
        return None
    return [Command("plan", RECIPES, name, {"date": day, "meal_type": meal_type or "dinner"})]


@rule(
    rf"(?:{_ADD}|remind me)(?P<name>) {_IN} §",
    rf"{_ADD}(?: down)? {_IN} §[,:]? (?:that )?(?:{_I} need (?:to (?:buy|get) )?)?(?P<name>.+)",
    rf"(?:update|amend) § (?:with|to include|to have|by adding) (?P<name>.+)",
    rf"(?:make sure|ensure|be sure|see to it)(?: that)? (?:(?:i have|there is|there's) )?(?P<name>.+?)(?: (?:is|are|gets?|goes))?(?: (?:added|put|included|listed))?{_ONTO}",
    rf"(?:{_ADD}|adding|putting)(?: down| in)? (?P<name>.+?){_ONTO}",
    rf"(?:(?:get|have) )?(?P<name>(?:(?!(?:i|i'd|we|you|needs?|want|like|get|have|please|can|could|would|list|out)\b)\S+ ?){{1,6}}?) (?:(?:needs? to|should|must|has to|to|can) (?:be|go|get)(?: (?:added|put|placed|included|listed))?|(?:be )?(?:added|placed|included)){_ONTO}",
    rf"(?:need|want|like|get)(?: to (?:buy|get|have))? (?P<name>(?!to |you ).+?)(?: put)? (?:on|in) §",
    r"§ (?:should (?:have|include|contain)|needs(?: to (?:have|include))?|is missing|could use) (?P<name>.+?)(?: (?:added|put))?(?: (?:on|in|to) it)?",
    rf"(?:(?:don't|do not) forget(?: about)?|remember|remind me (?:about|to (?:buy|get))) (?P<name>(?!to ).+?) {_IN} §",
    r"(?:add|include|put(?= .+ (?:on|in)$))(?: (?P<name>(?!.* (?:to|into|onto) ).+?))?(?: on| in)?",
)
def _add(said: Said) -> list[Command] | None:
    name, table = said["name"], said.table
    if re.match(r"(?:what|which|how|is|are|did|do|does|can|will|have|has|was|were|tell|show|read|everything|all)\b", name, re.I) and table != TASKS:
        return None
    is_no_item = re.search(r"^(?:together|up|away|(?:an? |the )?order)\b|\b(?:i|you|we|to|onto|is|are)\b(?![-'])", name, re.I)
    if (said.place and not table) or (is_no_item and table != TASKS):
        return None
    if table == PREFERENCES and said.place:
        named = {"allerg": "allergies", "dislike": "disliked_ingredients", "diet": "dietary_restrictions", "restrict": "dietary_restrictions"}
        column = next((column for word, column in named.items() if word in said.place.words.lower()), None)
        column = column or ("dietary_restrictions" if re.fullmatch(_DIET, name, re.I) else None)
        return [Command("prefer", table, one, {"column": column}) for one in items(name)] if column else None
    if table == RECIPES:
        return said.command("save") if is_pointer(name) else None
    if table in (MEALS, HISTORY):
        return None
    day, after = take_day(said["after"], said.today)
    if re.search(rf"\b(?:{_ADD}|{_REMOVE}|if|unless|when(?! i go))\b", after, re.I) or (locate(after)[0] and table != TASKS):
        return None
    if table == TASKS and not day:
        day, name = take_day(name, said.today)
    values = {"due_date": day} if table == TASKS else {"location": said.place.location, "expiry_date": day} if said.place and table == INVENTORY else {}
    return [Command("add", table, name, {column: value for column, value in values.items() if value})]


@rule(r"(?:add|create|new|make)(?: an?)?(?: new)? (?:task|to-?do|reminder)(?: to|:|,| called)? (?P<name>.+)")
def _add_task(said: Said) -> list[Command] | None:
    day, name = take_day(said["name"], said.today)
    return [Command("add", TASKS, name, {"due_date": day} if day else {})]


@rule(
    r"(?:remind me|remember|don't (?:let me )?forget|need|have|got) to (?:buy|get|pick up|purchase) (?P<name>.+?)(?: (?:next time|when|at the|from the|while|on my way|tomorrow|today)\b.*)?",
    rf"{_I} (?:(?:running|getting|run|ran) )?(?:out of|low on|short of|short on) (?P<name>.+)",
    rf"{_I} (?:need|could use) (?P<name>(?!to |you ).+?)(?: from the (?:store|shop))?",
    rf"(?:{_I} (?:have no|don't have any|do not have any)|there(?:'s| is| are) no)(?: more)? (?P<name>.+?)(?: left)?",
    r"(?P<name>(?!i |we )(?:\S+ ){1,3}?)(?:(?:is|are) (?:all |almost |running )?(?:gone|low|out|finished|empty)|(?:has |have )?r[au]n out)",
    r"buy (?P<name>(?!me ).+)",
)
def _lack(said: Said) -> list[Command] | None:
    """It goes on the list only if it is a grocery, or another clause says so."""
    return None if said.place else [Command("add", None, said["name"], {"implied": True})]


@rule(r"remind me to (?P<name>.+)")
def _remind(said: Said) -> list[Command] | None:
    return _add_task(said)
