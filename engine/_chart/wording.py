"""A message is a key and parameters. It is put into words only at the edge, so wording can change or be translated."""

import re
from collections.abc import Mapping
from functools import lru_cache
from string import Formatter
from typing import Any

from attrs import frozen

Wording = Mapping[str, str | tuple[str, ...]]
"""Format strings by key. In a tuple of lines, a line is dropped if one of its parameters is empty.

`<key>.one` is used when the parameter `count` is 1, and a chip's label is translated by using it as a key.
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


@frozen
class Message:
    role: str
    category: str
    key: str
    params: Mapping[str, Any]

    def in_words(self, wording: Wording) -> str:
        """The text that a user would see, for a handler that keeps what it has said."""
        return put_into_words(self, {**ENGINE_WORDING, **wording})


@lru_cache(maxsize=4096)
def placeholders(template: str) -> tuple[str, ...]:
    return tuple(name for _, name, _, _ in Formatter().parse(template) if name)


def put_into_words(message: Message, wording: Wording) -> str:
    """Raises KeyError if the wording lacks the message's key, or the message lacks a parameter."""
    key, params = message.key, message.params
    if message.category == "error":
        parts = (_fill(wording.get(key) or wording["error"], params), params.get("advice"))
        return " ".join(filter(None, (*parts, _fill(wording["error.reference"], params))))
    if "cause" in params:
        params = _with_cause_reworded(params, wording)
    if params.get("count") == 1 and f"{key}.one" in wording:
        key = f"{key}.one"
    if key in wording:
        return _fill(wording[key], params)
    if is_literal(key):
        return _fill(key, params) if params else key
    raise KeyError(f"the wording has no key {key!r}")


def _with_cause_reworded(params: Mapping[str, Any], wording: Wording) -> Mapping[str, Any]:
    """A `cause` is a sentence, and so a key in its turn; or `cause_key` is, if it has parameters. So is its `label`."""
    keys = {"cause": params.get("cause_key", params["cause"]), "label": params.get("label")}
    known = {name: key for name, key in keys.items() if isinstance(key, str) and is_literal(key) and key in wording}
    return {**params, **{name: _fill(wording[key], params) for name, key in known.items()}}


def is_literal(key: str) -> bool:
    """Whether text that the wording lacks is its own wording. A key is one ASCII name that starts in lower case."""
    return not _KEY.fullmatch(key)


def _fill(template: str | tuple[str, ...], params: Mapping[str, Any]) -> str:
    if isinstance(template, tuple):
        kept = (line for line in template if all(params.get(name) not in (None, "", []) for name in placeholders(line)))
        return "\n".join(_fill(line, params) for line in kept)
    return template.format_map(
        {name: ", ".join(map(str, value)) if isinstance(value, list) else value for name, value in params.items()}
    )
