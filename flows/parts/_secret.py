"""Finding one secret in what a user types, and checking it without ever quoting it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from attrs import frozen

from turnchart.engine import InputError, Refusal, Secrets
from turnchart.engine.text import fold, words
from turnchart.flows.parts._invalid import InvalidValue, refusal_of
from turnchart.flows.values import Found, Integer, Kind, Text, Wanted, read_values

MASK = Secrets.MASK
BY_ITSELF = Refusal("I couldn't be sure of that. Please send it by itself, or in quotes.")
LONGEST = 1000

_NAMES = frozenset(words("pin password passcode passphrase cvv cvc otp"))
_NUMERIC = frozenset(words("pin cvv cvc otp number"))
_VAGUE = frozenset(words("number code key value id name answer word date new old card"))
_DIGITS = dict(zip(words("zero one two three four five six seven eight nine"), "0123456789", strict=True))
_GROUPS = re.compile(r"\d+(?:[ -]\d+)*")
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')
_FRAME = re.compile(
    r"(?i)(?:(?:ok|okay|sure|yes|no|nope|sorry|oops|actually|wait|well|um|oh)[,.!]? +)*"
    r"(?:(?:it|that|this)(?:['’]?s| is| was| should be) +|(?:i (?:meant|mean|said|think it['’]?s)|use|try|make it) +)?"
)
_COURTESY = re.compile(r"(?i),? (?:please|thanks|thank you|i think|instead)[.!]?$")

# A secret that is mentioned beside its name, as in "my PIN for the debit card is 1234".
_OF = r"(?: (?:number|code))?(?: (?:for|of|on)(?: [^\W\d]+){1,4}?(?= (?:is|was|to)\b))?"
_IS = r"(?:['’]s\b| (?:is|was|should be|will be|would be)\b| ?[:=])"
_TOKEN = rf'{MASK}|"[^"]{{1,200}}"|“[^”]{{1,200}}”|\d++(?:[ -]\d++)*+(?![^\s,.;!?)])|(?=\S{{0,99}}\d)\S++'
_STATES = """wrong incorrect right correct locked blocked lost stolen forgotten expired invalid gone missing not no too
    still broken weak old new compromised needed required what the a an that this it being going please again now
    reset change number code"""
_NO_STATE = rf"(?!(?:{'|'.join(_STATES.split())})\b)"
_WORDS = rf"{_NO_STATE}\S++(?: (?!(?:and|but|so|then|please)\b)(?<![,;.?] )\S++)*+"


class Reference:
    """The kind of what is held in place of a secret."""

    def find(self, text: str, today: date, asked: bool) -> Sequence[Found[str]]:
        return ()

    def to_json(self, value: str) -> str:
        return value

    def from_json(self, data: Any) -> str:
        if not Secrets.is_reference(data):  # It was stored before the slot was made secret.
            raise InvalidValue(BY_ITSELF.key)
        return str(data)

    def show(self, value: str, locale: str = "en") -> str:
        return MASK


@frozen
class Secret:
    """A secret slot or field. `key` is its name in `turn.secrets`."""

    key: str
    name: str
    about: str
    kind: Kind[Any]
    refine: Callable[[str], str] = str
    """A further check, which gives the value to keep or raises InputError."""

    @property
    def labels(self) -> set[str]:
        """What a user may call it."""
        name = " ".join(self.name.lower().split("_"))
        return {name, *_NAMES.intersection(words(f"{name} {self.about}")), *{name.rpartition(" ")[2]} - _VAGUE}

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.kind, Integer) or not _NUMERIC.isdisjoint(words(self.name.replace("_", " ")))

    def checked(self, typed: str, today: date) -> str | Refusal:
        """The text that a service is given, or why it will not do."""
        try:
            return self.refine(self._as_kept(typed, today))
        except InputError as error:
            problem, quoted = refusal_of(error), {typed, typed.lstrip("0"), typed.upper(), typed.lower()}
            quoted |= {re.sub(r"[ -]", "", typed), *(word for word in typed.split() if _looks_secret(word))}
            params = {
                name: MASK if name not in ("min", "max") and str(it) != Secrets.masked(str(it), quoted) else it
                for name, it in problem.params.items()
            }
            return Refusal(Secrets.masked(problem.key, quoted), params)

    def answered(self, text: str, today: date) -> str | Refusal:
        """The same, for the answer to its own question. One word is taken exactly as it was typed."""
        text = text.strip()
        if len(text) > LONGEST:
            return Refusal("That is too long.")
        if len(text.split()) > 1:
            named = rf"(?i)^(?:(?:my|the|our) )?(?:new |old )?(?:{_either(self.labels)}){_OF}{_IS}? ?(?<=[ :=])"
            text = _COURTESY.sub("", re.sub(named, "", without_frame(text)))
            text = without_frame(re.sub(rf"(?i) is (?:my|the) (?:{_either(self.labels)})\.?$", "", text))
        if quoted := _QUOTED.fullmatch(text):
            return self.checked(quoted[1] or quoted[2], today)
        if self.is_numeric:
            spelt = [_DIGITS.get(word) for word in words(text)]
            text = "".join(map(str, spelt)) if spelt and all(spelt) else text.rstrip(".!?")
            is_sentence = " " in text or fold(text) in ("yes", "no", "ok", "okay")
            if isinstance(self.kind, Text) and is_sentence and not _GROUPS.fullmatch(text):
                return BY_ITSELF
        return self.checked(text, today) if text.strip(MASK) else BY_ITSELF

    def _as_kept(self, typed: str, today: date) -> str:
        if isinstance(self.kind, Text):
            self.kind.from_json(typed)
            return typed
        if isinstance(self.kind, Integer):
            digits = re.sub(r"[ -]", "", typed) if _GROUPS.fullmatch(typed) else typed
            value = self.kind.from_json(digits)
            return digits if digits.isdigit() else str(value)
        try:
            value = self.kind.from_json(typed)
        except InputError as error:
            heard = read_values(typed, [Wanted(self.name, self.kind)], today=today, asked=self.name)
            if problem := heard.problems.get(self.name):
                raise InvalidValue(problem.key, **problem.params) from None
            if self.name not in heard.values or heard.unread:
                raise error
            value = heard.values[self.name]
        stored = self.kind.to_json(value)
        return stored if isinstance(stored, str) else typed


def mentions(secrets: Sequence[Secret], text: str, today: date) -> tuple[str, list[tuple[Secret, str | Refusal]]]:
    """The text with a mask for each secret that is given beside its name, and what each gives."""
    found: list[tuple[Secret, str | Refusal]] = []

    def mask(match: re.Match[str]) -> str:
        part = next(name for name in ("token", "words", "first", "word") if match[name])
        typed, label = (
            match[part].rstrip(",.;!?") or match[part],
            (match["label"] or match["last"] or match["bare"]).lower(),
        )
        if typed == MASK:
            return match[0]
        named = [it for it in secrets if it.name.lower().replace("_", " ") == label]
        named = named or [it for it in secrets if label in it.labels]
        # It is read back as a mask, so the user could not see a wrong guess. A closing "!" may be part of a password.
        is_whole = typed == match[part] or _GROUPS.fullmatch(typed) or _QUOTED.fullmatch(typed)
        is_even = _QUOTED.fullmatch(typed) or len({len(group) for group in typed.split()}) == 1
        is_sure = part in ("token", "first") and is_whole and is_even and not match["doubt"]
        is_sure = is_sure and not re.match(r"(?i) or\b", match.string[match.end() : match.end() + 4])
        if is_sure and len({it.name for it in named}) == 1:
            found.extend((it, it.answered(typed, today)) for it in named)
        else:
            found.extend((it, BY_ITSELF) for it in named)
        start = match.start(part) - match.start()
        return match[0][:start] + MASK + match[0][start + len(typed) :]

    masked = _mention(secrets).sub(mask, re.sub(r"\s+", " ", text)) if secrets else text
    return (masked, found) if found else (text, [])


def without_mentions(secrets: Sequence[Secret], text: str) -> str:
    """What a masked text says besides its secrets."""
    if MASK not in text:
        return text
    text = _mention(secrets, r"(?:and )?(?:(?:with|using) )?(?:(?:my|the) )?").sub(" ", text) if secrets else text
    return " ".join(text.replace(MASK, " ").split()).strip(" ,")


def strays(text: str, is_needed: Callable[[str], bool] = lambda masked: False) -> str:
    """The text with a mask for each word that could be a secret, unless the text with that mask `is_needed` whole."""
    spans = [it.span() for it in re.finditer(r"\d++(?:[ -]\d++)++|[^\s,;]*[^\s,;.!?]", text[: 5 * LONGEST])]
    spans = [(start, end) for start, end in spans if _looks_secret(text[start:end])]
    if len(text) > LONGEST or len(spans) > 8:
        return re.sub(r"\d{3,}", MASK, text)
    for start, end in reversed(spans):
        if not is_needed(masked := text[:start] + MASK + text[end:]):
            text = masked
    return text


def without_frame(text: str) -> str:
    """The "1234" of "no, it's 1234"."""
    frame = _FRAME.match(text)
    return text[frame.end() :] if frame else text


def as_typed(value: Any) -> str:
    """A value from an action's field."""
    with suppress(KeyError, TypeError):
        return f"{value['amount']} {value.get('currency') or ''}".strip()
    return str(value)


