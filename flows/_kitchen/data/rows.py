"""What a row of each table may hold. Files, rules and models all cross this one border."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from turnchart.engine import InputError
from turnchart.engine.text import quoted, tidy
from turnchart.flows._kitchen import subdomains
from turnchart.flows._kitchen.amounts import refuse_ambiguous
from turnchart.flows.parts import read_date
from turnchart.flows.parts.files import Number

Row = dict[str, Any]


def _day(value: object) -> str:
    if not isinstance(value, str) or not re.search(r"\d{4}", value):
        raise ValueError("it needs a date with its year, such as 2025-03-31")
    try:
        return read_date(value, date.max).isoformat()
    except InputError as error:
        raise ValueError(str(error).removesuffix(".")) from None


def _moment(value: object) -> str:
    try:
        return datetime.fromisoformat(value).isoformat() if isinstance(value, str) and ":" in value else _day(value)
    except ValueError:
        return _day(value)


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it needs a number")
    if isinstance(value, str) and not isinstance(value, Number):
        try:
            refuse_ambiguous(value)
        except InputError as error:
            raise ValueError(str(error).removesuffix(".")) from None
    is_fraction = isinstance(value, str) and re.fullmatch(r"(?:\d{1,6} )?\d{1,3}/[1-9]\d{0,2}", value)
    return float(sum(map(Fraction, str(value).split()))) if is_fraction else value


def _split_at(separator: str) -> BeforeValidator:
    def split(value: object) -> object:
        parts = re.split(separator, value) if isinstance(value, str) else value
        if not isinstance(parts, list):
            return parts
        return [tidied for part in parts if (tidied := tidy(part) if isinstance(part, str) else part) != ""]

    return BeforeValidator(split)


_lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Name = Annotated[str, Field(max_length=255)]
Prose = Annotated[str, Field(max_length=10_000)]
Day = Annotated[str, BeforeValidator(_day), Field(description="YYYY-MM-DD")]
Quantity = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False), BeforeValidator(_number)]
Count = Annotated[int, Field(ge=0, le=1_000_000), BeforeValidator(_number)]
Names = Annotated[list[Name], _split_at(r"[,;\n]")]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        tidied = {name: tidy(value) if type(value) is str else value for name, value in given.items()}
        return {name: value for name, value in tidied.items() if value not in (None, "")}


class Stock(Record):
    name: Name
    quantity: Quantity
    unit: Name
    location: Annotated[Literal["pantry", "fridge", "freezer", "counter", "cabinet"], _lower] | None = None
    expiry_date: Day | None = None
    notes: Prose | None = None


class Recipe(Record):
    name: Name
    instructions: Annotated[list[Prose], _split_at(r"\n")]
    description: Prose | None = None
    cuisine: Name | None = None
    difficulty: Annotated[Literal["easy", "medium", "hard"], _lower] | None = None
    prep_time_minutes: Count | None = None
    cook_time_minutes: Count | None = None
    servings: Count | None = None
    tags: Names = []
    source_url: Prose | None = None
    parent_recipe_id: Name | None = None


class Ingredient(Record):
    name: Name
    quantity: Quantity | None = None
    unit: Name | None = None
    notes: Prose | None = None
    is_optional: bool = False


class RecipeIngredient(Ingredient):
    recipe_id: Name


class Purchase(Record):
    name: Name
    quantity: Quantity | None = None
    unit: Name | None = None
    category: Name | None = None
    is_purchased: bool = False
    source: Name | None = None
    notes: Prose | None = None


class Meal(Record):
    date: Day
    meal_type: Annotated[Literal["breakfast", "lunch", "dinner", "snack", "other"], _lower]
    recipe_id: Name | None = None
    servings: Count | None = None
    notes: Prose | None = None


class Task(Record):
    title: Name
    due_date: Day | None = None
    category: Annotated[Literal["prep", "shopping", "cleanup", "other"], _lower] | None = None
    completed: bool = False
    recipe_id: Name | None = None
    meal_plan_id: Name | None = None


class Preferences(Record):
    dietary_restrictions: Names = []
    allergies: Names = []
    disliked_ingredients: Names = []
    favorite_cuisines: Names = []
    available_equipment: Names = []
    nutrition_goals: Names = []
    cooking_skill_level: Annotated[Literal["beginner", "intermediate", "advanced"], _lower] | None = None
    household_adults: Count | None = Field(None, validation_alias=AliasChoices("household_adults", "adults"))
    household_kids: Count | None = Field(None, validation_alias=AliasChoices("household_kids", "kids"))
    household_babies: Count | None = Field(None, validation_alias=AliasChoices("household_babies", "babies"))


class Cooked(Record):
    recipe_id: Name | None = None
    cooked_at: Annotated[str, BeforeValidator(_moment)] | None = None
    servings: Count | None = None
    rating: Annotated[int, Field(ge=1, le=5), BeforeValidator(_number)] | None = None
    notes: Prose | None = None
    from_meal_plan_id: Name | None = None


RECORDS: dict[str, type[Record]] = {
    subdomains.INVENTORY: Stock,
    subdomains.RECIPES: Recipe,
    subdomains.INGREDIENTS: RecipeIngredient,
    subdomains.SHOPPING: Purchase,
    subdomains.MEALS: Meal,
    subdomains.TASKS: Task,
    subdomains.PREFERENCES: Preferences,
    subdomains.HISTORY: Cooked,
}


def checked(table: str, values: Mapping[str, Any]) -> Row:
    """A whole row but for its id. Raises InputError, naming the column."""
    try:
        return RECORDS[table].model_validate(values).model_dump()
    except ValidationError as error:
        # A misspelt column also makes the real one missing, and is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        column = quoted(str(problem["loc"][0]))
        if problem["type"] == "extra_forbidden":
            known = ", ".join(RECORDS[table].model_fields)
            raise InputError(f"There is no column {column}. The columns are {known}.") from None
        if problem["type"] == "missing":
            raise InputError(f"It needs a value for {column}.") from None
        cause = problem["msg"].removeprefix("Value error, ")
        raise InputError(
            f"{column} cannot be {quoted(str(problem['input']))}: {cause[0].lower()}{cause[1:]}."
        ) from None
