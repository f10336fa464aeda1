"""An ingredient or a time, as a line of a recipe gives it."""

import re
from typing import Any

from turnchart.flows._kitchen.amounts import read_item, refuse_ambiguous

_OPTIONAL = re.compile(r"\boptional\b", re.I)
_ASIDE = re.compile(r" ?\(([^()]*)\)")
_RANGE = re.compile(r"^\d[\d./]{0,5} ?(?:-|–|to) ?(?=\d)")
_PACKED = re.compile(
    r"(?:(\d+|an?|one|two)(?: ?[x×] ?| ))?(\d[\d.]* ?(?:g|ml|oz)) ((?:tin|can|jar|pack|packet|bag|carton|tub)s? .+)",
    re.I,
)
_LONGEST_INGREDIENT = 500


def ingredient(line: str) -> dict[str, Any]:
    """ "2 cups flour, sifted" has a quantity, a unit, a name and a note. A range counts as its upper end."""
    if len(line) > _LONGEST_INGREDIENT:
        return {"name": line}
    main, *remarks = _ASIDE.sub("", line).split(", ")
    refuse_ambiguous(main)
    if packed := _PACKED.fullmatch(main):
        main, remarks = f"{packed[1] or 1} {packed[3]}", [f"{packed[2]} each", *remarks]
    item = read_item(_RANGE.sub("", main))
    return {
        "name": item.name or main or line,
        "quantity": item.quantity if item.name else None,
        "unit": item.unit if item.name else None,
        "notes": ", ".join([*([main] if _RANGE.match(main) else []), *_ASIDE.findall(line), *remarks]),
        "is_optional": bool(_OPTIONAL.search(line)),
    }


def minutes_in(text: str) -> int | None:
    refuse_ambiguous(text)
    spoken = re.findall(r"((?:\d{1,2} )?\d/[1-9]|\d{0,2} ?[¼½¾]|\d{1,4}(?:[.,]\d{1,6})?) ?(h|m)", text[:100], re.I)
    minutes = [(read_item(count).quantity or 0) * (60 if unit in "hH" else 1) for count, unit in spoken]
    return round(sum(minutes)) if minutes else None
