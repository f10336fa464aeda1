"""JavaScript's classes of characters. Mermaid's grammar rests on them, and Python's differ."""

# White space other than the newline.
BLANKS = "\t\v\f\r \xa0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u2028\u2029\u202f\u205f\u3000\ufeff"
SPACES = BLANKS + "\n"
LINE_ENDS = "\n\u2028\u2029"

# The same as patterns. IN_LINE is JavaScript's dot.
BLANK = f"[{BLANKS}]"
SPACE = f"[{SPACES}]"
IN_LINE = f"[^{LINE_ENDS}]"


def trim(text: str) -> str:
    return text.strip(SPACES)
