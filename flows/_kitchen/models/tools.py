"""The tools of Act, and which of them each type of step may use."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from turnchart.engine.models import Tool
from turnchart.flows._kitchen.data.rows import Ingredient, Recipe
from turnchart.flows._kitchen.data.shelves import READ_LIMIT

TableName = Literal[
    "inventory", "recipes", "recipe_ingredients", "shopping_list", "meal_plans", "tasks", "preferences", "cooking_log"
]
Operator = Literal["=", "!=", "<", "<=", ">", ">=", "in", "not_in", "ilike", "contains", "is_null", "is_not_null"]
Scalar = str | bool | float


class Arguments(BaseModel):
    # A misspelt "filters" must be an error, and not a call with none.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=10_000, defer_build=True)


class Filter(Arguments):
    field: str
    op: Operator
    value: Scalar | list[Scalar] | None = None


class OnTable(Arguments):
    table: TableName


class Read(OnTable):
    filters: list[Filter] = Field([], max_length=20, description="All must hold.")
    or_filters: list[Filter] = Field([], max_length=20, description="One must hold.")
    columns: list[str] = []
    limit: int = Field(READ_LIMIT, ge=1, le=READ_LIMIT)
    order_by: str | None = None
    order_dir: Literal["asc", "desc"] = "asc"


class Create(OnTable):
    data: dict[str, Any] | list[dict[str, Any]]


class Delete(OnTable):
    filters: list[Filter] = Field([], max_length=20)


class Update(Delete):
    data: dict[str, Any] = Field(min_length=1)


class Draft(Recipe):
    ingredients: list[Ingredient] = Field(min_length=1, max_length=60)
    revises: str | None = Field(None, description="The ref of the draft that this one replaces.")


class Ref(Arguments):
    ref: str


class StepNumber(Arguments):
    step: int = Field(ge=1)


class Summary(Arguments):
    summary: str = ""


class Question(Arguments):
    question: str


class Failure(Arguments):
    details: str = ""


class Block(Failure):
    reason: Literal["INSUFFICIENT_INFO", "PLAN_INVALID", "TOOL_FAILURE"]


_ALWAYS = (
    Tool("db_read", "Read rows of one table.", Read),
    Tool("request_schema", "Get the columns of a table.", OnTable),
    Tool("retrieve_step", "Get all that an earlier step of this plan found.", StepNumber),
    Tool("retrieve_archive", "Get the whole of a row or a draft from earlier in the conversation.", Ref),
    Tool("step_complete", "End this step.", Summary),
    Tool("ask_user", "Stop the plan, and ask the user a question.", Question),
    Tool("blocked", "Stop the plan, because this step cannot be done.", Block),
    Tool("fail", "Stop the plan, because it went wrong.", Failure),
)
TOOLS = {
    "read": _ALWAYS,
    "analyze": _ALWAYS,
    "generate": (Tool("draft_recipe", "Show the user a recipe, without saving it.", Draft), *_ALWAYS),
    "write": (
        Tool("db_create", "Add one row, or a list of rows.", Create),
        Tool("db_update", "Change columns of the rows that the filters match.", Update),
        Tool("db_delete", "Delete the rows that a filter on id names.", Delete),
        Tool("save_draft", "Save a drafted recipe.", Ref),
        *_ALWAYS,
    ),
}
