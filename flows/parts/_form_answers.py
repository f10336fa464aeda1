"""What one typed message gives to the fields of a form."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen
from rapidfuzz import fuzz

from turnchart.engine import InputError, Turn
from turnchart.engine.text import fold, words
from turnchart.flows.parts._corrections import read_correction
from turnchart.flows.parts._field import Field, Values, checked, chosen, hint, loaded, raised, stored
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.values import Heard, Text, Wanted, YesNo, in_english, read_values

_KEEP = {"skip", "next", "default", "same", "keep"}
_EMPTY = {"", "none", "nothing", "unknown", "n a", "dont know", "i dont know", "not sure", "no", "no idea"}
_REGRETS = re.compile(r"(?i)(?:no+,|nope|no wait|sorry|w?h?oops|typo|correction|i meant|my mistake|my bad)")
_RESPELT = 70
_WHICH_FIELD = 'To correct the last answer, say "go back". Otherwise, give just the answer.'


@frozen
class Answers:
    texts: Mapping[str, str | None]
    """By field, as its action would carry them: None keeps the field as it is, and "" empties it."""
    problems: Sequence[tuple[Field, InputError]] = ()
    guessed: bool = False


def read_answers(fields: Sequence[Field], asking: Field, text: str, values: Values, turn: Turn) -> Answers:
    if turn.unprompted:  # it was typed before the question, so it can only mention fields
        mentioned = [field for field in fields if _may_be_mentioned(field, text)]
        slots = [field._slot for field in mentioned]
        heard = read_values(text, slots, today=turn.today, values=_loaded(fields, values), turn=turn)
        return Answers({f.name: stored(f, heard.values[f.name]) for f in mentioned if f.name in heard.values})
    if chosen(asking, text):  # a choice such as "No" means itself
        return Answers({asking.name: text})
    english = in_english(text, turn.locale)
    if asking.kind is None and not asking.choices and fold(asking.default or "") in ("yes", "no"):
        answer = next(YesNo().find(english, turn.today, True), None)
        if answer and not words(english[answer.end :]):
            return Answers({asking.name: _like("yes" if answer.value else "no", asking.default or "")})
    if is_a_pass(english) and not (isinstance(asking.kind, YesNo) and fold(english[:50]) == "no"):
        return Answers({asking.name: None if fold(english[:50]) in _KEEP else ""})

    others = [field for field in fields if field is not asking and _may_be_mentioned(field, text)]
    slots = [field._slot for field in fields if field is asking or field in others]
    heard = read_values(text, slots, today=turn.today, asked=asking.name, values=_loaded(fields, values), turn=turn)
    if heard.aside == "skip":
        return Answers({asking.name: None})
    if heard.aside == "help":
        return Answers({}, [(asking, InvalidValue(asking.help) if asking.help else hint(asking))])
    if heard.values.keys() == {asking.name} and (correction := _correction(fields, asking, text, values, turn)):
        return correction
    if asking.read and not asking.kind and (own := _read_whole(asking, text, heard, values, turn)):
        return own

    # A message that was not read in full changes no earlier answer.
    given = [field for field in others if field.name in heard.values and not (heard.unread and field.name in values)]
    texts = {
        f.name: stored(f, heard.values[f.name])
        for f in fields
        if f in given or (f is asking and f.name in heard.values)
    }
    problems = [(field, raised(heard.problems[field.name])) for field in fields if field.name in heard.problems]
    if not texts and not problems:
        problems = [(asking, InvalidValue(asking.help) if asking.help and heard.aside else _unreadable(asking))]
    return Answers(texts, problems, heard.guessed)


def _correction(fields: Sequence[Field], asking: Field, text: str, values: Values, turn: Turn) -> Answers | None:
    """Between two free-text fields, "no, it's Ann" may be about either. Only a respelling is surely of the first."""
    earlier = [field for field in fields[: fields.index(asking)] if field.name in values][-1:]
    pair = [field for field in (*earlier, asking) if isinstance(field._slot.kind, Text) and not field.secret]
    if len(pair) < 2 or asking.name in values or not _REGRETS.match(text) or not (meant := read_correction(text)):
        return None
    last = pair[0]
    new = read_values(meant, [last._slot], today=turn.today, asked=last.name, turn=turn).values.get(last.name)
    if new and fuzz.ratio(fold(new), fold(values[last.name])) >= _RESPELT:
        return Answers({last.name: new})
    return None if fold(asking.label) in fold(text) else Answers({}, [(asking, InvalidValue(_WHICH_FIELD))])


def is_a_pass(text: str) -> bool:
    """Whether it keeps or empties the field, as "skip" and "none" do."""
    folded = fold(text[:50]) or text.strip(" -")
    return (folded in _KEEP or folded in _EMPTY) and not text.startswith(('"', "“"))


def _like(answer: str, default: str) -> str:
    return answer.upper() if default.isupper() else answer.title() if default.istitle() else answer


def _may_be_mentioned(field: Field, text: str) -> bool:
    """Only its own reader knows what a field with no kind holds, so the message must name it."""
    if field.secret:
        return False
    if field.kind or field.choices or not field.read:
        return True
    return not set(words(field.name) + words(field.label)).isdisjoint(words(text))


def _loaded(fields: Sequence[Field], values: Values) -> dict[str, Any]:
    known: dict[str, Any] = {field.name: values[field.name] for field in fields if field.name in values}
    for field in fields:
        with suppress(InputError, KeyError):
            known[field.name] = loaded(field, values[field.name])
    return known


def _read_whole(asking: Field, text: str, heard: Heard, values: Values, turn: Turn) -> Answers | None:
    """A field's own reader sees the whole message first, unless the message names another field."""
    others = heard.values.keys() - {asking.name}
    if others and not set(words(" ".join(others))).isdisjoint(words(text)):
        return None
    try:
        checked(asking, text.strip(), values, turn)
    except InputError as error:
        if others or (asking.name in heard.values and not heard.unread and not heard.guessed):
            return None
        bare = read_values(text, [Wanted(asking.name, Text())], today=turn.today, asked=asking.name, turn=turn)
        with suppress(InputError, KeyError):
            if not bare.unread:
                checked(asking, bare.values[asking.name], values, turn)
                return Answers({asking.name: bare.values[asking.name]})
        return Answers({}, [(asking, error)])
    return Answers({asking.name: text})


def _unreadable(asking: Field) -> InvalidValue:
    if isinstance(asking._slot.kind, Text):
        return InvalidValue("I can't take that as an answer. If it is one, put it in quotes.")
    return hint(asking)
