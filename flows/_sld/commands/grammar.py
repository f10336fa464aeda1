"""One clause as the commands that it gives."""

import re
from collections.abc import Callable
from itertools import pairwise, product

from attrs import evolve

from turnchart.flows._sld.commands.changes import CABLE, SET, USE, is_accessory, read_change
from turnchart.flows._sld.commands.mentions import LIST, UNQUOTED, read_mention, read_mentions, read_new_items
from turnchart.flows._sld.commands.ratings import OF_A_CABLE, read_ratings, read_specification
from turnchart.flows._sld.commands.values import Command, Mention, Verb

_ADD = (
    "add in|add|insert|place|put in|put|create|draw|install|attach|hang|fit|mount|provide|include|drop in|stick"
    "|throw in"
    "|start with|give me|i need|i want|we need|we want|i'd like|i would like"
)
_CONNECT = "connect up|connect|wire up|wire in|wire|link up|link|join up|join|hook up|hook|attach|tie|terminate"
_DELETE = "delete|remove|erase|get rid of|take out|take away|take off|scrap|rip out|lose|ditch|drop(?= the)"
VERBS = (
    f"{_ADD}|{_CONNECT}|{_DELETE}|{SET}|{USE}|feed|supply|disconnect|unplug|reconnect|move|shift|rotate|lock|unlock"
    "|duplicate|copy|rename|label|call|name|go to|switch to|open|validate|check|verify|tidy|clean|arrange|auto|show"
    "|list|fix|accept"
)
_DRAWING = (
    r"(?:(?:the|this|my|our) )?(?:whole |current |active )?(?:diagram|drawing|sheet|canvas|layout|sld|project|design)"
)
_ALL = rf"(?: (?:{_DRAWING}|it|this|everything|things))?"
_SHOW = r"(?:show|list|display|describe|view)(?: me)?(?: all)?(?: the| my)?"
_SHEET = r"(?:sheet|page)"
_COMPLETING = r"(?P<part>,? (?:adding|with) what(?:ever)? (?:it needs|they need|is needed|is missing))?"
_TOPICS = {"overload": "overload", "feed": "order", "portal": "portal", "net": "portal", "core": "cable"}
_PLACE = r"\(?(?:x ?=? ?)?(?P<x>-?\d{1,6}(?:\.\d+)?)(?:, ?| )(?:y ?=? ?)?(?P<y>-?\d{1,6}(?:\.\d+)?)\)?"
_PROPERTY = (
    r"(?P<property>ways?|power|wattage|load|note|current rating|rating|voltage|type|frequency|label|name|room"
    r"|text|font size"
    r"|avg\.? run|length|net ?id|direction|incomer count)"
)

