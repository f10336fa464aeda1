"""A message is a key and parameters. It is put into words only at the edge, so wording can change or be translated."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from string import Formatter
from typing import Any

from attrs import field, frozen

from turnchart.engine._chart.formats import DEFAULT, FORMATS, PLURALS, plural

Wording = Mapping[str, str | tuple[str, ...]]
"""Format strings by key. In a tuple of lines, a line is dropped if one of its parameters is empty.

`<key>.one` is used when the parameter `count` is 1, and a chip's label is translated by using it as a key.
A placeholder may have the format `date`, `time`, `number`, `money` or `label`, which follow the locale.
"""

ENGINE_WORDING: Wording = {
    "said": "{text}",
    "picture": "(a picture)",
    "chips": "Options: {labels}",
    "invalid": "I can't use that: {cause}",
    "duplicate": "I already had that one, so nothing has changed.",
    "stale": "That button belongs to an earlier question, so nothing has changed.",
    "rejected": "That isn't possible right now.",
    "busy": "I didn't take that, because I was busy with your last request.",
    "not_understood": "Sorry, I didn't follow that.",
    "not_understood.rest": "I didn't follow the rest: “{text}”",
    "which": "Which did you mean?",
    "needs_consent": "That would change something, so I need a plain answer from you.",
    "reading_cancelled": "Stopped.",
    "fell_back": "I've been updated, and can't pick up exactly where we left off. Let's go on from here.",
    "streamed_text": "{text} [cut short]",
    "error": "Something went wrong on our side.",
    "error.expired": "That question has expired, so I've done nothing.",
    "error.timeout": "That took too long, so I stopped waiting.",
    "error.rate_limit": "Too many requests are going through just now.",
    "error.overloaded": "The service that I rely on is overloaded just now.",
    "error.limit_exceeded": "The usage limit has been reached.",
    "error.store_error": "I couldn't save that.",
    "error.store_delay": "The store isn't answering, so the rest of my reply will come later.",
    "error.unconfirmed": "I lost touch with the store, and can't tell whether that was saved.",
    "error.interrupted": "That was interrupted every time I tried it, so I've stopped.",
    "error.landed": "That went through, so there's no need to do it again. I couldn't finish my reply to it.",
    "error.secret_gone": "I keep secrets only briefly, and no longer have that one.",
    "error.reference": "(Reference {reference})",
}
_KEY = re.compile(r"[a-z_][\w.]*(?<!\.)", re.ASCII)
_LOCAL_FORMAT = re.compile(rf":(?:{'|'.join(FORMATS)}|label)}}")
_LONGEST_MATCHED = 300


@frozen
class Message:
    role: str
    category: str
    key: str
    params: Mapping[str, Any]

    def in_words(self, wording: Wording) -> str:
        """The text that a user would see, for a handler that keeps what it has said."""
        return Language({**ENGINE_WORDING, **wording}).put_into_words(self)


@lru_cache(maxsize=4096)
def placeholders(template: str) -> tuple[str, ...]:
    return tuple(name for _, name, _, _ in Formatter().parse(template) if name)


@lru_cache(maxsize=4096)
def is_literal(key: str) -> bool:
    """Whether text that the wording lacks is its own wording. A key is one ASCII name that starts in lower case."""
    return not _KEY.fullmatch(key)


def singular(key: str) -> str:
    """The key without a plural category."""
    base, _, category = key.rpartition(".")
    return base if base and category in PLURALS else key


@frozen(eq=False, slots=False)
class Language:
    """The words for one locale: its `own`, and the chart's `default` wording for whatever those lack."""

    default: Wording
    own: Wording = field(factory=dict)
    locale: str = DEFAULT

    def put_into_words(self, message: Message) -> str:
        """Raises KeyError if the wording lacks the message's key, or the message lacks a parameter."""
        key, params = message.key, message.params
        if message.category == "error":
            told = self._fill(self._template(key, params) or self._template("error", params) or "", params)
            advice, reference = self.label(params.get("advice") or ""), self.sentence("error.reference", params)
            return " ".join(filter(None, (told, advice, reference)))
        if "cause" in params:
            params = self._with_cause_reworded(params)
        elif self.own and key == "chips":
            params = {**params, "labels": [self.label(label) for label in params["labels"]]}
        return self.sentence(key, params)

    def translate(self, text: str, params: Mapping[str, Any]) -> str:
        return self.sentence(text, params) if params else self.label(text)

    def sentence(self, key: str, params: Mapping[str, Any]) -> str:
        if (template := self._template(key, params)) is not None:
            return self._fill(template, params)
        if not is_literal(key):
            raise KeyError(f"the wording has no key {key!r}")
        return self._fill(key, params) if params and ("{" in key or "}" in key) else self.label(key)

    def label(self, text: str) -> str:
        """Text that is in the default's words already, such as a chip's label, in this locale's if it has them."""
        if not self.own:
            return text
        if text in self._labels:
            return self._labels[text]
        for pattern, names, template in self._patterns if len(text) <= _LONGEST_MATCHED else ():
            if found := pattern.fullmatch(text):
                with suppress(KeyError, TypeError, ValueError):
                    return self._fill(template, dict(zip(names, found.groups(), strict=True)))
        return text

    def _template(self, key: str, params: Mapping[str, Any]) -> str | tuple[str, ...] | None:
        """Each table is read by its own language's rule for plurals."""
        count = params.get("count")
        if self.own:
            forms = () if count is None else (f"{key}.{plural(count, self.locale)}",)
            for name in (*forms, key, f"{key}.other"):
                if name in self.own:
                    return self.own[name]
        return self.default.get(f"{key}.one" if count == 1 and f"{key}.one" in self.default else key)

    def _with_cause_reworded(self, params: Mapping[str, Any]) -> Mapping[str, Any]:
        """A `cause` is a sentence, and so a key in its turn; or `cause_key` is, if it has parameters. So is `label`."""
        reworded = dict(params)
        for name, key in (("cause", params.get("cause_key", params["cause"])), ("label", params.get("label"))):
            if isinstance(params.get(name), str):
                reworded[name] = self.label(params[name])
            if isinstance(key, str) and is_literal(key) and (template := self._template(key, params)) is not None:
                with suppress(KeyError):  # It quotes a user, whose words are by chance those of a template.
                    reworded[name] = self._fill(template, params)
        return reworded

    def _fill(self, template: str | tuple[str, ...], params: Mapping[str, Any]) -> str:
        if isinstance(template, tuple):
            kept = (line for line in template if all(params.get(it) not in (None, "", []) for it in placeholders(line)))
            return "\n".join(self._fill(line, params) for line in kept)
        if ":" in template and _LOCAL_FORMAT.search(template):
            return _LocalFormatter(self).vformat(template, (), params)
        return template.format_map(
            {name: ", ".join(map(str, value)) if isinstance(value, list) else value for name, value in params.items()}
        )

    @cached_property
    def _labels(self) -> Mapping[str, str]:
        """By the default's words. So a label "help" is not taken for the key of that name."""
        plain = {key: it.format() for key, it in self.own.items() if isinstance(it, str) and not placeholders(it)}
        reworded = {shown: it for key, it in plain.items() if isinstance(shown := self.default.get(key), str)}
        return reworded | {key: it for key, it in plain.items() if is_literal(key) or key not in self.default}

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], tuple[str, ...], str | tuple[str, ...]]]:
        """For a sentence that came with its placeholders filled, as a service's advice does. The longest go first."""
        patterns = []
        for key in sorted(self.own, key=len, reverse=True):
            with suppress(ValueError):
                pieces = list(Formatter().parse(key))
                if 0 < len(placeholders(key)) <= 3 and re.search(r"\w{3}", " ".join(piece[0] for piece in pieces)):
                    source = "".join(re.escape(text) + ("(.+?)" if name else "") for text, name, _, _ in pieces)
                    patterns.append((re.compile(source), placeholders(key), self.own[key]))
        return patterns


class _LocalFormatter(Formatter):
    def __init__(self, language: Language) -> None:
        self._language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return ", ".join(self.format_field(item, format_spec) for item in value)
        if format_spec == "label":
            whole = self._language.label(str(value))
            return whole if whole != value else ", ".join(map(self._language.label, whole.split(", ")))
        if format_spec not in FORMATS:
            return format(value, format_spec)
        try:
            return FORMATS[format_spec](value, self._language.locale)
        except (ArithmeticError, KeyError, TypeError, ValueError):
            return str(value)  # It is in words already, or is the dash for an empty value.
