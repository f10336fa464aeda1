"""Fields that the user states outright: "region is Barossa, producer: Penfolds and year = 2015"."""

import re
from datetime import date

from turnchart.engine import InputError
from turnchart.engine.text import words
from turnchart.flows._wine.checks import checked
from turnchart.flows._wine.reference import names_a_wine
from turnchart.flows._wine.vintages import read_vintage
from turnchart.flows.parts import read_answer

_NAMES = {
    "producer": "producer name, winery name, producer, winery, winemaker, maker",
    "wine_name": "name of the wine, wine name, wine_name, name, cuvee, cuvée",
    "vintage": "vintage year, vintage, year",
    "region": "wine region, region",
    "appellation": "appellation",
    "country": "country",
    "type": "wine type, type, colour, color",
    "grapes": "grape varieties, grape variety, grapes, grape, varieties, variety, varietals, varietal",
}
FIELDS = {name: field for field, names in _NAMES.items() for name in names.split(", ")}
FIELD_WORDS = frozenset(word for name in FIELDS for word in words(name)) | {"bottle", "label"}

_NAME = "|".join(sorted(FIELDS, key=len, reverse=True))
_STATED = re.compile(
    rf"\b(?:({_NAME})(?: ?[:=]|(?:['’]s name)? (?:is|are|was|should be)\b:?)"
    rf"|(?:change|set|correct|update) (?:the )?({_NAME}) to\b"
    r"|the (vintage|year|region|country|appellation|producer|name)['’]s\b(?! name))",
    re.I,
)
_JOINERS = {"and", "but", "also", "the", "its", "it's", "it’s", "&", "-", ""}
_ASIDES = re.compile(
    r"^(?:actually|really|called|definitely) |,? (?:actually|please|thanks|instead|i think|though)$", re.I
)
_CONTRAST = re.compile(
    r"(?:,? (?:and |but )?not |[,;.]? (?:and|but|so) (?:i|I|it|that|the rest|everything)\b"
    r"|(?:[,;]| and) (?:the )?[a-z]+(?: is| ?[:=]) ).*"
)
_NOT_BUT = re.compile(
    r"(?:not|wrong|incorrect)\b[^,;]*?(?:[,;.] (?:it['’]?s|it is|it should be|should be)|,? but) ", re.I
)
_LONGEST = 5000


def read_fields(text: str, year: int) -> dict[str, str]:
    """The fields that `text` states, as the user spelt them. "The vintage is wrong" states none."""
    # Cut short, an enormous value is still over its limit, and is refused as such.
    text = " ".join(text.strip()[:_LONGEST].replace("\n", "; ").split())
    stated = list(_STATED.finditer(text))
    if not stated or not _leads_in(text[: stated[0].start()]):
        return {}
    fields = {}
    for match, end in zip(stated, [*(later.start() for later in stated[1:]), len(text)], strict=True):
        field = FIELDS.get((match[1] or match[2] or match[3]).lower())
        if field and (value := _checked(field, _trimmed(text[match.end() : end]), year)):
            fields[field] = value
    return fields


def before_fields(text: str) -> str:
    """What `text` says before the first field that it states."""
    return _unjoined(_STATED.split(text, maxsplit=1)[0])


def _leads_in(text: str) -> bool:
    """Whether fields can follow `text`. They cannot follow "what", nor a name, as in "Silver Oak Winery: Cabernet"."""
    if names_a_wine(text) and read_answer(text) is None:  # "Penfolds Grange, vintage: 2016" is a search
        return False
    last_clause = re.split(r"[,.;!?]| but | and ", text)[-1]
    return "my" not in words(last_clause) and only_answers(last_clause)


def only_answers(text: str) -> bool:
    """Whether `text` holds nothing but a yes or a no, the names of fields, and filler."""
    answer = read_answer(f"no, {text}", FIELD_WORDS)
    return answer is not None and not answer.rest


def _unjoined(value: str) -> str:
    parts = value.strip().split(" ")
    while parts and parts[-1].lower().strip(",;.") in _JOINERS:
        parts.pop()
    return " ".join(parts).rstrip(",;.!")


def _trimmed(value: str) -> str:
    value = _unjoined(value)
    if instead := _NOT_BUT.match(value):
        value = value[instead.end() :]
    value = _ASIDES.sub("", _CONTRAST.sub("", value)).strip(" ,;")
    return value[1:-1] if re.fullmatch(r"[\"“'‘][^\"“”]*[\"”'’]", value) else value


def _checked(field: str, value: str, year: int) -> str | None:
    if field == "vintage" and (vintage := read_vintage(f"vintage {value}", year)):
        return vintage
    if not words(value) or _is_remark(value):
        return None
    if field == "vintage":
        return _vintage_within(value, year)
    return checked(field, value, date(year, 1, 1))[field]


def _vintage_within(value: str, year: int) -> str | None:
    numbers = re.findall(r"[0-9]+", value)
    if not numbers:
        return None
    if len(numbers) == 1 and (vintage := read_vintage(numbers[0], year)):
        return vintage
    raise InputError("That is not a plausible vintage. Give one year, such as 2015, or NV.")


def _is_remark(value: str) -> bool:
    """Whether `value` talks about the field, as "wrong", "not Barossa" and "missing" do, and does not fill it."""
    said = words(value)
    if re.match(r"(?:not|wrong|incorrect|spel(?:t|led) wrong)\b", value):
        return True
    if " ".join(said) in (
        "missing",
        "off",
        "blank",
        "empty",
        "what",
        "the same",
        "unreadable",
        "misspelled",
        "misspelt",
    ):
        return True
    answer = read_answer(re.split(r"[,;]", value)[0], FIELD_WORDS)
    # "Good Wine" in capitals is a name, though "good" would be a verdict.
    return answer is not None and not answer.rest and not (len(said) > 1 and value.istitle())