_RULES: list[tuple[Verb, str]] = [
    ("validate", rf"(?:validate|verify|check){_ALL}(?: for (?:errors|problems|issues|mistakes))?|(?:run )?validation"),
    ("validate", rf"is (?:{_DRAWING}|it|this|everything) (?:valid|ok|okay|correct|right)"),
    ("validate", r"(?:are there )?any (?:errors|problems|issues|warnings)"),
    ("tidy", rf"(?:tidy|clean|neaten|straighten|(?:re|auto)?[- ]?arrange|organi[sz]e)(?: up)?{_ALL}(?: up)?"),
    ("tidy", rf"(?:(?:run|do|apply|fix) (?:an |the )?)?(?:auto[- ]?)?lay[- ]?out{_ALL}|lay{_ALL} out"),
    ("list_sheets", rf"(?:{_SHOW} )?{_SHEET}s|(?:what|which|how many) {_SHEET}s(?: are there| do (?:i|we) have)?"),
    ("library", rf"(?:{_SHOW} )?(?:(?:item )?library|available (?:items|components))|what can (?:i|you) add"),
    ("library", r"(?:what|which) (?:items|components) (?:are available|can (?:i|you) add)"),
    ("show", rf"{_SHOW}(?: (?:{_DRAWING}|items|components|everything|state|it))?|status|what (?:do|have) (?:i|we) \w+"),
    ("show", rf"what(?:'?s| is) (?:on|in) {_DRAWING}"),
    ("fix", r"sort (?:it|that|them|this)(?: all)? out"),
    ("fix", r"(?:fix|resolve|sort out)(?: (?:it all|it|that|this|them(?: all)?|those"
            r"|everything|all))?"
            r"|(?:fix|resolve|correct|clear|sort out)(?: all)?(?: the| that| those| these"
            r"| any)? (?:(?P<topic>overload|feed"
            r"|portal|net|core)(?:s|ing|ed \w+| order)?"
            r"|(?:phase )?mismatch|problems?|issues?|warnings?|errors?|findings?)"),
    ("fix", r"(?:apply|use|do|carry out) (?:the|that|your) (?:remed(?:y|ies)|fix(?:es)?|suggestions?)"),
    ("accept", r"accept the feed (?:to|of) (?P<subject>.+)"),
    ("options", rf"(?:{_SHOW} |what are the )?(?:options|properties) (?:for|of) (?P<subject>.+)"),
    ("add_sheet", rf"(?:(?:{_ADD}|make|start) (?:an? |another )?(?:new )?|new ){_SHEET}"
                  r"(?:(?: called| named| for the| for|:|(?= \S+$)|(?= \S+ floor$)|(?= \")) (?P<name>.+))?"),
    ("add_sheet", rf"(?:add|create) an? (?:new )?(?P<name>(?:(?! (?:to|on) ).)+) {_SHEET}"),
    ("rename_sheet", rf"rename (?P<sheet>.*?\b{_SHEET}\b.*?) (?:to|as) (?P<name>.+)"),
    ("rename_sheet", rf"(?:call|name) (?P<sheet>(?:this|the) {_SHEET}) (?P<name>.+)"),
    ("remove_sheet", rf"(?:{_DELETE}) (?P<sheet>(?:the )?{_SHEET} .+|(?:(?! (?:from|on|in) ).)*\b{_SHEET})"),
    ("open_sheet", r"(?:(?:go|switch|move|change|jump)(?: back)? to|open) (?P<sheet>.+)"),
    ("open_sheet", rf"(?:show |select )?(?P<sheet>{_SHEET} \d+)"),
    ("disconnect", rf"(?:{_DELETE}|cut|disconnect) the (?:{CABLE}|connection|link) (?:between|from) "
                   r"(?P<subject>.+?) (?:and|to) (?P<target>.+)"),
    ("disconnect", rf"(?:{_DELETE}|cut|disconnect) the (?:{CABLE}|connection|link|supply|power) (?:to|feeding) "
                   r"(?P<subject>.+)"),
    ("disconnect", rf"(?:{_DELETE}|cut|disconnect) (?P<subject>its|the (?:(?! and | from ).)+?)(?:'s?)? "
                   rf"(?:{CABLE}|connection)"),
    ("disconnect", r"(?:disconnect|unplug|unlink|detach|unhook|unwire) (?P<subject>.+?)(?: (?:from"
                   r"|and) (?P<target>.+))?"),
    ("disconnect", r"take (?P<subject>.+?) off (?:of )?(?P<target>.+)"),
    ("connect", rf"(?:{_CONNECT}|feed|plug) (?:from )?(?P<subject>.+?)(?: up)? (?:to|into|onto|on|->"
                r"|→) (?P<target>.+)"),
    ("connect", rf"(?:feed|supply|power|run|{_CONNECT}) (?P<target>.+?) (?:from|off(?: of)?) (?P<subject>.+)"),
    ("connect", rf"(?:run|lay|pull|add|draw) an? (?:{CABLE}|line|connection) (?:from"
                r"|between) (?P<subject>.+?) (?:to|and) "
                r"(?P<target>.+)"),
    ("connect", rf"(?:{_CONNECT}) (?P<subject>.+?) (?:and|with) (?!what)(?P<target>.+)"),
    ("connect", rf"(?:{_CONNECT}|auto[- ]?(?:connect|wire)) (?P<subject>.+?)(?: up| together| in)*{_COMPLETING}"),
    ("connect", r"(?:get(?! rid)|have) (?P<subject>.+?) (?:connected|wired|hooked)(?: up| in)?(?: to (?P<target>.+))?"),
    ("connect", r"give (?P<subject>.+?) (?:a supply|a feed|power)(?: (?:from|off) (?P<target>.+))?"),
    ("connect", r"(?:feed|supply|power up) (?P<subject>(?:the|it|them|all|everything)\b.*)"),
    ("reconnect", rf"re-?(?:connect|wire) (?P<subject>.+?)(?: (?:to|from) (?P<target>.+)|{_COMPLETING})"),
    ("delete", rf"(?:{_DELETE}) (?P<subject>.+?)(?: (?:and|with) (?:its|their) {CABLE})?"
               rf"(?: (?:from|on) {_DRAWING}| (?:from|on) (?P<target>.+))?"),
    ("move", rf"move (?P<subject>.+?) to {_PLACE}"),
    ("move", r"move (?P<subject>.+?) (?:by )?(?P<by>\d{2,6})(?: ?px)? (?:to the )?(?P<way>left|right|up|down)"),
    ("move", r"move (?P<subject>.+?) (?:to the )?(?P<way>left|right|up|down)(?: by)?(?: (?P<by>\d{1,6})(?: ?px)?)?"),
    ("reconnect", r"(?:put|swap|change) (?P<subject>(?:the|it)\b.*?)(?: over)? (?:on|onto|to) "
                  r"(?P<target>.+ phase\b.*)"),
    ("set", r"(?:move|put) (?P<subject>(?:the|it|them)\b.*?|.+? \d+) (?:in|to|into) (?P<rating>.+)"),
    ("reconnect", r"(?:move|shift|transfer|swap) (?P<subject>.+?)(?: (?:from|off) (?:way|out) ?\d+)?(?: over"
                  r"| across)? (?:to|onto) (?P<target>.+)"),
    ("rotate", r"rotate (?P<subject>.+?)(?:(?: by)? (?P<by>-?(?:\d{2,3}))(?: ?degrees| ?°)?)?"),
    ("rotate", r"(?:turn|spin) (?P<subject>.+?)(?: by)? (?P<by>-?\d{2,3}) ?(?:degrees|°)"),
    ("lock", r"lock (?P<subject>.+?)(?: in place| in position| down)?"),
    ("unlock", r"unlock (?P<subject>.+)"),
    ("duplicate", r"(?:duplicate|copy|clone) (?P<subject>.+)"),
    ("replace", r"(?:replace|swap|change|convert|turn)(?: out)? (?P<subject>.+?)(?: out)? (?:with|for|by|to|into) "
                r"(?P<new>.+)"),
    ("set", r"(?:rename (?P<subject>.+?) (?:to|as)) (?P<label>.+)"),
    ("set", r'(?:label|name|call) (?P<subject>.+?) (?:as |(?="))(?P<label>.+)'),
    ("set", r"(?:label|name|call) (?P<subject>it|that) (?P<label>.+)"),
    ("set", r"(?:label|name) (?P<subject>the .+?|\w+ \d+) (?-i:(?P<label>[A-Z][a-z].*))"),
    ("set", r"call (?P<subject>the \S*(?:db|pn|spn db|board)) (?-i:(?P<label>[A-Z][a-z].*))"),
    ("set", rf"(?:{SET}) (?:the )?{_PROPERTY} (?:of|on|for) (?P<subject>.+?) to (?P<value>.+)"),
    ("set", rf"(?:{SET}) (?P<subject>.+?)(?:'s?)? {_PROPERTY} to (?P<value>.+)"),
]  # fmt: skip
_COMPILED = [(verb, re.compile(pattern, re.I)) for verb, pattern in _RULES]
_IMPLIED: list[tuple[Verb, str, str]] = [
    ("delete", "everything", rf"(?:clear|wipe|empty) {_DRAWING}"),
    ("duplicate", "it", r"add (?:another(?: one)?|one more)(?: of (?:those|these|them))?"),
    ("connect", "everything", r"auto[- ]?(?:connect|wire)|(?:finish(?: off)?|complete|make) (?:all )?the "
                              r"(?:remaining |missing )?(?:wiring|connections)"),
]  # fmt: skip
_ADDING = re.compile(
    rf"(?:{_ADD}) (?P<items>.+?)(?: at {_PLACE})?(?: (?:to|on|in|onto) {_DRAWING})?"
    r"(?:,? (?:(?:connected|wired|fed|running) )?(?:to|on|onto|under|below|from|off|after"
    rf"|by) {UNQUOTED}(?P<target>.+?)"
    rf"| (?:(?:in )?between (?P<before>.+?) and|before|ahead of|upstream of|in front of) {UNQUOTED}(?P<fed>.+))?",
    re.I,
)
_CARRIED = re.compile(r" (?:with|using|by|in|as|via) ", re.I)
_WAY_FIRST = re.compile(r"((?:way|out|outgoing|circuit) ?\d\d?|the incomer)( (?!of |on |in ).+)", re.I)
_NAMED = re.compile(
    r'(?P<item>.+?) (?:(?:called|named|labell?ed|saying|with net ?id|net ?id|net) |(?="))(?P<name>.+)', re.I
)


