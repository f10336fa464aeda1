"""What a collector says in a form that the form alone would put in the wrong field."""

import re

from turnchart.engine import Followed, InputError, Reading
from turnchart.flows._wine import cellar_readers
from turnchart.flows._wine.checks import refusal
from turnchart.flows._wine.context import WineTurn
from turnchart.flows._wine.forms import MANUAL, STEP1
from turnchart.flows._wine.phrases import read_vintage
from turnchart.flows._wine.phrases.changes import Request, read_change
from turnchart.flows._wine.phrases.details import STORAGE, Details, as_place
from turnchart.flows._wine.phrases.sentences import LONGEST, plain
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows.values import Money, in_english

_IT_IS = r"(?:(?:it|they|that|this)(?:'s|'re| is| was| are| were| goes| go)(?: going| kept| stored)? )?"
_END = r"(?=[,;.]| (?:and|from|for)\b|$)"
_SPOT = rf"(?:(?!from |the |my )[a-z]+ ){{0,2}}(?:{STORAGE})(?: (?:[a-z]?\d+[a-z]?|[a-z])\b)?"
_PLACE = (
    rf"{_SPOT}(?:,? (?:row|shelf|slot|bin) \w{{1,3}}\b| (?:under|in|of|by|behind|next to) the \w+(?: (?:{STORAGE}))?)*"
)
_PLACED = [
    (
        rf"(?:(?:i|we)(?:'ll)? (?:keep|store|put) (?:it|them) |{_IT_IS})\b(?:in|on|into) (?:the |my "
        rf"|our )?({_PLACE}){_END}"
    ),
    rf"{_IT_IS}\b(under the \w+){_END}",
    rf"^(?:sorry|no|oops)?[, ]*i meant (?:in )?(?:the |my )?({_PLACE})$",
]
_BARELY_PLACED = rf"(?<=, )(?:the )?({_PLACE}){_END}"
_SOURCED = [
    rf"{_IT_IS}\ban? ((?:\w+ )?(?:gift|present)(?: from [^,;.]+?)?){_END}",
    (
        r"(?:(?:i|we) )?\b(?:bought|got|ordered|picked) (?:it |them )?(?:up )?(?:at|from) ([^,;]+?)"
        rf"(?:(?= in the )|{_END})"
    ),
    r"^(?:an? )?([\w' ]+?) (?:gave|sent|brought|bought) (?:it|them|me|us)\b[\w ]*$",
]
_ROUGHLY_WHEN = re.compile(
    r"(?<=\w),? (?:(?:last|this|the other) (?:day|week(?:end)?|month|year|spring|summer|autumn|winter|[A-Z]\w+)"
    r"|(?:a few |a couple of |\w+ )?(?:ages|while|(?:day|week|month|year)s?) (?:ago|back)|recently|yesterday|today)\.?$"
)
"""When it was bought, which is no part of where."""
_PAID_AT = re.compile(rf"(?i)^((?: each| a bottle| for (?:it|them))?) (?:at|in) (?!home\b|(?:the |my |our )?{_SPOT})")
_ONLY_A_SUBJECT = re.compile(
    r"(?i)(?:^|,| and) ?(?:i|we|it|they|(?:this|that)(?: one)?)"
    r"(?:'s| was| were| only| just)*(?: for (?:it|them))? ?(?=,|$)"
)
"""What is left of a clause once its price is taken out."""


def bottle(turn: WineTurn, text: str) -> Reading:
    """A phrase whose field is plain to a collector is passed on in quotes, with that field named."""
    said, fields = text.replace("’", "'"), {}
    if len(text) > LONGEST or re.search(r"(?i)[?\"“]|n't|\bnot\b", said):
        return STEP1.read(turn, text)
    if STEP1.values(turn).keys() & {"size", "location"} == {"size"} and re.match(r"in (?:de[mnr]|die|das) ", said):
        return STEP1.read(turn, as_place(said))
    placed = _PLACED if "location" in STEP1.values(turn) else [*_PLACED, _BARELY_PLACED]
    for name, forms in (("source", _SOURCED), ("location", placed)):
        if found := next(filter(None, (re.search(form, said, re.I) for form in forms)), None):
            said, fields[name] = f"{said[: found.start()]},{said[found.end() :]}", found[1]
    if "source" in fields:
        fields["source"] = _ROUGHLY_WHEN.sub("", fields["source"])
    text = _ROUGHLY_WHEN.sub("", text) if "location" in STEP1.values(turn) else text
    named = [*said.split(","), *(f'{name} is "{value}"' for name, value in fields.items())]
    return STEP1.read(turn, ", ".join(filter(None, (part.strip(" .") for part in named))) if fields else text)


