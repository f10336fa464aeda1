"""A form step. A page submits it whole; in a plain chat it asks for one field at a time."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from attrs import frozen

from turnchart.engine import Action, Failed, InputError, Reading, Refusal, Secrets, Turn
from turnchart.flows.parts._command_words import read_command
from turnchart.flows.parts._field import Field, Values, as_text, checked, loaded, options, raised, secret_of, shown
from turnchart.flows.parts._form_answers import Answers, read_answers
from turnchart.flows.parts._invalid import InvalidValue
from turnchart.flows.parts._secret import MASK, without_mentions

__all__ = ["Field", "FillField", "Form", "Values"]

_ASKING = "form.asking"
_AHEAD = "form.ahead"  # the fields that were answered before their turn came
_PROBLEM = "{label}: {cause}"

_Problems = list[tuple[Field, InputError]]


class FillField(Action):
    """Answers the field that a form is asking for, and any others that the text mentions."""

    text: str


@frozen
class _Filled:
    values: Values
    texts: Mapping[str, str | None]
    """Those of the message's answers that were good."""
    problems: _Problems
    answered: Collection[str]
    following: Field | None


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

    def parsed(self, turn: Turn) -> dict[str, Any]:
        """The values of this step, each as its kind has it: a `date`, an `int`, an `Amount`."""
        values = self.values(turn)
        filled = (field for field in self.fields if field.name in values)
        return {
            f.name: loaded(f, values[f.name]) if f.kind and not (f.read or f.secret) else values[f.name] for f in filled
        }

    def clear(self, turn: Turn) -> Turn:
        return self._ask(turn.note(self.name, None), None)

    def preset(self, turn: Turn, values: Values) -> Turn:
        """Store values that are known already, as text that needs no check."""
        return turn.note(self.name, {**self.values(turn), **values} or None)

    def prompt(self, turn: Turn) -> Turn:
        values = {name: MASK if Secrets.is_reference(it) else it for name, it in self.values(turn).items()}
        asking = self._asking(turn)
        return turn.say(
            f"{self.name}.{asking.name}",
            "form",
            form_type=self.name,
            step=self.step,
            form_data=values,
            submit=self.submit,
            fields=[
                {"name": f.name, "label": turn.translate(f.label), "required": f.required, "default": f.default}
                | {"choices": options(f)}
                | ({"secret": True} if f.secret else {})
                for f in self.fields
            ],
            field=asking.name,
            default=values.get(asking.name, asking.default),
        )

    def read(self, turn: Turn, text: str) -> Reading:
        """Typed text answers the field on screen, and any others that it mentions. The last answer submits the step."""
        answers, command = self._answers(turn, text), read_command(text)
        if command and (answers.guessed or not answers.texts):
            if command == "go_back":
                return "go_back" if self._has_previous(turn) else Refusal("This is the first question.")
            if command != "help":
                return None
        filled = self._fill(turn, answers)
        if not filled.texts:
            return Refusal(_PROBLEM, _complaint(*filled.problems[0])) if filled.problems else None
        texts = {name: it for name, it in filled.texts.items() if not Secrets.is_reference(it)}
        return {"type": "fill_field", "text": text} if filled.following else {"type": self.submit, **texts}

    def fill(self, turn: Turn) -> Turn:
        asking = self._asking(turn)
        filled = self._fill(turn, self._answers(turn, turn.event.text))
        others = (field for field in self.fields if field is not asking and field.name in filled.texts)
        if noted := [shown(turn, field, filled.values[field.name]) for field in others if field.name in filled.values]:
            turn = turn.say("Noted: {values}.", values=noted)
        turn = _complain(turn, filled.problems)
        if not filled.texts:
            return turn.ask_again()
        return self._ask(turn.note(self.name, filled.values), filled.following or asking, filled.answered).ask_anew()

    def is_valid(self, turn: Turn) -> bool:
        """Whether the form's action, laid over the stored values, leaves every field good."""
        return not self._submitted(turn)[1]

    def save(self, turn: Turn) -> Turn:
        """Store the good values of the form's action. Outside the form's own step, guard this with `is_valid`."""
        return self._ask(turn.note(self.name, self._submitted(turn)[0]), None)

    def explain(self, turn: Turn) -> Turn:
        """Keep the good values, say what is wrong with the rest, and ask for the first of those."""
        values, problems = self._submitted(turn)
        good = self._given(turn).difference(field.name for field, _ in problems)
        return self._ask(_complain(turn, problems).note(self.name, values), problems[0][0], good).ask_again()

    def _begin(self, turn: Turn) -> Turn:
        """Pass over what was given at the start. A form that was complete is being revised, so it asks for all."""
        if any(field.secret for field in self.fields):
            turn = self._renew_secrets(turn)
        values = self.values(turn)
        if _ASKING in turn.notes or not values:
            return turn
        given = self._given(turn) & values.keys()
        needed = (field for field in self.fields if field.required or field.default is not None)
        if (
            not given
            and not hasattr(turn.event, self.fields[0].name)
            and any(f.name not in values and f.when(values) for f in needed)
        ):
            given = {field.name for field in self.fields} & values.keys()
        first = self._next(self.fields, given, values)
        return self._ask(turn, first, given) if given and first else turn

    def _renew_secrets(self, turn: Turn) -> Turn:
        """None outlasts its visit. After an effect that lacked one, nothing else is asked for again."""
        fields = [field for field in self.fields if field.secret]
        values = {name: it for name, it in self.values(turn).items() if all(name != f.name for f in fields)}
        values |= {name: it for name, it in self._taken(turn).items() if isinstance(it, str)}
        turn = turn.note(self.name, values or None)
        first = self._next(fields, (), values)
        if first and isinstance(turn.event, Failed) and turn.event.lost:
            return self._ask(turn, first, [field.name for field in self.fields if not field.secret])
        return turn

    def _leave(self, turn: Turn) -> Turn:
        if getattr(turn.event, "type", None) not in ("cancel", "start_over"):
            return turn
        return turn.note(
            self.name, {n: it for n, it in self.values(turn).items() if not Secrets.is_reference(it)} or None
        )

    def _taken(self, turn: Turn) -> dict[str, str | Refusal]:
        """What this step's action gave to the secret fields. Nothing else can fill them."""
        keys = {field.name: secret_of(self.name, field, {}, turn).key for field in self.fields if field.secret}
        return {name: turn.secrets[key] for name, key in keys.items() if key in turn.secrets}

    def _has_previous(self, turn: Turn) -> bool:
        return self._previous(turn) is not None

    def _go_back(self, turn: Turn) -> Turn:
        return self._ask(turn, self._previous(turn), turn.notes.get(_AHEAD, ())).ask_anew()

    def _previous(self, turn: Turn) -> Field | None:
        return self._next(self.fields[: self.fields.index(self._asking(turn))][::-1], (), self.values(turn))

    def _asking(self, turn: Turn) -> Field:
        return next((field for field in self.fields if field.name == turn.notes.get(_ASKING)), self.fields[0])

    def _ask(self, turn: Turn, field: Field | None, answered: Collection[str] = ()) -> Turn:
        later = self.fields[self.fields.index(field) + 1 :] if field else ()
        ahead = [one.name for one in later if one.name in answered]
        return turn.note(_ASKING, field and field.name).note(_AHEAD, ahead or None)

    def _next(self, fields: Sequence[Field], answered: Collection[str], values: Values) -> Field | None:
        return next(
            (field for field in fields if field.ask and field.name not in answered and field.when(values)), None
        )

    def _given(self, turn: Turn) -> set[str]:
        given = {field.name for field in self.fields if getattr(turn.event, field.name, None) not in (None, "")}
        return given | self._taken(turn).keys()

    def _answers(self, turn: Turn, text: str) -> Answers:
        asking, values = self._asking(turn), self.values(turn)
        if MASK not in text:
            return read_answers(self.fields, asking, text, values, turn)
        text = without_mentions([secret_of(self.name, f, values, turn) for f in self.fields if f.secret], text)
        rest = read_answers(self.fields, asking, text, values, turn) if text else Answers({})
        taken = self._taken(turn)
        texts = {name: it for name, it in taken.items() if isinstance(it, str)}
        problems = [(f, raised(it)) for f in self.fields if isinstance(it := taken.get(f.name), Refusal)]
        return Answers({**rest.texts, **texts}, [*problems, *rest.problems], rest.guessed)

    def _fill(self, turn: Turn, answers: Answers) -> _Filled:
        values = before = self.values(turn)
        texts, problems = {}, list(answers.problems)
        for field in self.fields:
            if field.name in answers.texts:
                try:
                    values = _answer(field, answers.texts[field.name], values, turn)
                    texts[field.name] = answers.texts[field.name]
                except InputError as error:
                    problems.append((field, error))
        changed = {name for name in values if values[name] != before.get(name)}
        answered = {*turn.notes.get(_AHEAD, ()), *texts, *changed} - {field.name for field, _ in problems}
        place = self.fields.index(self._asking(turn))
        # An earlier field is asked again if its correction was bad, and then those between are not.
        wrong = [field for field, _ in problems if self.fields.index(field) < place]
        answered |= {field.name for field in self.fields[:place] if field not in wrong}
        return _Filled(values, texts, problems, answered, self._next(self.fields, answered, values))

    def _submitted(self, turn: Turn) -> tuple[Values, _Problems]:
        values, problems, taken = self.values(turn), list[tuple[Field, InputError]](), self._taken(turn)
        for field in self.fields:
            given = taken.get(field.name, getattr(turn.event, field.name, None))
            try:
                if isinstance(given, Refusal):
                    raise raised(given)
                values = _answer(field, None if given is None else as_text(given), values, turn)
            except InputError as error:
                problems.append((field, error))
        if not problems:
            unwanted = {field.name for field in self.fields if not field.when(values)}
            values = {name: value for name, value in values.items() if name not in unwanted}
        return values, problems


