"""Documents, and the small views of them that a conversation may hold."""

from attrs import frozen

from turnchart.engine.text import counted

DEEPEST = 5
LONGEST_NAME = 200
OUTLINE_SIZES = range(3, 21)
"""How many sections a model's outline may have."""


def count_words(text: str) -> int:
    return len(text.split())


@frozen
class Section:
    """One entry of a flat outline. Its parent is the nearest earlier section of a lower level."""

    id: str
    name: str
    kind: str = ""
    level: int = 1
    summary: str = ""
    target_words: int | None = None
    passages: tuple[str, ...] = ()
    """The keys of its text, in order. A passage is stored once and never changed, which is what makes undo cheap."""
    words: int = 0


@frozen
class Node:
    """What the canvas shows of a document. Only a node of the type `document` needs a format."""

    id: str
    label: str
    format: str | None = "novel"
    node_type: str = "document"
    words: int = 0

    @property
    def kind(self) -> str:
        return (self.format or self.node_type).replace("-", " ")

    def __str__(self) -> str:
        return f"{self.label} ({self.kind}, {counted(self.words, 'word')})"


@frozen
class Document:
    id: str
    label: str
    format: str | None = "novel"
    node_type: str = "document"
    summary: str = ""
    sections: tuple[Section, ...] = ()

    @property
    def node(self) -> Node:
        return Node(self.id, self.label, self.format, self.node_type, sum(part.words for part in self.sections))

    def index(self, section: str | None) -> int | None:
        return next((at for at, part in enumerate(self.sections) if part.id == section), None)

    def span(self, at: int) -> range:
        """The places of the section at `at` and of all those inside it."""
        later = range(at + 1, len(self.sections))
        return range(
            at, next((end for end in later if self.sections[end].level <= self.sections[at].level), later.stop)
        )

    def parent(self, at: int) -> int | None:
        return next((up for up in reversed(range(at)) if self.sections[up].level < self.sections[at].level), None)

    def heading(self, at: int) -> "Heading":
        section = self.sections[at]
        return Heading(section.id, section.name, sum(self.sections[inner].words for inner in self.span(at)))


@frozen
class Heading:
    """A section by name, with the words in it and in those inside it."""

    id: str
    name: str
    words: int = 0


@frozen
class Focus:
    """The ids of the open document and of the selected section."""

    document: str | None = None
    section: str | None = None


@frozen
class Draft:
    """A model's text for a section. It is stored, and is no part of the document until it is saved."""

    section: str
    passage: str
    words: int
    replaces: tuple[str, ...] | None = None
    """The passages that it was written from, or None if it goes after them."""
