"""Where in the kitchen a clause points: a list, a shelf, the recipes."""

import re

from attrs import frozen

from turnchart.flows._kitchen.subdomains import HISTORY, INVENTORY, MEALS, PREFERENCES, RECIPES, SHOPPING, TASKS

MARK = "§"
"""Stands for the place in a clause, so that one pattern serves every table."""

_OWNER = r"(?:my|the|our|your|a|that|this|today's)"
_NOT_A_NAME = r"(?:on|to|in|from|off|of|for|and|my|the|onto|into|is|out|up|are)\b"
_PLAIN = r"(?:(?:current|whole|entire|new|weekly|usual|main|saved|existing|kitchen|food|full|latest) )*"
# "My Costco shopping list" is the shopping list, where "my guest list" is none of ours.
_ANY = rf"(?:{_OWNER} (?:(?!{_NOT_A_NAME})[\w']+ ){{0,2}}?)?{_PLAIN}"
_BARE = rf"(?:{_OWNER} )?{_PLAIN}"
_TO_DO = r"to[ -]?do"
_JOBS = r"(?:tasks|chores|errands|jobs|housework|reminders)"
_SHOP = r"(?:shop+ing|grocery|groceries|grocer's|supermarket|market|store|shop|to[ -]buy|purchase)"
_NAMES = [
    (
        SHOPPING,
        rf"{_ANY}(?:{_TO_DO} )?(?:{_SHOP} )?{_SHOP}[ _-]?(?:lis\w?|l\w?st|li\wt|lsit|cart|bag|basket)s?"
        rf"|{_BARE}list (?:(?:of|for) (?:the |my )?{_SHOP}(?: (?:shopping|store|items))?"
        r"|(?:of (?:things|stuff|items|food) )?(?:(?:that )?(?:i|we) (?:need|have) )?to (?:buy|get|shop for|purchase))",
    ),
    (
        TASKS,
        rf"{_ANY}(?:need )?(?:{_TO_DO}|task|chore|errand|agenda|reminder|(?<=my )to)(?:'?s)? ?lists?"
        rf"|{_BARE}list (?:of (?:\w+ )?(?:{_JOBS}|{_TO_DO}'?s)(?: to (?:do|complete|accomplish|get done))?"
        rf"|(?:of (?:things|stuff|shit|items) )?(?:(?:that )?i (?:have|need) )?{_TO_DO})",
    ),
    (
        SHOPPING,
        rf"(?:{_OWNER} |(?<=\bto )|(?<=\bon )|(?<=\bin )|(?<=\bfrom )|(?<=\boff ))(?:{_PLAIN})(?:list|cart)"
        rf"(?! (?:of|for (?!me|today|us)|called|titled|named))",
    ),
    (SHOPPING, r"(?<=\w )(?<!please )(?<!you )list$"),
    (TASKS, rf"{_BARE}(?:tasks|chores|to-?dos|to dos|{_TO_DO}(?<=my to do)|(?<=my )to-?do)"),
    (MEALS, rf"{_BARE}(?:meal[ _]?plan(?:s|ner)?|planned meals|meals|(?<=my )menu|(?<=the )menu)"),
    (HISTORY, rf"{_BARE}(?:cooking[ _](?:log|history)|(?<=my )history|(?<=show )history)"),
    (PREFERENCES, rf"{_BARE}(?:(?:dietary )?(?:preferences|restrictions)|allergies|dislikes|(?<=my )diet)"),
    (RECIPES, rf"{_BARE}(?:recipe (?:book|box|list|collection)|cookbook|recipes)(?: list)?"),
    (
        INVENTORY,
        rf"{_BARE}(?:pantry|inventory|fridge|refrigerator|freezer|cupboards?|larder|cabinets?|(?<=the )counter"
        r"|(?<=in )stock|(?<=my )stock|(?<=in the )kitchen|(?<=in my )kitchen)(?: list| inventory)?",
    ),
    (SHOPPING, rf"{_BARE}(?:groceries|(?<=my )shopping|(?<=to )shopping|(?<=show )shopping)"),
    (INVENTORY, r"(?:my |(?<=what )|(?<=show )|(?<=list ))ingredients(?! (?:for|of|in)\b)"),
]
_PATTERNS = [(table, re.compile(rf"(?<![\w'])(?:{names})(?:'s)?(?![\w'])", re.I)) for table, names in _NAMES]
_STRANGE_LIST = re.compile(
    r"\b(?:my|the|a|our|to|on|from) (?:(?!my |the |on |to |from |off )[\w']+ ){1,3}(?:play)?lists?\b|playlist", re.I
)
_COLUMNS = {
    "allerg": "allergies",
    "dislike": "disliked_ingredients",
    "diet": "dietary_restrictions",
    "restrict": "dietary_restrictions",
}
_LOCATIONS = {
    "fridge": "fridge",
    "refrigerator": "fridge",
    "freezer": "freezer",
    "counter": "counter",
    "cupboard": "cabinet",
    "cabinet": "cabinet",
    "pantry": "pantry",
    "larder": "pantry",
}


@frozen
class Place:
    table: str
    words: str

    @property
    def location(self) -> str | None:
        """Where to put something."""
        named = (location for word, location in _LOCATIONS.items() if word in self.words.lower())
        return next(named, None) if self.table == INVENTORY else None

    @property
    def shelf(self) -> str | None:
        """Where to look. "Pantry" means all that is in stock."""
        return self.location if self.location in ("fridge", "freezer") else None

    @property
    def column(self) -> str | None:
        """Of the preferences."""
        return next((column for word, column in _COLUMNS.items() if word in self.words.lower()), None)

    @property
    def is_vague(self) -> bool:
        """A bare "the list", which is the to-do list while that is the topic."""
        return self.table == SHOPPING and bool(re.fullmatch(rf"{_BARE}list", self.words, re.I))


def locate(clause: str) -> tuple[Place | None, str]:
    """The place that a clause names most plainly, and the clause with a mark in its stead."""
    for table, pattern in _PATTERNS:
        if (found := pattern.search(clause)) and not (found[0].lower() == "list" and _STRANGE_LIST.search(clause)):
            return Place(table, found[0]), clause[: found.start()] + MARK + clause[found.end() :]
    return None, clause


def locate_all(clause: str) -> tuple[list[Place], str]:
    """Every place, in the order spoken."""
    places: list[Place] = []
    marked = clause
    while True:
        place, marked = locate(marked)
        if place is None:
            return sorted(places, key=lambda place: clause.find(place.words)), marked
        places.append(place)


def names_a_strange_list(marked: str) -> bool:
    return bool(_STRANGE_LIST.search(marked))
