"""Putting a message's clauses together: what "it" means inside a sentence, and which list an unplaced item is for."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from attrs import evolve, frozen

from turnchart.engine import InputError
from turnchart.engine.text import fold, words
from turnchart.flows._kitchen.amounts import Item, read_item, read_share, refuse_ambiguous
from turnchart.flows._kitchen.commands import MAX_ITEMS, MAX_STEPS, READS, Command, Scope
from turnchart.flows._kitchen.foods import stems
from turnchart.flows._kitchen.names import is_grocery, is_wholly_known, items, may_be_bought
from turnchart.flows._kitchen.phrases import remarks
from turnchart.flows._kitchen.phrases.clauses import clauses, is_aside
from turnchart.flows._kitchen.phrases.days import take_day
from turnchart.flows._kitchen.phrases.doubts import is_a_question, is_implausible, names_in, only_asks
from turnchart.flows._kitchen.phrases.guesses import guess
from turnchart.flows._kitchen.phrases.mood import may_ask_for_a_change, only_mentions, what_is_had
from turnchart.flows._kitchen.phrases.pasted import read_pasted
from turnchart.flows._kitchen.phrases.places import Place, locate, locate_all
from turnchart.flows._kitchen.phrases.pointers import is_pointer, is_pronoun
from turnchart.flows._kitchen.phrases.reads import NEEDS_THOUGHT, read
from turnchart.flows._kitchen.phrases.remarks import Remark
from turnchart.flows._kitchen.phrases.rules import doubted
from turnchart.flows._kitchen.phrases.writes import write
from turnchart.flows._kitchen.subdomains import INVENTORY, SHOPPING, TASKS
from turnchart.flows.parts import qualifiers

LONGEST = 2000
_LISTS = (SHOPPING, INVENTORY, TASKS)
_COUNTED = ("add", "buy", "use", "put_away")
_BINDING = {"allergies": "avoid", "disliked_ingredients": "avoid", "dietary_restrictions": "diet"}
_NOT_THERE = re.compile(
    r"(?:^|,? )(?:and |but )?(?:if (?:not|no|(?:it|they|that|there|i|we)(?:'s|'re|s| is| are| do| did| have)?"
    r"(?: not|n'?t)"
    r"(?: (?:already|on|in|there|it|have|any|yet|listed|added|one|my|the|shopping|grocery|list|them|some))*"
    r"|(?:i'm|we're|i am|we are) out(?: of it)?)"
    r"|unless (?:it|they|i|we)(?:'s|'re|'ve)?(?: (?:is|are|did|have|already|on|there|it|some|any))*|otherwise)"
    r"(?:,? |$)",
    re.I,
)
_VAGUE = re.compile(
    r"(?:(?:an?|the|new|another|some|one|more|this) )*(?:items?|things?|something|stuff|entry|list|)", re.I
)
# "We're having guests, so add wine to the list" gives a reason, and asks for one thing.
_BACKGROUND = re.compile(
    r"(?!.*\b(?:recipes?|plan|ideas?|suggest\w*|add|put|remove|delete|order\w*|if|said|say|wonder\w*)\b)"
    r"(?:i|i'm|im|i've|we|we're|we've|my|the|it's|there's|before)\b.*",
    re.I,
)
# "I don't have salmon, use cod" only says why.
_LACKING = re.compile(r"(?:i|we) (?:don't have|do not have|haven't got|can't (?:get|find)) \w+(?: \w+)?", re.I)
_WRITES = re.compile(
    r"\b(?:add|put|remove|delete|erase|clear|wipe|empty|save|store|update|change|set|rename|move|create|insert"
    r"|mark|tick"
    r"|cross|check(?: \w+){0,4} off|take(?: \w+){0,4} off|get rid|throw|toss|bin|chuck|drop|discard"
    r"|plan(?<!meal plan)|schedule|log(?<!cooking log)|record"
    r"|rate|replace|swap|bought|buy|used|stock up|restock|remind|remember|note|jot|ditch|scrap|nuke|purge|double"
    r"|halve)\b",
    re.I,
)
_LOOKS = re.compile(
    r"\?|\b(?:what|whats|which|any|anything|show|see|look|peek|tell|read|give|gimme|check)\b|^list", re.I
)
_FOR_IDEAS = re.compile(r"(?:got )?any (?:\w+ )?(?:ideas|suggestions)|what(?:'s| is) for (?:dinner|lunch|tea)", re.I)
_QUESTION = re.compile(
    r"\W*(?:what|which|how|why|when|did|does|do (?:i|we)|have (?:i|we)|should|is|are|don't|do not|never)\b", re.I
)


@frozen
class Parse:
    commands: tuple[Command, ...] = ()
    remarks: tuple[Remark, ...] = ()
    unread: str | None = None
    """The first clause that the rules cannot read."""
    problem: str | None = None
    """Why a request that was read cannot be carried out."""
    steps: int = 0
    partial: tuple[Command, ...] = ()
    """If a clause is unread, what the others ask for, or else a guess at it. All of it is doubtful."""


def parse(text: str, today: date, last: Command | None = None) -> Parse:
    """`last` is the final command of the request before, which gives the topic."""
    try:
        if recipe := read_pasted(text):
            return Parse((recipe,), steps=1)
        if len(text) > LONGEST:
            return Parse(unread=text)
        parsed = _parse(text, today, last)
        # What the rules cannot read goes to a model, which would guess too.
        if parsed.unread or any(one.verb not in READS and one.table != TASKS for one in parsed.commands):
            refuse_ambiguous(text)
        return parsed
    except InputError as error:
        return Parse(problem=str(error))


def asks_to_write(text: str) -> bool:
    """Whether some clause holds a verb of change, and is no question or refusal."""
    text = text[:LONGEST]
    return any(
        _WRITES.search(part) and not (_QUESTION.match(part) or only_mentions(part, text)) for part in clauses(text)
    )


def asks_to_save(text: str) -> bool:
    return bool(
        re.search(r"(?<!n't )(?<!not )(?<!never )(?<!dont )\bsave (?!time|money)", f"{text} ", re.I)
    ) and asks_to_write(text)


def is_plainly_a_request(text: str, today: date) -> bool:
    """Where an answer is awaited, which may sound like an order: only a plain look is one, or what names a list."""
    commands, place = parse(text, today).commands, locate(text[:LONGEST])[0]
    names_a_list = place is not None and place.table in (SHOPPING, TASKS)
    return bool(commands) and (names_a_list or all(one.verb in ("show", "cookable") for one in commands))


def is_one_lookup(text: str) -> bool:
    """What a model's claim of quick mode is held to: one question, one subdomain at most, no write and no advice."""
    if len(text) > LONGEST or _WRITES.search(text) or NEEDS_THOUGHT.search(text) or re.search(r"\bthen\b", text, re.I):
        return False
    if may_ask_for_a_change(text):
        return False
    parts = [part for part in clauses(text) if not is_aside(part)]
    return len(parts) == 1 and bool(_LOOKS.search(text)) and len({place.table for place in locate_all(text)[0]}) <= 1


