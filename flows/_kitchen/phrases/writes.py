"""Clauses that ask for a change. Each rule is a pattern, and a function from its match to commands, or to None."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from turnchart.engine.text import fold
from turnchart.flows._kitchen.amounts import read_item
from turnchart.flows._kitchen.commands import Command, Scope
from turnchart.flows._kitchen.foods import is_grocery
from turnchart.flows._kitchen.phrases.clauses import items, trimmed
from turnchart.flows._kitchen.phrases.days import DAY, read_day, take_day, take_span
from turnchart.flows._kitchen.phrases.mood import with_subject
from turnchart.flows._kitchen.phrases.places import MARK, locate
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.phrases.reads import take_meal_type
from turnchart.flows._kitchen.phrases.rules import (
    ADD,
    CLEAR,
    CUISINES,
    DIET,
    DONE,
    EDGES,
    EVERYTHING,
    FROM,
    IN,
    NO_ITEM,
    ONTO,
    REMOVE,
    SUBJECT,
    TICK,
    TICKED,
    WE,
    Rule,
    Rules,
    Said,
    apply,
)
from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PREFERENCES, RECIPES, SHOPPING, TASKS

_RULES: Rules = []


def write(clause: str, today: date) -> list[Command] | None:
    clause = with_subject(clause)
    return apply(_RULES, clause, today, loosely=False) or apply(_RULES, clause, today, loosely=True)


def rule(*patterns: str) -> Callable[[Rule], Rule]:
    """Rules are tried in the order of this file."""

    def register(function: Rule) -> Rule:
        _RULES.extend((pattern, function) for pattern in patterns)
        return function

    return register


@rule(
    rf"(?:{ADD}|get|buy|shop for) (?:all )?(?:of )?(?:the |any |my )?"
    rf"(?:missing (?:ingredients?|items|things|stuff)|ingredients"
    rf"|what(?:ever)?(?:'s| is| i'm| i am| we're) missing"
    rf"|(?:what(?:ever)?|everything|ingredients|things) (?:i|we) (?:need|don't have|lack))"
    rf"(?: (?:needed )?(?:for|from|of|in|to make) (?P<name>.+?))?(?: {IN} §)?",
    rf"{ADD} (?P<name>.+?)(?:'s|(?<=it)s|(?= missing))(?: missing)? ingredients(?: {IN} §)?",
    rf"{ADD} (?:the )?(?:missing )?ingredients {IN} § for (?P<name>.+)",
    r"(?:shop|(?:make|create|build) §) for (?P<name>.+)",
)
def _shop_for(said: Said) -> list[Command] | None:
    is_for_the_list = said.table in (None, SHOPPING) and not locate(said["name"])[0]
    return [Command("shop_for", RECIPES, said["name"] or "that recipe")] if is_for_the_list else None


@rule(r"(?:put away|unpack) (?P<name>.+)", r"put (?P<name>.+) away")
def _unpack(said: Said) -> list[Command] | None:
    is_all = (
        TICKED.fullmatch(said["name"])
        or EVERYTHING.fullmatch(said["name"])
        or re.search("groceries|shopping", said["name"])
    )
    return [Command("put_away", SHOPPING)] if is_all else None


@rule(
    r"(?P<verb>move|transfer|put|add) (?P<name>.+?)(?: (?:from|off|on|out of) (?P<source>.+?))? "
    r"(?:in ?to|to|in) (?P<target>.+)"
)
def _move(said: Said) -> list[Command] | None:
    (source, _), (target, rest), name = locate(said["source"]), locate(said["target"]), said["name"]
    if not target or target.table != INVENTORY or rest != MARK or bool(source) != bool(said["source"]):
        return None
    values = {"location": target.location} if target.location else {}
    if TICKED.fullmatch(name) or re.fullmatch(r"(?:the |my )?(?:groceries|shopping)", name, re.I):
        return [Command("put_away", SHOPPING, values=values)]
    if source and source.table == SHOPPING:
        return [Command("put_away", SHOPPING, name, values)]
    is_a_move = source or said["verb"].lower() in ("move", "transfer")
    return (
        [Command("put_away", None, name, values, Scope(location=source.shelf if source else None))]
        if is_a_move
        else None
    )


@rule(rf"{WE} (?:no longer|not) allergic to (?P<name>.+)", rf"{WE} no longer (?:a )?(?P<diet>\S+(?: free)?)")
def _lift_restriction(said: Said) -> list[Command] | None:
    return [Command("unprefer", PREFERENCES, said["name"] or said["diet"])]


@rule(
    rf"(?:that )?{WE} allergic to (?P<allergies>.+)|{WE} (?:got )?an? (?P<allergies_>.+) allergy",
    rf"(?:that )?{WE} (?:an? |gone |going )?(?P<dietary_restrictions>{DIET})",
    rf"{WE} (?:don't like|do not like|dislike|hate|can't stand) (?P<disliked_ingredients>.+)",
    rf"{WE} (?:love|like) (?P<favorite_cuisines>{CUISINES})(?: food| cooking| cuisine)?",
    rf"{WE} (?:an? )?(?P<cooking_skill_level>beginner|intermediate|advanced)(?: cook)?",
    r"(?:set|change) my (?:cooking )?skill(?: level)? to (?P<cooking_skill_level>\w+)",
    rf"{WE} (?:own |got )?an? (?P<available_equipment>air fryer|slow cooker|pressure cooker|instant pot|blender"
    rf"|wok|microwave|food processor|rice cooker|stand mixer)",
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


@rule(
    r"(?:save|keep(?= (?:it|this|that|them|the \w+ (?:one|recipe))$)) (?P<name>.+?)(?: (?:to|in) §| for later)?",
    r"save",
)
def _save(said: Said) -> list[Command] | None:
    if said.table in (SHOPPING, TASKS):
        return said.command("add")
    return [Command("save", RECIPES, said["name"] or "it")]


@rule(
    rf"(?:untick|uncheck|unmark|uncross|reopen) (?P<name>.+?){FROM}?",
    rf"mark (?P<name>.+?) (?:as )?(?:not |un)(?:{DONE}){FROM}?",
)
def _untick(said: Said) -> list[Command] | None:
    return said.command("untick")


@rule(
    rf"(?:{TICK} off|cross out|tick(?!.* off\b)|complete|finish) (?P<name>.+?){FROM}?",
    rf"{TICK} (?P<name>.+?) (?:off|(?<!check )out)(?: §|{FROM})?",
    rf"(?:mark|set) (?P<name>.+?){FROM}? (?:as |to )?{DONE}{FROM}?",
)
def _tick(said: Said) -> list[Command] | None:
    is_all = EVERYTHING.fullmatch(said["name"]) or said.found["name"] in (MARK, f"all {MARK}")
    return [Command("tick", said.place.table if said.place else SHOPPING)] if is_all else said.command("tick")


@rule(rf"{WE} (?:bought|purchased|picked up|(?<!'ve )(?<!have )got(?! (?:it|this|that)$)) (?P<name>.+?){FROM}?")
def _buy(said: Said) -> list[Command] | None:
    if EVERYTHING.fullmatch(said["name"]):
        return [Command("tick", SHOPPING)]
    return said.command("buy", SHOPPING) if said.table in (None, SHOPPING) else None


@rule(
    rf"(?:{CLEAR}|{REMOVE})(?: out| off| up)? §",
    r"(?:make|make sure) § (?:is )?(?:completely |totally )?(?:blank|empty|clear|cleared)",
    rf"(?:{CLEAR}|{REMOVE})(?: out)? all(?: of)? §",
    r"(?:have|get|want|need|like) § (?:cleared|emptied|wiped)",
)
def _clear(said: Said) -> list[Command] | None:
    is_housework = said.table == INVENTORY and re.search(r"\bclean\b", said.found[0], re.I)
    return None if is_housework else said.command("clear")


@rule(
    rf"(?:{REMOVE}|(?:take|knock) (?:off|out|away)|clear(?: out| off)?(?=.* §|.*\b{DONE})"
    rf"|forget(?: about)?(?=.* §)) (?P<name>.+?)(?:{FROM}(?P<after> .+)?)?",
    rf"(?:take|knock|{CLEAR}) (?P<name>(?!a look|a peek|me ).+?)"
    rf"(?: (?:off|out|from|of)(?: of| from)? §| off(?: of)?(?: it| there)?)",
    rf"(?:get )?(?P<name>{SUBJECT}) (?:removed|deleted|taken off)",
    rf"{CLEAR} (?P<name>.+?){FROM}",
    r"(?:update|amend|edit) § (?:by removing|by deleting|to remove) (?P<name>.+)",
    rf"(?:{WE} (?:need|want)|like|get|can|have|let) (?P<name>{SUBJECT}) (?:to be |be )?"
    rf"(?:removed|deleted|erased|taken off|taken|off)(?: §|{FROM})",
    rf"{WE} (?:no longer|don't|do not|dont) (?:need|want)(?: to (?:buy|get))? (?P<name>.+?){FROM}",
)
def _remove(said: Said) -> list[Command] | None:
    name = said["name"]
    if re.search(r"\blists?\b" if said.table else r"\b(?:lists?|from)\b", name, re.I):
        return None
    if TICKED.fullmatch(name):
        return [Command("clear", TASKS if "task" in name else said.table or SHOPPING, scope=Scope(done=True))]
    if said.table == PREFERENCES:
        return said.command("unprefer")
    since, until, rest = take_span(f"{name} {said['after']}".strip(), said.today, past=said.table == HISTORY)
    meal_type, rest = take_meal_type(rest)
    if said.table in (MEALS, HISTORY) or (
        said.table is None and since and not trimmed(rest, EDGES | {"the", "my", "meal", "meals", "plan"})
    ):
        scope = Scope(since=since, until=until, meal_type=meal_type)
        rest = trimmed(rest, EDGES | {"the", "my", "meal", "meals", "plan"})
        return [
            Command(
                "clear" if EVERYTHING.fullmatch(rest) and not meal_type else "remove",
                said.table or MEALS,
                "" if EVERYTHING.fullmatch(rest) else rest,
                scope=scope,
            )
        ]
    if said["after"] and not since:
        return None
    if said.table and EVERYTHING.fullmatch(name) and not re.fullmatch(r"(?:the )?item", name, re.I):
        return [Command("clear", said.table, scope=Scope(location=said.place.shelf if said.place else None))]
    if (
        said.table in (None, INVENTORY, SHOPPING)
        and not is_pointer(name)
        and read_item(name).quantity
        and read_item(name).name
    ):
        return said.command("use")
    return said.command("remove")


@rule(rf"{WE} (?:no longer|don't|do not|dont) need(?: to (?:buy|get))? (?P<name>.+)")
def _need_no_more(said: Said) -> list[Command] | None:
    return said.command("remove", SHOPPING)


@rule(
    rf"{WE} (?:used up|used|ate|eaten|drank|finished(?: off)?|threw (?:out|away)) "
    rf"(?:all (?:of )?|the (?:last|rest) of )?(?P<name>.+?){FROM}?"
)
def _use(said: Said) -> list[Command] | None:
    if read_item(said["name"]).quantity:
        return said.command("use", INVENTORY)
    if not re.search(r"\b(?:used up|finished|threw|all|last|rest)\b", said.found[0], re.I):
        return None
    return said.command("remove", INVENTORY) if is_grocery(said["name"]) else said.command("tick", TASKS)


@rule(
    rf"(?:log (?:that )?)?{WE} (?:cooked|made) (?P<name>.+?)"
    rf"(?:,? (?:and )?(?:it was |give it )?(?P<rating>\d)(?: stars?|/5| out of 5))?",
    r"rate (?P<name>.+?) (?P<rating>\d)(?: stars?|/5| out of 5)?",
)
def _log(said: Said) -> list[Command] | None:
    day, name = take_day(said["name"], said.today, past=True)
    values = {"cooked_at": day or said.today.isoformat(), "rating": int(said["rating"]) if said["rating"] else None}
    return [Command("log", RECIPES, take_meal_type(name)[1], values)]


@rule(
    rf"(?:replace|swap|switch|substitute)(?: out)? (?P<name>.+?){FROM}? (?:with|for) (?P<new>.+?){FROM}?",
    rf"instead of (?P<name>.+?),? {ADD} (?P<new>.+?) {IN} §",
    rf"{ADD} (?P<new>.+?) {IN} § (?:instead|in place) of (?P<name>.+)",
    rf"{ADD} (?P<new>.+?) (?:instead|in place) of (?P<name>.+) {IN} §",
)
def _replace(said: Said) -> list[Command] | None:
    return (
        [*said.command("remove"), Command("add", said.table, said["new"])] if said.table in (SHOPPING, TASKS) else None
    )


@rule(rf"(?P<name>(?:\S+ ){{1,4}}?)(?:expires?|goes off|is good until)(?: on)? (?P<day>{DAY})")
def _expire(said: Said) -> list[Command] | None:
    return said.command("change", INVENTORY, expiry_date=read_day(said["day"], said.today).isoformat())


@rule(
    rf"(?P<verb>change|set|update|rename|move|increase|reduce|decrease|correct|reschedule) (?:the )?"
    rf"(?:(?:quantity|amount|number) of |(?P<expiry>expiry(?: date)? (?:of|for|on) ))?(?P<name>.+?)"
    rf"(?: quantity| amount)?{FROM}? to (?P<new>.+?){FROM}?",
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


@rule(
    rf"(?:{WE} (?:only )?(?:have|got)|{WE}(?<=ve)|there(?: is| are|'s))(?: only)? (?P<name>.+?)(?: left)?"
    rf"(?: (?:in|on) §)?(?: left)?"
)
def _count_stock(said: Said) -> list[Command] | None:
    stock = [read_item(piece) for piece in items(said["name"])]
    if said.table not in (None, INVENTORY) or not all(
        one.quantity is not None and (said.table or is_grocery(one.name)) for one in stock
    ):
        return None
    location = said.place.location if said.place else None
    return said.command("add", INVENTORY, location=location, recount=True)


@rule(
    rf"(?P<verb>plan|schedule|add|put|have|cook|make|{WE} (?:having|making|cooking)) (?P<name>.+?)"
    rf"(?: {IN} §(?P<after> .+)?)?"
)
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
    rf"(?:{ADD}|remind me)(?P<name>) {IN} §",
    rf"{ADD}(?: down)? {IN} §[,:]? (?:that )?(?:{WE} need (?:to (?:buy|get) )?)?(?P<name>.+)",
    r"(?:update|amend) § (?:with|to include|to have|by adding) (?P<name>.+)",
    rf"(?:make sure|ensure|be sure|see to it)(?: that)? (?:(?:i have|there is|there's) )?(?P<name>.+?)"
    rf"(?: (?:is|are|gets?|goes))?(?: (?:added|put|included|listed))?{ONTO}",
    rf"(?:{ADD}|adding|putting)(?: down| in)? (?P<name>.+?){ONTO}",
    rf"(?:(?:get|have) )?(?P<name>{SUBJECT}) (?:(?:needs? to|should|must|has to|to|can) (?:be|go|get)"
    rf"(?: (?:added|put|placed|included|listed))?|(?:be )?(?:added|placed|included)){ONTO}",
    r"(?:need|want|like|get)(?: to (?:buy|get|have))? (?P<name>(?!to |you ).+?)(?: put)? (?:on|in) §",
    r"§ (?:should (?:have|include|contain)|needs(?: to (?:have|include))?|is missing|could use) (?P<name>.+?)"
    r"(?: (?:added|put))?(?: (?:on|in|to) it)?",
    rf"(?:(?:don't|do not) forget(?: about)?|remember|remind me (?:about|to (?:buy|get))) (?P<name>(?!to ).+?) {IN} §",
    r"(?:add|include|put(?= .+ (?:on|in)$))(?: (?P<name>(?!.* (?:to|into|onto) ).+?))?(?: on| in)?",
)
def _add(said: Said) -> list[Command] | None:
    name, table = said["name"], said.table
    if (
        re.match(
            r"(?:what|which|how|is|are|did|do|does|can|will|have|has|was|were|tell|show|read|everything|all)\b",
            name,
            re.I,
        )
        and table != TASKS
    ):
        return None
    if (said.place and not table) or (NO_ITEM.search(name) and table != TASKS):
        return None
    if table == PREFERENCES and said.place:
        column = said.place.column or ("dietary_restrictions" if re.fullmatch(DIET, name, re.I) else None)
        return [Command("prefer", table, one, {"column": column}) for one in items(name)] if column else None
    if table == RECIPES:
        return said.command("save") if is_pointer(name) else None
    if table in (MEALS, HISTORY):
        return None
    day, after = take_day(said["after"], said.today)
    if re.search(rf"\b(?:{ADD}|{REMOVE}|if|unless|when(?! i go))\b", after, re.I) or (
        locate(after)[0] and table != TASKS
    ):
        return None
    if table == TASKS and not day:
        day, name = take_day(name, said.today)
    values = (
        {"due_date": day}
        if table == TASKS
        else {"location": said.place.location, "expiry_date": day}
        if said.place and table == INVENTORY
        else {}
    )
    return [Command("add", table, name, {column: value for column, value in values.items() if value})]


@rule(r"(?:add|create|new|make)(?: an?)?(?: new)? (?:task|to-?do|reminder)(?: to|:|,| called)? (?P<name>.+)")
def _add_task(said: Said) -> list[Command] | None:
    day, name = take_day(said["name"], said.today)
    return [Command("add", TASKS, name, {"due_date": day} if day else {})]


@rule(
    r"(?:remind me|remember|don't (?:let me )?forget|need|have|got) to (?:buy|get|pick up|purchase) "
    r"(?P<name>.+?)(?: (?:next time|when|at the|from the|while|on my way|tomorrow|today)\b.*)?",
    rf"{WE} (?:(?:running|getting|run|ran) )?(?:out of|low on|short of|short on) (?P<name>.+)",
    rf"{WE} (?:need|could use) (?P<name>(?!to |you ).+?)(?: from the (?:store|shop))?",
    rf"(?:{WE} (?:have no|don't have any|do not have any)|there(?:'s| is| are) no)(?: more)? (?P<name>.+?)(?: left)?",
    r"(?P<name>(?!i |we )(?:\S+ ){1,3}?)(?:(?:is|are) (?:all |almost |running )?(?:gone|low|out|finished|empty)"
    r"|(?:has |have )?r[au]n out)",
    r"buy (?P<name>(?!me ).+)",
)
def _lack(said: Said) -> list[Command] | None:
    """It goes on the list only if it is a grocery, or another clause says so."""
    return None if said.place else [Command("add", None, said["name"], {"implied": True})]


@rule(r"remind me to (?P<name>.+)")
def _remind(said: Said) -> list[Command] | None:
    return _add_task(said)
