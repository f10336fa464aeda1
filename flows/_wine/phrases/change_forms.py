"""The shapes of the sentences that change the cellar. `it` names the bottles, `to` a place, and `on` an occasion."""

import re
from typing import Literal

Kind = Literal["drink", "give", "move", "correct", "remove", "restock", "add", "forget"]

_IT, _TO, _ON = r"(?P<it>.+?)", r"(?P<to>.+)", r"(?P<on>.*)"
_SOME = r"(?:the|my|our|an?|one|two|three|another|both|it|them|that|\d\d?|\w+ (?:bottles|of))\b"
_IS = r"(?:'s|'re| is| are| was| were| has been| have been| has| have| got)(?: all| both| now| already| just)*"
_IN = r"(?:in|into|on|onto|to|under)"
_OFF = r"(?:off|out of|from) (?:(?:my|our|the) )?(?:wine )?(?:cellar|collection|inventory|list|records?|stock)"
_MARK = r"(?:mark|log|record|set|tick|note|put)"
_DELETE = r"(?:remove|delete|erase|discard|scrap|ditch|(?:get|got) rid of|write off)(?:e?d)?"
_CARRY = r"(?:moved?|moving|shift(?:ed)?|relocated?|transfer(?:red)?|took|take|brought|carried)"
_PUT = r"(?:moved?|put|placed?|stick|stuck|stored?|stash(?:ed)?|pop|popped)"
_DRINK = (
    rf"(?:drank|drunk|drinking|drink|open(?:ed|ing|(?= up| {_SOME}))|finish(?:ed)?|uncork(?:ed)?|consumed?|popped"
    r"|cracked|killed|downed|emptied|polished|knocked back|got through|went through)(?: off| open| up| the cork on)?"
)
_THROW = r"(?:threw|throw|thrown|chucked|tossed|poured|tipped)"
_BUY = r"(?:add(?:ed)?|bought|purchased|picked up|received|acquired|just got|got(?= .*\b(?:more|another)\b))"
_HAS_MOVED = (
    r"(?:(?:'s| is| are| lives?) (?:now|actually|really|back)| now lives?| should be| should go| goes| go| went"
    r"| (?:has |have |was |were )?(?:been )?moved)"
)

_VERBS: list[tuple[Kind, str]] = [
    ("drink", rf"{_MARK} {_IT}(?: off| down)?(?: as)? (?:drunk|consumed|finished|opened){_ON}"),
    ("give", rf"{_MARK} {_IT}(?: down)?(?: as)? (?:given|gifted|a gift){_ON}"),
    ("give", rf"(?:took|brought|sent) {_IT}(?: (?:round )?to .+?)? as a (?:\w+ )?(?:present|gift){_ON}"),
    ("forget", rf"(?:forget(?: about)?|unremember|stop remembering) {_IT}"),
    ("remove", rf"(?:take|took|strike|cross|scratch|drop) {_IT} (?:{_OFF}.*|off|out)"),
    ("remove", rf"{_DELETE} {_IT}(?: {_OFF})?"),
    ("move", rf"{_CARRY} {_IT} (?:to|into|onto) {_TO}"),
    ("move", rf"{_PUT} {_IT} {_IN} {_TO}"),
    ("move", rf"(?:moved?|relocated?) {_IT}"),
    ("give", rf"(?:gave|given?|giving|gift(?:ed)?|donated?|handed) (?!me\b|us\b|up\b)(?:away )?{_IT}"),
    ("drink", rf"{_DRINK} {_IT}"),
    ("remove", rf"(?:sold|broke|broken|dropped|smashed|lost|binned|returned|{_THROW} (?:out|away)) (?={_SOME}){_IT}"),
    ("remove", rf"{_THROW} {_IT} (?:out|away|down)\b.*"),
    ("add", rf"{_BUY} {_IT}"),
    ("drink", rf"(?:had|enjoyed|shared|served|poured|used) (?={_SOME}){_IT}"),
]
_REPORTS: list[tuple[Kind, str]] = [
    ("drink", rf"{_IT}{_IS} (?:drunk|finished|gone|empty|consumed|opened){_ON}"),
    ("give", rf"{_IT}(?:{_IS} (?:given|gifted)| went(?= to (?!the ))){_ON}"),
    ("remove", rf"{_IT}(?:{_IS} (?:broken|smashed|stolen|lost|sold)| broke| smashed)\b.*"),
    ("remove", rf"(?:i|we) no longer (?:have|own) {_IT}"),
    ("remove", rf"(?:i|we) (?:don'?t|do not) (?:have|own) {_IT} any ?more"),
    ("move", rf"{_IT}{_HAS_MOVED} {_IN} {_TO}"),
    ("move", rf"{_IT}(?:'s| is| are| lives?) {_IN} (?P<to>.+?)(?: now| these days|,? not .*)"),
]
_ACTIVE = "".join(rf"(?<!\b{word} )" for word in ("is", "are", "was", "were", "got", "been", "as"))

FORMS: list[tuple[Kind, re.Pattern[str]]] = [
    *((kind, re.compile(rf"(?i)(?P<lead>.*?)\b{_ACTIVE}{form}")) for kind, form in _VERBS),
    *((kind, re.compile(rf"(?i)(?!wh|how ){form}")) for kind, form in _REPORTS),
    ("add", re.compile(r"(?i)(?P<it>another\b.*|(?:\w+|a \w+) more\b.*|(?:the )?same again)")),
]
"""The first that fits is taken. A `lead` is whatever comes before the verb."""
