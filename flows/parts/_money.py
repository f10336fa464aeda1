"""Prices and currencies as people write them. An amount is text from end to end, and never a float."""

import re
import unicodedata
from functools import cache

from attrs import frozen

from turnchart.engine import InputError
from turnchart.engine.text import fold
from turnchart.flows.parts._invalid import InvalidValue

_LONGEST = 80
_MOST_WHOLE_DIGITS = 12
_MOST_DECIMALS = 6

# A sign or name that several countries share stands for its most traded currency. "kr" and "peso" have no such claim.
_EVERYDAY = {
    "GBP": "pound, pounds, sterling, pound sterling, pounds sterling, quid, gb£",
    "USD": "dollar, dollars, buck, bucks, us$, $us, american dollar, american dollars",
    "AUD": "au$, aus$",
    "CAD": "c$, can$",
    "SGD": "s$, sg$",
    "CHF": "franc, francs, fr, sfr",
    "JPY": "yen, 円, jp¥",
    "CNY": "yuan, renminbi, rmb, 元",
    "ZAR": "rand, r",
    "INR": "rupee, rupees, rs",
    "BRL": "real, reais",
    "KRW": "won",
    "PLN": "zloty, zlotys, zł",
    "CZK": "kč",
    "HUF": "forint, forints, ft",
    "ILS": "shekel, shekels",
    "RUB": "rouble, roubles, ruble, rubles, ₽",
    "TRY": "₺",
    "UAH": "₴",
    "THB": "baht, ฿",
}
_ASIDE = re.compile(r"^(?:about|around|roughly|approx\.?|~)|(?:each|ea\.?|(?:per |a |/ ?)(?:bottle|item))\.?$", re.I)
_PRICE = re.compile(r"(?P<before>\D*?)(?P<number>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)(?:[.,]-{1,2}|\.)?(?P<after>\D*)")
_DECIMAL = re.compile(r"(?P<whole>.*?)(?:(?P<mark>[.,])(?P<decimals>[0-9]+))?")
# Groups of three, or India's twos before a last three.
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,'’ ])(?:[0-9]{3}\1)*[0-9]{3}|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")
_NOT_A_PRICE = "That is not a price. Write it like 12.50 or £12.50."
_TWO_WAYS = "{number} can be read two ways. Write {thousands}, or {decimal}."
# In a sentence these are more often words. So are most codes, unless they are in capitals.
_WORDS_TOO = {"real", "won", "r", "ft", "fr", "rand", "all", "try", "top", "cup", "pen", "mad", "bob", "gel", "sos"}
_CODES_IN_LOWER_CASE = {"usd", "eur", "gbp", "cad", "aud", "chf", "jpy", "inr", "nzd", "cny", "sek", "nok", "dkk"}


@frozen
class Price:
    """`amount` is a plain decimal such as "420.50". `currency` is an ISO 4217 code, if the text named one."""

    amount: str
    currency: str | None = None


def read_price(text: str) -> Price:
    """The price in "£12.50", "12,50 €", "1.234,56" or "30 euros"."""
    text = text.strip()
    if len(text) > _LONGEST:
        raise InputError("That is too long to be a price.")
    # Only spaces and digits are normalised: the rest would turn "10²" into 102.
    text = "".join(str(int(char)) if char.isdecimal() else char for char in " ".join(text.split()))
    match = _PRICE.fullmatch(_ASIDE.sub("", text).strip())
    if not match or any(char.isnumeric() for char in match["before"] + match["after"]):
        raise InputError(_NOT_A_PRICE)
    before, number, after = (part.strip() for part in match.groups())
    if re.search(r"[-−–—]|minus", before) or after.startswith(("-", "−")) or re.fullmatch(r"\(.*\)", text):
        raise InputError("A price cannot be negative.")
    if number.startswith(".") and before[-1:].isalpha():
        number = number[1:]  # the full stop of "Rs.500"
    currency = _named_currency(before, after)
    return Price(plain_number(number, currency), currency)


