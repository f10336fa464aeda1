"""Requests to create a document, to change an outline, and to undo."""

import re

from turnchart.engine.text import fold
from turnchart.flows._story.formats import ANY_DOCUMENT, CLOSINGS, DEFAULT, FORMAT_NAMES, KINDS, OPENINGS, format_named
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.numbers import COUNT, NUMBER, ORDINAL, value_of
from turnchart.flows._story.request import Position, Request

_QUOTED = r"\"[^\"]+\"|“[^”]+”|'[^']+'(?!\w)"
_CALLED = r"(?:called|named|titled|entitled|with the (?:title|name)|and call it)"
_ENDS_THE_OBJECT = r"about|on|for|from|of|to|in|into|based|using|with|where|that|called|named|titled|entitled|and"
_NEW = re.compile(
    rf"(?:(?:{v.CREATE}|(?:write|draft|add|i (?:want|need)|i(?:'d| would) like)(?: me)?(?= (?:an?|another|new) ))"
    r" (?!(?:the|this|that|it)\b|my (?!new|first|next))|(?:an? )?(?=new ))",
    re.I,
)
_PLACE = re.compile(
    r"(?:^| )(?:(?:(?:to|at) the |right at the )(?:(?P<first>start|beginning|top|front)|(?P<last>end|bottom|back))"
    r"(?: of (?P<whole>.+))?|(?P<way>up|down|earlier|later|first|last)(?: one)?"
    r"|(?:to |so it comes |just |right )?(?P<by>before|above|ahead of|in front of|after|below|behind|into|inside|under"
    r"|in|to) (?P<anchor>.+))$",
    re.I,
)
_POSITIONS: dict[str, Position] = {
    **dict.fromkeys(("before", "above", "ahead of", "in front of"), "before"),
    **dict.fromkeys(("after", "below", "behind"), "after"),
    **dict.fromkeys(("up", "earlier"), "up"),
    **dict.fromkeys(("down", "later"), "down"),
    "first": "first",
    "last": "last",
}
_CHANGE = r"(?:(?:that|it|this|(?:the |my |that )?(?:last )?(?:change|edit|delet(?:e|ion)|rewrite|action|step|one)))"


def read_undo(body: str) -> Request | None:
    said = fold(body)
    if re.fullmatch(rf"(?:undo|revert)(?: {_CHANGE})?|(?:take|change|put) (?:it|that) back", said):
        return Request("undo")
    if re.fullmatch(rf"redo(?: {_CHANGE})?", said):
        return Request("redo")
    back = r"(?:restore|undelete|recover|bring back|undo delet\w+(?: of)?)(?: (.+))?|(?:bring|get) (.+) back"
    found = re.fullmatch(back, said)
    return Request("restore", found[1] or found[2] or "") if found else None


def read_creation(body: str) -> Request | None:
    """The format is the verb's own object, and not a source that is named later."""
    if not (verb := _NEW.match(body)):
        return Request("create", kind=DEFAULT) if fold(body) == "create" else None
    wish = body[verb.end() :]
    head = re.split(rf"\b(?:{_ENDS_THE_OBJECT})\b(?<!how to)", fold(re.split(r"[\"“:]", wish)[0]))[0].strip()
    noun = re.search(
        rf"\b(?:({FORMAT_NAMES})|{ANY_DOCUMENT}|one|something)(?: (?:outline|structure|{ANY_DOCUMENT}))?$", head
    )
    if not noun or (noun[0] in ("one", "something") and not re.match(r"create|start a new", body, re.I)):
        return None
    if (
        re.search(rf"\b(?:in|into|for|to) (?:the |this )?(?:\w+ )?(?:{KINDS})\b", wish, re.I)
        and verb[0].lower() != "create "
    ):
        return None
    named = re.search(
        rf"(?:{_CALLED}:?|:) ({_QUOTED}|.+?(?= about | using | with (?:{COUNT}) |$))|({_QUOTED})", wish, re.I
    )
    count = re.search(rf"\b({COUNT}) (?:chapter|scene|section|segment)s?\b", fold(wish))
    formats = re.findall(rf"\b(?:{FORMAT_NAMES})\b", head)
    return Request(
        "create",
        (wish.replace(named[0], "") if named else wish).strip(),
        _unquoted(named[1] or named[2]) if named else "",
        kind=(format_named(formats[-1]) if formats else None) or DEFAULT,
        count=value_of(count[1]) if count else None,
    )


def read_restructuring(body: str) -> Request | None:
    return _read_addition(body) or _read_renaming(body) or _read_move(body)


