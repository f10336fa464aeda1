"""Sentences that ask for a change to the cellar, or report one, and the remarks that only look like them."""

import re
from datetime import date

from attrs import Factory, evolve, frozen

from turnchart.engine import Refusal
from turnchart.engine.text import words
from turnchart.flows._wine.kinds import AMOUNT, NUMBER, amount
from turnchart.flows._wine.phrases.change_forms import FORMS, Kind
from turnchart.flows._wine.phrases.corrections import read_bottle_correction
from turnchart.flows._wine.phrases.details import STORAGE, Details, as_place
from turnchart.flows._wine.phrases.questions import REMEMBERED, speaks_of_wine
from turnchart.flows._wine.phrases.sentences import EACH, LONGEST, only_points, plain
from turnchart.flows._wine.reference.mentions import is_frame


@frozen
class Request:
    """`words` say which bottles, and `texts` are values by field, not yet checked."""

    kind: Kind
    words: str = ""
    count: int | None = None
    every: bool = False
    texts: dict[str, str] = Factory(dict)
    problem: Refusal | None = None


@frozen
class Remark:
    """A change that is denied, wished for, foreseen or asked about. It is `of_own` if it says "the" or "my" wine."""

    of_own: bool


_NAMED_BEFORE = re.compile(r"(?i)\b(?:the|my|our|less|fewer) (.+?)(?= (?:is|was|are|were|and|in|so|by)\b|[,.;!])")
_OWN = re.compile(r"(?i)(?:\w+ of )?(?:the|my|our|it|that)\b")
_UNREAL = re.compile(r"(?i)(?:if|unless|when|suppose|imagine)\b")
_HEDGED_LEAD = re.compile(
    r"(?i)n'?t\b(?<![aeiu]nt)|'ll\b|'d\b|\b(?:not|never|no|nobody|nearly"
    r"|almost|should|shall|might|may|could|can|would|will"
    r"|must|gonna|to|wish|hope|if|unless|maybe|perhaps|think|thinking"
    r"|thought|considering|about|of|said|says|told|dreamt?"
    r"|dreamed|imagine|suppose|pretend|once|when|whenever|before|usually|always|often|sometimes|tomorrow|next|who|what"
    r"|which|why|how|did|do|does|is|was|ill|id|best|worth|love|like"
    r"|avoid|without|stop|remember)\b|^(?:have|has|are|am) "
)
_HEDGED_TAIL = re.compile(
    r"(?i)\b(?:if|unless|tomorrow|next (?:week|month|year|\w+day)|later|maybe|perhaps|some ?day|one day|soon|eventually"
    r"|when|kidding|joking|years ago|dream|restaurant|would|might|(?<!at )once|for (?:\w+ )?(?:years|months"
    r"|ages)|to (?:check|see|look)|all the time|in my (?:life|youth)"
    r"|(?:at|in) (?:an?|the) (?:\w+ )?(?:pub|bar|tasting|winery|hotel))\b"
)
_ASIDE = re.compile(
    r"(?i)(?:[.!;] | [-–—] |,? (?:and |but )?(?:it|they|which|that)(?:'s"
    r"| was| were| is| tasted)\b|,? (?:because|since|as) "
    r"|, (?:what|so|lovely|not|i|we)\b|,? and (?:i|we|loved)\b).*"
)
_OCCASION = re.compile(
    r"(?i) (?:with|at|for|over|during|to|by (?:mistake|accident|the)|away|earlier|last (?:week\w*|month|year))\b.*"
)
_RECEIVER = re.compile(
    r"(?i)(?!(?:all|both|one|half|two|a) )(?:(?:my|our|the) )?[^\W\d]+ (?<!of )(?=(?:an?|the|my|one|two|three|\d\d?) )"
)
_EVERY = re.compile(r"(?i)(?:all|both|every|everything|each|the rest|the remaining)\b")
_SIP = re.compile(r"(?i)(?:an?|one|two|some|a few) (?:\w+ )?(?:glass(?:es)?|sip|taste|drop|splash)\b(?! bottle)")
_WHEREABOUTS = re.compile(r"(?i) (?:in|on|from) .*")
_FURNITURE = re.compile(rf"(?i)(?:the|my|our) (?:wine )?(?:{STORAGE})")
_FIX_IT = re.compile(r"(?i)[,.;](?: so| please| \w+ you)* (?:fix|correct|change|update) (?:it|that)(?: please)?\W*$")
_MORE = re.compile(r"(?i)\b(?:more|another|same|extra|second)\b")


