"""A message that means something only after the request before it: the answer to a question, or a correction."""

import re
from datetime import date
from typing import Any

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._kitchen.amounts import read_item, refuse_ambiguous
from turnchart.flows._kitchen.commands import READS, Command, Earlier
from turnchart.flows._kitchen.names import is_a, is_wholly_known, items, key_of
from turnchart.flows._kitchen.phrases.days import read_day
from turnchart.flows._kitchen.phrases.doubts import is_a_kitchen_chore, names_foods, names_in, names_things
from turnchart.flows._kitchen.phrases.places import MARK, locate
from turnchart.flows._kitchen.phrases.pointers import is_pointer
from turnchart.flows._kitchen.phrases.reads import take_meal_type
from turnchart.flows._kitchen.phrases.rules import doubted
from turnchart.flows._kitchen.phrases.sentence import Parse, itemised, parse
from turnchart.flows._kitchen.subdomains import INVENTORY, PARTS, PREFERENCES, SHOPPING, TASKS

SORRY = (
    r"(?:(?:no(?:pe)?(?=[,.!]| (?:\d|no|not|wait|sorry|i|it|make)\b)|wait(?=[,.!]| (?:no|i|it|make)\b)|sorry|w?h?oops"
    r"|actually|oh|hang on|my (?:mistake|bad)|wrong (?:one|thing)|scratch that|correction)[,.:!]* )"
)
MEANT = r"(?:i (?:meant?|said)(?: to say)?,? )"
_CORRECTION = re.compile(
    rf"(?P<sorry>{SORRY}*)(?:(?P<meant>{MEANT}|(?:it|that) (?:should(?: be| have been|'ve been)|was meant to be) )"
    r"|(?:it|that|they|there)(?:'s| is| was| were) |(?P<make>make (?:it|that) )"
    r"|(?:i|we) (?:only |actually )?(?:(?P<buy>bought|got)|(?P<use>used|ate)|(?P<add>need|want)) )?"
    r"(?:(?P<really>actually |really )|only )?"
    r"(?:(?:not|i didn't mean) (?P<old>.+?)(?:,? but|[,;]| [-–—]) (?:i meant |it was )?)?(?P<new>.+?)"
    r"(?:,? (?:not|instead of|rather than) (?P<old_>.+?))?(?P<after>,? (?:instead|actually|sorry))?(?:,? please)?",
    re.I,
)
_FILLER = re.compile(rf"^(?:{SORRY}|{MEANT}|(?:um+|just|only|to|make it|it should be),? )*|,? (?:please|thanks)$", re.I)
_LONGEST = 300


def follow_up(text: str, parsed: Parse, earlier: Earlier | None, today: date) -> Parse | None:
    """`parsed` is what the text means on its own."""
    said = " ".join(text.replace("’", "'").split()).rstrip(".!")
    if not earlier or not said or len(said) > _LONGEST or "?" in said:
        return None
    is_open = (parsed.unread and not parsed.partial) or (
        not parsed.commands and earlier.commands[0].table == PREFERENCES
    )
    try:
        if earlier.lacking is None:
            commands = _corrected(said, parsed, earlier, today)
        else:
            commands = _answered(_FILLER.sub("", said), earlier, today) if is_open else None
        if commands:
            refuse_ambiguous(said)
    except InputError as error:
        return Parse(problem=str(error))
    return Parse(tuple(commands), steps=1) if commands else None


def _answered(answer: str, earlier: Earlier, today: date) -> list[Command] | None:
    commands: list[Command] = []
    for one in earlier.commands:
        if one.name != earlier.lacking:
            done = [one]
        elif one.table == PREFERENCES:
            done = [*parse(f"I'm {answer}", today).commands]
        elif one.verb == "change" and not one.values and (one.name or not names_things(answer)):
            where = f" in my {PARTS[one.table].title}" if one.table else ""
            asked = parse(f"change {one.name} {'to' * bool(one.name)} {answer}{where}", today).commands
            done = doubted([*asked], any("name" in it.values for it in asked))
        else:
            is_plain = is_a_kitchen_chore(answer) if one.table == TASKS else all(map(is_wholly_known, names_in(answer)))
            fits = one.table == TASKS or names_things(answer)
            done = doubted([*itemised(evolve(one, name=answer), today)] if fits else [], not is_plain)
        if not done:
            return None
        commands += done
    return commands if commands != [*earlier.commands] else None