def read_clause(clause: str) -> list[Command]:
    for verb, subject, pattern in _IMPLIED:
        if re.fullmatch(pattern, clause, re.I):
            return [Command(verb, clause, read_mention(subject))]
    changes = read_change(clause)
    if changes and all(command.is_plain or (command.verb == "fit" and command.subject.kinds) for command in changes):
        return changes
    bare, cable = _without_cable(clause)
    joining = [it for it in _other(bare, cable) if it.verb == "connect"] if cable else []
    others = joining or _other(clause, {})
    if others and others[0].verb in ("add_sheet", "connect", "set", "replace") and all(it.is_plain for it in others):
        return [evolve(command, text=clause) for command in others]
    if others and others[0].verb == "reconnect" and others[0].target.point:
        return others
    adding = _adding(bare, cable, clause[len(bare) :])
    is_new = adding and all(command.subject.kinds for command in adding)
    return [evolve(it, text=clause) for it in joining] or (adding if is_new else changes or adding or others)


def _without_cable(clause: str) -> tuple[str, dict[str, str]]:
    """Takes "with 4 sq mm copper cable" off the end."""
    for found in _CARRIED.finditer(clause):
        tail = clause[found.end() :]
        said = read_specification(re.sub(r"(?i)^(?:a )?wire$", "wiring", tail))
        if said and said.keys() <= {*OF_A_CABLE}:
            material = {"material": said.pop("Material")} if "Material" in said else {}
            return clause[: found.start()], said | material
    return clause, {}


