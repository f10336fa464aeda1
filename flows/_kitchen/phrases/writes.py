"""Clauses that ask for a change. Each rule is a pattern, and a function from its match to commands, or to None."""

import re
from datetime import date
from functools import partial
from typing import Any

from attrs import evolve

from turnchart.engine.text import fold
from turnchart.flows._kitchen.amounts import read_item
from turnchart.flows._kitchen.commands import Command, Scope
from turnchart.flows._kitchen.names import is_grocery, is_wholly_known, items
from turnchart.flows._kitchen.phrases.clauses import take_exception, trimmed
from turnchart.flows._kitchen.phrases.cookery import COOKERY
from turnchart.flows._kitchen.phrases.days import read_day, take_day, take_span
from turnchart.flows._kitchen.phrases.doubts import is_a_kitchen_chore, names_foods, names_in, names_things, only_asks
from turnchart.flows._kitchen.phrases.mood import in_full
from turnchart.flows._kitchen.phrases.places import MARK, locate
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.phrases.reads import take_meal_type
from turnchart.flows._kitchen.phrases.reports import REPORTS
from turnchart.flows._kitchen.phrases.rules import (
    ADD,
    CLEAR,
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
    Rules,
    Said,
    apply,
    doubted,
    rule,
)
from turnchart.flows._kitchen.phrases.undoing import UNDOING
from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PREFERENCES, RECIPES, SHOPPING, TASKS

_PURPOSE = re.compile(
    r"^(?:for|at|from) (?:the |my |our )?\w+(?: \w+)?$|^(?:expir\w+|use by|best before)$|^when i go\b.*"
    r"|^(?:i|we)\S*(?: am| are| just| all)* (?:(?:ran )?out|used the last)(?: of (?:it|them))?$",
    re.I,
)
_ORDERS: Rules = []
order = partial(rule, _ORDERS)


def write(clause: str, today: date) -> list[Command] | None:
    excepting, clause = take_exception(in_full(clause))
    orders = [*COOKERY, *UNDOING, *_ORDERS]
    told = [
        evolve(one, scope=evolve(one.scope, told=True)) for one in apply(REPORTS, clause, today, loosely=False) or ()
    ]
    commands = told or apply(orders, clause, today, loosely=False) or apply(orders, clause, today, loosely=True)
    if not (commands and excepting):
        return commands
    if commands[0].verb == "remove" and not commands[0].table and EVERYTHING.fullmatch(commands[0].name):
        commands = [Command("clear", SHOPPING)]
    takes_several = all(
        one.verb in ("clear", "shop_for")
        or (one.verb in ("tick", "untick", "put_away", "remove") and _is_many(one.name))
        for one in commands
    )
    if not (takes_several and names_things(excepting)):
        return None
    return [evolve(one, scope=evolve(one.scope, excepting=excepting)) for one in commands]


def _is_many(name: str) -> bool:
    return not name or bool(re.search(r"\b(?:all|them|those|these)\b", name, re.I))


@order(r"(?:put away|unpack) (?P<name>.+)", r"put (?P<name>.+) away")
def _unpack(said: Said) -> list[Command] | None:
    is_all = (
        TICKED.fullmatch(said["name"])
        or EVERYTHING.fullmatch(said["name"])
        or re.search("groceries|shopping", said["name"])
    )
    is_food = is_pointer(said["name"]) or names_foods(said["name"])
    return [Command("put_away", SHOPPING, "" if is_all else said["name"])] if is_all or is_food else None


