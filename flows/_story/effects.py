"""The outside work that the story chart asks for. A document or section that has gone fails with `not_found`."""

from typing import Literal

from attrs import Factory, frozen

from turnchart.engine import Effect, Retry, Write
from turnchart.flows._story.request import Position, Request
from turnchart.flows._story.values import Draft, Focus, Heading, Node, Section

# The gateway has its own, shorter, limit.
_MODEL_TIMEOUT = 900.0


@frozen
class Analysis:
    """A model's reading of a message. Its words for documents and sections are resolved like the writer's own."""

    intent: str
    document: str = ""
    section: str = ""
    name: str = ""
    change: str = ""
    position: Position = ""
    anchor: str = ""


@frozen
class Analyse(Effect[Analysis]):
    timeout = _MODEL_TIMEOUT
    asks_model = ("structured",)

    text: str
    previous: str
    focus: Focus
    mentioned: str | None


@frozen
class Found:
    operation: str
    """The request's own, unless the canvas shows that its object is something else."""
    nodes: tuple[Node, ...] = ()
    total: int = 0
    """How many match. `nodes` holds only the first of them."""
    part: str = ""
    """The folded words that are left to name a section."""
    others: tuple[Node, ...] = ()
    """Some of what the canvas does hold, if nothing matches."""
    unread: str = ""
    """Words that describe the document, and fit none."""


@frozen
class FindDocuments(Effect[Found]):
    operation: str
    target: str
    anchor: str = ""
    focus: Focus = Factory(Focus)
    mentioned: str | None = None
    """The document that was last spoken of, which counts when none is open."""
    pointed: str | None = None
    """The one that words such as "the second one" pick from the last list."""


@frozen
class Place:
    node: Node
    sections: tuple[Heading, ...] = ()
    """Those to act on. With none, the request is about the whole document."""
    named: bool = False
    """Whether the request named the section, as against leaving it to the selection."""
    anchor: str | None = None
    problem: Literal[
        "", "no_such_section", "several_sections", "which_section", "nothing_to_rewrite", "nothing_to_fill"
    ] = ""
    outline: tuple[str, ...] = ()
    count: int = 0
    kind: str = "section"
    """What `count` counts in the outline: the kind that was asked about, if it has any."""
    text: str = ""


@frozen
class Locate(Effect[Place]):
    """Find the sections of one document that a request is about."""

    document: str
    request: Request
    selected: str | None


@frozen
class Prose:
    text: str
    draft: Draft
    cut_short: bool = False


@frozen
class Compose(Effect[Prose]):
    """Have a model write one section, streamed. It changes no document."""

    timeout = _MODEL_TIMEOUT
    asks_model = ("text",)

    document: str
    section: str
    operation: str
    instruction: str
    earlier: tuple[Draft, ...] = ()


@frozen
class Answer(Effect[str]):
    """Have a model reply, streamed, from the passages of the document that bear on `text`."""

    timeout = _MODEL_TIMEOUT
    asks_model = ("text",)

    text: str
    previous: str
    document: str | None = None
    section: str | None = None


@frozen
class DraftOutline(Effect[tuple[Section, ...]]):
    """Have a model propose an outline. It changes no document."""

    timeout = _MODEL_TIMEOUT
    asks_model = ("structured",)

    document: str
    wish: str
    count: int | None = None
    earlier: tuple[Section, ...] = ()


@frozen
class Changed:
    node: Node
    what: str
    """The change in words, such as "renaming “Chapter 1”"."""
    section: Heading | None = None
    outline: tuple[str, ...] = ()


class Change(Write[Changed]):
    retry = Retry(attempts=3)


@frozen
class CreateDocument(Change):
    id: str
    request: Request


@frozen
class SaveOutline(Change):
    """It is refused if the document's outline is no longer `replaces`, or has text in it."""

    document: str
    sections: tuple[Section, ...]
    replaces: tuple[str, ...]


@frozen
class DeleteDocument(Change):
    document: str


@frozen
class Restructure(Change):
    """Add, rename, move or remove a section. Renaming with no section renames the document."""

    document: str
    request: Request
    section: str | None
    anchor: str | None
    new_id: str


@frozen
class Dictate(Change):
    document: str
    section: str
    text: str
    replace: bool
    leads: bool = False
    """Whether it goes before the text that is there."""


@frozen
class SaveDrafts(Change):
    """All or none. It fails with `conflict` if a section has changed since its draft was begun."""

    document: str
    drafts: tuple[Draft, ...]


@frozen
class Revert(Change):
    """Undo or redo the owner's latest change, or restore the deleted document that `target` names."""

    operation: str
    target: str
