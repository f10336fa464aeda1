"""Commands that give something a rating or an accessory: an item, its cable, its incomer or an outgoing way."""

import re
from collections.abc import Iterator

from turnchart.flows._sld.commands.mentions import read_mention, read_mentions
from turnchart.flows._sld.commands.ratings import OF_A_CABLE, as_breaker, read_ratings, read_specification
from turnchart.flows._sld.commands.values import Command, Mention, Verb
from turnchart.flows._sld.library.builds import RATING

SET = (
    r"set|change|make|upgrade|uprate|derate|downgrade|increase|raise|reduce|lower|drop|bump|upsize|downsize"
    r"|swap|replace|rate|resize|size|update|convert|extend|expand"
)
USE = r"use|put|fit|run|lay|install|add|provide|pull|give|stick|pop|throw"
CABLE = r"(?:cable run|cabling|cables?|wires?|wiring|connector|conductor|feeder|feed|run|tails|sub-?main)"

_BREAKER = r"(?:(?:circuit )?breakers?|mcbs?|mccb|rcbo|fuse|protection)"
_OF = r"(?:to|for|of|on|in|at|feeding|going to|that feeds|supplying|protecting)"
_ATTRIBUTES = {
    "conductor size": "Conductor Size", "size": "Size", "length": "Length", "core": "Core", "cores": "Core",
    "conductor": "Conductor", "laying": "Laying", "material": "Material", "current rating": RATING, "rating": RATING,
    "pole": "Poles", "poles": "Poles", "phase": "Phase", "type": "Type",
}  # fmt: skip
_ATTRIBUTE = "|".join(_ATTRIBUTES)
_PARTS: list[tuple[Verb, str, str]] = [
    ("measure", "", rf"{CABLE} (?:from|between) (?P<target>.+?) (?:to|and) (?P<subject>.+)"),
    ("measure", "from", rf"(?:outgoing )?{CABLE} (?:from|leaving|out of) (?P<subject>.+)"),
    ("measure", "", rf"(?:incoming )?{CABLE} {_OF} (?P<subject>.+)"),
    ("measure", "", rf"(?:(?P<subject>.+?)(?:'s?)? )??(?:incoming )?{CABLE}"),
    ("protect", "incomer", rf"(?:incomer|(?:incoming|incomer|main) {_BREAKER}) {_OF} (?P<subject>.+)"),
    ("protect", "incomer", rf"(?:(?P<subject>.+?)(?:'s?)? )??(?:incomer(?: {_BREAKER})?|incoming {_BREAKER})"),
    ("protect", "ways", r"(?:ways?|outgoings?|outs?|circuits?) ?(?P<ways>\d\d?(?:(?:,? and |, ?| to | ?- ?"
                        r"| & )(?:out|way )?\d\d?)+)"
                        r"(?: (?:of|on|in) (?P<subject>.+))?"),
    ("protect", "ways", rf"(?:(?:all|every|each)(?: of)?(?: the)? (?:ways?|{_BREAKER})|(?:all (?:the )?|every |each )?"
                        rf"outgoings?(?: ways?| {_BREAKER})?)(?: (?:of|on|in) (?P<subject>.+))?"),
    ("protect", "ways", rf"(?P<subject>.+?)(?:'s?)? outgoings?(?: ways?| {_BREAKER})?"),
    ("protect", "", rf"(?:{_BREAKER} {_OF}|(?:way|circuit) (?:for|feeding)) (?P<subject>.+)"),
    ("protect", "", rf"(?P<subject>.+?)(?:'s?)? (?:{_BREAKER}|circuit)"),
]  # fmt: skip
_COMPILED = [(verb, part, re.compile(f"(?:(?:all )?the )?(?:{form})", re.I)) for verb, part, form in _PARTS]
_MOST_WORDS = 12

_ACCESSORIES = {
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
    if commands := _accessories(clause):
        return commands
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
    verb, *said = re.sub(r"(?i)^(?:(?:i|we) (?:need|want)|i'd like)(?= the | way | out)", "set", clause).split() or [""]
    if re.fullmatch(f"{SET}|put|run|wire|lay|feed|protect", verb, re.I):
        for at in range(max(1, len(said) - _MOST_WORDS), len(said)):
            thing = re.sub(
                r"(?: up| down|(?<!change) over| out)?(?: from \d.*?)?(?: (?:to be|to|as|at|into|with|for|in|=))?$",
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
        rf"(?:the )?({_ATTRIBUTE}) (?:of|on|for) |(?:.+?) ({_ATTRIBUTE})(?= {_OF} | from |$)", thing, re.I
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
    if not values or (verb == "set" and thing.lower() in ("", "the")):
        return []
    if verb == "set" and values.keys() <= {*OF_A_CABLE} and (attribute != "Length" or len(values) > 1):
        verb = "measure"
    elif verb == "set" and ("Device" in values or re.search(r"(?i)\bbreakers?$", value)):
        verb = "protect"
    values |= {"ways": said["ways"]} if "ways" in said else {}
    target = read_mention(said["target"]) if "target" in said else Mention()
    return [Command(verb, clause, subject, target, values, part) for subject in subjects]


def _accessories(clause: str) -> list[Command]:
    found = _FITTING.fullmatch(clause)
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
    counted = read_mention(f"{text.split()[0]} bulbs") if " " in text else Mention()
    rest, ratings = read_ratings(text)
    is_counted = counted.count is not None and rest.split()[:1] == text.split()[:1]
    rest = " ".join(rest.split()[is_counted:])
    rest, named = re.subn(r"(?i)^(?:(?:an?|the) )?accessory:? (?:called |named )?| accessory$", "", rest)
    rest = re.sub(r"(?i)^(?:an?|the|some|another) ", "", rest).strip('" ')
    known = (name for name, pattern in _ACCESSORIES.items() if re.fullmatch(f"(?:{pattern})(?:e?s)?", rest, re.I))
    if not (name := next(known, rest if is_declared or named else "")):
        return {}
    return {"Name": name, **as_breaker(ratings), **({"Quantity": str(counted.count)} if is_counted else {})}