@order(
    r"(?P<verb>move|transfer|shift|put|stick|pop|place|store|add|throw|toss|chuck|bung|shove|stash|keep|return)"
    r" (?!out |away )(?P<name>.+?)"
    r"(?: (?:from|off|on|out of) (?P<source>.+?))? "
    r"(?:back |away |over |down )?(?:in ?to|to|in|on) (?P<target>.+?)(?: from now on| for later| overnight"
    r"| to (?:defrost|thaw))?",
    r"(?P<verb>take) (?P<name>.+?) out of (?P<source>.+?) and in ?to (?P<target>.+)",
    rf"(?P<name>{SUBJECT}) (?:(?:can|should|needs? to|ha(?:s|ve) to) )?(?:go(?:es)?|belongs?|lives?"
    rf"|be(?: kept)?) in(?:to)? "
    r"(?P<target>.+)",
)
def _move(said: Said) -> list[Command] | None:
    (source, _), (target, rest), name = locate(said["source"]), locate(said["target"]), said["name"]
    if not target or target.table != INVENTORY or rest != MARK or bool(source) != bool(said["source"]):
        return None
    values = {"location": target.location} if target.location else {}
    if TICKED.fullmatch(name) or re.fullmatch(r"(?:all )?(?:the |my )?(?:groceries|shopping)", name, re.I):
        return [Command("put_away", SHOPPING, values=values)]
    if source and source.table == SHOPPING:
        return [Command("put_away", SHOPPING, name, values)]
    if (
        source
        or said["verb"].lower() in ("move", "transfer", "shift")
        or re.search(r"\w (?:of )?the ", name.replace(" and ", ","))
    ):
        return [Command("put_away", None, name, values, Scope(location=source.shelf if source else None))]
    # "Put the lemons in the fridge" moves them, and "put 3 lemons in the fridge" brings more.
    is_more = re.search(r"\b(?:some|more|another|an?)\b", name, re.I) or any(
        read_item(one).quantity for one in items(name)
    )
    if (
        (said["verb"].lower() == "add" and not name.lower().startswith("the "))
        or is_more
        or not values
        or not names_things(name)
    ):
        return None
    return [Command("put_away", None, name, values, Scope(or_add=True))]


@order(r"(?:(?P<freeze>freeze)|refrigerate) (?P<name>.+)")
def _freeze(said: Said) -> list[Command] | None:
    is_food = is_pointer(said["name"]) or names_foods(said["name"])
    where = {"location": "freezer" if said["freeze"] else "fridge"}
    return [Command("put_away", None, said["name"], where)] if is_food else None


@order(r"(?:update|change|edit|set) §")
def _edit_what(said: Said) -> list[Command] | None:
    return said.command("change")


@order(rf"(?:remove|delete|erase)(?P<name>)(?: (?:the|an?|my|some))?(?: ?(?:thing|item))?{FROM}?")
def _remove_what(said: Said) -> list[Command] | None:
    return None if said.found[0].lower().endswith("the item") else said.command("remove")


@order(
    r"(?:save|keep(?= (?:it|this|that|them|the \w+ (?:one|recipe))$)) (?P<name>.+?)(?: (?:to|in) §| for later)?",
    r"save",
)
def _save(said: Said) -> list[Command] | None:
    if said.table in (SHOPPING, TASKS):
        return said.command("add")
    return [Command("save", RECIPES, said["name"] or "it")]


@order(
    rf"(?:untick|uncheck|unmark|uncross|reopen) (?P<name>.+?){FROM}?",
    rf"mark (?P<name>.+?) (?:as )?(?:not |un)(?:{DONE}){FROM}?",
)
def _untick(said: Said) -> list[Command] | None:
    return said.command("untick")


@order(
    rf"(?:{TICK} off|cross out|tick(?!.* off\b)|complete|finish) (?P<name>.+?){FROM}?",
    rf"{TICK} (?P<name>.+?) (?:off|(?<!check )out)(?: §|{FROM})?",
    rf"(?:mark|set) (?P<name>.+?){FROM}? (?:as |to )?{DONE}{FROM}?",
    rf"(?P<name>{SUBJECT}) (?:is|are|has been|have been) (?:bought|purchased)",
)
def _tick(said: Said) -> list[Command] | None:
    is_all = EVERYTHING.fullmatch(said["name"]) or said.found["name"] in (MARK, f"all {MARK}")
    if is_all:
        return [Command("tick", said.place.table if said.place else SHOPPING)]
    if not said.table and re.search(r"\b(?:finish|complete) ", said.found[0], re.I):
        return said.command("tick", TASKS)
    has_amount = said.table != TASKS and not is_pointer(said["name"]) and read_item(said["name"]).quantity
    return said.command("buy", SHOPPING) if has_amount else said.command("tick")


@order(
    rf"(?:{CLEAR}|{REMOVE})(?: out| off| up)? §",
    r"(?:make|make sure) § (?:is )?(?:completely |totally )?(?:blank|empty|clear|cleared)",
    rf"(?:{CLEAR}|{REMOVE})(?: out)? all(?: of)? §",
    r"(?:have|get|want|need|like) § (?:cleared|emptied|wiped)",
)
def _clear(said: Said) -> list[Command] | None:
    is_housework = said.table == INVENTORY and re.search(r"\bclean\b", said.found[0], re.I)
    return None if is_housework else said.command("clear")