def _answer(field: Field, text: str | None, values: Values, turn: Turn) -> Values:
    """None keeps the field as it is, and "" empties it."""
    if field.secret and text:
        if text not in turn.secrets.values():  # A model chose it, or a reader of the chart's own.
            return _answer(field, None, values, turn)
        return {**values, field.name: text}
    if text is not None and text.strip():
        return {**values, **checked(field, text.strip(), values, turn)}
    if text is None and field.name in values:
        return values
    others = {name: value for name, value in values.items() if name != field.name}
    if not field.when(values):
        return others
    if field.default is not None:
        return {
            **others,
            **(checked(field, field.default, values, turn) if field.kind else {field.name: field.default}),
        }
    if field.required:
        raise InputError("This one is needed.")
    return others


def _complaint(field: Field, error: InputError) -> dict[str, Any]:
    """The wording may reword `label` and `cause`; or `cause_key`, if the cause has parameters of its own."""
    params = error.refusal.params if isinstance(error, InvalidValue) else {}
    template = {"cause_key": error.refusal.key} if isinstance(error, InvalidValue) and params else {}
    return {**params, **template, "label": field.label, "cause": str(error)}


def _complain(turn: Turn, problems: _Problems) -> Turn:
    for problem in problems:
        turn = turn.say(_PROBLEM, variant="warning", **_complaint(*problem))
    return turn
