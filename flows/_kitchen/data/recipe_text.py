"""Recipes as people write them: a title, ingredient lines and steps, in plain text, in Markdown or on one line."""

import re
from collections.abc import Iterator
from typing import Any

from turnchart.engine import InputError
from turnchart.engine.text import tidy
from turnchart.flows._kitchen.amounts import read_item
from turnchart.flows._kitchen.data.lines import ingredient, minutes_in
from turnchart.flows._kitchen.names import is_grocery, is_wholly_known, items

MOST_LINES = 500

_HEADINGS = {
    "ingredients": r"ingredients?(?: list)?|what you(?:'ll| will)? need|you(?:'ll| will)? need",
    "steps": r"steps|method|directions|instructions|preparation|procedure|how to make it|what to do",
    "notes": r"notes?|tips?|nutrition|equipment",
}
_SECTION = "|".join(f"(?P<{name}>{words})" for name, words in _HEADINGS.items())
_HEADING = re.compile(rf"(?:the )?(?:{_SECTION})(?: ?\([^()]*\)| for \d+)?(?: ?:| (?:are|is)\b:?| [-–]|$) ?", re.I)
_INLINE = re.compile(
    rf"(?:[.;,]| and| with)? (?=(?:the )?(?:ingredients|{_HEADINGS['steps']})(?: ?:| (?:are|is)\b))", re.I
)
_BULLET = re.compile(r"(?:[-*+•▢□·] ?(?:\[[ x]\] )?(?!\d+ ?°)|\d{1,2}[.)] |step \d{1,2}\b[.:]? ?)", re.I)
_MARKUP = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]*)\]\([^()]*\)|\*\*|__|`|^#+ |^> ?|^[-=_*]{3,}$")
_FACT = re.compile(
    r"(?:(?P<servings>serves|servings|yield|makes)|(?P<prep_time_minutes>prep(?:aration)?(?: time)?)"
    r"|(?P<cook_time_minutes>cook(?:ing)?(?: time|(?=:)))):? ?(?P<value>\d{1,4})(?P<rest>[^|·,;]{0,20})$",
    re.I,
)
_STEP_BREAK = re.compile(r"(?<=[.!;]) (?=[^\W\d])(?<!\d\. )(?<!tsp\. )(?<!tbsp\. )| (?=\d{1,2}[.)] \D)")
_COOKS = re.compile(
    r"\d{1,2}[.)] |step \d|(?:(?:in|when|once|after|meanwhile)\b[^,]{0,40}, |(?:first|next|then|now|finally|you),? )*"
    r"(?:add|bake|beat|blend|blitz|boil|bring|brown|chill|chop|combine|cook|cover|crack|cut|dice|drain|fold|fry|grate"
    r"|grill|heat|knead|leave|let|make|marinate|mash|melt|mix|peel|place|pour|preheat|put|rinse|roast|roll|saut[eé]"
    r"|season|serve|set|simmer|slice|soak|spread|sprinkle|start|steam|stir|take|toast|toss|turn|wash|whisk)\b(?! of\b)",
    re.I,
)


def is_a_step(line: str) -> bool:
    """True of "brown the mince", and false of "brown sugar"."""
    return bool(_COOKS.match(line)) and not _is_only_food(line.lower().rstrip("."))


def under_headings(text: str) -> list[tuple[str | None, list[str]]]:
    """The lines before any heading, and then "ingredients" or "steps" with the lines under each."""
    parts: list[tuple[str | None, list[str]]] = [(None, [])]
    for line in _lines(text):
        if (found := _HEADING.match(re.sub(r"(?i)^(?:now|next|on to),? (?:for )?", "", line))) and not found["notes"]:
            parts.append((found.lastgroup, []))
            line = found.string[found.end() :]
        parts[-1][1].extend(filter(None, [line]))
    return parts


def has_sections(text: str) -> bool:
    """Whether it has a heading for its ingredients."""
    return any((found := _HEADING.match(line)) and found["ingredients"] for line in _lines(text))


def recipes_in(text: str) -> Iterator[dict[str, Any]]:
    """Those of a file, where each of several starts at a Markdown heading."""
    for marks in ("#", "##", "###"):
        parts = [part for part in re.split(rf"(?m)^(?={marks} )", text) if has_sections(part)]
        if len(parts) > 1 and not any(_HEADING.match(_lines(part)[0]) for part in parts):
            yield from map(recipe_in, parts)
            return
    yield recipe_in(text)


def recipe_in(text: str) -> dict[str, Any]:
    """With its `ingredients`. Its name is empty if it has no title."""
    lines = _lines(text)
    if len(lines) > MOST_LINES:
        raise InputError(f"A recipe can have at most {MOST_LINES} lines.")
    parts: dict[str, list[str]] = {"top": [], "ingredients": [], "steps": [], "notes": []}
    facts: dict[str, Any] = {}
    part, is_headed = "top", has_sections(text)
    for line in lines:
        stated = [_FACT.match(_BULLET.sub("", one.strip(" ."), 1)) for one in re.split(r"[|·,;]|\. ", line)]
        if all(stated) and (part != "steps" or (stated[0] and stated[0]["servings"])):
            facts |= dict(_fact(one) for one in stated if one)
            continue
        if heading := _HEADING.match(line):
            if heading["ingredients"] and parts["ingredients"] and parts["steps"]:
                raise InputError('It holds several recipes. Give one at a time, or start each with "# " and its title.')
            part, line = heading.lastgroup or part, line[heading.end() :]
        elif part == "top" and parts["top"] and not is_headed and _is_an_ingredient(line):
            part = "ingredients"
        elif part == "ingredients" and parts[part] and not _has_steps(lines) and not _is_an_ingredient(line):
            part = "steps"
        parts[part] += [line] if line else []
    title, *about = parts["top"] or [""]
    return {
        "name": re.sub(r"(?i)^(?:title|name|recipe) ?: ?", "", title).strip(' .:,"'),
        "description": "\n".join([*about, *parts["notes"]]),
        "instructions": steps_in(parts["steps"]),
        "ingredients": ingredients_in(parts["ingredients"]),
        **facts,
    }


def fact_in(line: str) -> dict[str, int]:
    """The servings or the time that a line such as "it serves 4" gives, if any."""
    found = _FACT.match(re.sub(r"(?i)^(?:it|this|that) ", "", line.rstrip(".")))
    name, value = _fact(found) if found else ("", None)
    return {name: value} if value else {}


def ingredients_in(lines: list[str]) -> list[dict[str, Any]]:
    """One a line, or all on one line. A line such as "For the sauce:" is passed over."""
    lines = [_unmarked(line) for line in lines if not re.fullmatch(r"(?i).*:|for the \D+", line)]
    if len(lines) == 1:
        listed: list[str] = []
        for piece in items(lines[0].replace(";", ",").rstrip(".")):
            is_a_remark = listed and re.fullmatch(r"(?i)(?:\w+ly )?(?:\w{3,}ed|beaten|optional|to taste)", piece)
            listed.append(f"{listed.pop()}, {piece}" if is_a_remark else piece)
        lines = listed
    return [ingredient(line) for line in lines if line]


def steps_in(lines: list[str]) -> list[str]:
    """Where steps are numbered or bulleted, a line with no mark continues the one before."""
    if len(lines) == 1:
        parts = _STEP_BREAK.split(lines[0])
        parts = parts if len(parts) > 1 else re.split(r",? (?:and )?then ", lines[0])
        lines = [one[:1].upper() + one[1:] for one in parts]
    is_marked, steps = bool(lines and _BULLET.match(lines[0])), list[str]()
    for line in lines:
        continues = is_marked and steps and not _BULLET.match(line)
        steps.append(f"{steps.pop()} {line}".strip() if continues else _unmarked(line))
    return [step for step in steps if step]


def _lines(text: str) -> list[str]:
    """Without markup or blank lines. A heading that is in the middle of a line starts a new one."""
    front = re.match(r"\s*---\n(.{0,2000}?)\n---\n", text, re.S)
    if front:
        title = re.search(r"(?m)^title:.*", front[1])
        rest = text[front.end() :]
        text = rest if not title or rest.lstrip().startswith("# ") else f"{title[0]}\n{rest}"
    plain = (_MARKUP.sub(r"\1", " ".join(tidy(line).split())).strip() for line in text.replace("’", "'").splitlines())
    return [one for line in plain for one in ([line] if _BULLET.match(line) else _split(line)) if one]


def _split(line: str) -> list[str]:
    pieces = _INLINE.split(re.sub(r"(?i) with (?:the )?ingredients (?=\w)(?!are\b)", " ingredients: ", line))
    return [piece for piece in pieces if piece.lower() != "the"]


def _has_steps(lines: list[str]) -> bool:
    return any((found := _HEADING.match(line)) and found["steps"] for line in lines)


def _is_an_ingredient(line: str) -> bool:
    """For a recipe that lacks a heading."""
    if re.match(r"(?i)\d{1,2}[.)] |step \d", line) or (line.endswith((".", "!")) and not _is_only_food(line[:-1])):
        return False
    item = read_item(_unmarked(line)[:200].split(",")[0])
    return bool(_BULLET.match(line) or item.quantity or is_grocery(item.name) or line.count(" ") < 2)


def _is_only_food(line: str) -> bool:
    return is_wholly_known(read_item(_unmarked(line)[:200].lower()).name)


def _unmarked(line: str) -> str:
    mark = _BULLET.match(line)
    return line[mark.end() :].strip() if mark else line


def _fact(found: re.Match[str]) -> tuple[str, int | None]:
    if found["servings"]:
        return "servings", int(found["value"])
    column = "prep_time_minutes" if found["prep_time_minutes"] else "cook_time_minutes"
    return column, minutes_in(found["value"] + found["rest"])