def links(clause: str) -> list[str]:
    """One clause for each link of "connect A to B to C", and each pair of "connect (or set) A to B and C to D"."""
    if found := re.fullmatch(rf"({SET}) (.+)", clause, re.I):
        settings = [f"{found[1]} {part}" for part in _on_their_board(LIST.split(found[2]))]
        return settings if all(map(read_change, settings)) else [clause]
    if found := re.fullmatch(r"(?i)rename (.+)", clause):
        renamings = LIST.split(found[1])
        is_each = all(" to " in one and read_mention(one.partition(" to ")[0]).kinds for one in renamings)
        return [f"rename {one}" for one in renamings] if is_each else [clause]
    if (found := re.fullmatch(rf"((?:{_ADD}) an? .+?) with (.+)", clause, re.I)) and is_accessory(found[2]):
        return [found[1], f"add {found[2]} to it"]
    if not (found := re.fullmatch(rf"({_CONNECT}) (.+)", clause, re.I)):
        return [clause]
    chains = [re.split(rf" (?:to|->|→) {UNQUOTED}", part, flags=re.I) for part in LIST.split(found[2])]
    if any(len(chain) < 2 for chain in chains):
        return [clause]
    return [f"{found[1]} {one} to {other}" for chain in chains for one, other in pairwise(chain)]


