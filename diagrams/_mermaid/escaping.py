"""Makes any text safe to write into a state diagram."""

import re
import unicodedata

_UNSAFE_TEXT = re.compile(
    r"""
      [;:"\#&<>{}\\*`~ﬂ¶]                       # Mermaid, HTML, Markdown, and the masks of Mermaid's entities
    | [\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]   # control characters
    | [\u202a-\u202e\u2066-\u2069]              # text direction, which would reorder the source around it
    | [^\S ] | \A\ | \ \Z                       # white space that is odd, or that would be trimmed
    | %(?=%) | (?<=%)% | \$(?=\$)               # comments and formulas
    | \[(?=\[) | (?<=\])\(                      # [[fork]] and links
    | (?<![^\W_])_ | _(?![^\W_])                # emphasis
    | ^[-+=] | ^\d(?=\d*+[.)]\ )                # lists and headings
    | (?<=directio)n(?=\ *+\Z|\ ++(?:TB|BT|RL|LR))  # a direction, whose second word may be on the next line
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_NAMED = {"\n": "<br>", '"': "#quot;", "&": "#amp;", "<": "#lt;", ">": "#gt;"}
_UNSAFE_IN_ID = re.compile(
    r"""
      [^\w.]
    | _(?=x[0-9A-F]{2})                         # would read as an escape
    | \A(?=(?ai:(?:click|href|default)\b)).
    | \A(?=(?ai:accDescr|accTitle|as|class|classDef|end|note|root|scale|state|stateDiagram|style)\Z).
    | (?<=(?ai:directio))[nN]\Z                 # the next line may start with LR
    | _(?=(?:start|end)\Z)                      # Mermaid's own ids for [*]
    """,
    re.VERBOSE,
)


def escape(text: str) -> str:
    """`text` for use in `a --> b: TEXT`, `a: TEXT` or `state "TEXT" as a`. Keep the space after the colon."""
    # Mermaid refuses an empty label, and trims a blank one.
    return _UNSAFE_TEXT.sub(lambda found: _NAMED.get(found[0]) or f"#{ord(found[0])};", text) or " "


def safe_id(name: str) -> str:
    """An id that no other name gets. Words and dotted paths stay as they are; `on hold` becomes `on_x20_hold`.

    Mermaid's `class` and `style` take neither dots nor letters beyond ASCII; `id:::name` takes any id.
    """
    return _UNSAFE_IN_ID.sub(_escape_in_id, name) or "_x00"


def _escape_in_id(found: re.Match[str]) -> str:
    is_part_of_a_letter = unicodedata.category(found[0]).startswith("M")
    return found[0] if is_part_of_a_letter else f"_x{ord(found[0]):02X}_"
