"""Where a title ends, and whether that is beyond doubt."""

import re

from attrs import frozen

from turnchart.flows.parts import qualifiers

QUOTED = r"\"[^\"]+\"|“[^”]+”|['‘].+?['’](?!\w)"
CALLED = (
    r"(?:(?:that'?s|that is|which is|to be) )?(?:called|named|titled|entitled)|with the (?:working )?(?:title|name)"
)
_MINOR = re.compile(
    r"an?|the|of|and|in|on|at|to|for|from|with|by|about|as|is|into|over|under|upon|vs\.?|de|la|du|von|van|\W+"
    r"|or|but|not|without|before|after"
)
_DESCRIBES_ONE = re.compile(
    r"(?:(?:some|any)thing|whatever|whichever|what (?:i|it|you)|your (?:choice|pick|call))\b.*"
    r"|(?:an?|another|some|the) (?:[a-z]+ ){0,3}(?:name|title|one)\b.*"
)
_REASON = r"(?= (?:because|since|as) (?:i|it|that|the|we)\b)"


@frozen
class Name:
    value: str
    rest: str = ""
    guessed: bool = False


def is_title(text: str) -> bool:
    return _capitalised(text) == text


def read_name(text: str, tail: str = "(?!)") -> Name:
    """The name that `text` begins with. `tail` is a pattern for what the request may say after it."""
    text = text.strip()
    quoted = re.match(QUOTED, text)
    if quoted and not re.match(r" [A-Z]", text[quoted.end() :]):
        return Name(re.sub(r",$|(?<=[a-z])\.$", "", quoted[0][1:-1].strip()), text[quoted.end() :])
    ends = re.search(f"{tail}|{_REASON}", text)
    name, rest = (text[: ends.start()], text[ends.start() :]) if ends else (text, "")
    if _DESCRIBES_ONE.fullmatch(name):  # "something shorter"
        return Name("", rest, guessed=True)
    head = _capitalised(name)
    if head == name:
        return Name(name, rest, any(word.islower() for word in qualifiers(name)))
    beyond = name[len(head) :]
    if head and (head[-1] == "," or qualifiers(beyond)[:1] == tuple(beyond.split()[:1])):
        return Name(head.rstrip(","), beyond + rest)
    # Without capitals to go by, anything that reads as a clause may be one.
    is_clause = qualifiers(name) or re.search(r"[,;(]| (?:i|you|we|it|because|so|and then)\b", name, re.I)
    return Name(name, rest, bool(is_clause or head not in ("", "The", "A", "An")))


def _capitalised(text: str) -> str:
    """The start of `text` that is written as a title is."""
    end = 0
    for word in re.finditer(r"\S+", text):
        if not _MINOR.fullmatch(word[0]):
            if word[0].islower() and not word[0][0].isdigit():
                break
            end = word.end()
    return text[:end]