def _on_their_board(settings: list[str]) -> list[str]:
    """In "way 1 to 16 A and way 2 to 20 A on the DB", the board that is named once is that of each."""
    places = (re.search(r"(?i) (?:of|on|in) (.+?)(?= to |$)", setting) for setting in settings)
    boards = {place[0] for place in places if place and _is_a_name(place[1])}
    if len(boards) != 1:
        return settings
    [board] = boards
    ways = (_WAY_FIRST.fullmatch(setting.replace(board, "")) for setting in settings)
    return [f"{way[1]}{board}{way[2]}" if way else setting for way, setting in zip(ways, settings, strict=True)]


def _is_a_name(text: str) -> bool:
    return bool(read_mention(text).kinds) and read_ratings(text)[1].keys() <= {"Room"} and not text[-1].isdigit()


def _adding(clause: str, cable: dict[str, str], tail: str) -> list[Command]:
    if not (found := _ADDING.fullmatch(clause)):
        return []
    # "Attach the bulb to the board" is about a bulb that is there already, and "I need the supply" asks for no new one.
    if re.match(r"(?:attach|hang|put|stick) (?:the|it|them)\b", clause, re.I) and found["target"]:
        ends = read_mention(found["items"]), read_mention(found["target"])
        return [Command("connect", clause + tail, *ends, cable)]
    if re.match(r"(?:give me|put(?! in)|\S+ (?:need|want|like|would like)) (?:the|my|our)\b", clause, re.I):
        return []
    rest, place = read_ratings(found["target"] or "")
    place = place if place.keys() == {"Room"} and rest.strip().lower() in ("", "the") else {}
    target = Mention() if place else read_mentions(found["target"] or found["fed"] or "", split=False)[0]
    commands = []
    phrases: list[str] = []
    for phrase in LIST.split(found["items"]):  # In "an AC, 1.5 ton", the rating is no second item.
        phrases.append(f"{phrases.pop()} {phrase}" if phrases and read_specification(phrase) else phrase)
    for phrase in phrases:
        named = _NAMED.fullmatch(phrase)
        subject, values = read_new_items(named["item"] if named else phrase)
        values |= _values(found, "x", "y", "before") | ({"Label": _unquoted(named["name"])} if named else {})
        text = f"add {phrase}{clause[found.end('items') :]}{tail}"
        commands.append(Command("add", text, subject, target, values | cable | place, "between" * bool(found["fed"])))
    return commands


def _other(clause: str, cable: dict[str, str]) -> list[Command]:
    for verb, pattern in _COMPILED:
        if not (found := pattern.fullmatch(clause)):
            continue
        parts = found.groupdict()
        values = _values(found, "name", "x", "y", "way", "by") | cable
        values |= {"topic": _TOPICS[parts["topic"].lower()]} if parts.get("topic") else {}
        if verb == "set" and not (values := _setting(parts.get)):
            continue
        if verb == "replace":
            new, ratings = read_new_items(parts["new"])
            if not new.kinds or new.words or new.count:
                continue
            return [Command(verb, clause, old, new, ratings) for old in read_mentions(parts["subject"])]
        if "sheet" in parts:
            return [Command(verb, clause, Mention(_unquoted(parts["sheet"])), values=values)]
        pairs = product(read_mentions(parts.get("subject") or ""), read_mentions(parts.get("target") or ""))
        return [Command(verb, clause, *pair, values, "completing" * bool(parts.get("part"))) for pair in pairs]
    return []


def _setting(part: Callable[[str], str | None]) -> dict[str, str]:
    if label := part("label"):
        return {"Label": _unquoted(label)}
    if name := part("property"):
        return {name: _unquoted(part("value") or "")}
    rest, ratings = read_ratings(part("rating") or "")
    return ratings if ratings.keys() == {"Room"} and rest.strip().lower() in ("", "the") else {}


def _values(found: re.Match[str], *names: str) -> dict[str, str]:
    return {name: _unquoted(value) for name in names if (value := found.groupdict().get(name))}


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
