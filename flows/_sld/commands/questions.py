"""Questions about the drawing. They change nothing, so they are found by their key words."""

import re

from turnchart.flows._sld.commands.mentions import read_mention
from turnchart.flows._sld.commands.values import Command, Mention, Verb

_PARTS = r"(?:items?|components?|parts|symbols|things|equipment|devices|materials?|stuff)"
_CSV = "csv|spreadsheet|excel"
_EXPORT = r"(?:export|download|save|print|give me|get|as|in|i (?:need|want))\b"
_ON_OFFER = r"(?:available|on offer|are there|can (?:i|you|we) \w+|do you (?:have|offer|know|support))$"
_TOLD = {
    "accessories": rf"^(?:what|which) (?:\w+ ){{0,2}}accessories\b.*{_ON_OFFER}|^list (?:the )?accessories$",
    "breakers": rf"^(?:what|which) (?:\w+ ){{0,2}}(?:breakers?|mcbs?|ratings)\b.*{_ON_OFFER}",
    "beyond": r"^(?:wh|how|is|are|can|will|does|calculate|check|work out).*\b(?:volt(?:age)? drop|fault level"
    r"|short circuit|diversity|(?:it|this|all) cost|(?:mm|cable) (?:carry|take|handle))",
    "balancing": r"^(?:re-?)?balance (?:out )?(?:the )?(?:phases|loads?)\b",
    "saving": r"^(?:export|download|save|print) (?:it|(?:the|this|my) (?:drawing|diagram|sheet|project))\b",
}
_WHOLE: list[tuple[Verb, str]] = [
    ("bill", rf"\bbill of (?:materials?|quantit\w+)|\bbo[mq]\b|\b{_PARTS} (?:list|schedule|take[- ]?off)|\btake-?off\b"
             r"|\bshopping list for (?:this|the) (?:job|drawing|project)"
             rf"|\blist of (?:parts|materials?)|\bwhat (?:{_PARTS} )?(?:do|will|would|should|must) (?:i|we) "
             r"(?:(?:need|have) to )?(?:buy|order)|\bwhat (?:parts|materials?) (?:do|will|are)\b"
             r"|\bhow (?:much|many met(?:re|er)s of) (?:cable|wire|wiring)|\bhow many (?:mcbs|breakers)"
             rf"|\blist (?:all )?(?:the )?(?:materials|parts)$|^(?:{_EXPORT}.* )?(?:{_CSV})(?: file| export)?$"),
    ("library", rf"\b(?:what|which|list|show)\b.*\b{_PARTS}\b.*\b(?:available|on offer|you (?:have|offer|know)"
                r"|can (?:i|you|we) \w+|do you "
                r"(?:have|offer|know|support)|have you got|are there|supported)|\b(?:catalog(?:ue)?|palette)$"
                r"|\b(?:kinds?|sorts?|types?) of .* (?:do you have|have you got|are available|can (?:i|you) add)$"
                rf"|\bavailable {_PARTS}|\bwhat(?: else)? can (?:i|you|we) (?:add|draw|place|use|put)(?: in"
                r"| (?:on|in|to) (?:the|this|my|a) (?:drawing|diagram|sheet))?$"
                r"|\b(?:in|show|list|open|see)(?: me)? (?:the|your) (?:\w+ )?library$"),
]  # fmt: skip
_TOPICS: list[tuple[Verb, str]] = [
    ("unconnected", r"\b(?:un(?:connected|wired|fed|powered|supplied)|disconnected|floating|dangling|orphan\w*|loose)\b"
                    r"|^(?:does|do|has) .+ (?:have|got) (?:a supply|a feed|power)$"
                    r"|\bleft (?:hanging|out|over)$|\b(?:miss(?:ed|ing)|forgot\w*) .*\b(?:connect|wir)\w+"
                    r"|(?:\bnot|n'?t|\bto(?: be)?|\bneeds?)(?: yet| been)? (?:connect|wir|hook|fed|powered|supplied)\w*"
                    r"(?: up)?(?: yet| to \w+(?: \w+)?)?$|\b(?:no|without) (?:power|supply|feed)\b"
                    r"|\b(?:is|are|have i|did i) (?:\w+ ){0,2}(?:everything|all) (?:\w+ )?(?:connected|wired|hooked)"
                    r"|\b(?:connect\w*|wired?) everything"),
    ("overloads", r"\boverload\w*|\bover ?(?:its |the )?(?:rating|capacity)|\btrip\b|\bundersized|\b(?:big"
                  r"|large) enough"),
    ("validate", r"\b(?:errors?|problems?|issues?|warnings?|mistakes?|faults?|wrong|valid|remed(?:y|ies))\b|\bfix\b"),
    ("details", r"\b(?:spare|free|empty|unused) (?:ways?|outs?|outgoings?|points?|circuits?|slots?)\b"
                r"|\bways\b|\b(?:cable|wire|wiring|breaker|mcb|incomer|outgoings?|accessories|rating|rated|schedule)\b"
                r"(?!.*\b(?:carry|carrying|draw\w*|load)\b)"),
    ("load", r"\b(?:load(?:s|ed|ing)?|amps?|amperes?|amperage|watts?|wattage|kw|kva|kilowatts?|power|demand|consum\w+"
             r"|current|draw(?:s|n)?|pull(?:s|ing)?|(?:un|im)?balanced?|headroom|capacity|each phase|per phase)\b"
             r"|\b(?:is|am i|are we) (?:\w+ ){0,3}drawing$"),
    ("count", r"\bhow many\b|\bcount\b|\bnumber of\b"),
    ("details", r"\b(?:feeds?|feeding|fed|connected|supplies|supplying|hanging|details?|describe|about|show|list|where"
                r"|what'?s on|what is on|way \d|out ?\d)"),
]  # fmt: skip
_ASKS = re.compile(
    r"(?:what|which|how|where|is|are|was|any\w*|does|do|did|has|have|will|would|am|can|could|tell|show|list|describe"
    r"|give|calculate|compute|work out|check|count|find|total|load|current|details?|i (?:need|want) (?:the|to know))\b"
    r"|what'?s",
    re.I,
)
_ASKING = re.compile(
    r"""\b(?:what'?s?|which|how|where|much|many|is|are|was|be|been|being|am|does|do|did|has|have|got|will|would|can|could
    |i|we|you|me|us|there|the|an?|any\w*|every\w*|all|each|per|on|in|of|at|to|by|for|from|off|with|through|across|up
    |and|so|far|now|right|still|yet|left|tell|show|list|describe|give|calculate|compute|work|check|count|find|know|need
    |want|total|overall|whole|entire|full|max(?:imum)?|connected|wired|house|home|flat|building|site|installation|job
    |place|property|premises|lot|thing|components|system|project|diagram|drawing|sheet|design|circuits?|here|phases?|red|yellow|blue|load(?:s|ed|ing)?|amps?|amperes?
    |amperage|watts?|wattage|kw|kva|kilowatts?|power|demand|consum\w+|current|draw\w*|pull\w*
    |tak(?:e|es|ing)|us(?:e|es|ed|ing)
    |carry\w*|flow\w*|go(?:es|ing)?|run\w*|sitting|(?:un|im)?balanced?|even(?:ly)?|headroom|capacity|spare|free
    |empty|unused
    |ways|outgoings|points|slots|cable|wire|wiring|breakers?|mcbs?|incomer|accessories|rating|rated|size|long|length|type
    |schedule|feeds?|feeding|fed|supplies|supplying|protect\w*|hanging|details?|about|number|set|items|looking|like
    |most|least|biggest|largest|heaviest|highest|busiest|should|enough|altogether|added|out(?!\ ?\d)|way(?!\ ?\d))\b""",
    re.I | re.X,
)
_SUPPOSING = re.compile(
    r"(?:what (?:if|(?:would |will )?happens? if)|suppos(?:e|ing)|say|imagine|assuming|(?:how|what|would|will"
    r"|is) .{1,60}? if"
    r"|if) (?:i|we|you) "
    r"(?:were to )?(?P<change>.+?)(?:,? (?:what|how|would|will)\b.*)?",
    re.I,
)
_IF_IT_WERE = re.compile(
    r"(?:.{0,60}\bif|suppos(?:e|ing)) (?P<thing>.+?) (?:was|were|is) (?P<value>.+?)(?:,? (?:what|how|would|will)\b.*)?",
    re.I,
)
_ROOM_FOR = re.compile(
    r"(?:can|could|will|would) (?P<board>.+?) (?:take|handle|carry|cope with|support) (?P<more>.+)", re.I
)
_PAST = {"added": "add", "removed": "remove", "deleted": "delete", "changed": "change", "made": "make", "moved": "move"}


