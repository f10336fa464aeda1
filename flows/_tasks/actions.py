"""The actions of tasks. Their classes are made for each chart, so that their schemas name its tasks and slots."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema

from turnchart.engine import Action
from turnchart.engine.limits import MAX_TEXT
from turnchart.flows._tasks.plan import Plan
from turnchart.flows._tasks.stack import DEEPEST
from turnchart.flows.values import Choice


def actions_of(plans: Mapping[str, Plan]) -> list[type[Action]]:
    """Each class's docstring is what a language model is told of it."""

    def is_task(name: str) -> str:
        if name not in plans:
            raise ValueError(f"there is no task called {name[:60]!r}")
        return name

    menu = "; ".join(f"{name}: {plan.task.description}" for name, plan in plans.items())
    slots = _slot_schemas(plans)
    name: Any = Annotated[
        str, AfterValidator(is_task), WithJsonSchema({"type": "string", "enum": [*plans], "description": menu})
    ]
    given: Any = Annotated[
        dict[str, Any], WithJsonSchema({"type": "object", "properties": slots, "additionalProperties": False})
    ]
    sentence: Any = SkipJsonSchema[Annotated[str, Field(max_length=MAX_TEXT)]]

    class Request(BaseModel):
        model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

        task: name
        values: given = {}
        text: sentence = ""

        @model_validator(mode="after")
        def _has_these_slots(self) -> Self:
            for slot, value in self.values.items():
                if value is not None and slot not in plans[self.task].slots:
                    raise ValueError(f"the task {self.task!r} has no slot called {slot[:60]!r}")
            return self

    class StartTask(Action, Request):
        """The person asks for a task. Give only the values that they state, in their own words."""

    class StartTasks(Action):
        """The person asks for several tasks at once, which are done in this order."""

        requests: list[Request] = Field(min_length=1, max_length=DEEPEST)

    class ClarifyTask(Action):
        """The person asks for one of these tasks, and it is not clear which."""

        tasks: list[name] = Field(min_length=2, max_length=4)
        text: sentence = ""

    class CancelTask(Action):
        """The person no longer wants this task, which they asked for earlier."""

        task: name

    class SetSlots(Action):
        """The person answers the question, or corrects a value. Give only what they state, in their own words."""

        values: given = {}  # noqa: RUF012
        text: sentence = ""

    class ChangeSlot(Action):
        """The person wants to change this value, and does not yet say to what."""

        slot: Annotated[str, WithJsonSchema({"type": "string", "enum": [*slots]})]

    class ClearSlot(Action):
        """The person wants this optional value left out."""

        slot: Annotated[str, WithJsonSchema({"type": "string", "enum": [*slots]})]

    actions: list[type[Action]] = [StartTask, StartTasks, ClarifyTask, CancelTask]
    actions += [SetSlots, ChangeSlot] if slots else []
    return [*actions, ClearSlot] if any(plan.optional for plan in plans.values()) else actions


def _slot_schemas(plans: Mapping[str, Plan]) -> dict[str, dict[str, Any]]:
    """A model is not told the date or each kind's JSON form. It passes words on, and the kind reads them."""
    uses: dict[str, list[str]] = {}
    for plan in plans.values():
        for slot in plan.slots.values():
            options = f" One of: {', '.join(map(str, slot.kind.options))}." if isinstance(slot.kind, Choice) else ""
            uses.setdefault(slot.name, []).append(f"In {plan.name}: {slot.description or slot.question}{options}")
    kinds = ["string", "number", "boolean", "null"]
    return {name: {"type": kinds, "description": " ".join(each)} for name, each in uses.items()}
