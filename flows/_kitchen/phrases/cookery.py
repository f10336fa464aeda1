"""Clauses that ask to keep a recipe, to change one, or to shop for one."""

import re
from functools import partial

from turnchart.flows._kitchen.amounts import read_item
from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.names import is_grocery, may_be_bought
from turnchart.flows._kitchen.phrases.places import locate
from turnchart.flows._kitchen.phrases.rules import (
    ADD,
    IN,
    Rules,
    Said,
    doubted,
    rule,
)
from turnchart.flows._kitchen.subdomains import RECIPES, SHOPPING

COOKERY: Rules = []
order = partial(rule, COOKERY)
_TITLED = r"recipes?(?:(?: called| named| for|:) (?P<name>.+))?"


@order(
    r"(?:add|save|create|enter|dictate|(?:write|take|note|jot|put) (?:down|up|in)|write|type(?: in)?|record|store|paste"
    rf"(?: in)?|share|(?:give|tell|teach|read) you) (?:an?|another|my|one of my)(?: new| own| \w+'s"
    rf"| family)? {_TITLED}",
    rf"new {_TITLED}",
    r"(?:i have|i've got|i got) an?(?: new)? recipe (?:for you|(?:to|i want to|i'd like to) (?:add|save|dictate|keep))",
)
def _dictate(said: Said) -> list[Command] | None:
    """To "create" or "write" a recipe for something is to invent one."""
    invents = re.search(r"\b(?:create|write(?! down| up))\b", said.found[0], re.I)
    return None if invents else [Command("write_down", RECIPES, said["name"])]


@order(
    r"(?:replace|swap|switch|change)(?: out)? (?P<old>.+?) (?:with|for|to) (?P<new>.+?) in (?P<name>.+)",
    r"(?:replace|swap|switch|change)(?: out)? (?P<old>.+?) in (?P<name>.+?) (?:with|for|to) (?P<new>.+)",
    r"substitute (?P<new>.+?) for (?P<old>.+?) in (?P<name>.+)",
    r"use (?P<new>.+?) (?:instead of|in place of|rather than) (?P<old>.+?) in (?P<name>.+)",
)
def _substitute(said: Said) -> list[Command] | None:
    old, new = (read_item(said[which]).name for which in ("old", "new"))
    if said.place or not (is_grocery(old) and may_be_bought(new)):
        return None
    return doubted([Command("substitute", RECIPES, said["name"], {"old": old, "new": new})], not is_grocery(new))


@order(
    rf"(?:{ADD}|get|buy|order|shop for) (?:all )?(?:of )?(?:the |any |my )?"
    rf"(?:missing (?:ingredients?|items|things|stuff|bits|ones)|(?:rest of the |other )?ingredients|rest(?= {IN} §)"
    rf"|what(?:ever)?(?:'s| is| i'm| i am| we're) missing"
    rf"|(?:what(?:ever)?|everything|anything|ingredients|things|stuff|bits|items)(?: that)?"
    rf" (?:(?:i|we)(?:'ll| still)? (?:need|don't have|haven't got|lack)|(?:i'm|we're|that's) missing)|what's needed)"
    rf"(?: (?:needed )?(?:for|from|of|in|to make) (?P<name>.+?))?(?: {IN} §)?",
    rf"{ADD} (?P<name>.+?)(?:'s|(?<=it)s|(?= missing))(?: missing)? ingredients(?: {IN} §)?",
    rf"{ADD} (?:the )?(?:missing )?ingredients {IN} § for (?P<name>.+)",
    r"(?:shop|(?:go|do the) shopping|(?:make|create|build) §) for (?P<name>.+)",
)
def _shop_for(said: Said) -> list[Command] | None:
    is_for_the_list = said.table in (None, SHOPPING) and not locate(said["name"])[0]
    return [Command("shop_for", RECIPES, said["name"] or "that recipe")] if is_for_the_list else None
