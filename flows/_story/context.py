"""What a story conversation remembers. It holds references and the request in hand, and never a document's text."""

from attrs import Factory, frozen

from turnchart.engine import Turn
from turnchart.engine.text import counted
from turnchart.flows._story.request import Request
from turnchart.flows._story.values import Draft, Focus, Heading, Node, Section
from turnchart.flows.parts.entities import Entities


@frozen
class Job:
    """One request, from the message to its end."""

    text: str = ""
    forced: bool = False
    request: Request = Factory(Request)
    candidates: tuple[Node, ...] = ()
    matches: int = 0
    sections: tuple[Heading, ...] = ()
    anchor: str | None = None
    drafts: tuple[Draft, ...] = ()
    outline: tuple[Section, ...] = ()
    """A model's proposal for a new document."""
    starter: tuple[str, ...] = ()
    """The outline that the document was created with, as it was shown."""

    @property
    def node(self) -> Node:
        return self.candidates[0]

    @property
    def found(self) -> str:
        """Such as "2 novels"."""
        kinds = {node.kind for node in self.candidates}
        return counted(
            self.matches, kinds.pop() if len(kinds) == 1 and self.matches == len(self.candidates) else "document"
        )


@frozen
class Writing:
    focus: Focus = Factory(Focus)
    seen: Entities = Factory(Entities)
    """The documents that were last spoken of or listed, for "it" and "the second one"."""
    job: Job = Factory(Job)
    previous: str = ""
    """The start of the last message, for a model to read the next one by."""
    unfinished: str = ""
    """The message whose work failed or was stopped, for "try again"."""


StoryTurn = Turn[Writing]
