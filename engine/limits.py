"""The most that an engine takes. A host can refuse more before it has read it all."""

__all__ = [
    "MAX_ACTION",
    "MAX_DEPTH",
    "MAX_FACTS",
    "MAX_LINE",
    "MAX_NAME",
    "MAX_PICTURE",
    "MAX_PIXELS",
    "MAX_TEXT",
    "MAX_WAITING_SIGNALS",
]

MAX_TEXT = 100_000
MAX_PICTURE = 25 * 2**20
MAX_PIXELS = 100_000_000
MAX_ACTION = 2**20
MAX_DEPTH = 64
MAX_LINE = MAX_PICTURE * 3 // 2
"""The most bytes that one encoded action can need: a picture in base64, with line breaks."""
MAX_NAME = 200
"""Characters in the id of a conversation, an owner or an action."""
MAX_FACTS = 16 * 2**10
"""Bytes, as JSON."""
MAX_WAITING_SIGNALS = 1000
"""In one conversation. Past this, one that arrives during an effect is rejected, for its sender to try again."""