def by_hand(turn: WineTurn, text: str) -> Reading:
    """Once the maker is known, "from" gives the region. Before that, "maker, name, year" gives all three."""
    if "producer" in MANUAL.values(turn):
        text = re.sub(rf"(?i)^{_IT_IS}(?:it comes )?from ", "region is ", text.replace("’", "'"))
    elif parts := re.fullmatch(r"([A-Z][^,\"]+), ([A-Z][^,\"]+?),? (\d{4}|NV)", text[:LONGEST]):
        text = parts.expand(r'producer is "\1", name is "\2", vintage is \3')
    return MANUAL.read(turn, text)


def another_bottle(turn: WineTurn, text: str) -> Reading:
    """ "I drank the Barolo" is a request of its own, and no bottle's place."""
    if turn.state.endswith("step2") and (moved := _placed_again(turn, text)):
        return moved
    change = read_change(text, turn.today)
    is_other = isinstance(change, Request) and change.kind in ("drink", "give", "remove", "move")
    if isinstance(change, Request) and is_other and names_a_wine(change.words):
        is_this = set(change.words.lower().split()) & set(turn.context.wine.title.lower().split())
        return None if is_this and change.kind == "move" else cellar_readers.request(turn, text)
    return None


def _placed_again(turn: WineTurn, text: str) -> Reading:
    """The second step has no place, so "actually it's in the garage" goes through the first again."""
    said = re.sub(r"(?i)^(?:(?:actually|sorry|no|oops|oh|wait)[, ]+)+|[, ]+(?:actually|instead)$", "", text[:LONGEST])
    found = next(filter(None, (re.fullmatch(form, said.replace("’", "'").strip(" ."), re.I) for form in _PLACED)), None)
    if not found:
        return None
    values = STEP1.values(turn)
    source = [f'source is "{values["source"]}"'] if values.get("source") and '"' not in values["source"] else []
    return Followed("go_back", ", ".join([values["size"], f'location is "{found[1]}"', *source]))


def vintage(turn: WineTurn, text: str) -> Reading:
    """ "It's a 2013". A bare number may be a bin's."""
    said = re.fullmatch(
        r"(?i)(?:it|this|that)(?:'s| is)(?: actually)? (?:an?|the) (\d{4})(?: actually)?", plain(text)[1]
    )
    try:
        year = said and read_vintage(said[1], turn.today.year)
    except InputError as error:
        return refusal(error)
    return {"type": "set_fields", "vintage": year} if year else None


def ahead(turn: WineTurn, text: str) -> Reading:
    """The first step has no field for a price or a date, so one that is mentioned there is set aside for the second."""
    text = in_english(text[:400], turn.locale) if len(text.split()) < 2 else text[:400]
    if paid := next(Money().find(text, turn.today, False), None):
        text = text[: paid.end] + _PAID_AT.sub(r"\1, bought at ", text[paid.end :])
    details = Details(text, turn.today)
    details.take_price()
    price, rest = details.texts.get("price", ""), _ONLY_A_SUBJECT.sub("", details.rest).strip(" ,")
    details.take_day("purchase_date")
    # A day inside other words may be a name, as in "Sunday Times Wine Club".
    is_dated = "purchase_date" in details.texts and re.fullmatch(
        r"(?i)((i |we )?(bought|got)( it| them)?)?", details.rest
    )
    when = details.texts.get("purchase_date") and not (price or is_dated) and _ROUGHLY_WHEN.search(text)
    if when and STEP1.values(turn).keys() & {"location", "source"} == {"location"}:
        shop = re.sub(
            r"(?i)^(?:(?:i |we )?(?:bought|got) (?:it |them )?)?(?:at|from|in) (?:the )?", "", text[: when.start()]
        )
        return Followed({"type": "add_bottles", "text": when[0].strip(" ,.")}, f"bought at {shop}")
    if " " not in price and (price or not is_dated):
        return None
    action = {"type": "add_bottles", "text": text if is_dated else price}
    return Followed(action, rest) if rest and not is_dated else action
