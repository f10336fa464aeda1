"""What a page, or a sentence that is matched by its meaning, can ask of the kitchen."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from turnchart.engine import Action, Intent

EXAMPLES = {
    "show my shopping list": ("what do we have to pick up at the store", "what groceries are still needed"),
    "show my pantry": ("what food is there in the house", "what supplies have we got"),
    "show my recipes": ("which dishes have I saved", "what is in my cookbook"),
    "show my meal plan": ("what are we eating this week", "which meals are lined up"),
    "what is expiring soon?": ("is any food about to spoil", "what needs eating first"),
    "what can I cook?": ("I'm hungry, any dinner ideas", "what could I rustle up from my ingredients"),
    "add a recipe": ("write down one of my dishes", "let me teach you how I make something", "take down my own recipe"),
}
"""Requests that the rules read, each with other ways to say it. None changes anything by itself."""


class Ask(Action):
    """The person means one of these requests."""

    request: Annotated[str, Field(max_length=100)]

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.request not in EXAMPLES:
            raise ValueError("there is no such request")
        return self


class EditRow(Action):
    """One change to one row, which is named by the id that it has in an export."""

    table: Literal["inventory", "shopping_list", "tasks"]
    row: Annotated[str, Field(max_length=255)]
    done: bool | None = None
    quantity: Annotated[float, Field(ge=0, le=1e9)] | None = None
    location: Literal["pantry", "fridge", "freezer", "counter", "cabinet"] | None = None
    remove: bool = False

    @model_validator(mode="after")
    def _is_one_change(self) -> Self:
        given = {name for name in ("done", "quantity", "location") if getattr(self, name) is not None}
        if len(given) + self.remove != 1:
            raise ValueError("give one of done, quantity, location and remove")
        if not given <= _EDITS[self.table]:
            raise ValueError(f"a row of {self.table} has no {given.pop()}")
        return self


_EDITS = {"inventory": {"quantity", "location"}, "shopping_list": {"done", "quantity", "location"}, "tasks": {"done"}}

INTENTS = [
    Intent(request.capitalize().replace(" i ", " I "), {"type": "ask", "request": request}, (request, *examples))
    for request, examples in EXAMPLES.items()
]
