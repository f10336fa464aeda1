"""The types of the values that come from outside, shared by the tools' arguments and the import."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, StringConstraints
from pydantic.alias_generators import to_camel

from turnchart.flows._sld.library import materials

_LARGEST_VIEW = 10_000


class Fields(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


def _small(view: dict[str, JsonValue]) -> dict[str, JsonValue]:
    if len(json.dumps(view, allow_nan=False, ensure_ascii=False).encode()) > _LARGEST_VIEW:
        raise ValueError(f"a view state holds at most {_LARGEST_VIEW:,} bytes")
    return view


_NUMBER = BeforeValidator(_no_boolean)

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9), _NUMBER]
Extent = Annotated[float, Field(ge=1, le=100_000), _NUMBER]
Degrees = Annotated[float, Field(ge=-3600, le=3600), _NUMBER]
Metres = Annotated[float, Field(ge=0, le=100_000), _NUMBER]
Index = Annotated[int, _NUMBER]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Line = Annotated[str, StringConstraints(max_length=200)]
Values = Annotated[dict[Line, Annotated[str, StringConstraints(max_length=2000)]], Field(max_length=40)]
Accessories = Annotated[
    list[Values], Field(max_length=40), BeforeValidator(lambda v: [v] if isinstance(v, dict) else v)
]
Laying = Line | Values
Material = Annotated[materials.Material, BeforeValidator(lambda v: v.strip().title() if isinstance(v, str) else v)]
View = Annotated[dict[str, JsonValue], AfterValidator(_small)]
