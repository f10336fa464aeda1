"""A form step. A page submits it whole; in a plain chat it asks for one field at a time."""

from collections.abc import Callable, Mapping
from decimal import Decimal

from attrs import frozen

from turnchart.engine import Action, InputError, Reading, Refusal, Turn
from turnchart.engine.text import fold

Values = Mapping[str, str]
_ASKING = "form.asking"
_PROBLEM = "{label}: {cause}"
_KEEP = {"skip", "next", "default", "same", "keep"}
_EMPTY = {"", "none", "nothing", "unknown", "n a", "dont know", "i dont know", "not sure", "no", "no idea"}


class FillField(Action):
    """Answers the one field that a form is asking for."""

    text: str


@frozen
class Field:
    """One answer of a form, stored as text. `label` names it on a page and in a complaint.

    - `read(text, values, turn)` gives the value to store, or values for several fields, or raises InputError with the
      cause. Without it, the text must be one of `choices`, if there are any.
    - `choices` are also what a page lists. `when(values)` says whether the field is wanted, given the others.
    """

    name: str
    label: str
    read: Callable[[str, Values, Turn], str | Values] | None = None
    required: bool = False
    default: str | None = None
    choices: tuple[str, ...] = ()
    when: Callable[[Values], object] = lambda values: True


@frozen
class Form:
    """The steps of one form share its `name`, and so its values. The wording asks for a field by `<name>.<field>`."""

    name: str
    fields: tuple[Field, ...]
    submit: str
    """The action that carries the whole step. Its class has an optional field for each of `fields`."""
    step: int = 1

    def values(self, turn: Turn) -> Values:
        values: Values = turn.notes.get(self.name, {})
        return values

    def clear(self, turn: Turn) -> Turn:
        return turn.note(self.name, None).note(_ASKING, None)

    def prompt(self, turn: Turn) -> Turn:
        values, asking = self.values(turn), self._asking(turn)
        return turn.say(
            f"{self.name}.{asking.name}",
            "form",
            form_type=self.name,
            step=self.step,
            form_data=values,
            submit=self.submit,
            fields=[
                {"name": f.name, "label": f.label, "required": f.required, "default": f.default, "choices": f.choices}
                for f in self.fields
            ],
            field=asking.name,
            default=values.get(asking.name, asking.default),
        )

    def read(self, turn: Turn, text: str) -> Reading:
        """Typed text answers the field on screen. The answer to the last one submits the step."""
        asking = self._asking(turn)
        try:
            _, following = self._fill(turn, text)
        except InputError as error:
            return Refusal(_PROBLEM, {"label": asking.label, "cause": str(error)})
        if following:
            return {"type": "fill_field", "text": text}
        return {"type": self.submit, asking.name: _as_submitted(asking, text)}

    def fill(self, turn: Turn) -> Turn:
        asking = self._asking(turn)
        try:
            values, following = self._fill(turn, turn.event.text)
        except InputError as error:
            return _complain(turn, asking, error).ask_again()
        return turn.note(self.name, values).note(_ASKING, (following or asking).name).ask_anew()

    def is_valid(self, turn: Turn) -> bool:
        """Whether the form's action, laid over the stored values, leaves every field good."""
        return not self._submitted(turn)[1]

    def save(self, turn: Turn) -> Turn:
        """Store the good values of the form's action. Outside the form's own step, guard this with `is_valid`."""
        return turn.note(self.name, self._submitted(turn)[0]).note(_ASKING, None)

    def explain(self, turn: Turn) -> Turn:
        """Keep the good values, say what is wrong with the rest, and ask for the first of those."""
        values, problems = self._submitted(turn)
        for field, error in problems:
            turn = _complain(turn, field, error)
        return turn.note(self.name, values).note(_ASKING, problems[0][0].name).ask_again()

    def _asking(self, turn: Turn) -> Field:
        return next((field for field in self.fields if field.name == turn.notes.get(_ASKING)), self.fields[0])

    def _fill(self, turn: Turn, text: str) -> tuple[Values, Field | None]:
        asking, before = self._asking(turn), self.values(turn)
        values = _answer(asking, _as_submitted(asking, text), before, turn)
        later = self.fields[self.fields.index(asking) + 1 :]
        unanswered = (field for field in later if values.get(field.name) == before.get(field.name))
        return values, next((field for field in unanswered if field.when(values)), None)

    def _submitted(self, turn: Turn) -> tuple[Values, list[tuple[Field, InputError]]]:
        values, problems = self.values(turn), []
        for field in self.fields:
            given = getattr(turn.event, field.name)
            text = given if isinstance(given, str | None) else format(Decimal(str(given)), "f")
            try:
                values = _answer(field, text, values, turn)
            except InputError as error:
                problems.append((field, error))
        if not problems:
            unwanted = {field.name for field in self.fields if not field.when(values)}
            values = {name: value for name, value in values.items() if name not in unwanted}
        return values, problems


def _chosen(field: Field, text: str) -> str | None:
    typed = "".join(text.casefold().split())
    return next((choice for choice in field.choices if "".join(choice.casefold().split()) == typed), None)


def _read_plainly(field: Field, text: str) -> str:
    value = _chosen(field, text) if field.choices else " ".join(text.split())
    if value is None:
        raise InputError(f"Choose one of {', '.join(field.choices)}.")
    return value


def _as_submitted(field: Field, text: str) -> str | None:
    """None keeps the field as it is, and "" empties it. A choice such as "No" means itself."""
    if _chosen(field, text):
        return text
    folded = fold(text[:50]) or text.strip(" -")
    return None if folded in _KEEP else "" if folded in _EMPTY else text


def _answer(field: Field, text: str | None, values: Values, turn: Turn) -> Values:
    if text is not None and text.strip():
        read = field.read(text.strip(), values, turn) if field.read else _read_plainly(field, text)
        return {**values, **({field.name: read} if isinstance(read, str) else read)}
    if text is None and field.name in values:
        return values
    others = {name: value for name, value in values.items() if name != field.name}
    if not field.when(values):
        return others
    if field.default is not None:
        return {**others, field.name: field.default}
    if field.required:
        raise InputError("This one is needed.")
    return others


def _complain(turn: Turn, field: Field, error: InputError) -> Turn:
    return turn.say(_PROBLEM, variant="warning", label=field.label, cause=str(error))