def _corrected(said: str, parsed: Parse, earlier: Earlier, today: date) -> list[Command] | None:
    """The earlier request as it was meant, after a command that takes back what it did. It always needs a yes."""
    writes = [one for one in earlier.commands if one.verb not in (*READS, "retract", "undo", "redo")]
    if not (writes and (found := _CORRECTION.fullmatch(said))):
        return None
    old, new = found["old"] or found["old_"] or "", found["new"]
    verb = next((verb for verb in ("buy", "use", "add") if found[verb]), None)
    # "Make it 5" sets a quantity, which corrects an entry on the list, but not what was used or bought.
    recounts = found["make"] and any(
        one.verb != "change" and (one.verb, one.table) != ("add", SHOPPING) for one in writes
    )
    stands_alone = not parsed.unread and any(
        [*parsed.commands, *(one.constraints or one.overrides for one in parsed.remarks)]
    )
    is_outright = bool(old or found["meant"])
    if not (
        is_outright
        or recounts
        or ((found["sorry"] or found["really"] or found["after"]) and (verb or not stands_alone))
    ):
        return None
    meant = {
        at: it
        for at, one in enumerate(earlier.commands)
        if one in writes and (it := _amended(one, old, new, today, is_outright))
    }
    meant = {at: it for at, it in meant.items() if key_of(earlier.commands[at].name) == key_of(it[0].name)} or (
        {} if verb and not old else meant  # "Oh, I bought 2 lemons" is news.
    )
    if (
        not meant
        or any(verb not in (None, it[0].verb) for it in meant.values())
        or (len(meant) > 1 and not locate(new)[0])
    ):
        return None
    commands = [it for at, one in enumerate(earlier.commands) for it in meant.get(at, [one])]
    return doubted([Command("retract", values={"request": earlier.seed}), *commands])


def _amended(one: Command, old: str, new: str, today: date, is_outright: bool) -> list[Command] | None:
    """The command with `new` as its place, day, meal, amount or thing, whichever `new` is."""

    def having(**values: Any) -> list[Command]:
        return [evolve(one, values={**one.values, **values})]

    new = re.sub(r"(?i)^(?:in|into|on|to|for) ", "", new)
    (place, rest), was, item = locate(new), read_item(old), read_item(new)
    if place:
        if rest != MARK or not (one.verb == "add" or (one.verb == "put_away" and place.location)):
            return None
        kept = {name: one.values[name] for name in ("quantity", "unit") if name in one.values and place.table != TASKS}
        values = {**kept, "location": place.location} if place.location else kept
        table = place.table if one.verb == "add" else one.table
        return [evolve(one, table=table, values=values)] if place.table in (SHOPPING, INVENTORY, TASKS) else None
    dated = [name for name in ("date", "day", "expiry_date", "cooked_at") if name in one.values]
    dated += ["due_date"] * (one.verb == "add" and one.table == TASKS)
    if dated and (day := read_day(new, today, past="cooked_at" in dated)):
        return having(**{dated[0]: day})
    if "meal_type" in one.values and not (meal := take_meal_type(new))[1]:
        return having(meal_type=meal[0])
    names = items(one.name)
    replaced = [name for name in names if not was.name or is_a(name, was.name)]
    if (
        len(replaced) != 1
        or was.quantity not in (None, one.values.get("quantity"))
        or re.search(r"(?i)\bmore\b|^(?:and|plus|add|use)\b", new)
    ):
        return None
    if item.quantity is not None and not item.name:
        takes_one = one.table != TASKS and ("quantity" in one.values or one.verb in ("add", "buy", "use"))
        return (
            [*itemised(having(quantity=item.quantity, unit=item.unit or one.values.get("unit"))[0], today)]
            if takes_one and item.quantity
            else None
        )
    is_a_thing = names_foods(new) or is_pointer(new) or is_outright
    if not (is_a_thing and (names_things(new) or (is_outright and one.table == TASKS))):
        return None
    name = ", ".join(new if name in replaced else name for name in names)
    kept = {key: value for key, value in one.values.items() if not (item.quantity and key in ("quantity", "unit"))}
    return [*itemised(evolve(one, name=name, values=kept), today)]
