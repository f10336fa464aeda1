"""The service for `ReadText`: a model chooses among the actions that are legal now, or chooses none."""

import json
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from turnchart.engine._chart.effects import Offer, ReadText
from turnchart.engine._services import Call
from turnchart.engine.models._gateway import Gateway
from turnchart.engine.models._prompt import Prompt
from turnchart.engine.models._shapes import Shape

Action = dict[str, Any]

_INSTRUCTIONS = """\
An assistant showed a person `question`, and the person typed `text`. `actions` lists all that they can do here.
Choose the action that the text clearly asks for, and fill its fields from the text alone.
If the text is unsure, declines an action, only asks about one, or means something else, the action is null.
A wrong action is worse than none."""


@frozen
class TextReader:
    gateway: Gateway

    def __call__(self, effect: ReadText, call: Call) -> Action | None:
        if not effect.offers:
            return None
        # A meaning may quote the user's own data, such as an option's title, so it is data too.
        actions = [{"type": offer.type, "meaning": offer.meaning} for offer in effect.offers]
        data = {"question": effect.question, "actions": actions, "text": effect.text}
        prompt = Prompt(_INSTRUCTIONS, data, max_tokens=2048, timeout=min(self.gateway.timeout, effect.timeout))
        return self.gateway.ask(prompt, _choice(effect.offers), call)


def _choice(offers: Sequence[Offer]) -> Shape[Action | None]:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    definitions: dict[str, Any] = {}
    actions = [_action(offer, f"Offer{index}", definitions) for index, offer in enumerate(offers)]
    schema = {
        "type": "object",
        "properties": {"action": {"anyOf": [{"type": "null"}, *actions]}},
        "required": ["action"],
        "additionalProperties": False,
        **({"$defs": definitions} if definitions else {}),
    }

    def validate(text: str) -> Action | None:
        action: Action | None = json.loads(text).get("action", {})
        if error := best_match(Draft202012Validator(schema).iter_errors({"action": action})):
            raise ValueError(f"{error.json_path[:80]} breaks the schema's rule {error.validator!r}.")
        return action

    return Shape(json.loads(json.dumps(schema), object_hook=_narrowed), validate)


def _narrowed(node: dict[str, Any]) -> dict[str, Any]:
    """An optional field that takes words or several other types is asked for as words, and read as any of them.

    Strict output allows few unions, and a task's slots come once in each action that can fill them.
    """
    if node.get("type") == "object":
        for name, field in node.get("properties", {}).items():
            types = field.get("type") if isinstance(field, dict) else None
            if isinstance(types, list) and "string" in types and name not in node.get("required", ()):
                field["type"] = "string"
    return node


def _action(offer: Offer, prefix: str, definitions: dict[str, Any]) -> dict[str, Any]:
    """The offer's schema. Its definitions move to the root, under a prefix, since two offers may use one name."""
    fields = json.loads(json.dumps(offer.fields).replace('"$ref": "#/$defs/', f'"$ref": "#/$defs/{prefix}'))
    definitions.update({prefix + name: schema for name, schema in fields.get("$defs", {}).items()})
    payload = {name: schema for name, schema in fields.get("properties", {}).items() if name != "type"}
    return {
        "type": "object",
        "properties": {"type": {"type": "string", "enum": [offer.type]}, **payload},
        "required": ["type", *(name for name in fields.get("required", ()) if name in payload)],
        "additionalProperties": False,
    }
