"""Text that the writer gives word for word: after a colon, or between quotes."""

import re

from attrs import evolve

from turnchart.flows._story.formats import CLOSINGS, KINDS, OPENINGS
from turnchart.flows._story.phrases.numbers import NUMBER, ORDINAL
from turnchart.flows._story.request import Request

_THIS = (
    r"(?: (?:down|this|these|that|the|an?|some|more|new|another|following|text|words|lines?|paragraph|sentence|passage"
    r"|exactly|verbatim|here|as follows)){0,4}"
)
_VERB = (
    r"(?:dictate|dictation|append|type|write|add|put|insert|paste|take(?=(?: this)? down)|jot|here(?:['’]s| is)"
    r"|(?:record|save|enter|copy|stick|tack|pop)(?=(?: this| the following)(?: \w+)? (?:in|into|to|on|onto|at|for) ))"
)
_WHERE = r"(?:(?:at|to|on|onto) the (?:end|bottom) of|into|onto|in|to|under|for)"
_ANY = r"(?P<target>[^:\n]{1,200}?)"
_SECTION = (
    rf"(?P<target>(?:the |this )?(?:(?:{KINDS}|ch\.?) ?(?:{NUMBER})|(?:{ORDINAL}|next|previous) (?:{KINDS})"
    rf"|{OPENINGS}|{CLOSINGS})\b(?: (?:of|in) [^:\n]{{1,100}}?(?= ?:))?)"
)
_QUOTE_OPENS = re.compile(rf"{_VERB}{_THIS}(?: {_WHERE} (?P<target>[^\"“:\n]{{1,200}}?),?)? [\"“]", re.I)
_QUOTE_CLOSES = re.compile(rf"[\"”](?: {_WHERE} (?P<target>[^\"”\n]{{1,200}}?))?(?:,? please)?[.?]?$", re.I)

# The operation, whether it is a guess, and what comes before the text.
_FORMS = [
    (operation, guessed, re.compile(pattern, re.I))
    for operation, guessed, pattern in (
        ("prepend", False, rf"{_VERB}{_THIS} (?:at|to) the (?:start|beginning|top) of {_ANY} ?:\s*"),
        ("prepend", False, rf"(?:start|begin|open) {_SECTION} (?:with|like){_THIS} ?:\s*"),
        ("prepend", True, rf"{_SECTION} (?:begins|starts|opens)(?: with| like)?{_THIS} ?:\s*"),
        # "Write a paragraph: something about rain" is a brief.
        ("dictate", True, rf"write (?:an?|some|another){_THIS}(?: {_WHERE} {_ANY})? ?:\s*(?=(?-i:[a-z]))"),
        ("dictate", False, rf"{_VERB}{_THIS}(?: {_WHERE} {_ANY})?{_THIS}(?:,? please)? ?:\s*"),
        ("dictate", False, rf"{_WHERE} {_ANY},? {_VERB}{_THIS} ?:\s*"),
        ("dictate", False, rf"(?:dictate|append|(?:i'm )?dictating) {_SECTION}{_THIS} ?:\s*"),
        ("dictate", False, rf"(?:write|type) {_SECTION} (?:as follows|exactly|verbatim|like this) ?:\s*"),
        ("dictate", False, rf"(?:continue|end|finish) {_ANY} with{_THIS} ?:\s*"),
        ("replace", False, rf"(?:replace|overwrite)(?: the (?:text|contents?) (?:of|in))? {_ANY} with{_THIS} ?:\s*"),
        ("replace", False, rf"(?:set|change) the (?:text|contents?) (?:of|in) {_ANY} to{_THIS} ?:\s*"),
        # These may as well be a title, or a brief for the model.
        ("dictate", True, rf"(?:(?:write|type|here(?:['’]s| is)|{_WHERE}) )?{_SECTION} ?:\s*(?=\S)"),
        ("replace", True, rf"{_SECTION} should (?:say|read) ?:\s*"),
    )
]
_UNMARKED = [
    # Whatever the verb, as in "this goes in chapter 4:".
    (True, re.compile(rf"(?:[\w']+ ){{0,4}}?(?:text|words|lines?|this|here)(?: \w+)? {_WHERE} {_SECTION} ?:\s*", re.I)),
    (False, re.compile(rf"dictate(?: {_WHERE})? {_SECTION}(?:,| [—–-]| ?\n)\s*", re.I)),
    (False, re.compile(r"dictate (?P<target>[^\s:]+(?: [^\s:]+){0,7}?) ?:\s+", re.I)),
    (True, re.compile(rf"dictate(?: {_WHERE})? {_SECTION}\.?\s*", re.I)),
    (True, re.compile(rf"dictate (?!{_WHERE}\b)(?P<target>)", re.I)),
]


def read_dictation(text: str) -> Request | None:
    for operation, guessed, pattern in _FORMS:
        if found := pattern.match(text):
            request = Request(operation, found["target"] or "", text[found.end() :], guessed=guessed)
            return evolve(request, operation="dictate", position="first") if operation == "prepend" else request
    opens = _QUOTE_OPENS.match(text) or re.match(rf"dictate {_SECTION},? [\"“]", text, re.I)
    if opens and (closes := _QUOTE_CLOSES.search(text, opens.end())):
        return Request("dictate", opens["target"] or closes["target"] or "", text[opens.end() : closes.start()])
    for guessed, pattern in _UNMARKED:
        if found := pattern.match(text):
            return Request("dictate", found["target"], text[found.end() :], guessed=guessed)
    return Request("dictate") if re.match(r"dictate\b", text, re.I) else None
