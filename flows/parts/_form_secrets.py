"""Taking a form's secrets out of an action, before anything is recorded."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from turnchart.engine import Refusal, Secrets, Turn
from turnchart.flows.parts._command_words import read_command
from turnchart.flows.parts._field import Field, secret_of
from turnchart.flows.parts._form_answers import is_a_pass
from turnchart.flows.parts._secret import MASK, as_typed, mentions, strays, without_frame
from turnchart.flows.values import read_values

if TYPE_CHECKING:
    from turnchart.flows.parts._form import Form

Keep = Callable[[str, str | Refusal], None]


def secrets_of(form: "Form") -> Secrets | None:
    fields = [field for field in form.fields if field.secret]

    def held(turn: Turn) -> list[str]:
        return [form.values(turn)[field.name] for field in fields if field.name in form.values(turn)]

    def conceal(turn: Turn, action: Mapping[str, Any], keep: Keep, here: bool) -> Mapping[str, Any]:
        secrets = {field.name: secret_of(form.name, field, form.values(turn), turn) for field in fields}
        for name in secrets.keys() & action.keys():  # Also in an action that opens the form.
            if action[name] not in (None, "", MASK):
                keep(secrets[name].key, secrets[name].checked(as_typed(action[name]), turn.today))
        action = {name: it for name, it in action.items() if name not in secrets}
        if not isinstance(action.get("text"), str) or action["text"] == MASK:
            return action
        text: str = action["text"]
        if here and (asking := form._asking(turn)).secret:
            if (aside := _aside(asking, text, turn)) is None:
                keep(secrets[asking.name].key, secrets[asking.name].answered(text, turn.today))
            return {**action, "text": aside or MASK}
        text, found = mentions(list(secrets.values()), text, turn.today)
        for secret, value in found:
            keep(secret.key, value)
        if here:
            text = strays(text, lambda masked: _heard(form, turn, masked) != _heard(form, turn, text))
        elif held(turn) and without_frame(text) != text:  # A correction, such as "no, it's 4321".
            text = strays(text)
        return {**action, "text": text}

    return Secrets(conceal, lambda turn: form._asking(turn).secret, held) if fields else None


def _aside(asking: Field, text: str, turn: Turn) -> str | None:
    """Words that are safe to record in place of a text that is no answer."""
    if read_command(text) or is_a_pass(text):
        return text
    aside = read_values(text, [asking._slot], today=turn.today, asked=asking.name).aside
    return {"help": "what do you mean?", "skip": "skip"}.get(aside or "")


def _heard(form: "Form", turn: Turn, text: str) -> object:
    answers = form._answers(turn, text)
    return answers.texts, [(field.name, str(error)) for field, error in answers.problems]
