"""Requests to change an outline, and to undo."""

import re

from turnchart.engine.text import fold
from turnchart.flows._story.formats import ANY_DOCUMENT, CLOSINGS, FORMAT_NAMES, KINDS, OPENINGS
from turnchart.flows._story.phrases import vocabulary as v
from turnchart.flows._story.phrases.names import CALLED, QUOTED, Name, read_name
from turnchart.flows._story.phrases.numbers import COUNT, NUMBER, ORDINAL, value_of
from turnchart.flows._story.request import Position, Request
from turnchart.flows.parts import LAST_CHANGE, qualifiers, unread

_SECTION = rf"(?:(?:{KINDS}) (?:{NUMBER})|(?:the |this |my )?(?:(?:{ORDINAL}|next|previous) )?{v.SECTION})"
# A name runs up to a place. "Letters to Anna" and "The Calm before the Storm" hold none.
_AFTER_NAME = (
    rf",? (?:(?:right |just )?(?:before|after|between) (?:(?i:{_SECTION}s?|{v.PRONOUN})\b|[A-Z])"
    r"|at the (?:very )?(?:start|beginning|end)\b"
    rf"|(?:to|in|into|under) (?:the |my |this )?(?i:{KINDS}|{FORMAT_NAMES}|story|end)\b)"
)
_PLACE = re.compile(
    r"(?:^| )(?:(?:(?:to|at) the |right at the )(?:very )?"
    r"(?:(?P<first>start|beginning|top|front)|(?P<last>end|bottom|back))"
    r"(?: of (?P<whole>.+))?|(?P<way>up|down|earlier|later|first|last)(?: one)?"
    r"|(?:to |so it comes )?(?:just |right )?"
    r"(?P<by>before|above|ahead of|in front of|after|below|behind|into|inside|under"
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
_CHANGE = rf"(?:{LAST_CHANGE}|(?:the |my |that )?(?:last )?(?:delet(?:e|ion)|rewrite))"


def read_undo(body: str) -> Request | None:
    said = fold(body)
    if re.fullmatch(
        rf"(?:undo|revert|reverse|roll back)(?: {_CHANGE})?|(?:(?:i )?take|change|put|roll) (?:it|that) back", said
    ):
        return Request("undo")
    if re.fullmatch(r"(?:(?:re)?name|change|put) (?:it|that) back(?: to (?:what|how) it was(?: before)?)?", said):
        return Request("undo", guessed=True)
    if re.fullmatch(rf"redo(?: {_CHANGE})?", said):
        return Request("redo")
    back = r"(?:restore|undelete|recover|bring back|undo delet\w+(?: of)?)(?: (.+))?|(?:bring|get) (.+) back"
    found = re.fullmatch(back, said)
    return Request("restore", found[1] or found[2] or "").leaving(*qualifiers(said)) if found else None


def read_restructuring(body: str) -> Request | None:
    return _read_addition(body) or _read_renaming(body) or _read_move(body)


def _read_addition(body: str) -> Request | None:
    found = re.match(
        rf"(?:(?:add|insert|append|create|make|start|begin|"
        r"(?:(?:put|stick|slot|pop|tack|throw)(?: in| on)?|give (?:it|me)|have|include|i want|i'd like"
        rf"|(?:i|we|it|(?:the|this|my) (?:{FORMAT_NAMES}|story)) (?:needs?|could use|should have))"
        rf"(?= (?:an?|another|{COUNT}) ))(?: me)? "
        rf"(?:(?:an?|another|one more|the) |(?P<count>{COUNT}) (?:more )?)?"
        rf"(?:new |empty |blank )?|(?:an? )?new )(?:(?:(?P<mark>(?!(?:to|in|more|the|this)\b)[\w'-]+) )??"
        rf"(?P<kind>{KINDS})s?(?: (?P<number>{NUMBER}))?|(?P<fixed>{OPENINGS}|{CLOSINGS})(?: section)?"
        rf"|(?P<quoted>{QUOTED}))(?=$|[ :,])",
        body,
        re.I,
    )
    if not found:
        return None
    rest, named = body[found.end() :], Name("")
    if body.lower().startswith("make") and not re.match(r"make(?: me)? (?:an?|another|\d+) ", body, re.I):
        return None
    if called := re.search(rf"(?:,? (?:{CALLED}):?|:) |^ (?={QUOTED})", rest, re.I):
        named = read_name(rest[called.end() :], _AFTER_NAME)
        rest = rest[: called.start()] + named.rest
    elif topic := re.match(rf" (?:about|on|where) (.+?)(?={_AFTER_NAME}|$)", rest):
        rest, named = rest[topic.end() :], Name(topic[1][0].upper() + topic[1][1:], "", bool(qualifiers(topic[1])))
    name, kind, mark = named.value, (found["kind"] or "").lower(), (found["mark"] or "").lower()
    guessed = named.guessed or bool(qualifiers(mark))
    if found["number"]:
        name = f"{kind.title()} {found['number']}" + f": {name}" * bool(name)
    elif not name and mark and not re.fullmatch(rf"{ORDINAL}|extra|further|short", mark):
        name, guessed = (mark.title(), guessed) if kind == "section" else (f"{mark} {kind}".title(), True)
    name = name or (found["fixed"] or "").title() or read_name(found["quoted"] or "").value
    rest = re.sub(rf" between (?:({KINDS})s\b)?(.+?) and .+", r" after \1\2", rest)
    rest = re.sub(r"^ (?:in|on)(?=$| (?:right |just )?(?:before|after|at) )", "", rest)
    position, anchor = _read_place(rest)
    place = _PLACE.search(rest)
    if not position and (mark in ("first", "opening") or re.fullmatch(OPENINGS, found["fixed"] or "", re.I)):
        position = "first"
    elif not position and re.fullmatch(CLOSINGS, found["fixed"] or name, re.I):
        position = "last"
    count = value_of(found["count"]) if found["count"] else None
    if found["fixed"] and named.value:
        name = f"{found['fixed'].title()}: {name}"
    request = Request("add", anchor, name, kind=kind, count=count, position=position, guessed=guessed)
    return request.leaving(*unread(rest[: place.start()] if place else rest))


def _read_renaming(body: str) -> Request | None:
    owned = r"(?:change|set|update) (?:the (?:name|title) of (.+?)|(.+?)(?:'s)? (?:name|title))"
    thing = rf"it|this one|{_SECTION}|(?:the|this|my) (?:{FORMAT_NAMES}|{ANY_DOCUMENT})"
    found = (
        re.fullmatch(rf"(?:{owned}|(?:rename|retitle) (.+?)) (?:to|as) ({QUOTED})", body, re.I)
        or re.fullmatch(rf"(?:{owned}|(?:rename|retitle)(?: ({QUOTED}|.+?))??) (?-i:to|as):? (.+)", body, re.I)
        or re.fullmatch(rf"()()(?:{v.RENAME}) ({thing}):?(?: to| as)? (.+)", body, re.I)
        or re.fullmatch(rf"()()({thing}) should be (?:{CALLED}) (.+)", body, re.I)
        or re.fullmatch(rf"()()change ({_SECTION}) to ((?-i:[A-Z])\w*(?: (?-i:[A-Z])\w*)*)", body, re.I)
        or re.fullmatch(rf"()()give ({thing}) the (?:title|name) (.+)", body, re.I)
    )
    if found:
        name, target = read_name(found[4]), found[1] or found[2] or found[3] or ""
        # "Call it a day", and "change chapter 2 to French".
        is_idiom = (body.lower().startswith(("call", "name")) and found[4].islower()) or bool(
            found[3] and body.lower().startswith("change")
        )
        request = Request("rename", "" if target == "the" else target, name.value, guessed=name.guessed or is_idiom)
        return request.leaving(*unread(name.rest))
    unnamed = re.fullmatch(r"(?:rename|retitle)(?: (.+))?", body, re.I)
    return Request("rename", unnamed[1] or "") if unnamed else None


def spelt_out(text: str) -> str:
    """Gives the second of "rename chapter 1 to Dusk and chapter 3 to Dawn" its verb."""
    return re.sub(rf"(?i)(?<= and )(?={_SECTION} to )", "rename ", text) if re.match(r"(?i)rename ", text) else text


def _read_move(body: str) -> Request | None:
    body = re.sub(
        rf"(?i)^({_SECTION}) (?:(?:should|must|needs to) (?:come|go)|(?:goes|belongs)(?= before| after)) ",
        r"move \1 ",
        body,
    )
    if found := re.fullmatch(r"(?:swap|switch|exchange) (.+?) (?:and|with|for) (.+)", body, re.I):
        plural = re.match(rf"({KINDS})s ", found[1], re.I)
        first, second = (found[1].replace("s ", " ", 1), f"{plural[1]} {found[2]}") if plural else found.groups()
        if shared := re.fullmatch(rf"(?:the )?(?:{ORDINAL}) ({KINDS})s", second, re.I):
            first, second = f"{first} {shared[1]}", second[:-1]
        return Request("move", first, position="swap", anchor=second)
    if found := re.fullmatch(
        rf"(?:move (.+) to (?:position|place|slot) ({COUNT})|make (.+) the ({ORDINAL}) (?:{KINDS}|one))", body, re.I
    ):
        place_in_order = f"{value_of(found[2])}th" if found[2] else found[4]
        return Request("move", found[1] or found[3], position="at", anchor=place_in_order)
    if not (found := re.fullmatch(r"(move|put|place|shift|push|bump|reorder|rearrange)(?: (.+))?", body, re.I)):
        return None
    said = found[2] or ""
    # "Scene 2 in act 1 before scene 1": the plainest word of place ends the name.
    plain = re.search(
        r" (?:to |so it comes )?(?:just |right )?(?:before|after|above|below) "
        r"| (?:to|at) the (?:very )?(?:start|beginning|top|end|bottom)\b",
        said,
        re.I,
    )
    place = _PLACE.search(said, plain.start() if plain else 1)
    if not place:
        return Request("move", said) if found[1].lower() not in ("put", "place", "push", "bump") else None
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
