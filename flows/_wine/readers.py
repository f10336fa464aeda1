"""Typed text into actions. The stages run in this order, and each state lists those that apply to it:

1. commands, 2. what to do with the result, and requests about the cellar, 3. explicit fields, 4. a value for a missing
field, 5. yes or no. What is left is `submit_text`, whose guarded transitions are 6. asking before a new search,
7. asking about a single word, and 8. searching.
"""

import re
from collections.abc import Mapping

from turnchart.engine import Followed, InputError, Reader, Reading, Refusal
from turnchart.engine.text import fold
from turnchart.flows._wine import phrases, result
from turnchart.flows._wine.checks import refusal
from turnchart.flows._wine.context import WineTurn
from turnchart.flows._wine.phrases.fields import FIELD_WORDS
from turnchart.flows._wine.phrases.follow_ups import read_courtesy, read_follow_up
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.values import MAX_LENGTH
from turnchart.flows.parts import opens_sentence, read_answer, read_commands, read_consent
from turnchart.flows.values import Text, Wanted, read_values

_NAMES = [Wanted("wine_name", Text(), "Wine name"), Wanted("producer", Text(), "Producer")]
_UNDO = re.compile(r"(?i)\b(?:undo|revert|reverse (?:it|that)|take (?:it|that) back)\b")
_NAMES_IT = re.compile(
    r"(?i)(?:it(?:['’]?s| is| was) )?(?:(?P<producer>(?:made |produced )?by)|(?P<wine_name>called)) "
)


def command(turn: WineTurn, text: str) -> Reading:
    if courtesy := read_courtesy(text):
        # Under a question, "no thanks" and "great, thanks" are answers.
        is_answer = courtesy == "thank" and read_answer(text) and not turn.state.endswith(("complete", "browsing"))
        return None if is_answer else courtesy
    if _UNDO.search(text[:40]) and turn.state.endswith(("complete", "browsing")):
        return Refusal("no_undo")
    reading = read_commands(turn, text, phrases.WINE_COMMANDS)
    return reading if isinstance(reading, Refusal) else phrases.read_wine_command(text)


def by_hand(turn: WineTurn, text: str) -> Reading:
    return "manual_entry" if read_follow_up(text, turn.today) == "manual_entry" else None


def follow_up(turn: WineTurn, text: str) -> Reading:
    """ "Add it", "remember it", "tell me more". Said of a result that awaits its yes, each is that yes too."""
    wish = read_follow_up(text, turn.today, turn.context.wine.title)
    if wish is None or wish == "manual_entry" or turn.context.wine.title == "":
        return wish if wish == "manual_entry" else None
    action: Reading = {"type": wish, "text": text} if wish == "add_bottles" else wish
    match turn.state.rpartition(".")[2]:
        case "awaiting_confirmation" | "reidentify_choice" | "action_selection" if not turn.context.wine.missing:
            return action
        case "awaiting_confirmation":
            return action if wish == "add_bottles" else "correct"
        case "complete":
            return "learn" if wish == "learn" else None
    return Refusal("finish_first")


def explicit_fields(turn: WineTurn, text: str) -> Reading:
    try:
        return _set(phrases.read_fields(text, turn.today.year))
    except InputError as error:
        return refusal(error)


def missing_field(turn: WineTurn, text: str) -> Reading:
    """A year fills the vintage, and names the name and the producer. An answer or a question is never a value."""
    year, missing = turn.today.year, turn.context.wine.missing
    try:
        if vintage := phrases.read_vintage(text, year):
            return _set({"vintage": vintage})
        if read_answer(text, FIELD_WORDS) and not phrases.is_a_name(text, year):
            fields, text = phrases.read_correction(text, year)
            if not text:
                return _set(fields) or "unsure"
    except InputError:
        return "submit_text"
    name, vintage = phrases.split_vintage(text, year)
    asked = None if missing[0] == "vintage" else missing[0]
    heard = read_values(name, _NAMES, today=turn.today, asked=asked or "wine_name")
    if heard.aside:
        return Refusal(f"needed.{missing[0]}")
    values = dict(heard.values) if asked or re.search(r"(?i)\b(?:by|called|named)\b", name) else {}
    if (
        turn.unprompted
        or not values
        or not all(fold(it) and len(it) <= MAX_LENGTH[field] for field, it in values.items())
    ):
        return "submit_text"
    return _set(values | ({"vintage": vintage} if vintage else {}))


