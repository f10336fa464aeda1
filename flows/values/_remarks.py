"""Values that a message mentions without giving them: "the wedding is on Saturday", "business is overkill".

A clause gives its value unless it is about something that the task has no word for.
"""

import re
from collections.abc import Sequence
from datetime import date

from turnchart.flows.values._choices import Choice
from turnchart.flows.values._counts import is_count
from turnchart.flows.values._cues import cues_at
from turnchart.flows.values._date import Date
from turnchart.flows.values._lexicon import (
    ARTICLES,
    AUXILIARIES,
    POSSESSIVES,
    RELATIVES,
    SUBJECTS,
    is_noun,
    is_verb,
    listed,
    stem,
    stems,
)
from turnchart.flows.values._share import Share, Wanted
from turnchart.flows.values._stance import ABOUT_OTHERS, WISHES, clause_at, clause_of
from turnchart.flows.values._time import Time

_GENERAL = stems("""time date day number total limit max maximum option choice answer preference name place thing trip
    journey stay visit event appointment booking reservation morning afternoon evening night week month class size
    city town location address airport station team slot""")
_REACH = 16  # words; it keeps the time linear in one endless clause
_PEOPLE = listed("i im ive we weve he she theres")
_PAST = re.compile(
    r"(?:i|we|it|he|she) (?:(?:only|just|first|already|get) )?"
    r"(?P<verb>\w\w+[^e ]ed|broke|bought|cost|paid|spent|sent|lent|did|got (?:it|them)"
    r"|went|flew|took|saw|fell|lost|began|wake)\b"
)
_LOOKS_BACK = re.compile(r"(?i)\b(?:did|was|were|been|since|paid|price|cost|spent|source|purchase|birth|\w\w\w+ed)\b")
_APPROVES = re.compile(
    r"\b(?:fine|ok|okay|alright|good|great|nice|perfect|better|best|ideal|right|correct|cool|lovely|excellent|awesome"
    r"|enough|plenty|convenient|easie\w+|cheape\w+|close[rs]t?|near\w*|free|possible|available|prefer\w*|favou?rite"
    r"|please|would work|will work"
    r"|works|suits?|do|does|fits?|it|1|what|when|where|who|all|sufficient|acceptable|wonderful|fantastic|bad"
    r"|brilliant|super|grand|fab\w*|handy|sensible|wise|amazing|doable|suitable|helpful|useful|local|usual)\b"
)
_OBJECTS = re.compile(
    r"(?!needs|wants|suits|works|fits|gives|gets|\w*ss )\w+(?:s|ed) (?:it|me|my|us|with)\b"
    r"|(?:sucks|never|went|not counting)\b"
    r"|(?:is |would be )?off\b|.*\b(?:last year|originally)\b"
)
_ELSEWHERE = re.compile(
    r"(?:\b(?P<goal>(?:land|back|home|drink) by|worth|earliest|is due(?: on)?)|weekend of|far from|behalf of"
    r"|some\w+ like|going to say|none of your)(?: the| about)?$"
)
_GOALS = stems("worth value due deadline ready by earliest") | {"END", "ARRIVE"}


def is_remark(share: Share, slots: Sequence[Wanted], first: int, stop: int, value: object = None) -> bool:
    """Whether the value at these tokens belongs to something other than the `slots` that could take it."""
    said, kind = share.said, slots[0].kind
    if isinstance(kind, Choice) and _is_another_sense(share, first, stop, str(value)):
        return True
    if share.asked is None and not share.before:  # an opening request often tells its story
        return False
    cues = frozenset[str]().union(*(slot._profile.cues for slot in slots))
    if (elsewhere := _ELSEWHERE.search(said.before(first, 4))) and not (elsewhere["goal"] and cues & _GOALS):
        return True
    start = clause_at(said, first)
    if start >= first:
        return _is_judged(share, slots[0], first, stop)
    start = max(start, first - _REACH)
    lead = said.after(start, first - start)
    if WISHES.search(lead):
        return False
    is_ahead = isinstance(value, date) and value > share.today
    if is_ahead and kind == Date(past=True) and said[start] in SUBJECTS:
        return True
    if (past := _PAST.search(lead) if is_ahead else _PAST.match(lead)) and stem(past["verb"]) not in share.known:
        return is_ahead or not any(_LOOKS_BACK.search(f"{it.name.replace('_', ' ')} {it.about}") for it in slots)
    if lead.endswith("is for") or any(is_noun(said[at]) and cues_at(said, at) & cues for at in range(start, first)):
        return False
    if said[start] in ARTICLES | POSSESSIVES:
        return _has_another_subject(share, start, first)
    if said[start + 1] in ("is", "was") and isinstance(kind, Date | Time) and _is_foreign(share, start):
        return True  # "lunch is at 1"
    if isinstance(kind, Choice) and said[start] in SUBJECTS and said[first - 1] in ("a", "an"):
        return _is_foreign(share, stop)
    if isinstance(kind, Time) and (lead, said[stop]) == ("its", "now"):
        return True
    owned = (at for at in range(start + 2, first) if said[at - 1] in ARTICLES | POSSESSIVES)
    is_engaged = (
        isinstance(kind, Date | Time) and said[start] in _PEOPLE and said[start + 1] not in ("will", "can", "could")
    )
    return is_engaged and any(_is_foreign(share, at) and not is_noun(said[at + 1]) for at in owned)


