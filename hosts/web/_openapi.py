"""The OpenAPI description, in which each chart has its own paths and its own actions."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from turnchart.engine import Action, Chart
from turnchart.engine.limits import MAX_TEXT
from turnchart.hosts.web._facts import HEADERS
from turnchart.hosts.web._feed import CURSOR

Schema = dict[str, Any]

STATUS = {"accepted": 200, "duplicate": 200, "rejected": 409, "stale": 409, "invalid": 422, "failed": 503}
"""The HTTP status of each outcome. The body is a reply in every case."""

MOST_ROWS = 200
MOST_SEARCH = 200

_TEXT, _FLAG, _OBJECT = {"type": "string"}, {"type": "boolean"}, {"type": "object"}
_COUNT = {"type": "integer", "minimum": 0, "maximum": 10**15 - 1}


def _object(**properties: Mapping[str, Any]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _list(items: Mapping[str, Any]) -> Schema:
    return {"type": "array", "items": items}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _parameter(name: str, where: str, schema: Mapping[str, Any], description: str) -> Schema:
    return {"name": name, "in": where, "required": where == "path", "schema": schema, "description": description}


def _body(description: str, schema: Mapping[str, Any], kind: str = "application/json") -> Schema:
    return {"description": description, "content": {kind: {"schema": schema}}}


def _operation(id: str, summary: str, responses: Schema, *parameters: Schema, body: Schema | None = None) -> Schema:
    return {
        "operationId": id,
        "summary": summary,
        "parameters": list(parameters),
        **({"requestBody": {"required": True, "content": {"application/json": {"schema": body}}}} if body else {}),
        "responses": {**responses, "default": _body("What is wrong.", _ref("Error"))},
    }


_SCHEMAS = {
    "Error": _object(error=_TEXT),
    "Message": _object(role=_TEXT, category=_TEXT, text=_TEXT, data={}),
    "Chip": _object(label=_TEXT, action=_OBJECT, primary=_FLAG),
    "Reply": _object(
        conversation=_TEXT,
        turn=_COUNT,
        outcome={"enum": list(STATUS)},
        state=_TEXT,
        phase=_TEXT,
        input_enabled=_FLAG,
        path=_list(_TEXT),
        messages=_list(_ref("Message")),
        chips=_list(_ref("Chip")),
        understood={},
        secret=_FLAG,
    ),
}
_ENVELOPE = {
    "id": {"type": ["string", "integer"], "minLength": 1, "maxLength": 200, "description": "Makes a repeat harmless."},
    "turn": {"type": "integer", "description": "The turn that asked the question, as a chip's action carries it."},
}
_PICTURE = {"type": "string", "contentEncoding": "base64", "description": "At most 25 MB and 100 megapixels."}
_RUN = _object(threadId=_TEXT, runId=_TEXT, messages=_list(_object(id=_TEXT, role={"const": "user"}, content=_TEXT)))
_ID = _parameter("conversation", "path", {**_TEXT, "minLength": 1}, "The id that starting it gave.")
_WAIT = _parameter("wait", "query", {**_FLAG, "default": True}, "Answer only once no effect is running.")
_SINCE = _parameter("since", "query", _COUNT, "Give the messages after this turn.")
_EVENT_ID = {**_TEXT, "pattern": f"^{CURSOR}$"}
_FACTS = [
    _parameter(header, "header", _TEXT, f"The user's {fact}, unless the host names one. A bad one is ignored.")
    for fact, header in HEADERS.items()
]
_TITLE = {"type": ["string", "null"], "description": "The first thing that the user said."}
_OFFSET = _parameter("offset", "query", {**_COUNT, "default": 0}, "How many to pass over.")
_SEARCH = _parameter("search", "query", {**_TEXT, "maxLength": MOST_SEARCH}, "Words that each must hold.")
_OTHERS = _parameter("others", "query", {**_FLAG, "default": False}, "Tell of the owner's other conversations too.")
_EARLIER = _operation(
    "messages",
    "Get earlier messages",
    {
        "200": _body(
            "The events of up to 200 turns, starting `from` this one.",
            _object(events=_list(_object(event=_TEXT, data=_OBJECT)), more=_FLAG, **{"from": _COUNT}),
        )
    },
    _ID,
    _parameter("before", "query", _COUNT, "End before this turn."),
)
_PAGE = _operation(
    "page",
    "Get part of a list in the owner's data",
    {"200": _body("Some rows, and how many match.", _object(rows=_list(_OBJECT), total=_COUNT))},
    _parameter("name", "path", {**_TEXT, "minLength": 1}, "One that the chart's data offers, such as bottles."),
    _SEARCH,
    _parameter("sort", "query", {**_TEXT, "maxLength": MOST_SEARCH}, "One of the list's orders; `-` reverses it."),
    _OFFSET,
    _parameter("limit", "query", {**_COUNT, "maximum": MOST_ROWS, "default": 50}, "The most to list."),
)
_REPLY = _body("The reply.", _ref("Reply"))


def describe(charts: Sequence[Chart], inspects: bool) -> Schema:
    listed = _object(charts=_list(_object(name=_TEXT, pictures=_FLAG, data=_FLAG)), inspect=_FLAG)
    paths = {"/api/charts": {"get": _operation("charts", "List the charts", {"200": _body("The charts.", listed)})}}
    schemas = dict(_SCHEMAS)
    for chart in charts:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", chart.name)
        schemas |= _actions(chart, name)
        for path, operations in _paths(name, inspects).items():
            paths[f"/api/{quote(chart.name)}/{path}"] = {
                method: {**operation, "operationId": f"{name}_{operation['operationId']}", "tags": [chart.name]}
                for method, operation in operations.items()
            }
    info = {"title": "turnchart", "version": version("turnchart")}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


def _paths(name: str, inspects: bool) -> dict[str, Schema]:
    one, stream = "conversations/{conversation}", {"200": _body("Events.", {}, "text/event-stream")}
    refused = _body("A refusal, which changed nothing.", {"anyOf": [_ref("Reply"), _ref("Error")]})
    outcomes = {str(status): _REPLY if status == 200 else refused for status in STATUS.values()}
    row = _object(conversation=_TEXT, turn=_COUNT, state=_TEXT, updated={"type": "number"}, title=_TITLE)
    listed = _object(conversations=_list(row), more=_FLAG) | {"required": ["conversations"]}
    rows = _body("The latest first. `more` is there if others follow.", listed)
    links = {
        id: {"operationId": f"{name}_{id}", "parameters": {"conversation": "$response.body#/conversation"}}
        for id in ("read", "act", "delete")
    }
    limit = _parameter("limit", "query", {**_COUNT, "default": 50}, "The most to list.")
    resuming = [
        _parameter("Last-Event-ID", "header", _EVENT_ID, "Resume after this event."),
        _parameter("after", "query", _EVENT_ID, "The same, for a client that cannot set the header."),
    ]
    picture = _parameter("picture", "path", _TEXT, "From the data of an image message.")
    format = _parameter("format", "query", {**_TEXT, "default": "json"}, "As for `turnchart export`.")
    anything = {"200": _body("In its own format.", {}, "*/*")}
    words = {"200": _body("Translations, by their English.", _object(locale=_TEXT, words=_OBJECT))}
    paths = {
        "conversations": {
            "get": _operation("list", "List the owner's conversations", {"200": rows}, limit, _OFFSET, _SEARCH),
            "post": _operation("start", "Start a conversation", {"201": {**_REPLY, "links": links}}, _WAIT, *_FACTS),
        },
        one: {
            "get": _operation("read", "Read a conversation", {"200": _REPLY}, _ID, _SINCE),
            "delete": _operation("delete", "Delete a conversation", {"204": {"description": "Deleted."}}, _ID),
        },
        f"{one}/actions": {
            "post": _operation(
                "act", "Send an action", outcomes, _ID, _WAIT, _SINCE, *_FACTS, body=_ref(name + ".Action")
            )
        },
        f"{one}/events": {"get": _operation("events", "Follow a conversation", stream, _ID, *resuming, _OTHERS)},
        f"{one}/messages": {"get": _EARLIER},
        f"{one}/pictures/{{picture}}": {"get": _operation("picture", "Get a picture", anything, _ID, picture)},
        "data": {"get": _operation("data", "Export the owner's data", anything, format)},
        "data/{name}": {"get": _PAGE},
        "words": {"get": _operation("words", "Get the page's words in the user's locale", words, *_FACTS)},
        "agui": {"post": _operation("agui", "Run as an AG-UI agent", stream, *_FACTS, body=_RUN)},
    }
    if inspects:
        inspected = {"200": _body("For the inspector.", _OBJECT)}
        paths[f"{one}/inspection"] = {"get": _operation("inspection", "Get each step in full", inspected, _ID)}
        paths["diagrams"] = {"get": _operation("diagrams", "Get pictures of the chart", inspected)}
    return paths


def _actions(chart: Chart, name: str) -> Schema:
    schemas: Schema = {}
    mapping: dict[str, str] = {}
    for action, kind in chart.actions.items():
        id = f"{name}.action.{re.sub(r'[^A-Za-z0-9_-]', '_', action)}"
        schema = kind.model_json_schema(ref_template=f"#/components/schemas/{name}.{{model}}")
        schemas |= {f"{name}.{model}": inner for model, inner in schema.pop("$defs", {}).items()}
        names = [action, *(alias for alias, main in chart.aliases.items() if main == action)]
        schemas[id] = _as_sent(action, kind, schema, names)
        mapping |= dict.fromkeys(names, f"#/components/schemas/{id}")
    choices = [{"$ref": ref} for ref in dict.fromkeys(mapping.values())]
    return {
        **schemas,
        f"{name}.Action": {"oneOf": choices, "discriminator": {"propertyName": "type", "mapping": mapping}},
    }


def _as_sent(action: str, kind: type[Action], schema: Schema, names: list[str]) -> Schema:
    """What a client sends differs from what a handler sees: it has an envelope, and a picture's bytes."""
    properties = {**schema.get("properties", {}), "type": {"type": "string", "enum": names}, **_ENVELOPE}
    required = [field for field in schema.get("required", ["type"]) if (action, field) != ("submit_image", "picture")]
    if action == "submit_image":
        del properties["picture"]
        properties["data"], required = _PICTURE, [*required, "data"]
    if action in ("submit_text", "submit_image") and "text" in properties:
        properties["text"] = {"maxLength": MAX_TEXT, **properties["text"]}
    kept = {key: value for key, value in schema.items() if key != "description" or kind is not Action}
    return {**kept, "title": action, "properties": properties, "required": required}
