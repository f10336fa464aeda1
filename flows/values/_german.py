"""German days, times, numbers and small words, each with the English that the kinds know. The lists are model-written.

Words such as "nicht" and "oder" are here so that a value which is denied or in doubt is still left out.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from text_to_num import alpha2digit, text2num  # type: ignore[import-untyped]

from turnchart.engine.text import fold

_WORDS = """heute=today, gestern=yesterday, vorgestern=day before yesterday, morgen=tomorrow,
    übermorgen=day after tomorrow, heute morgen=this morning, heute früh=this morning, heute abend=this evening,
    guten morgen=good morning, am morgen=in the morning, morgens=in the morning, früh=in the morning,
    vormittags=in the morning, am vormittag=in the morning, nachmittags=in the afternoon, nachmittag=afternoon,
    am nachmittag=in the afternoon, abends=in the evening, am abend=in the evening, abend=evening, nachts=at night,
    mittags=noon, mittag=noon, mitternacht=midnight, tag=day, tage=days, tagen=days, woche=week, wochen=weeks,
    monat=month, monats=month, monaten=months, jahr=year, jahres=year, sonnabend=Saturday, jänner=January,
    nächste|nächsten|nächster|nächstes=next, kommende|kommenden|kommender=coming, diese|diesen|dieser|dieses=this,
    letzte|letzten|letzter|letztes|vergangene|vergangenen|vorige|vorigen=last, übernächste|übernächsten=after next,
    nicht=not, kein|keine|keinen|keinem=no, nie|niemals=never, ohne=without, außer=except, statt|anstatt=instead of,
    geht nicht|passt nicht|kann ich nicht=doesn't work, sondern|aber=but, oder=or, und=and, wenn|falls=if,
    vielleicht|eventuell=maybe, vor=before, nach=to, bis=until, ab|von|vom|aus=from, seit=since, um=at, am=on,
    im=in the,
    an|zu|zum|zur=to, für=for, mit=with, bei|beim=at, mehr als=more than, weniger als=less than, mindestens=at least,
    höchstens=at most, etwa|ungefähr|circa=about, der|die|das|den|dem=the, ein|eine|einen|einem|einer=a,
    mein|meine|meinen|meinem|meiner=my, ich=I, wir=we, mir|mich=me, es=it, ist=is, sind=are, war=was,
    möchte|möchten|will|wollen=want, brauche|brauchen=need, mach|mache=make it, daraus|mal|doch=just, lieber=rather,
    meinte=meant, ändere=change, eigentlich=actually, bitte=please, danke=thanks, ja=yes, nein|nee=no, auch=also,
    wie viel|wieviel=how much, was=what, wann=when, warum=why, wo=where, wie=how, heißt=is called, franken=CHF,
    ein euro|einen euro=1 euro, eine person=1 person, einen tag=1 day, nur eine|nur einen=just 1,
    pfund=pounds, personen|leute=people, dutzend=dozen, überspringen=skip, keine ahnung|weiß nicht=don't know,
    ich weiß nicht|ich weiß es nicht|weiß ich nicht=I don't know, nichts=nothing, unbekannt=unknown,
    niemand|niemanden|niemandem=nobody, irgendwer|irgendwen|jemand|jemanden=somebody"""
_NUMBER_WORD = re.compile(
    r"(?:null|eins?|zwei|drei|vier|fünf|sechs?|sieb(?:en)?|acht|neun|zehn|elf|zwölf|zwanzig|ßig|zig|hundert|tausend|und)+"
)
_HOUR = r"\d\d?|eins|ein|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf"
_FRACTIONS = {"halb": -30, "viertel vor": -15, "viertel nach": 15, "dreiviertel": -15, "viertel": -45}


def glosses(text: str, locale: str) -> Iterator[tuple[int, int, str]]:
    """Where each German expression starts and ends, and its English."""
    for found in _pattern().finditer(text):
        # Switzerland and Liechtenstein write a decimal point.
        is_swiss = found.lastgroup == "figure" and locale.endswith(("CH", "LI")) and "," not in found[0]
        if not is_swiss and (english := _RULES[found.lastgroup or ""](found)):
            yield *found.span(), english


def _clock(found: re.Match[str]) -> str:
    minutes = found["minute"] or found["late_minute"] or "00"
    hour = found["hour"] if found["hour"].isdigit() else _count(found["hour"])
    return f"{hour}:{minutes}"


def _fraction(found: re.Match[str]) -> str:
    """ "Halb acht" is half past seven."""
    hour, minute = divmod(int(_count(found["whole"])) * 60 + _FRACTIONS[fold(found["part"])], 60)
    return f"{hour or 12}:{minute:02}"


def _numeric_day(found: re.Match[str]) -> str | None:
    day, month, year = found["day"], int(found["month"]), found["year"]
    if not 1 <= month <= 12:
        return None
    if year and len(year) == 2:  # The kinds choose its century, and take a day over 12 as first.
        return None if int(day) > 12 else f"{day} {_names('en')[1][month]} 20{year}"
    return f"{day} {_names('en')[1][month]} {year or ''}".strip()


def _named_day(found: re.Match[str]) -> str:
    day = alpha2digit(found["ordinal"].lower(), "de", 0).rstrip(".")
    return f"{day} {_glossary()[found['name'].lower().rstrip('.')]}"


def _ago(found: re.Match[str]) -> str | None:
    count = _count(found["count"])
    return f"{count} {_glossary()[found['span'].lower()]} ago" if count else None


def _word(found: re.Match[str]) -> str | None:
    said = " ".join(found[0].lower().split())
    english = _glossary().get(said)
    following = found.string[found.end() : found.end() + 20]
    if found[0] in ("Der", "Die", "Das", "Von", "Vom", "Zum", "Zur") or english in _names("en")[1].values():
        return None  # They may begin a name. With no day before them, "Jan" and "Mai" are names.
    if said == "nach" and re.match(rf"(?i) (?:\d|(?:{_HOUR}|dem|\w+tag|mittwoch|morgen|heute)\b)", following):
        return "after"
    if said == "nicht" and found.start() and re.match(r"\s*(?:[,.;!]|$)", following):
        return "doesn't work"  # "Montag nicht"
    return english or (_count(said) if _NUMBER_WORD.fullmatch(said) else None)


def _count(word: str) -> str:
    if word.lower().startswith("ein") and len(word) <= 5:
        return "1"
    with suppress(ValueError):
        return word if word.isdigit() else str(text2num(word.lower(), "de"))
    return ""


_RULES: dict[str, Callable[[re.Match[str]], str | None]] = {
    "clock": _clock,
    "fraction": _fraction,
    "numeric_day": _numeric_day,
    "named_day": _named_day,
    "bare_day": lambda found: f"on the {found['number']}th",
    "ago": _ago,
    "figure": lambda found: found[0].replace(".", "").replace(",", ".").removesuffix(".-"),
    "word": _word,
}


@cache
def _names(language: str) -> tuple[dict[int, str], dict[int, str], dict[int, str]]:
    """Weekdays, months, and months in short."""
    from babel.dates import get_day_names, get_month_names

    months = (dict(get_month_names(width, locale=language)) for width in ("wide", "abbreviated"))
    return dict(get_day_names("wide", locale=language)), next(months), next(months)


@cache
def _glossary() -> dict[str, str]:
    pairs = (" ".join(entry.split()).split("=") for entry in _WORDS.split(","))
    known = {word: english for german, english in pairs for word in german.split("|")}
    (days, months, short), (weekdays, english, _) = _names("de"), _names("en")
    known |= {name.lower(): weekdays[number] for number, name in days.items()}
    known |= {name.lower().rstrip("."): english[number] for table in (months, short) for number, name in table.items()}
    plain = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
    return {word.translate(plain): english for word, english in known.items()} | known


@cache
def _pattern() -> re.Pattern[str]:
    months = "|".join(word for word, english in _glossary().items() if english in _names("en")[1].values())
    idioms = "|".join(sorted((word for word in _glossary() if " " in word), key=len, reverse=True))
    return re.compile(
        r"(?<![\w.,:/@-])(?:"
        rf"(?P<clock>(?P<hour>{_HOUR})(?:[:.](?P<minute>\d\d))? ?uhr"
        r"(?: (?P<late_minute>[0-5]\d)(?![.,]?\d|\. ?\w| ?\w))?)"
        rf"|(?P<fraction>(?P<part>{'|'.join(_FRACTIONS)}) (?P<whole>{_HOUR})(?: uhr)?)"
        r"|(?P<numeric_day>(?P<day>\d\d?)\. ?(?P<month>\d\d?)\.(?: ?(?P<year>(?:19|20)\d\d|(?<=\.)\d\d))?)"
        rf"|(?P<named_day>(?P<ordinal>\d\d?|\w{{3,20}}te[nr]?(?= ))\.? ?(?P<name>(?:{months})\b(?:\.(?= \d))?))"
        rf"|(?P<bare_day>(?:am|den|zum) (?P<number>\d\d?)\.(?! ?\d| ?(?:{months})\b))"
        r"|(?P<ago>vor (?P<count>\w{1,20}) (?P<span>tag|tagen|woche|wochen))"
        r"|(?P<figure>\d{1,3}(?:\.\d{3}){1,4}(?:,(?:\d{1,6}|-))?|\d{1,12},(?:\d{1,6}|-))(?![.,]\d)"
        rf"|(?P<word>{idioms}|[^\W\d_]{{1,40}})"
        r")(?![\w@'’]|-\w)",
        re.IGNORECASE,
    )
