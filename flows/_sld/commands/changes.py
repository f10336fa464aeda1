"""Commands that give something a rating or an accessory: an item, its cable, its incomer or an outgoing way."""

import re
from collections.abc import Iterator

from attrs import evolve

from turnchart.engine.text import read_number
from turnchart.flows._sld.commands.mentions import read_mention, read_mentions
from turnchart.flows._sld.commands.ratings import OF_A_CABLE, as_breaker, read_ratings, read_specification
from turnchart.flows._sld.commands.values import Command, Mention, Verb
from turnchart.flows._sld.library.builds import RATING, TRIPPING

SET = (
    r"set|change|make|upgrade|uprate|derate|downgrade|increase|raise|reduce|lower|drop|bump|upsize|downsize"
    r"|swap|replace|rate|resize|rewire|size|update|convert|extend|expand|decrease|shorten|lengthen"
)
USE = r"use|put|fit|run|lay|install|add|provide|pull|give|stick|pop|throw"
CABLE = r"(?:cable run|cabling|cables?|wires?|wiring|connector|conductor|feeder|feed|run|tails|sub-?main)"

_WANT = r"(?:(?:i|we) (?:need|want)|i'd like)"
_BREAKER = r"(?:(?:circuit )?breakers?|mcbs?|mccb|rcbo|fuse|protection)"
_OF = r"(?:to|for|of|on|in|at|feeding|going to|that feeds|supplying|protecting)"
_ATTRIBUTES = {
    "conductor size": "Conductor Size", "size": "Size", "length": "Length", "core": "Core", "cores": "Core",
    "conductor": "Conductor", "laying": "Laying", "material": "Material", "current rating": RATING, "rating": RATING,
    "pole": "Poles", "poles": "Poles", "phase": "Phase", "type": "Type", **{name.lower(): name for name in TRIPPING},
}  # fmt: skip
_ATTRIBUTE = "|".join(_ATTRIBUTES)
_PARTS: list[tuple[Verb, str, str]] = [
    ("measure", "", rf"{CABLE} (?:from|between) (?P<target>.+?) (?:to|and) (?P<subject>.+)"),
    ("measure", "from", rf"(?:outgoing )?{CABLE} (?:from|leaving|out of) (?P<subject>.+)"),
    ("measure", "", rf"(?:incoming )?{CABLE} {_OF} (?P<subject>.+)"),
    ("measure", "", rf"(?:(?P<subject>.+?)(?:'s?)? )??(?:incom(?:ing|er) )?{CABLE}"),
    ("protect", "incomer", rf"(?:incomer|(?:incoming|incomer|main) {_BREAKER}) {_OF} (?P<subject>.+)"),
    ("protect", "incomer", rf"(?:(?P<subject>.+?)(?:'s?)? )??(?:incom(?:er|ing)(?: {_BREAKER})?)"),
    ("protect", "incomer", rf"(?P<subject>(?!the main breaker).+?)(?:'s?)? main {_BREAKER}"),
    ("protect", "ways", r"(?:ways?|outgoings?|outs?|circuits?) ?(?P<ways>\d\d?(?:(?:,? and |, ?| to | ?- ?"
                        r"| & )(?:out|way )?\d\d?)+)"
                        r"(?: (?:of|on|in) (?P<subject>.+))?"),
    ("protect", "ways", rf"(?:(?:all|every|each)(?: of)?(?: the)? (?:ways?|{_BREAKER})|(?:all (?:the )?|every |each )?"
                        rf"outgoings?(?: ways?| {_BREAKER})?)(?: (?:of|on|in) (?P<subject>.+))?"),
    ("protect", "ways", r"first (?P<ways>\d\d?) (?:ways|outgoings|circuits)(?: (?:of|on|in) (?P<subject>.+))?"),
    ("protect", "spare", r"(?:spare|unused|free) (?:ways|outgoings)(?: (?:of|on|in) (?P<subject>.+))?"),
    ("protect", "ways", rf"(?P<subject>.+?)(?:'s?)? outgoings?(?: ways?| {_BREAKER})?"),
    ("protect", "", rf"(?:{_BREAKER} {_OF}|(?:way|circuit) (?:for|feeding)) (?P<subject>.+)"),
    ("protect", "", rf"(?!.*\bmain breaker$)(?P<subject>.+?)(?:'s?)? (?:{_BREAKER}|circuit)"),
]  # fmt: skip
_COMPILED = [
    (verb, part, re.compile(f"(?:(?:all |every |each )??(?:the )?)?(?:{form})", re.I)) for verb, part, form in _PARTS
]
_MOST_WORDS = 12

