"""Requests to create a document, and the sentences that say more about something new."""

import re

from attrs import evolve

from turnchart.engine.text import fold
from turnchart.flows._story.formats import ANY_DOCUMENT, DEFAULT, FORMAT_NAMES, KINDS, format_named
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.names import CALLED, QUOTED, Name, is_title, read_name
from turnchart.flows._story.phrases.numbers import COUNT, value_of
from turnchart.flows._story.request import Request
from turnchart.flows._story.templates import TEMPLATE_NAMES
from turnchart.flows.parts import qualifiers, read_answer, unread

_NOUN = rf"(?:{FORMAT_NAMES}|short[ -]story|{ANY_DOCUMENT})"
_GENRES = "mystery|thriller|romance|fantasy|memoir|saga|tale|whodunn?it|western|comedy|drama|sequel"
_STOPS = r"about|on|for|from|of|to|in|into|based|using|with|where|that|called|named|titled|entitled|and"
_NEW = re.compile(
    rf"(?:(?:{v.CREATE}|(?:write|draft|add|open|(?:start )?work(?:ing)? on)(?: me)?(?= (?:an? )?(?:brand.)?new )"
    r"|(?:do|give me)(?= an? (?:brand.)?(?:new|fresh|blank) )"
    r"|(?:write|draft|add)(?: me)?(?= (?:an?|another) )"
    r"|(?P<wish>i (?:want|need)|i(?:'d| would) like|i(?:'m| am) (?:starting|writing))(?= (?:an?|another|new) ))"
    rf" (?!(?:the|this|that|it)\b|my (?!new|first|next))|(?=(?:an? )?new )|(?P<bare>)(?=an? .*\b(?:{CALLED}) ))"
    rf"(?P<marks>(?:(?:how to|save the cat|compare and contrast|(?!(?:{_STOPS})\b)[\w'-]+) ){{0,5}}?)"
    rf"(?P<noun>{_NOUN}|one|something|(?:{_GENRES})(?=,? (?:{CALLED}) ))(?: (?:{_NOUN}|outline|structure))*(?![\w'-])",
    re.I,
)
_LONGEST_ASIDE = 2000
_FICTION = r"novel|novella|(?:short )?story|screen ?play"
_SIZE = re.compile(rf"\b(?:(?:with|of|in) )?({COUNT})[ -](?:chapter|scene|section|segment)s?\b", re.I)
_TEMPLATE = re.compile(
    rf"\b(?:(?:using|with|following|based on|in) )?(?:the |an? )?(?:{TEMPLATE_NAMES})"
    r"(?: (?:template|structure|outline|format|ending))?\b"
)
_TOPIC = re.compile(r"\b(?:about|on|where|set in) .+", re.I)
# "The Truth about Harry" goes on as a title does, and "Salt about a diver" does not.
_AFTER_TITLE = (
    r", (?:about|on|set in) | about (?:an?|two|three|how|my) [a-z]| (?:that|which) is about "
    rf"|,? (?:and )?(?:using |with (?:{COUNT}) (?:{KINDS}))"
)
_ITS = rf"(?:it|this one|that one|the new one|the (?:new )?(?:{_NOUN}|{KINDS}))"
_WILL_BE = r"(?:'s| is|(?:'ll| will| should| shall|(?:'s| is) going to) be)"
_NAMING = re.compile(
    rf"(?:(?:(?:i|we)(?:'ll| will|'d| would|'m|'re| am| are)? )?(?:call|name|title|calling|naming) {_ITS}"
    rf"|(?:{_ITS}{_WILL_BE} |i want it )?(?:{CALLED})"
    rf"|(?:the |its |my )?(?:working )?(?:title|name)(?:{_WILL_BE}|(?=:))|give it the (?:title|name)):? (.+)",
    re.I,
)
_SPOKEN_OF = re.compile(
    rf"\b(?:an?|another|new|fresh|next|second) (?:[\w'-]+ ){{0,2}}?(?P<noun>short story|{_NOUN})\b", re.I
)
_NAMED_LATER = re.compile(
    rf"\b(?:(?:call|name|title)(?:ing)? {_ITS}|{CALLED}|working title|(?:title|name){_WILL_BE}):? (.+)", re.I
)
_DESCRIBING = re.compile(
    rf"(?:{_ITS}{_WILL_BE} |make it )?(?=about |set in )|(?:give it|make it|it (?:has|needs|(?:should|will) have)) ",
    re.I,
)