def read_currency(text: str) -> str:
    """The ISO 4217 code for a code, a symbol or an English name."""
    code = _currencies().get(_key(text)) if len(text.strip()) <= _LONGEST else None
    if code is None:
        raise InputError("That currency is unknown or unclear. Give its three-letter code, such as GBP, EUR or USD.")
    return code


def currency_in_prose(text: str, before: bool = False) -> str | None:
    """The currency that these words name, if they can be nothing else. `before` a number, no name counts."""
    key = _key(text)
    code = _currencies().get(key)
    if code is None or key in _WORDS_TOO or text[0] in ".,;!?" or text[-1] in ",;!?." or (before and " " in text):
        return None
    if key == code.lower():
        return code if text.isupper() or key in _CODES_IN_LOWER_CASE else None
    return None if before and key.isalpha() and key != "rs" else code


def _named_currency(before: str, after: str) -> str | None:
    names = [name for name in (before, after) if name]
    if len(names) == 1 and (beside := re.fullmatch(r"([A-Za-z]{3}) ?([$£€¥])", names[0])):
        names = list(beside.groups())
    codes = {name: _currencies().get(_key(name)) for name in names}
    if len(names) == 2:
        # In "$30 CAD" the code says which dollar.
        for sign, name in (names, names[::-1]):
            if (code := codes[name]) and _is_local_sign(sign, code):
                return code
    if None in codes.values():
        raise InputError("That is not a price in a currency I know. Write it like 12.50, £12.50 or 120 SEK.")
    if len(set(codes.values())) > 1:
        raise InputError("That price names two currencies. Give one.")
    return next(iter(codes.values()), None)


def _is_local_sign(sign: str, code: str) -> bool:
    from babel.numbers import get_currency_name

    name = get_currency_name(code, locale="en").lower()
    return any(unit in name for unit in {"$": ("dollar", "peso"), "£": ("pound",), "¥": ("yuan",)}.get(sign, ()))


def plain_number(number: str, currency: str | None) -> str:
    from babel.numbers import get_currency_precision

    if _GROUPED.fullmatch(number):
        marks = re.sub(r"[0-9]", "", number)
        places = get_currency_precision(currency) if currency else 2
        if (marks == "." and places in (1, 2)) or (marks == "," and places > 2):
            thousands, decimal = number.replace(marks, ""), number.replace(marks, ".")
            raise InvalidValue(_TWO_WAYS, number=number, thousands=thousands, decimal=f"{decimal}0")
        if marks != "." or places == 0:
            number = re.sub(r"[^0-9]", "", number)
    match = _DECIMAL.fullmatch(number)
    whole, mark, decimals = match.groups() if match else (number, None, None)
    if whole and not whole.isdecimal() and (not _GROUPED.fullmatch(whole) or (mark and mark in whole)):
        raise InputError(_NOT_A_PRICE)
    whole = re.sub(r"[^0-9]", "", whole).lstrip("0") or "0"
    if len(whole) > _MOST_WHOLE_DIGITS or len(decimals or "") > _MOST_DECIMALS:
        raise InputError("That price has too many digits.")
    return f"{whole}.{decimals}" if decimals else whole


def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    signs = "".join(char for char in name if unicodedata.category(char) in ("Sc", "Sm") or char in "%*")
    return fold(name).replace(" ", "") + signs


@cache
def _currencies() -> dict[str, str]:
    from babel import Locale
    from babel.numbers import get_currency_name, list_currencies

    english = Locale("en")
    codes = sorted(list_currencies() - {"XXX", "XTS"})  # "no currency", and the code for tests
    names = {get_currency_name(code, count, english): code for code in codes for count in (None, 1, 2)}
    names |= {english.currency_symbols.get(code, code): code for code in codes}
    names |= {name: code for code, everyday in _EVERYDAY.items() for name in everyday.split(", ")}
    return {_key(name): code for name, code in names.items() if _key(name)} | {code.lower(): code for code in codes}
