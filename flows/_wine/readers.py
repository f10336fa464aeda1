"""Typed text into actions. The stages run in this order, and each state lists those that apply to it:

1. commands, 2. explicit fields, 3. a bare value for a missing field, 4. yes or no. What is left is `submit_text`,
whose guarded transitions are 5. asking before a new search, 6. asking about a single word, and 7. searching.
"""

from collections.abc import Mapping

from turnchart.engine import InputError, Reader, Reading, Refusal
from turnchart.engine.text import fold
from turnchart.flows._wine import phrases
from turnchart.flows._wine.context import WineTurn
from turnchart.flows._wine.phrases.fields import FIELD_WORDS
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.values import MAX_LENGTH
from turnchart.flows.parts import read_commands, read_consent, read_option


def command(turn: WineTurn, text: str) -> Reading:
    reading = read_commands(turn, text, phrases.WINE_COMMANDS)
    return reading if isinstance(reading, Refusal) else phrases.read_wine_command(text)


def explicit_fields(turn: WineTurn, text: str) -> Reading:
    try:
        return _set(phrases.read_fields(text, turn.now.year))
    except InputError as error:
        return _refusal(error)


def missing_field(turn: WineTurn, text: str) -> Reading:
    """A year fills the vintage. Other text fills the name, then the producer; but an answer is never a value."""
    year = turn.now.year
    try:
        if vintage := phrases.read_vintage(text, year):
            return _set({"vintage": vintage})
        answer = phrases.read_wine_answer(text, year)
    except InputError:
        return "submit_text"
    if answer and not answer.detail:
        return _set(answer.fields) or "unsure"
    wanted = turn.context.wine.missing[0]
    name, vintage = phrases.split_vintage(" ".join((answer.detail if answer else text).split()), year)
    if wanted == "vintage" or len(name) > MAX_LENGTH[wanted] or not any(char.isalnum() for char in name):
        return "submit_text"
    return _set({wanted: name, **({"vintage": vintage} if vintage else {})})


def answer(yes: str, no: str, *, corrects: bool = False) -> Reader:
    """Reads yes and no as these actions. Where the question is the result itself, an answer may correct it too."""

    def read(turn: WineTurn, text: str) -> Reading:
        try:
            said = phrases.read_wine_answer(text, turn.now.year)
            # "It's the 2015" speaks of the wine on screen. A bare year is a value only where one was asked for.
            speaks_of_it = corrects and said is None and len(text.split()) > 1
            if speaks_of_it and (vintage := phrases.read_vintage(text, turn.now.year)):
                return _set({"vintage": vintage})
        except InputError as error:
            return _refusal(error)
        if said is None:
            return None
        if not said.detail and not said.fields:
            if said.kind == "yes":
                consent = read_consent(text, " ".join(FIELD_WORDS))
                return yes if consent and consent.kind == "yes" else "unsure"
            return no if said.kind == "no" else "unsure"
        if not corrects:
            return None
        if said.detail:
            return {"type": "refine", "text": " ".join([said.detail, *said.fields.values()])}
        return _set(said.fields)

    return read


def match_by_name(turn: WineTurn, text: str) -> Reading:
    matches = turn.context.draft.matches
    chosen = read_option(text, [match.name for match in matches])
    return None if chosen is None else {"type": "select_match", "match_id": matches[chosen].id}


def enrich_choice(turn: WineTurn, text: str) -> Reading:
    """The two chips' labels without their yes and no."""
    return {"enrich": "enrich_now", "enrich now": "enrich_now", "add quickly": "add_quickly"}.get(fold(text[:50]))


def another_wine(turn: WineTurn, text: str) -> Reading:
    """Text that plainly names a wine needs no model to place it."""
    return "submit_text" if names_a_wine(text) or phrases.split_vintage(text, turn.now.year)[1] else None


def _set(fields: Mapping[str, str]) -> Reading:
    named = {"wine_type" if name == "type" else name: value for name, value in fields.items()}
    return {"type": "set_fields", **named} if fields else None


def _refusal(error: InputError) -> Refusal:
    return Refusal("bad_value", {"cause": str(error)})
