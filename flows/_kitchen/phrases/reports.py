"""Clauses that tell of a change, or of a need: "I bought milk", "we're out of tea".

Anyone may say such words of anything, so these rules fit only if all that follows is the names of things.
"""

import re
from functools import partial

from attrs import evolve

from turnchart.flows._kitchen.amounts import read_item
from turnchart.flows._kitchen.commands import Command, Scope
from turnchart.flows._kitchen.names import is_a_name, is_grocery, items
from turnchart.flows._kitchen.phrases.clauses import SPOILT
from turnchart.flows._kitchen.phrases.days import read_day, take_day
from turnchart.flows._kitchen.phrases.doubts import foods_first, names_foods, names_things
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.phrases.reads import take_meal_type
from turnchart.flows._kitchen.phrases.rules import (
    CUISINES,
    DIET,
    EVERYTHING,
    FROM,
    WE,
    Rules,
    Said,
    doubted,
    rule,
)
from turnchart.flows._kitchen.subdomains import INVENTORY, PREFERENCES, RECIPES, SHOPPING, TASKS

_LATELY = r"(?: (?:today|yesterday|earlier|tonight|last night|this (?:morning|afternoon|evening)))?"
_CIRCUMSTANCE = re.compile(
    r"(?:at|from) the (?:store|shops?|supermarket|market|grocery store)|on (?:the|my) way (?:home|back)"
    r"|for (?:breakfast|lunch|dinner|supper)|(?:for|in|to make) (?:an?|the) (?:\w+ )?"
    r"(?:cake|soup|stew|sauce|salad|curry|pie|omelette|risotto|dough|batter|recipe)",
    re.I,
)
_THE_SHOPPING = re.compile(r"(?:all (?:of )?)?(?:the|my) (?:shopping|groceries|(?:whole|entire) (?:\w+ )?list)", re.I)
_SHORT = r"(?:(?:running|getting|run|ran) )?(?:low on|short of|short on)"

REPORTS: Rules = []
report = partial(rule, REPORTS)


@report(rf"{WE} (?:no longer|not) allergic to (?P<name>.+)", rf"{WE} no longer (?:a )?(?P<diet>\S+(?: free)?)")
def _lift_restriction(said: Said) -> list[Command] | None:
    return [Command("unprefer", PREFERENCES, said["name"] or said["diet"])]