_LESS = "reduce|lower|drop|decrease|derate|shorten"
# With one of these the value is a difference. So is it in "reduce the fan 10 W", which has no "to".
_DIFFERENCES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?:(?P<less>{_LESS})|increase|raise|uprate|bump|extend|expand|lengthen) (?P<thing>(?:(?! to \d).)+?)"
        r"(?: up| down)?(?: by)? (?P<value>[\d.]+ ?[a-z]+)",
        r"(?:add|(?P<less>take|remove|cut)) (?:another |an extra )?(?P<value>[\d.]+ ?(?:more |extra |spare )?[a-z]+"
        r"|(?:an? |one )?(?:more |extra |spare )?way)(?: more)? (?:to|onto|off|from) (?P<thing>.+)",
    )
]

ACCESSORIES = {
    "Surge Protector": r"spd|surge (?:protect(?:or|ion)(?: device)?|arrest[eo]r)",
    "Indicator Lamp": r"(?:phase |ryb )?indicat(?:or|ing|ion) (?:lamp|light)|(?:phase )?indicator|pilot (?:lamp|light)",
    "Ammeter": "ammeter|amp meter",
    "Voltmeter": "volt ?meter",
    "Multifunction Meter": r"mfm|multi[- ]?function meter",
    "Energy Meter": r"(?:energy |kwh |sub[- ]?)?meter",
    "Current Transformer": "ct|current transformer",
    "End Box": r"(?:cable )?end ?box",
    **{name: name for name in ("RCCB", "RCD", "ELCB", "Timer", "Contactor", "Padlock", "Selector Switch")},
    **{name: name for name in ("Earth Bar", "Earth Link", "Neutral Link", "Blanking Plate", "Cable Gland")},
    "Shunt Trip": "shunt trip(?: coil)?",
}  # fmt: skip
_FITTING = re.compile(
    r"(?:(?P<fit>add|fit|put|install|provide|mount|attach|include|stick|(?:i|we) (?:need|want))|remove|delete"
    r"|take(?: off| out)?|get rid of) "
    r"(?P<things>.+?)(?P<declared> as (?:an accessory|accessories))? (?:to|on|in|into|onto|for|at|from|off|out of) "
    r"(?P<subject>.+?)(?P<after> as (?:an accessory|accessories))?",
    re.I,
)


def read_change(clause: str) -> list[Command]:
    clause = re.sub(r"(?i)^give (the .+?) (\w+ (?:more|extra) ways?)$", r"add \2 to \1", clause)
    if commands := _accessories(clause):
        return commands
    for found in filter(None, (pattern.fullmatch(clause) for pattern in _DIFFERENCES)):
        value = re.sub(r"(?i)^(?:an? |one )?way$", "1 way", re.sub(r"(?i)more |extra |spare ", "", found["value"]))
        if read_specification(value).keys() & {"Way", "Power", "Length", RATING}:
            return [evolve(it, sign=-1 if found["less"] else 1) for it in _change(clause, found["thing"], value)]
    for thing, value, is_setting in _splits(clause):
        if (commands := _change(clause, thing, value)) and (is_setting or commands[0].verb != "set"):
            return commands
    return []


def read_part(text: str) -> tuple[Verb, str, dict[str, str]]:
    """Which part of an item `text` names, and the words for the item, for its other end and for its ways."""
    for verb, part, pattern in _COMPILED:
        if found := pattern.fullmatch(text):
            return verb, part, {name: words for name, words in found.groupdict().items() if words}
    return "set", "", {"subject": text}


def _splits(clause: str) -> Iterator[tuple[str, str, bool]]:
    """Every way to cut the clause into a thing and its value, the longest value first."""
    clause = re.sub(rf"(?i)^{_WANT}(?= the | way | out)", "set", clause)
    verb, *said = re.sub(rf"(?i)^(?:{_WANT}|go (?:up |down )?(?:to|with|for))\b", "use", clause).split() or [""]
    # "Put a bulb in the kitchen" is about no bulb that is there already.
    is_new = verb.lower() == "put" and any(
        it.lower() in ("a", "an", "another", "some") or read_number(it) for it in said[:1]
    )
    if re.fullmatch(f"{SET}|put|run|wire|lay|feed|protect", verb, re.I) and not is_new:
        for at in range(max(1, len(said) - _MOST_WORDS), len(said)):
            thing = re.sub(
                r"(?: up| down|(?<!change) over| out)?(?: from \d.*?)?(?: (?:to be|to|as|at|into|with|for|in|on|=))?$",
                "",
                " ".join(said[:at]),
            )
            yield thing, " ".join(said[at:]), verb.lower() not in ("run", "wire", "lay", "feed")
    for at in range(1, min(len(said), _MOST_WORDS)) if re.fullmatch(USE, verb, re.I) else ():
        if re.search(r"(?i)\b(?:isolator|change over)$", " ".join(said[:at])):  # These are items too.
            return
        if verb.lower() == "give":
            yield " ".join(said[:at]), " ".join(said[at:]), True
        elif said[at].lower() in ("for", "on", "to", "in", "at", "as"):
            yield " ".join(said[at + 1 :]), " ".join(said[:at]), False
        elif said[at].lower() in ("from", "between"):
            yield " ".join(["cable", *said[at:]]), " ".join(said[:at]), False
        elif said[at].lower() == "incomer":
            yield " ".join(said[at:]), " ".join(said[:at]), False