def read_listing(clause: str) -> list[Command]:
    """These are often asked for with a verb that would otherwise add something."""
    if re.search(rf"^(?:what|which) (?:\w+ ){{0,2}}(?:cables?|wires?)\b.*{_ON_OFFER}", clause, re.I):
        return [Command("options", clause, Mention("cable", words=("cable",)))]
    for verb, pattern in _WHOLE:
        if re.search(pattern, clause, re.I):
            return [Command(verb, clause, part="csv" if re.search(_CSV, clause, re.I) else "")]
    return [Command("tell", clause, part=key) for key, form in _TOLD.items() if re.search(form, clause, re.I)][:1]


def read_question(clause: str, is_asked: bool) -> list[Command]:
    verb = next((verb for verb, pattern in _TOPICS if re.search(pattern, clause, re.I)), None)
    if re.search(r"(?i)(?<!check )(?<!me )(?<!know )\bif\b", clause):
        return []  # An answer about things as they are would mislead.
    if not verb and is_asked and (kinds := read_mention(clause).kinds):
        return [Command("details", clause, Mention(kinds[0] if len(kinds) == 1 else clause, kinds))]
    if not verb or not (is_asked or _ASKS.match(clause) or len(clause.split()) <= 3):
        return []
    if verb in ("unconnected", "overloads"):
        return [Command(verb, clause)]
    whole = read_mention(re.sub(r"(?i)\b(?:loads?|points?)\b", "", clause))
    rest = " ".join(_ASKING.sub(" ", re.sub(r"(?i)\blighting(?= load)", "lights", clause)).replace(",", " ").split())
    if verb == "validate":
        is_about_it = (
            whole.kinds or not re.sub(dict(_TOPICS)[verb] + r"|\b(?:it|this|that|my|them)\b", "", rest).strip()
        )
        return [Command(verb, clause)] if is_about_it else []
    if re.fullmatch(r"(?i)(?:list|show)(?: me)?(?: all)?(?: the)? loads", clause):
        rest = "the loads"
    subject = read_mention(rest) if rest.lower() not in ("", "my", "our", "this") else Mention()
    return [Command(verb, clause, subject)] if subject.text or verb != "details" or "way" in clause else []


def supposed(clause: str) -> str:
    """The change that "what if I ..." wonders about."""
    if found := _ROOM_FOR.fullmatch(clause):
        return f"add {found['more']} to {found['board']}"
    if found := _IF_IT_WERE.fullmatch(clause):
        return f"set {found['thing']} to {found['value']}"
    if not (found := _SUPPOSING.fullmatch(clause)):
        return ""
    verb, _, rest = found["change"].partition(" ")
    return f"{_PAST.get(verb.lower(), verb.removesuffix('ed') if verb.endswith('cted') else verb)} {rest}"