def read_change(text: str, today: date) -> Request | Remark | None:
    if len(text) > LONGEST:
        return None
    text = _FIX_IT.sub("", text)
    opening, said = plain(text)
    is_asked = "?" in text and (
        not re.search(r"(?:can|could|would|will) you", opening) or said.lower().startswith(("open ", "drink "))
    )
    if correction := read_bottle_correction(said, today):
        which, texts = correction
        return Remark(True) if is_asked or _is_hedged(which, said) else _counted(Request("correct", which, texts=texts))
    kind, match = next(((kind, match) for kind, form in FORMS if (match := form.fullmatch(said))), (None, None))
    if not (kind and match):
        return None
    parts = {name: part for name, part in match.groupdict().items() if part}
    before = parts.get("lead", "") if "lead" in match.re.groupindex or kind == "add" else parts["it"]
    lead = re.split(r"[,.;!] | (?:and|so|but) ", re.sub(r"(?i)\b(?:of|about)\b(?= the| my)", "", before))[-1]
    is_wished = (
        kind in ("drink", "give") and re.search(r"want|wanna|like", opening) and not re.match("mark|log|rec", said)
    )
    is_denied = re.search(r"(?i)\b(?:not|never|no|none)\b|n't", _ASIDE.sub("", parts["it"]))
    if is_asked or is_wished or is_denied or _UNREAL.match(said) or _is_hedged(lead, said):
        return Remark(bool(_OWN.match(parts["it"])))
    request = _request(kind, parts["it"], parts, today)
    named = _NAMED_BEFORE.search(parts.get("lead", ""))
    request = evolve(request, words=named[1]) if named and only_points(request.words) else request
    if _SIP.match(parts["it"]):
        return Remark(True)
    return request if _may_be_bottles(request, parts.get("lead", "")) else None


def loosely(kind: Kind, text: str, today: date) -> Request:
    """For a sentence whose meaning is known, though no rule here reads it."""
    return _request(kind, plain(text[:LONGEST])[1], {}, today)


def _may_be_bottles(request: Request, lead: str) -> bool:
    """The verbs have other uses, as in "I had a look", "I moved house" and "I opened the fridge"."""
    said = words(_WHEREABOUTS.sub("", request.words))
    if only_points(request.words):
        # After a clause about something else, "it" is that.
        return not re.search(r"\w+ \w+ \w+.*[,.;]|(?:\S+ ){6}", lead) or speaks_of_wine(lead)
    if request.kind in ("drink", "give") and _FURNITURE.fullmatch(request.words):
        return False
    is_sweeping = re.match(r"(?i)(?:everything|all|both|the (?:lot|ones?))\b", request.words)
    return bool(is_sweeping) or speaks_of_wine(request.words) or not all(is_frame(word) for word in said)


def _is_hedged(lead: str, said: str) -> bool:
    return bool(_HEDGED_LEAD.search(lead) or _HEDGED_TAIL.search(_ASIDE.sub("", said)))


def _request(kind: Kind, it: str, parts: dict[str, str], today: date) -> Request:
    if kind in ("remove", "forget") and REMEMBERED.search(f"{it} {parts.get('off')}"):
        return Request("forget", REMEMBERED.sub("", it))
    if "more" in parts:
        it = f"{parts['more']} of {it}"
    details = Details(_ASIDE.sub("", it) + parts.get("on", ""), today)
    if kind in ("drink", "give"):
        details.take_day("consumed_on")
        when = Details(parts.get("lead", ""), today)
        when.take_day("consumed_on")
        details.texts, details.problem = when.texts | details.texts, details.problem or when.problem
    elif kind in ("add", "restock"):
        details.take_day("purchase_date")
        details.take_price()
        details.take_place()
        kind = "restock" if _MORE.search(details.rest) else kind
    elif "to" in parts:
        place = Details(_ASIDE.sub("", parts["to"]), today)
        place.take_day("moved_on")
        details.texts = (
            {"location": as_place(re.sub(r"(?i) (?:now|instead|from .*)$", "", place.rest))} if place.rest else {}
        )
    which = details.rest
    if kind == "give" and (receiver := _RECEIVER.match(which)) and not EACH.search(which):
        which = which[receiver.end() :]
    if kind in ("drink", "give", "remove"):
        which = _OCCASION.sub("", which)
    request = _counted(Request(kind, which, texts=details.texts, problem=details.problem))
    if kind in ("add", "restock"):
        sized = Details(request.words, today)
        sized.take_size()
        request = evolve(request, words=re.sub(r"(?i)^of ", "", sized.rest), texts=request.texts | sized.texts)
    return request


def _counted(request: Request) -> Request:
    """The request, with any count taken off the front of its words."""
    if request.kind not in ("add", "restock") and EACH.search(request.words):
        return request  # Each wine has a count of its own, which the search reads.
    said = re.sub(r"(?i)^the last of ", "all ", request.words)
    said = re.sub(r"(?i)^(an?) (?:second|third|extra|new|further|fresh) ", r"\1 ", said)
    said = re.sub(
        rf"(?i)^(?:(?:the|my|our) (?:last|only|final)|just|only|another(?= (?:{NUMBER}|dozen|couple|case)\b)) ",
        "",
        said,
    )
    said = re.sub(r"(?i)^(?=(?:dozen|couple)\b)", "a ", said)
    count = AMOUNT.match(said)
    if count and amount(count) and not re.match(r"(?i)one (?:in|from|on)\b", said):
        rest = re.sub(
            r"(?i)^(?: more| less| fewer)?(?: (?:bottles?|btls?))?(?: more)?(?: of)?", "", said[count.end() :]
        ).strip()
        return evolve(request, words=rest, count=amount(count))
    is_plural = (not only_points(said) and "bottles" in words(said)) or said.lower() in ("them", "those", "these")
    return evolve(request, words=said, every=bool(_EVERY.match(said) or is_plural or said.lower().endswith(" all")))
