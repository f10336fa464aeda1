"""A message as a list of commands. Every clause must be one, or the message is left to a model."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise, product

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS
from turnchart.flows._sld.commands.mentions import read_mention, read_new_items, read_ratings
from turnchart.flows._sld.commands.values import Command, Mention, Verb

LONGEST = 1000
MOST_COMMANDS = 30

_ADD = "add|insert|place|put|create|draw|install|attach|hang|give me|i need|i want|we need|i'd like|i would like"
_CONNECT = "connect|wire up|wire|link|join|hook up|hook|attach"
_DELETE = "delete|remove|erase|get rid of|take out|take away"
_VERBS = (
    f"{_ADD}|{_CONNECT}|{_DELETE}|feed|supply|disconnect|unplug|set|change|make|move|rotate|lock|unlock|duplicate|copy"
    "|rename|label|go to|switch to|open|validate|check|verify|tidy|clean|arrange|lay out|auto|show|list"
)
_HEDGES = {"if", "unless", "when", "not", "but", "except", "or", "only", "maybe"}
_UNQUOTED = r'(?=[^"]*(?:"[^"]*"[^"]*)*$)'
_CLAUSES = re.compile(
    rf"(?:; ?|(?<!avg)[.!] |,? (?:and )?then |(?:,? and |, )(?=(?:also |please |finally )?(?:{_VERBS})\b)){_UNQUOTED}",
    re.I,
)
_LIST = re.compile(rf"(?:,? and |, | & | plus ){_UNQUOTED}", re.I)
_POLITELY = r"(?:can|could|would|will) (?:you|we)"
_WONDERS = re.compile(rf"(?:\w+,? ){{0,3}}(?:{_DELETE}|disconnect|unplug|unlink|detach) .*\?[ ?!]*", re.I)
_OPENING = re.compile(rf"^(?:(?:{'|'.join(POLITE_OPENINGS)}|{_POLITELY}|next|finally|first),? )+", re.I)
_CLOSING = re.compile(rf"(?:,? (?:{'|'.join(POLITE_CLOSINGS)}|again))+$", re.I)
_DRAWING = r"(?:(?:the|this|my|our) )?(?:whole |current |active )?(?:diagram|drawing|sheet|canvas|layout|sld|project)"
_ALL = rf"(?: (?:{_DRAWING}|it|this|everything|things))?"
_SHOW = r"(?:show|list|display|describe|view)(?: me)?(?: all)?(?: the| my)?"
_SHEET = r"(?:sheet|page)"
_MATERIAL = r"(?: (?:with|using|by|in|as|via) (?:a )?(?P<material>cable|wiring|wire))?"
_PLACE = r"\(?(?:x ?=? ?)?(?P<x>-?\d{1,6}(?:\.\d+)?)(?:, ?| )(?:y ?=? ?)?(?P<y>-?\d{1,6}(?:\.\d+)?)\)?"
_PROPERTY = (
    r"(?P<property>ways?|power|wattage|current rating|rating|voltage|type|frequency|label|name|room|text|font size"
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
    ("show", rf"(?:{_SHOW} |what(?:'?s| is) the )(?:total |connected )?loads?"),
    ("options", rf"(?:{_SHOW} |what are the )?(?:options|properties) (?:for|of) (?P<subject>.+)"),
    ("add_sheet", rf"(?:(?:{_ADD}|make|start) (?:an? |another )?(?:new )?|new ){_SHEET}"
                  r"(?: (?:called|named|for the|for))?(?::? (?P<name>.+))?"),
    ("add_sheet", rf"(?:add|create) an? (?:new )?(?P<name>(?:(?! (?:to|on) ).)+) {_SHEET}"),
    ("rename_sheet", rf"rename (?P<sheet>.*?\b{_SHEET}\b.*?) (?:to|as) (?P<name>.+)"),
    ("rename_sheet", rf"(?:call|name) (?P<sheet>(?:this|the) {_SHEET}) (?P<name>.+)"),
    ("remove_sheet", rf"(?:{_DELETE}) (?P<sheet>(?:the )?{_SHEET} .+|(?:(?! (?:from|on|in) ).)*\b{_SHEET})"),
    ("open_sheet", r"(?:(?:go|switch|move|change|jump)(?: back)? to|open) (?P<sheet>.+)"),
    ("open_sheet", rf"(?:show |select )?(?P<sheet>{_SHEET} \d+)"),
    ("disconnect", rf"(?:{_DELETE}) the (?:cable|wire|wiring|connector|connection|link) (?:between|from) "
                   r"(?P<subject>.+?) (?:and|to) (?P<target>.+)"),
    ("disconnect", r"(?:disconnect|unplug|unlink|detach) (?P<subject>.+?)(?: (?:from|and) (?P<target>.+))?"),
    ("connect", rf"(?:{_CONNECT}|feed) (?:from )?(?P<subject>.+?)(?: up)? (?:to|into|->|→) (?P<target>.+?){_MATERIAL}"),
    ("connect", rf"(?:feed|supply|power|{_CONNECT}) (?P<target>.+?) from (?P<subject>.+?){_MATERIAL}"),
    ("connect", rf"(?:{_CONNECT}) (?P<subject>.+?) (?:and|with) (?P<target>.+?){_MATERIAL}"),
    ("connect", rf"(?:{_CONNECT}) (?P<subject>them|these|those)(?: all)?(?: up| together)?{_MATERIAL}"),
    ("measure", r"(?:set|change) (?:the length of )?the (?:cable|wire|wiring|connector) (?:to|of|feeding) "
                r"(?P<subject>.+?) to (?P<length>\d{1,6}(?:\.\d+)?) ?(?:m|met(?:re|er)s?)?"),
    ("delete", rf"(?:{_DELETE}) (?P<subject>.+?)(?: (?:from|on) {_DRAWING}| (?:from|on) (?P<target>.+))?"),
    ("move", rf"move (?P<subject>.+?) to {_PLACE}"),
    ("move", r"move (?P<subject>.+?) (?:to the )?(?P<way>left|right|up|down)(?: by)?(?: (?P<by>\d{1,6})(?: ?px)?)?"),
    ("rotate", r"rotate (?P<subject>.+?)(?:(?: by)? (?P<by>-?(?:\d{2,3}))(?: ?degrees| ?°)?)?"),
    ("lock", r"lock (?P<subject>.+)"),
    ("unlock", r"unlock (?P<subject>.+)"),
    ("duplicate", r"(?:duplicate|copy|clone) (?P<subject>.+)"),
    ("set", r"(?:rename (?P<subject>.+?) (?:to|as)) (?P<label>.+)"),
    ("set", r'(?:label|name|call) (?P<subject>.+?) (?:as |(?="))(?P<label>.+)'),
    ("set", rf"(?:set|change) (?:the )?{_PROPERTY} (?:of|on|for) (?P<subject>.+?) to (?P<value>.+)"),
    ("set", rf"(?:set|change) (?P<subject>.+?)(?:'s?)? {_PROPERTY} to (?P<value>.+)"),
    ("set", r"(?:set|change) (?P<subject>.+?) to (?P<rating>.+)"),
    ("set", r"make (?P<subject>(?:the|it|them|all)\b.*?|.+? \d+) (?:an? )?(?P<rating>\S+(?: (?:phase|way|a|w|kw))?)"),
]  # fmt: skip
_COMPILED = [(verb, re.compile(pattern, re.I)) for verb, pattern in _RULES]
_ADDING = re.compile(
    rf"(?:{_ADD}) (?P<items>.+?)(?: at {_PLACE})?(?: (?:to|on|in|onto) {_DRAWING})?"
    rf"(?: (?:(?:connected|wired|fed) )?(?:to|on|onto|under|below|from|off|after|by) {_UNQUOTED}(?P<target>.+?))?"
    + _MATERIAL,
    re.I,
)
_NAMED = re.compile(
    r'(?P<item>.+?) (?:(?:called|named|labell?ed|saying|with net ?id|net ?id|net) |(?="))(?P<name>.+)', re.I
)


@lru_cache(maxsize=8)
def read_commands(text: str) -> tuple[Command, ...]:
    """Empty unless all of `text` is commands."""
    if len(text) > LONGEST:
        return ()
    text = re.sub(r"[“”]", '"', text).replace("’", "'")
    text = "; ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    clauses = _CLAUSES.split(text)
    if any(map(_WONDERS.fullmatch, clauses)) and not re.search(rf"\b{_POLITELY}\b", text, re.I):
        return ()
    clauses = [_CLOSING.sub("", _OPENING.sub("", clause.strip(" .!?"))) for clause in clauses]
    clauses = [
        link for clause in clauses if clause.lower() not in ("", "thanks", "thank you") for link in _links(clause)
    ]
    read = [_adding(clause) or _other(clause) for clause in clauses]
    commands = tuple(command for some in read for command in some)
    hedged = any(_HEDGES & {*command.subject.words, *command.target.words} for command in commands)
    return commands if all(read) and not hedged and len(commands) <= MOST_COMMANDS else ()


def _links(clause: str) -> list[str]:
    """One clause for each link of "connect A to B to C", or of "connect A to B and C to D"."""
    if not (found := re.fullmatch(rf"({_CONNECT}) (.+)", clause, re.I)):
        return [clause]
    chains = [re.split(rf" (?:to|->|→) {_UNQUOTED}", part, flags=re.I) for part in _LIST.split(found[2])]
    if any(len(chain) < 2 for chain in chains):
        return [clause]
    return [f"{found[1]} {one} to {other}" for chain in chains for one, other in pairwise(chain)]


def _adding(clause: str) -> list[Command]:
    found = _ADDING.fullmatch(clause)
    if not found or any(verb == "add_sheet" and pattern.fullmatch(clause) for verb, pattern in _COMPILED):
        return []
    # "Attach the bulb to the board" is about a bulb that is there already.
    if re.match(r"(?:attach|hang|put) (?:the|it|them)\b", clause, re.I) and found["target"]:
        return [Command("connect", clause, read_mention(found["items"]), read_mention(found["target"]))]
    target, commands = _mention(found["target"]), []
    for phrase in _LIST.split(found["items"]):
        named = _NAMED.fullmatch(phrase)
        subject, values = read_new_items(named["item"] if named else phrase)
        values |= _values(found, "x", "y", "material") | ({"Label": _unquoted(named["name"])} if named else {})
        text = f"add {phrase}{clause[found.end('items') :]}"
        commands.append(Command("add", text, subject, target, values))
    return commands


def _other(clause: str) -> list[Command]:
    for verb, pattern in _COMPILED:
        if not (found := pattern.fullmatch(clause)):
            continue
        parts = found.groupdict()
        values = _values(found, "name", "material", "x", "y", "way", "by", "length")
        if verb == "set" and not (values := _setting(parts.get)):
            continue
        if "sheet" in parts:
            return [Command(verb, clause, Mention(_unquoted(parts["sheet"])), values=values)]
        pairs = product(_mentions(parts.get("subject")), _mentions(parts.get("target")))
        return [Command(verb, clause, subject, target, values) for subject, target in pairs]
    return []


def _setting(part: Callable[[str], str | None]) -> dict[str, str]:
    if label := part("label"):
        return {"Label": _unquoted(label)}
    if name := part("property"):
        return {name: _unquoted(part("value") or "")}
    rest, ratings = read_ratings(part("rating") or "")
    return ratings if rest.strip().lower() in ("", "a", "an") else {}


def _mention(text: str | None) -> Mention:
    return read_mention(text) if text else Mention()


def _mentions(text: str | None) -> list[Mention]:
    return [*map(_mention, _LIST.split(text or ""))]


def _values(found: re.Match[str], *names: str) -> dict[str, str]:
    return {name: _unquoted(value) for name in names if (value := found.groupdict().get(name))}


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