def _parse(text: str, today: date, last: Command | None) -> Parse:
    if (whole := remarks.signal_in(text.strip(" .!"))) is None and (answer := remarks.answer_in(text)):
        return Parse(remarks=(answer,))
    if whole and whole.signal in ("reset", "courtesy", "next"):
        return Parse(remarks=(whole,))
    steps: list[list[Command]] = []
    said: list[Remark] = []
    unread: list[str] = []
    place: Place | None = None
    parts, is_doubtful = clauses(text), False
    # In "I have 3 eggs, what can I make?", the eggs are part of the question.
    asks = "?" in text or any(_QUESTION.match(part) for part in parts)
    having = {part: foods for part in parts if asks and len(parts) > 1 and (foods := what_is_had(part))}
    for clause in (part for part in parts if part not in having):
        if having and _FOR_IDEAS.fullmatch(clause):
            clause = "what can I make"
        condition = _NOT_THERE.search(clause)
        place = locate(clause)[0] or place
        clause = _NOT_THERE.sub(" ", clause).strip()
        signal = remarks.signal_in(clause)
        if signal and signal.signal == "reset":
            steps = []
        elif signal and signal.signal == "forget" and steps and is_pronoun(signal.about):
            # "Scratch that" takes back the step before. "I don't need milk, so forget it" only says it again.
            if steps[-1][0].verb not in READS and not (steps[-1][0].verb == "remove" and "need" in words(text)):
                steps.pop()
                said.append(Remark())
            continue
        stated, is_all = remarks.constraints_in(clause, replacing=remarks.replaces(text))
        if signal or is_all:
            said.append(signal or stated)
        elif commands := (not only_mentions(clause, text) and write(clause, today)) or read(clause, today):
            commands = doubted(commands, commands[0].verb not in READS and is_a_question(clause, text))
            if having and commands[0].verb in ("cookable", "missing"):
                foods = [*commands[0].values.get("having", ()), *(food for had in having.values() for food in had)]
                commands = [evolve(commands[0], values={"having": foods})]
            if (
                condition
                and re.search(r"\b(?:i|we)(?:'m|'re| am| are| have| don't have| do not have)\b", condition[0], re.I)
                and not locate(condition[0])[0]
            ):
                commands = [evolve(one, scope=evolve(one.scope, unless_stocked=True)) for one in commands]
            steps = _joined(steps, [_placed(one, place, last) for one in commands], last)
        elif not is_aside(clause):
            said.append(stated)
            unread.append(clause)
        else:
            is_doubtful |= bool(qualifiers(clause)) and not only_asks(clause)
    if any(remark.constraints or remark.overrides for remark in said):
        unread = [clause for clause in unread if not _LACKING.fullmatch(clause)]
    if any(locate(clause)[0] for clause in set(parts) - set(unread)) and steps:
        background = [clause for clause in unread if _BACKGROUND.fullmatch(clause)]
        is_doubtful |= any(not re.search(rf"{re.escape(one)},? so\b", text, re.I) for one in background)
        unread = [clause for clause in unread if clause not in background]
    if any(remark.signal == "refrain" for remark in said) or re.match(
        r"\W*(?:did|have|should) (?:i|we|you) [^,.?]* and (?:add|put|remove|delete)", text, re.I
    ):
        steps = [step for step in steps if step[0].verb in READS]
    settled = [_settled(step, steps, last) for step in steps]
    if unread or None in settled or not (steps or said):
        # Nothing is stored, but an allergy that is stated in passing still binds what a model drafts.
        stated_here = (one for step in steps for one in step if one.values.get("column") in _BINDING)
        said.append(Remark(constraints=tuple(f"{_BINDING[one.values['column']]}: {one.name}" for one in stated_here)))
        is_one_order = unread == parts and len(parts) == 1 and not is_a_question(parts[0], text)
        if is_one_order and not only_mentions(parts[0], text) and (guessed := guess(parts[0], today)):
            settled = [_settled(guessed, [guessed], last)]
        # An "it" may point into the clause that was not read.
        known = [one for step in settled for command in step or () for one in itemised(command, today)]
        is_whole = unread and None not in settled and not any(is_pointer(one.name) for one in known)
        partial = doubted(known) if is_whole and len(settled) == 1 and len(known) <= MAX_ITEMS else []
        return Parse(remarks=tuple(said), unread=unread[0] if unread else text, partial=tuple(partial))
    commands = [item for step in settled for command in step or () for item in itemised(command, today)]
    if len(steps) > MAX_STEPS or len(commands) > MAX_ITEMS:
        raise InputError(f"One message can have at most {MAX_STEPS} steps and {MAX_ITEMS} items.")
    if len(steps) > 1 and any(one.verb in ("undo", "redo") for one in commands):
        raise InputError("Undo and redo need a message of their own.")
    commands = [evolve(one, doubtful=True) if is_doubtful or is_implausible(one) else one for one in commands]
    return Parse(tuple(commands), tuple(said), steps=len(steps))