def read_creation(body: str) -> Request | None:
    """The format is the verb's own object, and not a source that is named later."""
    if not (new := _NEW.match(body)):
        return Request("create", kind=DEFAULT) if fold(body) == "create" else None
    marks, noun, rest = new["marks"], new["noun"].lower(), body[new.end() :]
    if noun in ("one", "something"):
        rest = rest.removeprefix(" new")
        if not re.match(rf"create|start a new|(?:start|begin) .* (?:{CALLED}) ", body, re.I):
            return None
    if (apposed := re.match(r"(?::|,| [—–-]) (an? .+)", rest)) and (exact := read_creation(f"create {apposed[1]}")):
        return exact  # "New project: a screenplay called Salt"
    rest, name = _without_title(rest)
    if not re.match(rf"$|[,:;(]| ?[—–-]| (?:{_STOPS}|set in)\b", rest, re.I) and not qualifiers(rest):
        return None  # "A book club" is no book.
    if re.search(rf"\b(?:in|into|for|to) (?:the |this )?(?:\w+ )?(?:{KINDS})\b", rest, re.I):
        return None
    formats = re.findall(rf"\b(?:{FORMAT_NAMES}|short story)\b", fold(new[0]))
    is_new = re.search(r"\b(?:new|another)\b", marks, re.I)
    request = Request(
        "create",
        body[new.start("marks") : new.end()],
        name.value,
        kind=(format_named(formats[-1]) if formats else None) or DEFAULT,
        guessed=name.guessed or new["bare"] is not None or bool(new["wish"] and not (is_new or name.value)),
    )
    # Any word may give the genre of a novel, but "a credit report" is hardly a piece of writing.
    is_genre = (name.value or re.fullmatch(_FICTION, noun)) and not qualifiers(marks)
    size = _SIZE.search(marks)
    request = _described(evolve(request, count=size and value_of(size[1])), rest)
    return request if is_genre else request.leaving(*_unknown(marks, "brand", "new", "another", "first", "next"))


def read_new_work(text: str) -> Request | None:
    """Talk of a new document that goes on to name it. The name is then not for the document that is open."""
    text = text[:_LONGEST_ASIDE]
    new = _SPOKEN_OF.search(text)
    named = new and _NAMED_LATER.search(text, new.end())
    if not (new and named):
        return None
    name = _title(named[1].rstrip(" .!"))
    kind = format_named(new["noun"]) or DEFAULT
    return Request("create", value=name.value, kind=kind, guessed=True, doubtful=True).leaving(*unread(name.rest))


def read_naming(body: str) -> Name | None:
    found = _NAMING.fullmatch(body) or re.fullmatch(rf"(.+?){_WILL_BE} (?:the|its) (?:title|name)", body)
    return _title(found[1]) if found else None


def elaborated(request: Request, body: str) -> Request | None:
    """The request for something new, with what a later sentence says of it: "Call it Salt", "It's about a diver"."""
    if request.operation in ("create", "add") and (name := read_naming(body)):
        named = evolve(request, value=name.value, guessed=request.guessed or name.guessed)
        return _described(named, name.rest) if request.operation == "create" else named.leaving(*unread(name.rest))
    if request.operation == "create" and not request.value and body and is_title(body) and not read_answer(body):
        return evolve(request, value=read_name(body).value, guessed=True)  # "New novel. Night Train."
    found = _DESCRIBING.match(body) if request.operation == "create" else None
    return _described(request, body[found.end() :]) if found else None


def with_format_of(request: Request, aside: str) -> Request:
    """In "I have an idea for an essay. Create one", the remark says what "one" is."""
    named = re.search(rf"\b(?:{FORMAT_NAMES}|short story)\b", fold(aside[:_LONGEST_ASIDE]))
    is_unsaid = request.operation == "create" and re.match(r"(?:an? new )?one\b", request.target)
    return evolve(request, kind=format_named(named[0]) or DEFAULT) if named and is_unsaid else request


def _without_title(rest: str) -> tuple[str, Name]:
    if called := re.search(rf"(?:,? (?:{CALLED})[:,]?|^:|^ [—–-]) ", rest, re.I):
        name = _title(rest[called.end() :])
        return rest[: called.start()] + name.rest, name
    if re.match(rf",? (?:{QUOTED}|(?!(?i:{_STOPS})\b)[A-Z])", rest):
        name = _title(rest.lstrip(", "))
        return name.rest, name
    return rest, Name("")


def _title(text: str) -> Name:
    name = read_name(text, _AFTER_TITLE)
    title, about, topic = name.value.partition(" about ")
    if about and not name.rest and not re.match(QUOTED, text) and is_title(title) and not is_title(topic):
        return Name(title, about + topic)
    return name


def _described(request: Request, text: str) -> Request:
    size = _SIZE.search(text)
    rest = _SIZE.sub("", text, 1).strip(" ,")
    topic = _TOPIC.search(rest)
    left = (*_unknown(rest[: topic.start()], "that is", "which is"), *qualifiers(topic[0])) if topic else _unknown(rest)
    count = value_of(size[1]) if size else request.count
    return evolve(request, target=f"{request.target} {rest}".strip(), count=count).leaving(*left)


def _unknown(text: str, *known: str) -> tuple[str, ...]:
    return unread(_TEMPLATE.sub("", fold(_SIZE.sub("", text))), *known)
