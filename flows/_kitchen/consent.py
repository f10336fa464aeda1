"""Which of a model's calls must wait for a yes. The question is built from the call, never from the model's words."""

import json
from collections.abc import Mapping
from typing import Any

from turnchart.engine.models import ToolCall
from turnchart.flows._kitchen.context import Kitchen
from turnchart.flows._kitchen.phrases import asks_to_save, asks_to_write
from turnchart.flows._kitchen.subdomains import PARTS, PREFERENCES

_WRITES = {"db_create": "Add to", "db_update": "Change"}
_SHOWN = 600


def refs_named(arguments: Mapping[str, Any]) -> list[str]:
    """The refs that a call's filters confine it to. It is empty if they describe rows in place of naming them."""
    for one in arguments.get("filters", ()):
        if one["field"] == "id" and one["op"] in ("=", "in"):
            return [str(ref) for ref in one["value"]] if isinstance(one.get("value"), list) else [str(one.get("value"))]
    return []


def question_for(call: ToolCall, kitchen: Kitchen) -> str:
    """Empty if the call may run as it is."""
    request, table = kitchen.request, call.arguments.get("table", "")
    refs = [call.arguments["ref"]] if call.name == "save_draft" else refs_named(call.arguments)
    names = ", ".join(entity.label for entity in map(kitchen.entities.get, refs) if entity)
    if call.name == "db_delete":
        # A target that a model picked is inferred. A call that names none deletes nothing.
        return f"Delete {names} from your {PARTS[table].title}?" if names else ""
    if call.name == "save_draft":
        return f"Save {names} to your recipes?" if names and not asks_to_save(request.text) else ""
    if call.name not in _WRITES or (table != PREFERENCES and (request.agreed or asks_to_write(request.text))):
        return ""
    data = json.dumps(call.arguments["data"], ensure_ascii=False, separators=(",", ":"))
    return f"{_WRITES[call.name]} {names or f'your {PARTS[table].title}'}: {data[:_SHOWN]}{'…' * (len(data) > _SHOWN)}?"
