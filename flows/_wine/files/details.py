"""A wine's enrichment, as our own exports carry it."""

import math

import cattrs

from turnchart.engine import InputError
from turnchart.engine.text import tidy
from turnchart.flows._wine.values import Enrichment
from turnchart.flows.parts.files import parse_json

# cattrs would otherwise turn anything at all into text, and a text into a list of its letters.
_strict = cattrs.Converter()


def read_details(text: str) -> Enrichment:
    value = parse_json(text)
    try:
        if not isinstance(value, dict) or isinstance(value.get("sources"), str):
            raise InputError("That is not an enrichment as turnchart exports it.")
        return _strict.structure(value | {"cached": False}, Enrichment)
    except cattrs.BaseValidationError as error:
        raise InputError(
            f"That is not an enrichment as turnchart exports it: {cattrs.transform_error(error)[0]}."
        ) from error


@_strict.register_structure_hook
def _text(value: object, _: type) -> str:
    if not isinstance(value, str):
        raise TypeError
    return tidy(str(value))


@_strict.register_structure_hook
def _finite(value: str | int, _: type) -> float:
    if not math.isfinite(float(value)):
        raise ValueError
    return float(value)
