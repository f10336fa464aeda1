"""The shapes of the sentences that change the cellar. `it` names the bottles, `to` a place, and `on` an occasion."""

import re
from typing import Literal

from turnchart.flows._wine.kinds import NUMBER

Kind = Literal["drink", "give", "move", "correct", "remove", "restock", "add", "forget"]

_IT, _TO, _ON = r"(?P<it>.+?)", r"(?P<to>.+)", r"(?P<on>.*)"
_SOME = r"(?:the|my|our|an?|one|two|three|another|both|it|them|that|\d\d?|\w+ (?:bottles|of))\b"
_IS = r"(?:'s|'re| is| are| was| were| has been| have been| has| have| got)(?: all| both| now| already| just)*"
_IN = r"(?:(?:in|into|on|onto|to) |(?=under |behind ))"
_OFF = (
    r"(?:off|out of|from) (?:(?:my|our|the) )?(?:wine |remembered |saved |wish ?)?(?:cellar|collection"
    r"|inventory|list|records?|stock|wines)"
)
_MARK = r"(?:mark|log|record|set|tick|note|put)"
_DELETE = r"(?:remove|delete|erase|discard|scrap|scrub|wipe|purge|ditch|(?:get|got) rid of|write off)(?:e?d)?"
_CARRY = (
    r"(?:moved?|moving|shift(?:ed)?|relocated?|transfer(?:red)?|took|take|bring|brought|carry|carried|swap"
    r"(?:ped)?|switch(?:ed)?)"
)
_PUT = (
    r"(?:moved?|put|placed?|stick|stuck|stored?|stash(?:ed)?|pop|popped|chuck(?:ed)?|shoved?|bung(?:ed)?"
    r"|throw|threw|lay|laid|left)"
)
_DRINK = (
    rf"(?:drank|drunk|drinking|drink|open(?:ed|ing|(?= up| {_SOME}))|finish(?:ed)?|uncork(?:ed)?|consumed?|popped"
    r"|cracked|killed|downed|necked|drained|demolished|sank|sunk|quaffed|saw off|emptied|polished"
    r"|knocked back|got through|went through)(?: off| open| up| the cork on)?"
)
_THROW = r"(?:threw|throw|thrown|chucked|tossed|poured|tipped)"
_BUY = r"(?:add(?:ed)?(?! up)|bought|purchased|picked up|received|acquired|just got|got(?= .*\b(?:more|another)\b))"
_HAS_MOVED = (
    r"(?:(?:'s| is| are| lives?) (?:now|actually|really|back)| now lives?| should be| should go| goes| go| went"
    r"| (?:has |have |was |were )?(?:been )?moved)"
)

_VERBS: list[tuple[Kind, str]] = [
    ("drink", rf"{_MARK} {_IT}(?: off| down)?(?: as)? (?:drunk|consumed|finished|opened){_ON}"),
    ("give", rf"{_MARK} {_IT}(?: down)?(?: as)? (?:given|gifted|a gift){_ON}"),
    ("give", rf"(?:took|brought|sent) {_IT}(?: (?:round )?to .+?)? as a (?:\w+ )?(?:present|gift|thank[ -]you){_ON}"),
    ("give", rf"(?:took|brought|sent) {_IT} (?:round |over )?to (?:my )?[\w-]+'s(?: house| place| party| as .*)?"),
    ("add", rf"(?:move|put|transfer) {_IT} {_OFF} (?:to|into|in) (?:my|the) cellar"),
    ("restock", rf"(?:restock(?:ed)?|top(?:ped)? up) {_IT}(?: with (?P<more>.+))?"),
    ("forget", rf"(?:forget(?: about)?|unremember|stop remembering) {_IT}"),
    ("remove", rf"(?:take|took|strike|cross|scratch|drop) {_IT} (?:(?P<off>{_OFF}).*|off|out)"),
    ("remove", rf"{_DELETE} {_IT}(?: (?P<off>{_OFF}))?"),
    ("move", rf"{_CARRY} {_IT} (?:to|into|onto) {_TO}"),
    ("move", rf"{_PUT} {_IT} {_IN}{_TO}"),
    ("move", rf"(?:moved?|relocated?) (?!to |into ){_IT}"),
    ("give", rf"(?:gave|given?|giving|gift(?:ed)?|donated?|handed) (?!me\b|us\b|up\b)(?:away )?{_IT}"),
    ("give", rf"let (?!me\b|us\b)(?:my |the )?\w+ (?:have|take) {_IT}"),
    ("give", rf"(?:sent|posted|mailed) (?!me\b|us\b)(?=(?:my |our )?\w+ {_SOME}|{_SOME}.* to ){_IT}"),
    ("drink", rf"(?:tick|check|knock)(?:ed)? off {_IT}"),
    ("drink", rf"{_DRINK} {_IT}"),
    (
        "remove",
        (
            r"(?:(?:^|(?<=\bi )|(?<=\bwe )|(?<=ve )|(?<=just ))sold|broke|broken|dropped|smashed|lost|binned|returned"
            rf"|{_THROW} (?:out|away)) (?={_SOME}){_IT}"
        ),
    ),
    ("remove", rf"{_THROW} {_IT} (?:out|away|down)\b.*"),
    ("add", rf"{_BUY} {_IT}"),
    ("drink", rf"(?:had|enjoyed|shared|served|poured|used) (?={_SOME}){_IT}"),
]
_REPORTS: list[tuple[Kind, str]] = [
    ("drink", rf"{_IT}{_IS} (?:drunk|finished|gone(?! (?:up|down|off|to)\b)|empty|consumed|opened){_ON}"),
    ("give", rf"{_IT}(?:{_IS} (?:given|gifted)| went(?= to (?!the ))){_ON}"),
    ("remove", rf"{_IT}(?:{_IS} (?:broken|smashed|stolen|lost|sold)| broke| smashed)\b.*"),
    ("drink", rf"that's {_IT} (?:drunk|finished|gone|empty){_ON}"),
    ("forget", rf"(?:i'm|i am|we're) (?:no longer|not) interested in {_IT}(?: any ?more)?"),
    ("drink", r"(?P<it>\w+ (?:less|fewer) [^,]+)"),
    ("remove", rf"(?:i|we) no longer (?:have|own) {_IT}"),
    ("remove", rf"(?:i|we) (?:don'?t|do not) (?:have|own) {_IT} any ?more"),
    ("remove", rf"(?:i|we) (?:don'?t|do not) (?:actually|really|even) (?:have|own) (?=the ){_IT}"),
    ("move", rf"{_IT}{_HAS_MOVED} {_IN}{_TO}"),
    ("move", rf"{_IT}(?:'s| is| are| lives?) {_IN}(?P<to>.+?)(?: now| these days|,? not .*)"),
]
_ACTIVE = "".join(rf"(?<!\b{word} )" for word in ("is", "are", "was", "were", "got", "been", "as"))

FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    *((kind, re.compile(rf"(?i)(?P<lead>.*?)\b{_ACTIVE}{form}")) for kind, form in _VERBS),
    *((kind, re.compile(rf"(?i)(?!wh|how ){form}")) for kind, form in _REPORTS),
    ("add", re.compile(rf"(?i)(?P<it>another\b.*|(?:{NUMBER}|a \w+|some) more\b.*|(?:the )?same again)")),
]
"""The first that fits is taken. A `lead` is whatever comes before the verb."""