@report(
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
    if column.startswith("allergies") and not all(map(is_a_name, names)):
        return None
    return [Command("prefer", PREFERENCES, name, {"column": column.rstrip("_")}) for name in names]


@report(rf"{WE} (?:don't|do not|can't|cannot|never) eat (?P<name>.+)")
def _abstain(said: Said) -> list[Command] | None:
    names = items(said["name"].lower().replace(" or ", " and "))
    rules = [Command("prefer", PREFERENCES, f"no {name}", {"column": "dietary_restrictions"}) for name in names]
    return doubted(rules) if all(map(is_grocery, names)) else None


@report(rf"(?:{WE}|you) (?:got|entered|typed|wrote) (?P<name>.+?)(?: down)? wrong", r"(?P<name>.+?) (?:is|are) wrong")
def _got_wrong(said: Said) -> list[Command] | None:
    return said.command("change") if is_grocery(said["name"]) or is_pointer(said["name"]) else None


@report(r"no more (?P<name>.+)")
def _no_more(said: Said) -> list[Command] | None:
    """It may also be a wish for recipes, so it is asked about."""
    return doubted(_needed(said, Scope(ran_out=True)) or [])


@report(
    rf"{WE} (?:(?:only )?(?:bought|purchased|picked up|grabbed)|got(?= everything| the lot)"
    r"|(?<!'ve )(?<!have )(?:only )?got(?! (?:it|this|that)$)|(?:could only|(?:only )?managed to) (?:get|buy|find)"
    r"|(?:came|got) (?:back|home) with|brought (?:back|home))"
    rf"(?: just| only)? (?P<name>.+?){FROM}?{_LATELY}",
    rf"{WE} (?:did|done|finished) (?P<name>(?:all )?the shopping){_LATELY}",
    rf"(?P<name>everything|all){FROM}? (?:(?:is|has been|was) )?(?:bought|purchased)",
)
def _buy(said: Said) -> list[Command] | None:
    if said.table not in (None, SHOPPING):
        return None
    if EVERYTHING.fullmatch(said["name"]) or _THE_SHOPPING.fullmatch(said["name"]):
        # "I got stuff" is not all of it.
        return doubted(
            [Command("tick", SHOPPING)], not re.search(r"everything|all|lot|whole|entire", said["name"], re.I)
        )
    name, is_doubtful = _things(re.sub(r"(?i)^all (?:of )?(?=the )", "", said["name"]))
    is_vague = re.search(r"\b(?:some|a few|a bit) of the\b", name, re.I)
    return doubted([Command("buy", SHOPPING, name)], is_vague or is_doubtful) if name else None


def _things(text: str) -> tuple[str, bool]:
    """The things that a report names, and whether it goes on to say more than where, when or what for."""
    if names_things(text):
        return text, False
    foods, rest = foods_first(text)
    return foods, not _CIRCUMSTANCE.fullmatch(rest)


@report(
    rf"{WE} (?:didn't|did not|haven't|have not)(?: actually)? (?:get|got|buy|bought) (?P<name>the .+?)(?: after all)?"
)
def _not_bought(said: Said) -> list[Command] | None:
    return doubted(said.command("untick", SHOPPING)) if names_foods(said["name"]) else None


@report(rf"(?:{WE} (?:no longer|don't|do not|dont) need|no need(?: for)?)(?: to (?:buy|get))? (?P<name>.+)")
def _need_no_more(said: Said) -> list[Command] | None:
    return said.command("remove", SHOPPING) if names_things(said["name"]) else None


@report(
    rf"{WE} (?:used up|used|ate|eaten|drank|cracked|binned|chucked|finished(?: off)?|thr(?:ew|own) (?:out|away)) "
    rf"(?:all (?:of )?|the (?:last|rest) of |(?:the|our|my) last )?(?P<name>.+?)(?: up)?{FROM}?{_LATELY}",
    r"(?:that|this)(?: was| is|'s) the last of (?P<name>.+)",
    r"use up (?P<name>\d.+)",
)
def _use(said: Said) -> list[Command] | None:
    name, is_doubtful = _things(said["name"])
    amounts, verb = [read_item(one).quantity for one in items(name)], said.found[0].replace(said["name"], "")
    if any(amounts):
        commands, is_doubtful = [Command("use", INVENTORY, name)], is_doubtful or not all(amounts)
    elif not re.search(r"\b(?:up|finished|threw|thrown|binned|chucked|all|last|rest)\b", verb, re.I):
        return None
    elif name and (is_pointer(name) or names_foods(name)):
        commands = [Command("remove", INVENTORY, name)]
    else:
        return said.command("tick", TASKS) if "finished" in verb.lower() else None
    shelf = Scope(location=said.place.shelf if said.place else None)
    return doubted([evolve(one, scope=shelf) for one in commands], is_doubtful or said.table == SHOPPING)


@report(rf"(?P<name>(?:\S+ ){{1,4}}?)(?:has|have|is|are|(?=went)) ?{SPOILT}")
def _spoil(said: Said) -> list[Command] | None:
    return doubted(said.command("remove", INVENTORY)) if names_foods(said["name"]) else None


@report(
    rf"{WE} (?:moved|put|stuck|popped) (?P<name>(?:the|my|our) .+?) (?:back )?(?:in ?to|to|in|on) §",
    r"(?P<name>(?:the|my|our) (?:\S+ ){1,3}?)(?:is|are)(?: now)? (?:in|on) §",
)
def _moved(said: Said) -> list[Command] | None:
    if not (said.table == INVENTORY and said.place and said.place.location and names_things(said["name"])):
        return None
    return [Command("put_away", None, said["name"], {"location": said.place.location})]


@report(rf"{WE} (?:froze|frozen) (?P<name>(?:the|my|our) .+?){_LATELY}")
def _froze(said: Said) -> list[Command] | None:
    is_food = names_foods(said["name"])
    return [Command("put_away", None, said["name"], {"location": "freezer"})] if is_food else None


@report(
    rf"(?:log (?:that )?)?{WE} (?:cooked|made) (?P<name>.+?)"
    rf"(?:,? (?:and )?(?:it was |give it )?(?P<rating>\d)(?: stars?|/5| out of 5))?",
    r"rate (?P<name>.+?) (?P<rating>\d)(?: stars?|/5| out of 5)?",
)
def _log(said: Said) -> list[Command] | None:
    day, name = take_day(said["name"], said.today, past=True)
    values = {"cooked_at": day or said.today.isoformat(), "rating": int(said["rating"]) if said["rating"] else None}
    return [Command("log", RECIPES, take_meal_type(name)[1], values)]


@report(r"(?P<name>(?:\S+ ){1,4}?)(?:expires?|goes off|is good until)(?: on)? (?P<day>.+)")
def _expire(said: Said) -> list[Command] | None:
    day = names_things(said["name"]) and read_day(said["day"], said.today)
    return said.command("change", INVENTORY, expiry_date=day) if day else None


@report(
    rf"(?:{WE} (?:only )?(?:have|got)|{WE}(?<=ve)|{WE} down to|there(?: is| are|'s))(?: only)? (?P<name>.+?)(?: left)?"
    rf"(?: (?:in|on) §)?(?: left)?",
    r"(?:only |just )?(?P<name>.+) left(?: (?:in|on) §)?",
)
def _count_stock(said: Said) -> list[Command] | None:
    stock = [read_item(piece) for piece in items(said["name"])]
    if said.table not in (None, INVENTORY) or not all(
        one.quantity is not None and (is_grocery(one.name) or (said.table and is_a_name(one.name))) for one in stock
    ):
        return None
    location = said.place.location if said.place else None
    return said.command("add", INVENTORY, location=location, recount=True)


@report(
    rf"{WE} (?:(?:run|ran) )?(?:all |clean |fresh )?out of (?P<name>.+?){_LATELY}",
    rf"(?:{WE} (?:have no|got no|(?<=ve )no|(?:don't|dont|do not) have any|haven't(?: got)? any)"
    r"|there(?:(?:'s| is| are) no|(?: isn't| aren't) any))(?: more)? (?P<name>.+?)(?: left)?(?: in (?P<shelf>§))?",
    r"(?:all )?out of (?P<name>.+)|no (?:more )?(?P<name_>.+) left",
    r"(?:all (?:of )?)?(?P<name>(?!i |we )(?:\S+ ){1,3}?)(?:(?:is|are|has|have) (?:all )?(?:gone|finished"
    r"|used up)|(?:has |have )?r[au]n out)",
)
def _run_out(said: Said) -> list[Command] | None:
    if not said["shelf"]:
        return _needed(said, Scope(ran_out=True))
    # None in the fridge may leave some in the freezer.
    return doubted(_needed(evolve(said, place=None), Scope(ran_out=True)) or []) if said.table == INVENTORY else None


@report(
    r"(?:remind me|remember|don't (?:let me )?forget|need|have|got) to (?:buy|get|pick up|purchase) "
    r"(?P<name>.+?)(?: (?:next time|when|at the|from the|while|on my way|tomorrow|today)\b.*)?",
    rf"(?:{WE} )?{_SHORT} (?P<name>.+)|{WE} (?:running|getting) out of (?P<name_>.+)",
    rf"{WE} (?:need|could use) (?P<name>(?!to |you ).+?)(?: from the (?:store|shop))?",
    r"(?P<name>(?!i |we )(?:\S+ ){1,3}?)(?:is|are) (?:(?:running|getting) (?:low|out)|low)",
    r"(?:buy|(?:get|pick up|grab)(?= some | more | \d)) (?P<name>(?!me ).+)",
)
def _lack(said: Said) -> list[Command] | None:
    return _needed(said, Scope())


@report(
    rf"{WE} (?:almost|nearly) (?:(?:(?:run|ran|all) )?out of|finished|used up) (?P<name>.+)",
    r"(?P<name>(?!i |we )(?:\S+ ){1,3}?)(?:is|are) (?:almost |nearly |(?=out|empty))(?:gone|out|finished|empty)",
)
def _may_lack(said: Said) -> list[Command] | None:
    return doubted(_needed(said, Scope()) or [])


def _needed(said: Said, scope: Scope) -> list[Command] | None:
    """It goes on the list only if it is a grocery, or another clause says so."""
    name = said["name"] or said["name_"]
    return None if said.place or not names_things(name) else [Command("add", None, name, {"implied": True}, scope)]