@order(
    rf"(?:{REMOVE}|(?:take|knock) (?:off|out|away)|clear(?: out| off)?(?=.* §|.*\b{DONE})"
    rf"|forget(?: about)?(?=.* §)) (?P<name>.+?)(?:{FROM}(?P<after> .+)?)?",
    rf"(?:take|knock|{CLEAR}) (?P<name>(?!a look|a peek|me ).+?)"
    rf"(?: (?:off|out|from|of)(?: of| from)? §| off(?: of)?(?: it| there)?)",
    rf"(?:get )?(?P<name>{SUBJECT}) (?:removed|deleted|taken off)",
    rf"{CLEAR} (?P<name>.+?){FROM}",
    r"(?:update|amend|edit) § (?:by removing|by deleting|to remove) (?P<name>.+)",
    rf"(?:{WE} (?:need|want)|like|get|can|have|let) (?P<name>{SUBJECT}) (?:to be |be )?"
    rf"(?:removed|deleted|erased|taken off|taken|off)(?: §|{FROM})",
    rf"{WE} (?:no longer|don't|do not|dont) (?:need|want)(?: to (?:buy|get))? (?P<name>.+?) (?:on|in|from) §",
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
    # A cook tosses a salad and drops dumplings.
    may_be_cooking = not said.table and re.match(
        r"(?:toss|drop) (?!out )", said.found[0].removeprefix(said["lead"]).strip(), re.I
    )
    return doubted(said.command("remove"), said["after"] or may_be_cooking or _takes_from_a_shelf(said))


def _takes_from_a_shelf(said: Said) -> bool:
    """What is taken out of the freezer is still in the house."""
    return bool(said.place and said.place.shelf and re.search(r"\btake\b", said.found[0], re.I))


@order(r"(?:(?:only|just) (?:keep|leave)|(?:keep|leave) (?:only|just)|keep nothing but) (?P<name>.+) (?:on|in) §")
def _keep_only(said: Said) -> list[Command] | None:
    is_plain = said.place and said.table in (SHOPPING, INVENTORY) and names_things(said["name"])
    scope = Scope(location=said.place.shelf if said.place else None, excepting=said["name"])
    return [Command("clear", said.table, scope=scope)] if is_plain else None


@order(
    rf"(?:replace|swap|switch|substitute)(?: out)? (?P<name>.+?){FROM}? (?:with|for) (?P<new>.+?){FROM}?",
    rf"instead of (?P<name>.+?),? {ADD} (?P<new>.+?) {IN} §",
    rf"{ADD} (?P<new>.+?) {IN} § (?:instead|in place) of (?P<name>.+)",
    rf"{ADD} (?P<new>.+?) (?:instead|in place) of (?P<name>.+) {IN} §",
)
def _replace(said: Said) -> list[Command] | None:
    return (
        [*said.command("remove"), Command("add", said.table, said["new"])] if said.table in (SHOPPING, TASKS) else None
    )


@order(
    rf"(?P<verb>change|set|update|rename|move|increase|reduce|decrease|correct|reschedule) (?:the )?"
    rf"(?:(?:quantity|amount|number) of |(?P<expiry>expiry(?: date)? (?:of|for|on) ))?(?P<name>.+?)"
    rf"(?: quantity| amount)?{FROM}? to (?P<new>.+?){FROM}?",
    rf"(?P<verb>make) (?:it|that) (?P<new>\S+ \S+(?= of )|\S+)(?: of)? (?P<name>.+?){FROM}?"
    rf"(?:,? (?:instead of|not|rather than) \d\S*(?: \w+)?)?{FROM}?",
    r"(?P<verb>make) (?P<name>it|that) (?P<new>\S+(?: \S+)?)",
)
def _change(said: Said) -> list[Command] | None:
    amount, verb = read_item(said["new"]), said["verb"].lower()
    name = said["name"] if not re.fullmatch(r"\w+ (?:ones?|recipe|item|task)", said["name"]) else f"the {said['name']}"
    if verb != "rename" and amount.quantity is not None and fold(amount.name) in ("", fold(name)):
        values: dict[str, Any] = {"quantity": amount.quantity, "unit": amount.unit}
        if verb == "make" and not (is_pointer(name) or is_grocery(name)):
            return None
    elif verb != "rename" and (day := read_day(said["new"], said.today)):
        values = {"day": day}
    elif verb == "rename" or (verb == "change" and (said.table or is_grocery(said["new"])) and "protein" not in name):
        values = {"name": said["new"]}
    else:
        return None
    is_odd = "name" in values and verb != "rename" and not names_things(said["new"])
    is_odd |= verb == "make" and not (said.table or is_pointer(name))  # "Make it 3 eggs" may be about a recipe.
    return doubted([Command("change", said.table, name, values, said.command("change")[0].scope)], is_odd)


@order(
    rf"(?:(?:i|we)(?:'ll| will|(?:'m| am|'re| are) going to) )?(?P<verb>plan|schedule|pencil|add|put|have|cook|make"
    rf"|do(?! (?:i|we|you|not)\b)|eat|serve|{WE} (?:having|making|cooking|eating|doing))(?: in| down)? (?P<name>.+?)"
    rf"(?: {IN} §(?P<after> .+)?)?",
    r"(?:set |make )?(?P<after>.*\b(?:breakfast|lunch|dinner|supper)\b.*?)(?: is| will be| to|:) (?P<name>.+)",
    r"(?P<name>.+ for (?:breakfast|lunch|dinner|supper) .+)",
)
def _plan(said: Said) -> list[Command] | None:
    if said.table not in (None, MEALS):
        return None
    day, rest = take_day(f"{said['name']} {said['after']}".strip(), said.today)
    meal_type, name = take_meal_type(rest)
    name, verb = re.sub(r" (?:down|in)$", "", name), said["verb"].lower()
    plans = verb == "plan"
    if plans and re.fullmatch(r"(?:an? |the |my )?(?:meal)?", name, re.I):
        return [Command("plan", RECIPES, "", {"date": day, "meal_type": meal_type})]
    is_a_dish = is_pointer(name) or is_grocery(name)
    is_plain = (
        said.table == MEALS
        or (day and (meal_type or plans))
        or (is_a_dish and (plans or (day and verb in ("schedule", "pencil"))))
    )
    # "Cook it on Sunday" may plan it. "Cook it tonight" asks how, and "add eggs tomorrow" is about shopping.
    is_likely = is_a_dish and day and verb != "add" and not (verb in ("cook", "make") and day == str(said.today))
    if not (is_plain or is_likely) or not (verb or is_a_dish):
        return None
    if not name or re.match(r"(?:a|an|some|something|my|me|meals?|\d+)\b", name, re.I):
        return None
    return doubted([Command("plan", RECIPES, name, {"date": day, "meal_type": meal_type})], not (is_plain and verb))


@order(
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
    commands = [Command("add", table, name, {column: value for column, value in values.items() if value})]
    may_be_cooking = not said.place and re.search(r"\bput the .+ (?:on|in)$", said.found[0], re.I)
    # Much is thrown or put "in the kitchen" that is no stock.
    is_no_stock = said.place and "kitchen" in said.place.words and not names_foods(name)
    return doubted(commands, may_be_cooking or is_no_stock or not only_asks(_PURPOSE.sub("", after)))


@order(r"(?P<name>(?!any ).+?) (?:on ?to|in ?to|to|on|for) §")
def _send(said: Said) -> list[Command] | None:
    """With no verb: "tea on the list", "lemons to the fridge"."""
    if not (said.place and (names := names_in(said["name"])) and all(map(is_wholly_known, names))):
        return None
    if said.place.location:
        return doubted([Command("put_away", None, said["name"], {"location": said.place.location}, Scope(or_add=True))])
    return doubted(said.command("add")) if said.table == SHOPPING else None


@order(r"(?:add|create|new|make)(?: an?)?(?: new)? (?:task|to-?do|reminder)(?: to|:|,| called)? (?P<name>.+)")
def _add_task(said: Said) -> list[Command] | None:
    day, name = take_day(said["name"], said.today)
    return [Command("add", TASKS, name, {"due_date": day} if day else {})]


@order(r"(?:remind me|don't let me forget) to (?P<name>.+)")
def _remind(said: Said) -> list[Command] | None:
    return doubted(_add_task(said) or [], not is_a_kitchen_chore(said["name"]))
