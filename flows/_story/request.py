"""What a message asks for: one of the ten intents, narrowed to an operation."""

from typing import Literal

from attrs import evolve, frozen

Intent = Literal[
    "write_content",
    "answer_question",
    "create_structure",
    "improve_content",
    "modify_structure",
    "rewrite_with_coherence",
    "open_and_write",
    "delete_node",
    "clarify_intent",
    "general_chat",
]
Position = Literal["", "before", "after", "inside", "first", "last", "up", "down", "at", "swap"]

OPERATIONS: dict[Intent, tuple[str, ...]] = {
    "write_content": ("write", "dictate", "replace"),
    "answer_question": ("ask", "list", "length", "outline", "where", "how"),
    "create_structure": ("create",),
    "improve_content": ("improve",),
    "modify_structure": ("add", "rename", "move", "remove", "undo", "redo", "restore"),
    "rewrite_with_coherence": ("rewrite", "fill"),
    "open_and_write": ("open", "show", "open_to_write"),
    "delete_node": ("delete",),
    "clarify_intent": ("unclear",),
    "general_chat": ("chat", "greet", "decline", "hold_back", "unread"),
}
"""The first of each is what the intent means when nothing narrows it."""

COMPOSING = ("write", "open_to_write", "improve", "rewrite", "fill")
RESTRUCTURING = ("add", "rename", "move", "remove")
DICTATING = ("dictate", "replace")
REVERTING = ("undo", "redo", "restore")
_MOST_UNREAD = 120
_INTENTS = {operation: intent for intent, operations in OPERATIONS.items() for operation in operations}


@frozen
class Request:
    operation: str = "chat"
    target: str = ""
    """The words that name the document, the section or both."""
    value: str = ""
    """The new name, or the dictated text."""
    kind: str = ""
    """The format to create, or the kind of section to add or list."""
    count: int | None = None
    position: Position = ""
    anchor: str = ""
    """The words that name the section that `position` is relative to."""
    left_over: str = ""
    """The further requests of the same message."""
    doubtful: bool = False
    by: Literal["pattern", "model", "meaning"] = "pattern"
    unread: str = ""
    """The start of what the message says besides its requests."""
    guessed: bool = False
    """Whether the words could also mean something else. With this or `unread`, a change is asked about first."""

    def leaving(self, *words: str) -> "Request":
        return evolve(self, unread=" ".join(filter(None, (self.unread, *words)))[:_MOST_UNREAD])

    @property
    def intent(self) -> Intent:
        return _INTENTS[self.operation]