def _placed(command: Command, place: Place | None, last: Command | None) -> Command:
    """A command with the place that its sentence has named so far, and the topic."""
    topic = last.table if last and last.verb in ("show", "find", "add") else None
    if place and place.is_vague and topic == TASKS and command.table == SHOPPING and not is_grocery(command.name):
        command = evolve(command, table=TASKS)
    near = place.table if place and place.table in _LISTS and not command.table and command.verb != "put_away" else None
    return evolve(command, scope=evolve(command.scope, near=near, topic=topic))


def _joined(steps: list[list[Command]], step: list[Command], last: Command | None) -> list[list[Command]]:
    """The steps with one more. In "I'm out of eggs, add them", the two clauses are one step."""
    command = step[0]
    points_back = is_pronoun(command.name) or (command.verb == "add" and not command.name)
    earlier = steps[-1][-1] if steps else last if last and last.verb == "find" and command.verb == "add" else None
    if steps and earlier and earlier.verb == "change" and not earlier.name:  # "Update my list: delete the milk"
        return [*steps[:-1], step]
    if not points_back or earlier is None:
        return [*steps, step]
    if command.verb == "find" and earlier.table in _LISTS:
        return [*steps, [Command("show", earlier.table)]]
    if not earlier.name:
        is_the_list = earlier.verb == "show" and command.verb == "remove" and command.name.lower() == "it"
        return [*steps[:-1], [Command("clear", earlier.table, scope=earlier.scope)]] if is_the_list else [*steps, step]
    command = evolve(command, name=earlier.name)
    if not steps:
        return [[command if command.table else evolve(command, table=SHOPPING)]]
    if earlier.verb == "find" and command.verb == "add":
        scope = evolve(command.scope, unless_stocked=earlier.table == INVENTORY)
        return [
            *steps[:-1],
            [evolve(command, table=command.table or (TASKS if earlier.table == TASKS else SHOPPING), scope=scope)],
        ]
    if earlier.values.get("implied") or earlier.verb == command.verb or (earlier.verb == "add" and not earlier.table):
        return [
            *steps[:-1],
            [
                evolve(
                    command,
                    table=command.table or earlier.table or (SHOPPING if earlier.values.get("implied") else None),
                    scope=evolve(command.scope, ran_out=earlier.scope.ran_out and command.table != INVENTORY),
                )
            ],
        ]
    if earlier.verb == "remove" and command.verb == "put_away":  # "Take it out of the freezer and put it in the fridge"
        return [*steps[:-1], [evolve(command, table=earlier.table, scope=Scope(location=earlier.scope.location))]]
    if earlier.verb == "buy":
        if command.table == INVENTORY or command.verb == "put_away":
            stocking = evolve(earlier, values={**command.values, "stock": True})
            return [*steps[:-1], doubted([stocking], command.doubtful)]
        return [*steps[:-1], [command]]
    if earlier.verb == "tick" and command.verb == "put_away":
        command = evolve(command, table=SHOPPING)
    return [*steps, [command]]


