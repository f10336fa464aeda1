"""Stretches of a message that may be a name: quoted, in capitals, an address, or made of unusual words."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum

from attrs import frozen

from turnchart.flows.parts._dates import months, weekdays
from turnchart.flows.values._figures import STREETS, is_address
from turnchart.flows.values._lexicon import (
    FUNCTION,
    POLITE,
    PREPOSITIONS,
    QUALITIES,
    is_ordinary,
    is_verb,
    listed,
    stem,
)
from turnchart.flows.values._sentence import Sentence

_QUOTED = re.compile(r"""(?<!\w)(?:"([^"\n]{1,200})"|“([^”\n]{1,200})”|'([^\n]{1,200}?)'|‘([^\n]{1,200}?)’)(?!\w)""")
_LINKS = listed("of the and & de la le du del di da van von der upon sur y n vs v ' - : / + a an")
_LOOSE_LINKS = listed("for on with to in")
_SHORTENED = listed("dr mr mrs ms st mt ft jr sr prof ave rd blvd vs no co inc")
_CLAUSE_WORDS = listed("i im id ill ive please asap")
_AFTER_ADDRESS = listed("# suite ste apt unit floor building")


class Sign(IntEnum):
    """How plainly a phrase is a name."""

    ORDINARY = 0
    UNUSUAL = 1
    CAPITALS = 2
    ADDRESS = 3
    QUOTED = 4


@frozen
class Phrase:
    first: int
    stop: int
    sign: Sign


def is_name_word(said: Sentence, place: int, known: frozenset[str]) -> bool:
    word = said[place]
    return word[:1].isalpha() and not (is_ordinary(word) or stem(word) in known or word.removesuffix("s") in weekdays())


def quotations(said: Sentence) -> Iterator[Phrase]:
    for match in _QUOTED.finditer(said.text):
        first, stop = said.places(*match.span(match.lastindex or 0))
        if first < stop:
            yield Phrase(first, stop, Sign.QUOTED)


def phrases(said: Sentence, is_free: Callable[[int], bool], known: frozenset[str]) -> Iterator[Phrase]:
    """`known` are the stems of the task's own words."""
    quoted = {phrase.first: phrase for phrase in quotations(said)}
    cased = not said.is_shouted

    def free(place: int) -> bool:
        return 0 <= place < len(said) and is_free(place) and place not in quoted

    place = 0
    while place < len(said):
        found = quoted.get(place)
        if found is None and free(place):
            if said[place][0].isdigit() and _begins_address(said, place):
                found = Phrase(place, _end_of_address(said, place, free), Sign.ADDRESS)
            elif cased and _begins_name(said, place, known):
                found = _in_capitals(said, place, free, known)
            elif _is_content(said, place):
                found = _in_lower_case(said, place, free, known, cased)
        if found:
            yield found
        place = found.stop if found else place + 1


def _is_content(said: Sentence, place: int) -> bool:
    word = said[place]
    return word[:1].isalpha() and word not in FUNCTION and not is_verb(word)


def _begins_address(said: Sentence, place: int) -> bool:
    named = said.is_capital(place + 1) and said[place + 1] not in FUNCTION and not said.is_joined(place + 1)
    led = said[place - 1] in ("at", "to", "is", "from") or said.is_opening(place)
    return is_address(said, place) or (named and led and said.typed(place)[0].isdigit())


def _end_of_address(said: Sentence, first: int, free: Callable[[int], bool]) -> int:
    stop = first + 1
    while free(stop) and stop < first + 16:
        word = said[stop]
        if word in (",", ".", "-") and (said[stop + 1] in _AFTER_ADDRESS or (word == "." and len(said[stop - 1]) == 1)):
            stop += 1
        elif (
            word in STREETS | _AFTER_ADDRESS
            or word[0].isdigit()
            or said[stop - 1] in _AFTER_ADDRESS - {"floor", "building"}
        ):
            if not word[0].isalnum() and word != "#":
                break
            stop += 1
        elif (said.is_capital(stop) and word not in _CLAUSE_WORDS) or (
            _is_content(said, stop) and STREETS.isdisjoint(said.words[first:stop])
        ):
            stop += 1
        else:
            break
    return stop


def _begins_name(said: Sentence, place: int, known: frozenset[str]) -> bool:
    word = said[place]
    if not said.is_capital(place) or word in _CLAUSE_WORDS or (word in POLITE and not is_verb(said[place - 1])):
        return False
    if word in ("the", "a") and said.is_capital(place + 1):
        return True
    opens = said.is_opening(place) or said[place - 1] in POLITE or said[place - 1] in (",", "and", "to")
    if opens and (word in FUNCTION or is_verb(word)):
        return said[place - 1] == "to" and said.is_capital(place + 1)
    return True