def _change(clause: str, thing: str, value: str) -> list[Command]:
    attribute = ""
    if found := re.match(
        rf"(?:the )?({_ATTRIBUTE}) (?:of|on|for) |(?:.+?) ({_ATTRIBUTE})(?= {_OF} | from | between |$)", thing, re.I
    ):
        attribute = _ATTRIBUTES[(found[1] or found[2]).lower()]
        thing = thing[found.end() :] if found[1] else thing[: found.start(2) - 1] + thing[found.end() :]
    verb, part, said = read_part(thing)
    if value.lower().endswith(" incomer"):
        verb, part, value = "protect", "incomer", value[: -len(" incomer")]
    subjects = read_mentions(said.get("subject", ""))
    verb = "protect" if verb == "set" and subjects[0].point else verb
    values = read_specification(value)
    if not values and verb != "set" and re.search(rf" to {re.escape(value)}$", clause) and len(value.split()) <= 2:
        # The value is checked by the tool, which knows the options.
        usual = "Length" if verb == "measure" else RATING
        named = {"Type": "Insulation" if verb == "measure" else "Device"}.get(attribute, attribute)
        values = {named or usual: value} if named or value.replace(".", "").isdigit() else {}
    if attribute == "Conductor Size" and values.keys() == {"Size"}:
        values[attribute] = values["Size"]
    if not values or (verb == "set" and thing.lower() in ("", "the")):
        return []
    if verb == "set" and values.keys() <= {*OF_A_CABLE} and (attribute != "Length" or len(values) > 1):
        verb = "measure"
    elif verb == "set" and (values.keys() & {"Device", "Curve"} or re.search(r"(?i)\bbreakers?$", value)):
        verb = "protect"
    if ways := said.get("ways"):
        values["ways"] = f"1 to {ways}" if ways.isdigit() else ways
    target = read_mention(said["target"]) if "target" in said else Mention()
    return [Command(verb, clause, subject, target, values, part) for subject in subjects]


def is_accessory(text: str) -> bool:
    return all(_accessory(thing, False) for thing in re.split(r",? and |, ", text))


def _accessories(clause: str) -> list[Command]:
    found = _FITTING.fullmatch(re.sub(r"(?i)^give (the .+?) (an? .+)", r"add \2 to \1", clause))
    if not found and (alone := re.fullmatch(r"(?i)(?:remove|delete|take out|get rid of) (the .+)", clause)):
        return [Command("unfit", clause, values=thing)] if (thing := _accessory(alone[1], False)) else []
    if not found or read_mention(found["subject"]).point:
        return []
    is_declared = bool(found["declared"] or found["after"])
    things = [_accessory(thing, is_declared) for thing in re.split(r",? and |, ", found["things"])]
    verb: Verb = "fit" if found["fit"] else "unfit"
    subjects = read_mentions(re.sub(r"(?i)^the accessories of |(?:'s)? accessories$", "", found["subject"]))
    return [Command(verb, clause, one, values=thing) for one in subjects for thing in things] if all(things) else []


def _accessory(text: str, is_declared: bool) -> dict[str, str]:
    if re.fullmatch(r"(?:all )?(?:the )?accessories", text, re.I):
        return {"Name": ""}
    counted = read_mention(f"{text.split()[0]} bulbs") if " " in text.strip() else Mention()
    rest, ratings = read_ratings(text)
    is_counted = counted.count is not None and rest.split()[:1] == text.split()[:1]
    rest = " ".join(rest.split()[is_counted:])
    rest, named = re.subn(r"(?i)^(?:(?:an?|the) )?accessory:? (?:called |named )?| accessory$", "", rest)
    rest = re.sub(r"(?i)^(?:an?|the|some|another) ", "", rest).strip('" ')
    known = (name for name, pattern in ACCESSORIES.items() if re.fullmatch(f"(?:{pattern})(?:e?s)?", rest, re.I))
    if not (name := next(known, rest if is_declared or named else "")):
        return {}
    return {"Name": name, **as_breaker(ratings), **({"Quantity": str(counted.count)} if is_counted else {})}
