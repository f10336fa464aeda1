"""What a collector says in a form that the form alone would put in the wrong field."""

import re

from turnchart.engine import Followed, InputError, Reading, Refusal
from turnchart.engine.text import fold, words
from turnchart.flows._wine import cellar_readers
from turnchart.flows._wine.checks import refusal
from turnchart.flows._wine.context import WineTurn
from turnchart.flows._wine.forms import MANUAL, STEP1
from turnchart.flows._wine.german.labels import CHIPS
from turnchart.flows._wine.phrases import read_vintage
from turnchart.flows._wine.phrases.changes import Request, read_change
from turnchart.flows._wine.phrases.details import STORAGE, Details, as_place
from turnchart.flows._wine.phrases.follow_ups import read_additions
from turnchart.flows._wine.phrases.sentences import LONGEST, plain
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.reference.mentions import is_frame
from turnchart.flows._wine.values import LITRES
from turnchart.flows.parts import opens_sentence, read_answer, read_command
from turnchart.flows.values import Money, Wanted, in_english, read_values

_IT_IS = r"(?:(?:it|they|that|this)(?:'s|'re| is| was| are| were| goes| go)(?: going| kept| stored)? )?"
_END = r"(?=[,;.]| (?:and|from|for)\b|$)"
_SPOT = rf"(?:(?!from |the |my )[a-z]+ ){{0,2}}(?:{STORAGE})(?: (?:[a-z]?\d+[a-z]?|[a-z])\b)?"
_PLACE = (
    rf"{_SPOT}(?:,? (?:row|shelf|slot|bin) \w{{1,3}}\b| (?:under|in|of|by|behind|next to) the \w+(?: (?:{STORAGE}))?)*"
)
_PLACED = [
    (
        rf"(?:(?:(?:i|we)(?:'ll)? )?(?:keep|store|put) (?:it|them) |{_IT_IS})\b(?:in|on|into) (?:the |my "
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
_PAID_AT = re.compile(
    rf"(?i)^((?: each| a bottle| for (?:it|them))?) (?:at|in) (?!(?:home|total|all|cash)\b|(?:the |my |our )?{_SPOT})"
)
_NAME = re.compile(r"[\"“].*?[\"”]|\b(?!I\b|Maybe|Perhaps)[A-Z]\w*(?: (?!I\b)[A-Z]\w*)+|(?<= )[A-Z][a-z]+|^\w+$")
_DOUBT = re.compile(
    r"(?i)\b(?:maybe|perhaps|possibly|might|(?:may|could) (?:be|have)|doubt|wish|hope|nearly|almost|worth|sell)\b"
    r"|(?:would|'d) pay\b|\bdo you (?:think|reckon)\b|\bno way\b|\bbut no\W*$"
    r"|^(?:is|are|do|does|can|would) (?!(?:in|on|be|from|an?|you|i|we|it) )"
    r"|(?:^|[,;.] )(?:(?:what )?if(?! possible| i re)|unless|suppose|assuming|imagine|(?:sh|w)ould (?:i|it|that))\b"
    r"|^(?!.*\b(?:(?:can|could|would|will) you|(?:how|what) about|can (?:i|we|it))\b).*\?"
)
_REFUSAL = re.compile(
    r"(?:id |i would )?rather not|no (?:need|way|thanks|thank you|(?:room|space|idea) .*)|none of your \w+"
)
_LABELS = {re.sub(r"^(?:yes|no|ja|nein) ", "", fold(label)) for pair in CHIPS.items() for label in pair}
_LABELS -= {"non vintage", "ohne jahrgang"}
_TELLING = re.compile(rf"\b(?:{STORAGE}|gift|friends?|case|home|winery|producer)\b|\w [A-Z]\w")
_DESCRIBES_THE_BOTTLE = re.compile(r"(?i:(?:the|its) (?:label|bottle|print|writing)(?:.s| is| was| has)) [a-z]")
_PRICE = [Wanted("price", Money())]


def no_answer(turn: WineTurn, text: str) -> Reading:
    """A question, a doubt, a refusal or the label of another step's chip fills no field, unless it is in quotes."""
    if len(text) > LONGEST or text.startswith(('"', "“")) or _is_an_aside(turn, text):
        return None
    if _DOUBT.search(_NAME.sub("X", text.replace("’", "'"))):
        return "decline"
    answer = read_answer(text)
    is_other = _LABELS & {fold(text), fold(answer.rest if answer else ""), re.sub(r" it\b", "", fold(plain(text)[1]))}
    is_refused = _REFUSAL.fullmatch(fold(text)) or (answer and "," in text and not answer.rest)
    return Refusal("not_an_answer") if is_other or is_refused else None


def _is_an_aside(turn: WineTurn, text: str) -> bool:
    """Whether it is a command, a skip or a call for help, which the form reads."""
    aside = read_values(text, [], today=turn.today, turn=turn).aside
    return aside in ("skip", "help") or bool(read_command(text))


def _is_empty(clause: str) -> bool:
    """Whether it is a sentence that names nothing, as "I only spent on it" is once its price is taken out."""
    return opens_sentence(clause) and all(map(is_frame, words(clause))) and not _TELLING.search(clause)


def bottle(turn: WineTurn, text: str) -> Reading:
    """A phrase whose field is plain to a collector is passed on in quotes, with that field named."""
    said, fields = text.replace("’", "'"), {}
    if len(text) > LONGEST or re.search(r"(?i)[?\"“]|n't|\b(?:not|never|cannot)\b", said):
        return STEP1.read(turn, text)
    if STEP1.values(turn).keys() & {"size", "location"} == {"size"} and re.match(r"in (?:de[mnr]|die|das) ", said):
        return STEP1.read(turn, as_place(said))
    is_one_place = re.match(rf"(?i)(?:the )?{_SPOT},", said)  # "wine fridge, top shelf"
    placed = _PLACED if is_one_place or "location" in STEP1.values(turn) else [*_PLACED, _BARELY_PLACED]
    for name, forms in (("source", _SOURCED), ("location", placed)):
        if found := next(filter(None, (re.search(form, said, re.I) for form in forms)), None):
            said, fields[name] = f"{said[: found.start()]},{said[found.end() :]}", found[1]
    is_empty = not fields and "location" in STEP1.values(turn) and _is_empty(plain(text)[1])
    if is_empty and not _is_an_aside(turn, text):
        return Refusal("not_an_answer")
    if "source" in fields:
        fields["source"] = _ROUGHLY_WHEN.sub("", fields["source"])
    text = _ROUGHLY_WHEN.sub("", text) if "location" in STEP1.values(turn) else text
    others = (part for part in said.split(",") if not _is_empty(part))
    named = [*(f'{name} is "{value}"' for name, value in fields.items()), *others]
    return STEP1.read(turn, ", ".join(filter(None, (part.strip(" .") for part in named))) if fields else text)


def by_hand(turn: WineTurn, text: str) -> Reading:
    """Once the maker is known, "from" gives the region. Before that, "maker, name, year" gives all three."""
    if _DESCRIBES_THE_BOTTLE.match(text):
        return Refusal("not_an_answer")
    if "producer" in MANUAL.values(turn):
        text = re.sub(rf"(?i)^{_IT_IS}(?:it comes )?from ", "region is ", text.replace("’", "'"))
    elif parts := re.fullmatch(r"([A-Z][^,\"]+), ([A-Z][^,\"]+?),? (\d{4}|NV)", text[:LONGEST]):
        text = parts.expand(r'producer is "\1", name is "\2", vintage is \3')
    return MANUAL.read(turn, text)


def another_bottle(turn: WineTurn, text: str) -> Reading:
    """ "I drank the Barolo" is a request of its own, and no bottle's place."""
    change = read_change(text, turn.today)
    is_other = isinstance(change, Request) and change.kind in ("drink", "give", "remove", "move")
    if isinstance(change, Request) and is_other and names_a_wine(change.words):
        is_this = set(change.words.lower().split()) & set(turn.context.wine.title.lower().split())
        return None if is_this and change.kind == "move" else cellar_readers.request(turn, text)
    return None


def earlier(turn: WineTurn, text: str) -> Reading:
    """The second step has no size, place or source, but "actually it's in the garage" corrects one."""
    return {"type": "add_bottles", "text": text} if corrected(turn, text) else None


def corrected(turn: WineTurn, text: str) -> dict[str, str]:
    """The field of the first step that the whole message gives."""
    said = re.sub(r"(?i)^(?:(?:actually|sorry|no|oops|oh|wait)[, ]+)+|[, ]+(?:actually|instead)$", "", text[:LONGEST])
    said = said.replace("’", "'").strip(" .")
    forms = {
        "location": [*_PLACED, r"(?:the )?(?:location|place)(?: is|:) (?:the )?([^,;]+)"],
        "source": [*_SOURCED, rf"(?:(?:the )?source(?: is|:)|{_IT_IS}(?:it came )?from) ([^,;]+)"],
        "size": [rf"(?:{_IT_IS}|make it |(?:the )?size is )(?:an? )?({'|'.join(LITRES)}|half)(?: bottle)?"],
    }
    found = {name: match[1] for name in forms for form in forms[name] if (match := re.fullmatch(form, said, re.I))}
    return {} if read_additions(found.get("source", ""), turn.today).texts.keys() - {"location"} else found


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


def _is_paid(turn: WineTurn, text: str) -> bool:
    """Whether the amount is given as the price: "I paid €90" or "a magnum for €90", but not "it retails at €90"."""
    clause = next((part for part in re.split(r", | and ", text) if any(Money().find(part, turn.today, False))), text)
    others = re.sub(r"\b(?:from|at) .*|\b[A-Z]\w+", "", read_additions(clause, turn.today).rest)
    is_plain = re.search(r"(?i)\b(?:paid|spent|costs?|charged|bought)\b", clause) or all(map(is_frame, words(others)))
    return bool(is_plain) and "price" in read_values(text, _PRICE, today=turn.today, asked="price").values


def ahead(turn: WineTurn, text: str) -> Reading:
    """The first step has no field for a price or a date, so one that is mentioned there is set aside for the second."""
    text = in_english(text[:400], turn.locale) if len(text.split()) < 2 else text[:400]
    if paid := next(Money().find(text, turn.today, False), None):
        text = text[: paid.end] + _PAID_AT.sub(r"\1, bought at ", text[paid.end :])
    details = Details(text, turn.today)
    details.take_price()
    price = details.texts.get("price", "")
    if " " in price and not _is_paid(turn, text):
        return Refusal("not_an_answer")
    taken, rest = [price] * (" " in price), []
    for clause in re.split(r", ?| and ", re.sub(r"(?i)(?:^|,? )not \S*\d\S*$", "", details.rest)):
        dated = Details(clause, turn.today)
        dated.take_day("purchase_date")
        # A day among other words may be a name, as in "Sunday Times Wine Club".
        if _is_empty(dated.rest) or dated.rest.lower() in ("", "bought", "bought it", "got it", "in total"):
            taken += dated.texts.values()
        else:
            rest.append(clause)
    if taken and (" " in price or not (price or rest)):
        action = {"type": "add_bottles", "text": ", ".join(taken)}
        return Followed(action, ", ".join(rest)) if rest else action
    details.take_day("purchase_date")
    when = details.texts.keys() == {"purchase_date"} and _ROUGHLY_WHEN.search(text)
    if when and STEP1.values(turn).keys() & {"location", "source"} == {"location"}:
        shop, led = re.subn(
            r"(?i)^(?:(?:i |we )?(?:bought|got) (?:it |them )?)?(?:at|from|in) (?:the )?", "", text[: when.start()]
        )
        if led or not (turn.unprompted or opens_sentence(shop)):
            return Followed({"type": "add_bottles", "text": when[0].strip(" ,.")}, f"bought at {shop}")
    return None