def _in_capitals(said: Sentence, first: int, free: Callable[[int], bool], known: frozenset[str]) -> Phrase:
    def goes_on(place: int) -> bool:
        initial = said[place + 1] == "." and said.is_capital(place + 2) and not is_ordinary(said[place + 2])
        return free(place) and said.is_capital(place) and (said[place] not in _CLAUSE_WORDS or initial)

    stop = first + 1
    while free(stop):
        word, last = said[stop], said[stop - 1]
        links = next((count for count in (1, 2) if goes_on(stop + count)), 0)
        if (
            goes_on(stop)
            or (word[0].isdigit() and not _is_content(said, stop + 1))
            or (said.is_joined(stop) and word.isalnum())
            or ((word == "vs" or last == "vs") and (_is_content(said, stop) or word == "vs"))
        ):
            stop += 1
        elif word in ("'", "’") and said[stop + 1] == "s":
            stop += 2
        elif stop == first + 1 and last in QUALITIES and is_name_word(said, stop, known):
            stop += 1  # "Long beach"
        elif word in _AFTER_ADDRESS and (said[stop + 1][:1].isdigit() or said[stop + 1] == "#"):
            stop += 1
        elif links and _is_link(said, stop, stop + links, stop == first + 1 and is_verb(last)):
            stop += links + 1
        elif (
            word == "."
            and (last in _SHORTENED or len(last) == 1)
            and goes_on(stop + 1)
            and not is_ordinary(said[stop + 1])
        ) or (word == "," and goes_on(stop + 1) and _is_region(said, stop + 1, known)):
            stop += 2
        else:
            break
    while stop > first + 1 and said[stop - 1] in PREPOSITIONS and stop < len(said) and not free(stop):
        stop -= 1
    named = any(is_name_word(said, place, known) and said[place] not in months(("en",)) for place in range(first, stop))
    if stop == first + 1 and (said.is_opening(first) or (not named and not _is_led(said, first))):
        return Phrase(first, stop, Sign.UNUSUAL if named else Sign.ORDINARY)
    calendar = all(
        word.removesuffix("s") in weekdays() or word in months(("en",)) or word in ("next", "this")
        for word in said.words[first:stop]
    )
    own = all(stem(word) in known or (word in FUNCTION and stop > first + 1) for word in said.words[first:stop])
    return Phrase(first, stop, Sign.CAPITALS if named or not (calendar or own) else Sign.ORDINARY)


def _is_led(said: Sentence, place: int) -> bool:
    return said[place - 1] in PREPOSITIONS or is_verb(said[place - 1]) or said[place - 1] in ("is", "its", "it", "the")


def _is_link(said: Sentence, first: int, stop: int, after_a_verb: bool) -> bool:
    """A title that begins with a verb, as "Searching for Sugar Man" does, may hold a preposition."""
    words = said.words[first:stop]
    if (
        not all(word in _LINKS or (after_a_verb and word in _LOOSE_LINKS) for word in words)
        or said[stop] in weekdays()
        or said[stop] in months(("en",))
    ):
        return False
    return not (words[0] == "and" and is_verb(said[stop]))


def _is_region(said: Sentence, place: int, known: frozenset[str]) -> bool:
    """As in "Portland, OR" and "Paris, France"."""
    typed = said.typed(place)
    return (
        (typed.isupper() and 1 < len(typed) < 4 and typed != "OK") or is_name_word(said, place, known) or typed == "New"
    )


def _in_lower_case(
    said: Sentence, first: int, free: Callable[[int], bool], known: frozenset[str], cased: bool
) -> Phrase:
    stop = first + 1
    while free(stop) and not (cased and said.is_capital(stop)):
        if _is_content(said, stop):
            stop += 1
        elif said[stop] == "," and len(said[stop + 1]) == 2 and is_name_word(said, stop + 1, known):
            stop += 2
            break
        elif (
            said[stop] in ("&", "of", "de")
            and free(stop + 1)
            and is_name_word(said, stop + 1, known)
            and not said.is_capital(stop + 1)
        ):
            stop += 2
        else:
            break
    unusual = [
        place for place in range(first, stop) if is_name_word(said, place, known) and said[place] not in months(("en",))
    ]
    if not unusual or all(said[place].endswith(("ly", "ing")) for place in unusual):
        return Phrase(first, stop, Sign.ORDINARY)
    while stop - 1 > unusual[-1] and (stem(said[stop - 1]) in known - {"city"} or said[stop - 1] in QUALITIES):
        stop -= 1
    return Phrase(first, stop, Sign.UNUSUAL)