def a_name(turn: WineTurn, text: str) -> Reading:
    """Before the reader of yes and no, so that "Good Hope Pinotage" is searched for."""
    try:
        return "submit_text" if phrases.is_a_name(text, turn.today.year) else None
    except InputError as error:
        return refusal(error)


def not_an_answer(turn: WineTurn, text: str) -> Reading:
    """At a yes/no question, a wine's name is a search. So is any other text, if the question is about one word."""
    if read_consent(text):
        return a_name(turn, text)
    return "submit_text" if turn.state.endswith("brief_confirm") else another_wine(turn, text)


def only_an_answer(turn: WineTurn, text: str) -> Reading:
    """Where details are wanted, a yes or a no that brings none is asked about again."""
    return "unsure" if read_answer(text, FIELD_WORDS) and not (a_name(turn, text) or correction(turn, text)) else None


def correction(turn: WineTurn, text: str) -> Reading:
    """ "No, it's the 2015" sets a field, and "no, it's Bin 707" searches again. "It's by Ridge" fills a gap."""
    if (named := _NAMES_IT.match(text)) and named.lastgroup in turn.context.wine.missing:
        return missing_field(turn, text)
    try:
        fields, detail = phrases.read_correction(text, turn.today.year)
    except InputError as error:
        return refusal(error)
    return {"type": "refine", "text": " ".join([detail, *fields.values()])} if detail else _set(fields)


def verdict(yes: str, no: str) -> Reader:
    """For a question that is not a plain yes or no. A yes that goes on to ask for something is that request."""

    def read(turn: WineTurn, text: str) -> Reading:
        answer = None if turn.unprompted else read_answer(text, FIELD_WORDS)
        if answer and answer.kind == "yes":
            answer = read_consent(text, " ".join(FIELD_WORDS))
            if answer and answer.kind == "yes":
                return Followed("repeat" if yes == "unsure" else yes, answer.rest) if answer.rest else yes
            return "unsure"
        return None if answer is None else no if answer.kind == "no" else "unsure"

    return read


def what_next(turn: WineTurn, text: str) -> Reading:
    """A yes adds the wine only if that is what was asked."""
    return verdict("add_to_cellar" if result.is_wanted(turn) else "unsure", "not_correct")(turn, text)


def no_question(turn: WineTurn, text: str) -> Reading:
    answer = read_answer(text)
    return "stray_answer" if answer and not answer.rest and not a_name(turn, text) else None


def enrich_choice(turn: WineTurn, text: str) -> Reading:
    """The two chips' labels without their yes and no."""
    quickly = dict.fromkeys(("add quickly", "skip", "just add it", "add it"), "add_quickly")
    return {"enrich": "enrich_now", "enrich now": "enrich_now", **quickly}.get(fold(text[:50]))


def another_wine(turn: WineTurn, text: str) -> Reading:
    """Text that plainly names a wine needs no model to place it."""
    return "submit_text" if names_a_wine(text) or phrases.split_vintage(text, turn.today.year)[1] else None


def a_search(turn: WineTurn, text: str) -> Reading:
    """Where any wine may be named. Only a sentence is left for the encoder to place."""
    is_sentence = opens_sentence(text) or (fold(text[:9]).startswith(("the ", "my ")) and len(text.split()) > 4)
    return None if turn.has_meaning and is_sentence else "submit_text"


def _set(fields: Mapping[str, str]) -> Reading:
    named = {"wine_type" if name == "type" else name: value for name, value in fields.items()}
    return {"type": "set_fields", **named} if fields else None
