"""A message that holds a whole recipe."""

import re

from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.data.recipe_text import MOST_LINES, has_sections, recipe_in
from turnchart.flows._kitchen.phrases.clauses import LEAD
from turnchart.flows._kitchen.phrases.doubts import only_asks
from turnchart.flows._kitchen.phrases.places import locate
from turnchart.flows._kitchen.subdomains import RECIPES

_REQUEST = re.compile(
    rf"\s*(?P<lead>{LEAD})(?:(?:save|add|keep|store|import|remember|record|write down|note down"
    r"|dictate|here(?:['’]s| is))"
    r"(?: (?:this|that|it|the|an?|my|another|following|new|own|one|\w+['’]s)){0,4}(?: recipe)?"
    r"(?: (?:to|in) (?:my|the) (?:recipes|cookbook))?"
    r"(?: as a recipe)?|new recipe)(?: for (?:me|you)|(?<=recipe) (?:i|we) [\w ]{1,30})?(?:,? please)?"
    r"(?: ?[:,.?!\n–—-]+|(?<=recipe) (?:called|named|for|as)\b)\s*",
    re.I,
)
_ONE_LINE = re.compile(
    r"(?:([^:\n]{1,100}):|([^:.\n]{1,100})\. You(?:'ll| will)? need) ((?:[^.\n]|\.(?! [A-Z])){1,1000})\. ([^\n]+)\s*"
)


def read_pasted(text: str) -> Command | None:
    """It needs a yes unless the words before it ask to keep it. Raises InputError for a recipe that cannot be kept."""
    asked = _REQUEST.match(text)
    body = text[asked.end() :] if asked else text
    if asked and "recipe" in asked[0].lower() and not has_sections(body) and (terse := _ONE_LINE.fullmatch(body)):
        body = "{}\nIngredients: {}\nSteps: {}".format(*filter(None, terse.groups()))
    is_announced = has_sections(body) or (asked and "recipe" in asked[0].lower() and body.count("\n") > 1)
    if not (is_announced or 2 < body.count("\n") < MOST_LINES):
        return None
    recipe = recipe_in(body)
    if not (recipe["ingredients"] and (recipe["instructions"] or (asked and is_announced))):
        return None
    if not is_announced and (len(recipe["ingredients"]) < 2 or locate(recipe["name"][:200])[0]):
        return None
    return Command("write_down", RECIPES, recipe["name"], recipe, doubtful=not (asked and only_asks(asked["lead"])))
