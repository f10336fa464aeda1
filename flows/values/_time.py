"""Times of day. An hour that could be before or after noon is asked about, never guessed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from typing import Any

from attrs import frozen

from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.values._kind import Found, attempt
from turnchart.flows.values._lexicon import is_noun
from turnchart.flows.values._sentence import Sentence, phrase, sentence

_PART = "morning|afternoon|evening|night|tonight"
_CLOCK = phrase(
    rf"(?:(?P<early>{_PART}) (?:, )?(?P<at>(?:at |around |about |by |@ ){{1,2}})?)?"
    r"(?:(?:a )?(?P<offset>half|quarter|\d\d?(?: minutes?| mins?)?) (?P<way>past|after|to|till|before) "
    r"|(?P<half>half ))?"
    r"(?:(?:12 )?(?P<named>noon|midday|midnight)"
    r"|(?P<hour>\d\d?)(?:(?P<mark>[:.]| h | (?:oh |0 )?)(?P<minute>\d\d|(?<=[h0] )\d)(?::00)?)?"
    r"|(?P<packed>\d{3,4}(?= [ap]m)|(?:0\d|1[3-9]|2[0-3])[0-5]\d$))"
    r"(?P<oclock> o ?clock| o ' clock)?"
    r"(?: (?P<meridiem>[ap] ?m))?"
    rf"(?: (?:, )?(?:in the |in |at (?=n)|this |of the |the )?(?P<late>{_PART}|noon)(?! \d\d?:))?"
)
_PARTS = phrase(rf"(?<!good )(?:{_PART})")
_LEADS = {"at", "@", "around", "until", "till", "by"}
_NOT_A_TIME = "That is not a time of day. Write it like 6:30 pm or 18:30."


@frozen
class Time:
    """A time of day, as a `datetime.time`."""

    def find(self, text: str, today: date, asked: bool) -> Iterator[Found[time]]:
        said = sentence(text)
        parts = {match[0] for match, _, _ in said.matches(_PARTS)}
        part = parts.pop() if len(parts) == 1 else None
        matches = list(said.matches(_CLOCK))
        times = [one for one in matches if _is_time(said, *one, False)]
        for match, first, stop in times or [one for one in matches if asked and _is_time(said, *one, True)]:
            yield attempt(*said.span(first, stop), _read, match, part, said.typed(first)[0].isalpha())

    def to_json(self, value: time) -> str:
        return value.isoformat("minutes")

    def from_json(self, data: Any) -> time:
        if isinstance(data, str) and re.fullmatch(r"[0-9]{2}:[0-9]{2}(?::00)?", data):
            with suppress(ValueError):
                return time.fromisoformat(data)
        raise InvalidValue(_NOT_A_TIME)

    def show(self, value: time, locale: str = "en") -> str:
        from babel.dates import format_time

        return format_time(value, "short", locale=locale.replace("-", "_")).replace("\u202f", " ")


def _is_time(said: Sentence, match: re.Match[str], first: int, stop: int, asked: bool) -> bool:
    if said[first - 1] in ("$", "£", "€", "#"):
        return False
    if match["packed"] and not match["meridiem"]:
        return asked and len(said) <= 2
    if match["named"] or match["meridiem"] or match["oclock"] or match["mark"] in (":", " h "):
        return True
    if match["offset"] in ("half", "quarter") or (match["late"] and " night" not in match[0][:8]):
        return match["late"] != "tonight" or bool(match["way"]) or said[first - 1] in _LEADS or asked
    following = said[stop]
    if is_noun(following) or following[:1].isdigit() or following == "of" or int(match["hour"]) > 24:
        return False
    if match["early"] or match["way"] == "past" or said[first - 1] in ("at", "@"):
        return True
    pronoun = said.typed(first).lower() == "one" and said[first - 1] in ("the", "that", "this")
    return asked and not pronoun and (said[first - 1] not in ("for", "of", "are", "need", "want") or len(said) <= 4)


def _read(match: re.Match[str], part_elsewhere: str | None, spelt: bool) -> time:
    if match["named"]:
        hour, minute = (0 if match["named"] == "midnight" else 12), 0
    else:
        hour, minute = divmod(int(match["packed"]), 100) if match["packed"] else (int(match["hour"]), 0)
        minute = minute or int(match["minute"] or 0)
        if hour > 23 or minute > 59:
            raise InvalidValue(_NOT_A_TIME)
    offset = 30 if match["half"] else 0
    if match["offset"]:
        offset = {"half": 30, "quarter": 15}.get(match["offset"]) or int(match["offset"].split()[0])
        if (
            match["way"] == "to"
            and match["offset"].isdigit()
            and offset not in ((5, 10, 20, 25) if spelt else (20, 25))
        ):
            raise InvalidValue("Give one time, such as 6:30 pm.")  # "5 to 7" is as likely a range
        if minute or offset > 59:
            raise InvalidValue(_NOT_A_TIME)
        offset = offset if match["way"] in ("past", "after") else -offset
    if not match["named"]:
        hour = _hour(match, hour, minute + offset, part_elsewhere)
    return time(*divmod((hour * 60 + minute + offset) % 1440, 60))


def _hour(match: re.Match[str], hour: int, minutes: int, part_elsewhere: str | None) -> int:
    part = (match["meridiem"] or "").replace(" ", "") or match["late"] or match["early"]
    if hour > 12 or hour == 0:
        if part in (("am", "morning") if hour else ("pm", "afternoon")):
            raise InvalidValue(_NOT_A_TIME)
        return hour
    if not part and (
        (match["hour"] or match["packed"]).startswith("0") or (match["mark"] == ":" and hour > 9 and not part_elsewhere)
    ):
        return hour
    part = part or part_elsewhere
    if part is None and hour != 12:
        hours, minute = divmod(hour * 60 + minutes, 60)
        clock = f"{hours or 12}:{minute:02}" if minute else str(hours)
        raise InvalidValue("Is that {time} am or {time} pm?", time=clock)
    if part in ("night", "tonight") and (hour == 12 or hour < 5):
        return hour % 12
    return hour % 12 + (0 if part == "am" or (part == "morning" and (hour < 12 or minutes >= 0)) else 12)
