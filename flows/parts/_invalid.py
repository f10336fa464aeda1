"""The error for a value that cannot be used."""

from typing import Any

from turnchart.engine import InputError, Refusal


class InvalidValue(InputError):  # noqa: N818
    """Its sentence is a template with parameters, so that a chart's wording can reword or translate it."""

    def __init__(self, template: str, /, **params: Any) -> None:
        super().__init__(template.format_map(params) if params else template)
        self.refusal = Refusal(template, params)


def refusal_of(error: InputError) -> Refusal:
    return error.refusal if isinstance(error, InvalidValue) else Refusal(str(error))