def _is_foreign(share: Share, place: int) -> bool:
    """Whether the word names something that the task does not speak of."""
    said = share.said
    word, cues = said[place], cues_at(said, place)
    if stem(word) in RELATIVES and share.asked and not ABOUT_OTHERS.isdisjoint(share.asked._profile.cues):
        return False
    is_thing = is_noun(word) or (is_verb(word) and said[place - 1] in ("a", "the", "my", "our")) or word == "label"
    return is_thing and not said.is_capital(place) and stem(word) not in _GENERAL and cues.isdisjoint(share.known)


def _has_another_subject(share: Share, start: int, first: int) -> bool:
    """As "my passport expires on the 3rd" has."""
    said = share.said
    for verb in range(start + 2, min(first, start + 5)):
        word = said[verb]
        if (
            word in AUXILIARIES
            or word in ("came", "went")
            or (word.isalpha() and word.endswith(("s", "ed")))
            or said[verb - 1].endswith("s")
        ):
            nouns = [at for at in range(start + 1, verb) if is_noun(said[at]) or said[at] == "show"]
            is_another = said.after(start, 3) in ("a new 1", "the old 1", "the other 1")
            return is_another or (bool(nouns) and all(_is_foreign(share, at) or said[at] == "show" for at in nouns))
    return False


def _is_judged(share: Share, slot: Wanted, first: int, stop: int) -> bool:
    """Whether the value is the subject of a clause that neither approves of it nor says what it is for."""
    said = share.said
    rest = [at for at in range(stop, min(stop + 10, clause_of(said, first).stop)) if said[at].isalnum()]
    if not rest or said[rest[-1] + 1] == "?" or (said.is_capital(stop) and not said.is_shouted):
        return False
    predicate = " ".join(said[at] for at in rest)
    if _OBJECTS.match(predicate):
        return not (is_count(slot) and said[stop].endswith("s"))  # "2 boxes with lids"
    if said[stop] not in AUXILIARIES - {"am", "may"} and said[stop] not in ("seems", "sounds", "looks"):
        return False
    says_what_for = any(not cues_at(said, at).isdisjoint(share.known) or stem(said[at]) in _GENERAL for at in rest)
    is_counted = is_count(slot) and any(is_verb(said[at]) for at in rest[1:])  # "three are coming"
    return not (_APPROVES.search(predicate) or WISHES.search(predicate) or says_what_for or is_counted)


def _is_another_sense(share: Share, first: int, stop: int, option: str) -> bool:
    """As "first" has in "let me ask first", and "young" in "my young son", beside the option "Dr Young"."""
    said = share.said
    word, last, following = said[first], said[first - 1], said[stop]
    if stop > first + 1 or (said.is_capital(first) and not said.is_opening(first)):
        return False
    if (last, following) == ("as", "as") or (stem(following) in RELATIVES and _is_foreign(share, stop)):
        return not option.isdigit()
    if word == "1th" and option.isalpha():
        leads = following in SUBJECTS | {"of", "time"} or (is_verb(following) and stem(following) not in share.known)
        trails = not following.isalpha() and (is_noun(last) or last in ("it", "that", "him", "her", "them"))
        trails = trails and said[first - 2] != "make"
        return leads or (trails and stem(last) not in share.known) or last in POSSESSIVES
    is_surname = option.split()[0].rstrip(".").lower() in ("dr", "mr", "mrs", "ms", "miss", "prof")
    return is_surname and (last in ARTICLES | POSSESSIVES or last in ("too", "very", "so") or is_noun(following))
