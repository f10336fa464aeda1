"""Taking a recipe down over any number of messages: its title, its ingredients, its steps, and a yes to them all."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from attrs import evolve

from turnchart.engine import InputError, Reading
from turnchart.flows._kitchen.amounts import read_item, refuse_ambiguous, spell_item
from turnchart.flows._kitchen.commands import Command
from turnchart.flows._kitchen.context import Dictation, KitchenTurn
from turnchart.flows._kitchen.data.recipe_text import (
    MOST_LINES,
    fact_in,
    ingredients_in,
    is_a_step,
    steps_in,
    under_headings,
)
from turnchart.flows._kitchen.names import is_a_name, is_wholly_known, key_of
from turnchart.flows._kitchen.phrases import parse
from turnchart.flows._kitchen.phrases.clauses import is_aside
from turnchart.flows._kitchen.phrases.doubts import foods_first, names_things
from turnchart.flows._kitchen.phrases.following import MEANT, SORRY
from turnchart.flows._kitchen.phrases.sentence import is_plainly_a_request
from turnchart.flows._kitchen.subdomains import RECIPES
from turnchart.flows.parts import read_answer, read_command, read_consent
from turnchart.flows.values import Text, Wanted, read_values

_CLOSING = re.compile(
    r"(?:^|[,.] | (?=and that))(?:(?:and|ok|okay|so|right|no|yes|i think),? )*"
    r"(?:(?:that|this|those)(?:'?s| is| was| are|'ll be) (?:it|all|everything|enough|the (?:lot|end|last \w+))"
    r"|(?:all |(?:i|we)(?:'?m| am|'re|'ve| have) )?(?:done|finished)|that'll do|(?:the )?end"
    r"|(?:i have |there are )?no (?:more|other)|nothing (?:else|more)|^no|^nope|^save(?: it| that)?)"
    r"(?: of| for| with)?(?: the)?(?: (?P<part>ingredients|steps|recipe|now))?"
    r"(?:,? (?:thanks|thank you|please|folks))?$",
    re.I,
)
_TAKES_BACK = re.compile(r"(?:scratch|scrap|delete|remove|undo|forget) (?:that|the last \w+)(?: one| line)?", re.I)
_TITLED = re.compile(
    r"(?:(?:call|name|rename) it(?: to)?|it'?s called|(?:change )?the (?:title|name) (?:is|to|should be)) ", re.I
)
_TITLE = Wanted("name", Text())
_OPENING = re.compile(rf"{SORRY}*(?P<meant>{MEANT})|{SORRY}+", re.I)
_LEAD = re.compile(r"^(?:(?:and|also|plus|then|add|i forgot|(?:you|it|i)(?:'ll)?(?: also)? (?:need|take)s?),? )*", re.I)
_FORGOTTEN = re.compile(r"(?i)^(?:(?:and|also|plus|i forgot|(?:you|it|i)(?:'ll)?(?: also)? needs?),? )*")


def lacks_a_recipe(turn: KitchenTurn) -> bool:
    asked = turn.context.request.commands
    return (
        len(asked) == 1
        and asked[0].verb == "write_down"
        and not (asked[0].name and asked[0].values.get("instructions"))
    )


def begin(turn: KitchenTurn) -> KitchenTurn:
    [command] = turn.context.request.commands
    recipe = {"ingredients": [], "instructions": [], **command.values, "name": command.name}
    part = "review" if recipe["instructions"] else "steps" if recipe["ingredients"] else "ingredients"
    return turn.set(dictation=Dictation(recipe, part))


def is_under_way(turn: KitchenTurn) -> bool:
    return turn.context.dictation is not None


def is_read_back(turn: KitchenTurn) -> bool:
    return _held(turn).part == "review" and bool(_held(turn).recipe["name"])


def read(turn: KitchenTurn, text: str) -> Reading:
    said = _plain(text)
    closing, answer = _CLOSING.search(said), read_consent(text, "Save the recipe")
    # "That's it" ends the lines, and agrees to nothing.
    is_an_answer = not closing or re.match(r"(?i)(?:yes|save|no(?:pe)?$)", said)
    if is_read_back(turn) and is_an_answer and answer and not answer.rest and not is_a_step(said):
        return "repeat" if answer.kind == "unsure" else answer.kind
    if re.fullmatch(r"(?i)(?:no,? )?(?:don'?t|do not) save\b.*", said):
        return "no"
    if closing or not any(lines for _, lines in under_headings(text)):
        return "submit_text"
    if command := "go_back" if _TAKES_BACK.fullmatch(said) else read_command(text):
        return "repeat" if command == "retry" else command
    return "repeat" if _says_nothing(said) else "submit_text"


def is_another_request(turn: KitchenTurn) -> bool:
    text, held = turn.event.text, _held(turn)
    is_pasted = not held.recipe["ingredients"] and any(
        one.name and one.verb == "write_down" for one in parse(text, turn.today).commands
    )
    return text.rstrip().endswith("?") or is_pasted or is_plainly_a_request(text, turn.today)


def take(turn: KitchenTurn) -> KitchenTurn:
    held, text = _held(turn), turn.event.text.replace("’", "'").strip()
    if closing := _CLOSING.search(_plain(text)):
        text = "" if _says_nothing(text[: closing.start()]) else text[: closing.start()]
    opening = _OPENING.match(text) if held.recipe["name"] else None
    text = text[opening.end() :] if opening else text
    if (titled := _TITLED.match(text)) or not held.recipe["name"]:
        heard = read_values(text[titled.end() :] if titled else text, [_TITLE], today=turn.today, asked="name")
        return turn.set(dictation=_with(held, **heard.values))
    try:
        if amended := _amended(held, text, is_meant=bool(opening)):
            return turn.set(dictation=amended)
        held = _without_last(held) if opening and opening["meant"] else held
        for heading, lines in under_headings(text):
            held = _with_lines(evolve(held, part=heading or held.part), lines)
    except InputError as error:
        return turn.say("problem", cause=str(error), variant="warning")
    # If the first message of steps has several, they are likely to be all.
    steps = held.recipe["instructions"]
    if closing or (len(steps) > 1 and not _held(turn).recipe["instructions"]):
        is_over = steps and not (closing and (closing["part"] or "").lower() == "ingredients")
        held = evolve(held, part="review" if is_over else "steps" if held.recipe["ingredients"] else held.part)
    return turn.set(dictation=held)


def go_back(turn: KitchenTurn) -> KitchenTurn:
    return turn.set(dictation=_without_last(_held(turn)))


def drop(turn: KitchenTurn) -> KitchenTurn:
    return turn.set(dictation=None)


def hand_over(turn: KitchenTurn) -> KitchenTurn:
    """The dictation stays until it is saved, so that a failure loses none of it."""
    recipe = _held(turn).recipe
    return turn.set(gathered=Command("write_down", RECIPES, recipe["name"], recipe))


def ask(turn: KitchenTurn) -> KitchenTurn:
    held = _held(turn)
    return turn.say(
        f"dictate.{held.part if held.recipe['name'] else 'title'}",
        title=held.recipe["name"],
        ingredients=", ".join(map(spell_item, held.recipe["ingredients"])),
        steps="\n".join(f"{number}. {step}" for number, step in enumerate(held.recipe["instructions"], 1)),
    )


def done_chip(turn: KitchenTurn) -> Iterator[tuple[str, Mapping[str, Any]]]:
    held = _held(turn)
    if held.part != "review" and held.recipe["instructions" if held.part == "steps" else "ingredients"]:
        yield "Done", {"text": "done"}


def _with_lines(held: Dictation, lines: list[str]) -> Dictation:
    """What a line says settles where it goes, and failing that, what was asked for."""
    if len(held.recipe["ingredients"]) + len(held.recipe["instructions"]) + len(lines) > MOST_LINES:
        raise InputError(f"A recipe can have at most {MOST_LINES} lines.")
    facts = [fact_in(line) for line in lines]
    held = _with(held, **{name: value for fact in facts for name, value in fact.items()})
    lines = [line for line, fact in zip(lines, facts, strict=True) if not fact]
    if held.part == "ingredients":
        foods = [food if names_things(food := _LEAD.sub("", line)) else line for line in lines]
        foods = [*takewhile(lambda food: not is_a_step(food), foods)]
    else:
        foods = [*takewhile(_is_measured, (_FORGOTTEN.sub("", line) for line in lines))]
    needed, steps = ingredients_in(foods), steps_in(lines[len(foods) :])
    if (
        len(lines) == 1
        and needed
        and not (needed[0]["quantity"] or is_a_name(needed[0]["name"]) or foods_first(foods[0])[0])
    ):
        raise InputError(f'I can\'t tell that "{lines[0][:80]}" is an ingredient. If it is a step, say "done" first.')
    held = evolve(held, part="steps") if steps else held
    return _with(
        held, ingredients=[*held.recipe["ingredients"], *needed], instructions=[*held.recipe["instructions"], *steps]
    )


def _amended(held: Dictation, text: str, *, is_meant: bool) -> Dictation | None:
    """For "no, 3 eggs", "I meant 300" and "remove the eggs"."""
    removal = held.part != "steps" and re.match(r"(?i)(?:remove|delete|take out|leave out|scratch|scrap|forget) ", text)
    item, needed = read_item(text[removal.end() if removal else 0 : 200].rstrip(".")), held.recipe["ingredients"]
    last = needed[-1:] if held.part == "ingredients" and not item.name else []
    meant = [one for one in needed if key_of(one["name"]) == key_of(item.name)] or last
    if not (meant and (removal or (is_meant and item.quantity))):
        return None
    refuse_ambiguous(text)
    new = [] if removal else [{**meant[-1], "quantity": item.quantity, "unit": item.unit or meant[-1]["unit"]}]
    return _with(held, ingredients=[it for one in needed for it in (new if one is meant[-1] else [one])])


def _is_measured(line: str) -> bool:
    item = read_item(line[:200].rstrip("."))
    return bool(item.quantity) and is_wholly_known(item.name)


def _says_nothing(text: str) -> bool:
    return is_aside(text) or bool((answer := read_answer(text)) and not answer.rest)


def _without_last(held: Dictation) -> Dictation:
    if held.part != "ingredients" and held.recipe["instructions"]:
        return evolve(_with(held, instructions=held.recipe["instructions"][:-1]), part="steps")
    if held.part == "ingredients" and not held.recipe["ingredients"]:
        return _with(held, name="")
    kept = held.recipe["ingredients"][: -1 if held.part == "ingredients" else None]
    return evolve(_with(held, ingredients=kept), part="ingredients")


def _with(held: Dictation, **changes: Any) -> Dictation:
    return evolve(held, recipe={**held.recipe, **changes})


def _held(turn: KitchenTurn) -> Dictation:
    assert turn.context.dictation
    return turn.context.dictation


def _plain(text: str) -> str:
    return text.replace("’", "'").strip().rstrip(".! ")
