"""Text that the writer gives word for word: after a colon, or between quotes."""

import re

from turnchart.flows._story.request import Request

_THIS = r"(?: (?:down|this|these|that|the|following|text|words|lines?|paragraph|sentence|exactly|verbatim|here)){0,4}"
_VERB = r"(?:dictate|append|type|write|add|put|insert)"
_WHERE = r"(?:at the end of|to the end of|into|in|to|under|for)"
_AFTER_COLON = re.compile(rf"{_VERB}{_THIS}(?: {_WHERE} (?P<target>[^:\n]{{1,200}}?))?{_THIS} ?:\s*", re.I)
_PLACE_FIRST = re.compile(rf"{_WHERE} (?P<target>[^:\n]{{1,200}}?),? {_VERB}{_THIS} ?:\s*", re.I)
_REPLACING = re.compile(
    rf"(?:replace|overwrite)(?: the (?:text|contents?) (?:of|in))? (?P<target>[^:\n]{{1,200}}?) with{_THIS} ?:\s*", re.I
)
_QUOTE_OPENS = re.compile(rf"{_VERB}{_THIS}(?: {_WHERE} (?P<target>[^\"“\n]{{1,200}}?),?)? [\"“]", re.I)
_QUOTE_CLOSES = re.compile(rf"[\"”](?: {_WHERE} (?P<target>[^\"”\n]{{1,200}}?))?[.?]?$", re.I)
_PLAIN = re.compile(rf"dictate (?!{_WHERE}\b)", re.I)


def read_dictation(text: str) -> Request | None:
    for operation, pattern in (("dictate", _AFTER_COLON), ("dictate", _PLACE_FIRST), ("replace", _REPLACING)):
        if found := pattern.match(text):
            return Request(operation, found["target"] or "", text[found.end() :])
    if (opens := _QUOTE_OPENS.match(text)) and (closes := _QUOTE_CLOSES.search(text, opens.end())):
        return Request("dictate", opens["target"] or closes["target"] or "", text[opens.end() : closes.start()])
    if found := _PLAIN.match(text):
        return Request("dictate", "", text[found.end() :])
    return Request("dictate") if re.match(r"dictate\b", text, re.I) else None