def _settled(step: list[Command], steps: Sequence[list[Command]], last: Command | None) -> list[Command] | None:
    """The step with a table for whatever it adds, or None if it may not be about the kitchen at all."""
    writes = [one for other in steps for one in other if one.verb not in READS and one.table in _LISTS]
    settled = []
    for command in step:
        near = command.scope.near or (writes[0].table if writes else None)
        if command.verb != "add" or command.table:
            settled.append(evolve(command, scope=evolve(command.scope, near=None if command.table else near)))
            continue
        names = names_in(command.name)
        are_groceries = any(map(is_grocery, names)) and all(map(may_be_bought, names))
        topic = last.table if last and last.table in _LISTS and last.verb in ("show", "add") else None
        if command.values.get("implied"):
            if writes and (not are_groceries or any(set(stems(command.name)) & set(stems(one.name)) for one in writes)):
                continue
            table = SHOPPING if are_groceries or near == SHOPPING else None
        elif are_groceries:
            table = near or (INVENTORY if topic == INVENTORY else SHOPPING)
        else:
            table = near or (
                SHOPPING if is_pointer(command.name) or not names else topic if may_be_bought(command.name) else None
            )
        if table is None:
            return None
        # With no place named, only foods go anywhere unasked.
        is_guessed = not near and not is_pointer(command.name) and not all(map(is_wholly_known, names))
        settled.append(evolve(command, table=table, values={}, doubtful=command.doubtful or is_guessed))
    return settled


def itemised(command: Command, today: date) -> Iterator[Command]:
    """One command for each thing added, with its amount. A name such as "an item" is no name."""
    if command.verb == "add" and _VAGUE.fullmatch(command.name):
        yield evolve(command, name="")
    elif command.verb not in _COUNTED or not command.name or command.table == TASKS or is_pointer(command.name):
        yield command
    else:
        name, *expiry = re.split(r",? (?:that |which )?(?:expir\w+|use by|best before) ", command.name, maxsplit=1)
        dated = {"expiry_date": take_day(expiry[0], today)[0]} if expiry and command.table == INVENTORY else {}
        for piece in items(name):
            share, piece = read_share(piece) if command.verb != "add" else (None, piece)
            item = Item(piece) if is_pointer(piece) else read_item(piece)
            if re.match(r"[-−]\d", item.name) or (item.quantity == 0 and not command.values.get("recount")):
                raise InputError("A quantity must be more than zero.")
            amount = {"quantity": item.quantity, "unit": item.unit} if item.quantity is not None else {}
            amount |= {"share": share} if share else {}
            yield evolve(
                command, name=item.name if fold(item.name) else "", values={**command.values, **dated, **amount}
            )