def _looks_secret(word: str) -> bool:
    digits = sum(map(str.isdigit, word))
    return digits > 2 or (digits > 0 and len(word) > 5 and any(map(str.isalpha, word)))


def _either(labels: set[str]) -> str:
    return "|".join(map(re.escape, sorted(labels, key=lambda label: (-len(label), label))))


def _mention(secrets: Sequence[Secret], lead: str = "") -> re.Pattern[str]:
    label = _either({label for secret in secrets for label in secret.labels})
    link = rf"(?:{_IS}| to\b| of\b|,| -)?(?: (?:now|actually|still)\b)?"
    link += r"(?P<doubt> not\b| isn['’]?t\b| maybe\b| from\b)? ?"
    after = rf"\b{lead}(?P<label>{label})(?![^\W\d]){_OF}(?:{link}(?P<token>{_TOKEN})|{_IS} ?(?P<words>{_WORDS}))"
    before = rf"(?<!\S)(?<!\d )(?P<first>{_TOKEN}) (?:is|as) (?:my|the) (?P<last>{label})\b"
    bare = rf"(?:,|\bwith|\busing|\band) (?:my |the )?(?P<bare>{label}) "
    bare += rf"(?P<word>{_NO_STATE}[^\s\d{MASK[0]},;]++)(?=$|[,;])"
    return re.compile(rf"(?i){after}|{before}|{bare}")
