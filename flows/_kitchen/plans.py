"""What Think decides with a model, and how far Act has come with it."""

from typing import Literal

from attrs import frozen
from pydantic import Field

from turnchart.flows._kitchen.understanding import Answer

CALLS_IN_A_STEP = 3
EMPTY_READS_IN_A_STEP = 2
SCHEMA_REQUESTS_IN_A_STEP = 2


class Step(Answer):
    description: str
    step_type: Literal["read", "analyze", "generate", "write"]
    subdomain: str
    group: int = 0


class Plan(Answer):
    decision: Literal["plan_direct", "propose", "clarify"]
    goal: str = ""
    steps: list[Step] = Field(default_factory=list)
    proposal_message: str = ""
    clarification_questions: list[str] = Field(default_factory=list)


@frozen
class Tally:
    """What one step has used up."""

    calls: int = 0
    empty_reads: tuple[str, ...] = ()
    """The table of each read that found nothing."""
    schema_requests: int = 0
    ending: Literal["complete", "stopped"] | None = None

    @property
    def is_spent(self) -> bool:
        is_fruitless = any(self.empty_reads.count(table) >= EMPTY_READS_IN_A_STEP for table in self.empty_reads)
        return self.calls >= CALLS_IN_A_STEP or is_fruitless
