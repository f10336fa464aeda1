"""A check that nothing a chart says in German is English."""

import re

from turnchart.engine.interpreter import offered_chips, transcript

ENGLISH = re.compile(
    r"(?i)\b(?:the|you|your|that|this|is|are|to|of|and|or|with|for|it|not|what|which|from|yes|no|on|have|I"
    r"|january|february|march|may|june|july|october|december|bottles?|wines?)\b"
)


def is_german(chart, quoted=()):
    """A rule for `explore`. `quoted` are the user's own words and names, which a reply may repeat."""

    def all_is_german(trail):
        step = trail.step
        own = chart.locales.language(step.snapshot.facts)
        for message, said in zip(step.messages, transcript(chart, step), strict=True):
            if message.role == "user" or message.key == "chips":
                continue
            source = chart.wording.get(message.key, message.key)
            has_words = re.search(r"[A-Za-z]", re.sub(r"\{.*?\}", "", "".join(source)))
            known = message.key in own.own or own.label(message.key) != message.key or message.category == "error"
            assert known or not has_words, f"{message.key!r} is not in the German table"
            assert not ENGLISH.search(unquoted(said.text)), said.text
        plain = step.messages[-1].params["labels"] if step.messages and step.messages[-1].key == "chips" else None
        for label, chip in zip(plain or (), offered_chips(chart, step.snapshot, trail.move.at), strict=False):
            assert chip.label != label or label != unquoted(label) or label in own.own, f"{label!r} is not translated"
            assert not ENGLISH.search(unquoted(chip.label)), chip.label
        return True

    def unquoted(text):
        for name in sorted(quoted, key=len, reverse=True):
            text = text.replace(name, "")
        return text

    return all_is_german
