"""Recipes as web pages publish them: schema.org `Recipe` objects in JSON-LD."""

import html
import re
from collections.abc import Iterator
from typing import Any

from turnchart.flows._kitchen.data.lines import minutes_in
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows.parts.files import Number

_PART = r"(?:(\d{1,6}(?:\.\d+)?)%s)?"
_DURATION = re.compile(rf"P(?:0Y)?(?:0M)?{_PART % 'D'}(?:T{_PART % 'H'}{_PART % 'M'}{_PART % 'S'})?", re.I)
_BREAK = re.compile(r"<(?:br|/p|/li)\b[^<>]{0,200}>", re.I)
_TAG = re.compile(r"</?[a-z][^<>]{0,500}>", re.I)
# A yield of "1.000 g" or "2 litres" is no count of servings.
_SERVINGS = re.compile(
    r"(?<![\d.,])\d{1,4}(?:[.,]\d{3}|\.0)?(?![.,]?\d)(?! ?(?:k?g|gram|m?l|lit|oz|lb)(?:res?|ers?|m?e?s)?\b)\b", re.I
)


def recipes_in(value: Any) -> Iterator[Row]:
    """Each recipe, wherever it is nested, with its `ingredients`."""
    if isinstance(value, dict) and any(
        re.search(r"(?:^|[/:])Recipe$", str(kind)) for kind in _each(value.get("@type"))
    ):
        yield _recipe(value)
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from recipes_in(inner)


def _recipe(node: dict[str, Any]) -> Row:
    prep, cook, total = (_minutes(node.get(name)) for name in ("prepTime", "cookTime", "totalTime"))
    servings = _SERVINGS.search(" ".join(_texts(node.get("recipeYield"))))
    tags = ",".join(_texts([node.get("recipeCategory"), node.get("keywords")])).split(",")
    return {
        "name": next(_texts(node.get("name")), None),
        "instructions": list(_texts(node.get("recipeInstructions"))),
        "description": " ".join(_texts(node.get("description"))),
        "cuisine": ", ".join(_texts(node.get("recipeCuisine"))),
        "prep_time_minutes": prep,
        "cook_time_minutes": max(total - (prep or 0), 0) if cook is None and total else cook,
        "servings": servings and servings[0],
        "tags": list(dict.fromkeys(tag.strip() for tag in tags)),
        "source_url": next((url for url in _each(node.get("url")) if isinstance(url, str)), None),
        "ingredients": list(_texts(node.get("recipeIngredient") or node.get("ingredients"))),
    }


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(value: Any) -> Iterator[str]:
    """The lines of a text, a list, a step, or a section of steps."""
    for one in _each(value):
        if isinstance(one, list):
            yield from _texts(one)
        elif isinstance(one, Number):
            yield one + "0" * bool(re.search(r"\.\d{3}$", one))  # A JSON number's point is never for thousands.
        elif isinstance(one, dict) and "value" in one:
            yield " ".join(_texts([one["value"], one.get("unitText"), one.get("name")]))
        elif isinstance(one, dict):
            yield from _texts(
                next(filter(None, map(one.get, ("itemListElement", "item", "text", "@value", "name"))), None)
            )
        elif one is not None:
            lines = html.unescape(_TAG.sub("", _BREAK.sub("\n", str(one)))).splitlines()
            yield from filter(None, (" ".join(line.split()) for line in lines))


def _minutes(value: Any) -> int | None:
    text = next(_texts(value), "")
    if (found := _DURATION.fullmatch(text)) and any(found.groups()):
        return round(
            sum(float(part or 0) * size for part, size in zip(found.groups(), (1440, 60, 1, 1 / 60), strict=True))
        )
    return minutes_in(text)