def _read_addition(body: str) -> Request | None:
    found = re.match(
        rf"(?:(?:add|insert|append|create|make|start)(?: me)? "
        rf"(?:(?:an?|another|one more|the) |(?P<count>{COUNT}) (?:more )?)?"
        rf"(?:new |empty |blank )?|(?:an? )?new )(?:(?:(?P<mark>(?!(?:to|in|more|the|this)\b)[\w'-]+) )??"
        rf"(?P<kind>{KINDS})s?(?: (?P<number>{NUMBER}))?|(?P<fixed>{OPENINGS}|{CLOSINGS})(?: section)?"
        rf"|(?P<quoted>{_QUOTED}))(?=$|[ :,])",
        body,
        re.I,
    )
    if not found:
        return None
    rest, name = body[found.end() :], ""
    if body.lower().startswith("make") and not re.match(r"make(?: me)? (?:an?|another|\d+) ", body, re.I):
        return None
    # A name runs up to a place, and "Letters to Anna" holds none.
    place = (
        r" (?:before|after|at the (?:start|beginning|end)\b"
        rf"|(?:to|in|into|under) (?:the |my |this )?(?:{KINDS}|{FORMAT_NAMES}|end)\b)"
    )
    if named := re.search(rf"(?:,? {_CALLED}:?|:) ({_QUOTED}|.+?(?=(?-i:{place})|$))|^ ({_QUOTED})", rest, re.I):
        rest, name = rest.replace(named[0], "", 1), _unquoted(named[1] or named[2])
    elif topic := re.match(rf" (?:about|on|where) (.+?)(?={place}|$)", rest, re.I):
        rest, name = rest[topic.end() :], topic[1][0].upper() + topic[1][1:]
    kind, mark = (found["kind"] or "").lower(), found["mark"] or ""
    if found["number"]:
        name = f"{kind.title()} {found['number']}" + f": {name}" * bool(name)
    elif not name and mark and mark.lower() not in ("final", "last", "extra", "further", "second", "third", "short"):
        name = mark.title() if kind == "section" else f"{mark.title()} {kind.title()}"
    name = name or (found["fixed"] or "").title() or _unquoted(found["quoted"] or "")
    position, anchor = _read_place(rest)
    if not position and re.fullmatch(OPENINGS, name, re.I):
        position = "first"
    elif not position and re.fullmatch(CLOSINGS, name, re.I):
        position = "last"
    count = value_of(found["count"]) if found["count"] else None
    return Request("add", anchor, name, kind=kind, count=count, position=position)


def _read_renaming(body: str) -> Request | None:
    owned = r"(?:change|set|update) (?:the (?:name|title) of (.+?)|(.+?)(?:'s)? (?:name|title))"
    found = (
        re.fullmatch(rf"(?:{owned}|(?:rename|retitle) (.+?)) (?:to|as) ({_QUOTED})", body, re.I)
        or re.fullmatch(rf"(?:{owned}|(?:rename|retitle)(?: ({_QUOTED}|.+?))??) (?-i:to|as) (.+)", body, re.I)
        or re.fullmatch(
            rf"()()(?:{v.RENAME}) (it|(?:{KINDS}) (?:{NUMBER})"
            rf"|(?:the|this|my) (?:{KINDS}|{FORMAT_NAMES}|{ANY_DOCUMENT}))"
            r":?(?: to| as)? (.+)",
            body,
            re.I,
        )
    )
    if found:
        return Request("rename", found[1] or found[2] or found[3] or "", _unquoted(found[4]))
    unnamed = re.fullmatch(r"(?:rename|retitle)(?: (.+))?", body, re.I)
    return Request("rename", unnamed[1] or "") if unnamed else None


def _read_move(body: str) -> Request | None:
    if found := re.fullmatch(r"(?:swap|switch|exchange) (.+?) (?:and|with|for) (.+)", body, re.I):
        plural = re.match(rf"({KINDS})s ", found[1], re.I)
        first, second = (found[1].replace("s ", " ", 1), f"{plural[1]} {found[2]}") if plural else found.groups()
        return Request("move", first, position="swap", anchor=second)
    if found := re.fullmatch(
        rf"(?:move (.+) to (?:position|place|slot) ({COUNT})|make (.+) the ({ORDINAL}) (?:{KINDS}|one))", body, re.I
    ):
        place_in_order = f"{value_of(found[2])}th" if found[2] else found[4]
        return Request("move", found[1] or found[3], position="at", anchor=place_in_order)
    if not (found := re.fullmatch(r"(move|put|place|shift|reorder|rearrange)(?: (.+))?", body, re.I)):
        return None
    said = found[2] or ""
    # "Scene 2 in act 1 before scene 1": the plainest word of place ends the name.
    plain = re.search(
        r" (?:to )?(?:before|after|above|below) | (?:to|at) the (?:start|beginning|top|end|bottom)\b", said, re.I
    )
    place = _PLACE.search(said, plain.start() if plain else 1)
    if not place:
        return Request("move", said) if found[1].lower() not in ("put", "place") else None
    target, (position, anchor) = said[: place.start()], _read_place(place[0])
    if re.search(rf"\b{v.TEXT}\b", target, re.I):
        return Request("improve", said)
    return Request("move", target, position=position, anchor=anchor)


def _read_place(text: str) -> tuple[Position, str]:
    if not (found := _PLACE.search(text)):
        return "", ""
    if found["first"] or found["last"]:
        return "first" if found["first"] else "last", found["whole"] or ""
    return _POSITIONS.get((found["way"] or found["by"]).lower(), "inside"), found["anchor"] or ""


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].strip() if re.fullmatch(_QUOTED, name) else name
