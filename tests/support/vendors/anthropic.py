"""Anthropic's Messages. A thinking block is signed together with all that came before it, so this keeps no state."""

import json
from hashlib import sha256

from support.vendors.moves import RefusedError, error, events, nodes

MOST_UNIONS, MOST_OPTIONAL = 16, 24
_THOUGHT = "Let me see.\n"
_NEVER_THINK_UNASKED = ("claude-haiku-4-5", "claude-sonnet-4-5")


def fails(status, type, message, **more):
    return error(status, {"type": "error", "error": {"type": type, "message": message, **more}})


def _refuse(reason):
    raise RefusedError(reason, fails(400, "invalid_request_error", reason))


def strict_schema(body):
    return (body.get("output_format") or body.get("output_config", {}).get("format") or {}).get("schema")


def counts(schema):
    """The fields whose type is a union, and those that are optional."""
    objects = [node for node in nodes(schema) if node.get("type") == "object"]
    fields = [field for node in objects for field in node.get("properties", {}).values()]
    unions = sum("anyOf" in field or isinstance(field.get("type"), list) for field in fields)
    return unions, sum(len(node.get("properties", {}).keys() - set(node.get("required", ()))) for node in objects)


def _signature(body, at):
    before = [body["model"], body.get("system"), body.get("tools"), body["messages"][:at]]
    return sha256(json.dumps(before).encode()).hexdigest()


def _thoughts(body, at):
    signature = _signature(body, at)
    return [
        {"type": "thinking", "thinking": _THOUGHT, "signature": signature},
        {"type": "redacted_thinking", "data": signature[::-1]},
        {"type": "thinking", "thinking": "", "signature": signature.upper()},  # Where its display is omitted.
    ]


def _check(body):
    unions, optional = counts(strict_schema(body))
    if unions > MOST_UNIONS:
        _refuse(f"Schemas contains too many parameters with union types ({unions}).")
    if optional > MOST_OPTIONAL:
        _refuse(f"Schemas contains too many optional parameters ({optional}).")
    for at, message in enumerate(body["messages"]):
        blocks = [block for block in message["content"] if isinstance(block, dict)]
        thoughts = [block for block in blocks if "thinking" in block["type"]]
        if thoughts and blocks[:3] != _thoughts(body, at):
            _refuse(
                f"messages.{at}.content.0: Invalid `signature` in `thinking` block. "
                "The block is bound to a different conversation."
            )
        calls = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if calls and not thoughts and body["model"] not in _NEVER_THINK_UNASKED:
            _refuse(f"messages.{at}.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`.")
        if calls and calls != [block.get("tool_use_id") for block in body["messages"][at + 1]["content"][: len(calls)]]:
            _refuse(f"messages.{at}: `tool_use` ids were found without `tool_result` blocks immediately after.")


def _blocks(body, move):
    """Each block's start, and its deltas."""
    at = len(body["messages"])
    for block in _thoughts(body, at) if move.thinking else ():
        if block["type"] == "thinking":
            deltas = [{"type": "thinking_delta", "thinking": part} for part in block["thinking"].partition(" ") if part]
            signed = {"type": "signature_delta", "signature": block["signature"]}
            yield {"type": "thinking", "thinking": "", "signature": ""}, [*deltas, signed]
        else:
            yield block, []
    if move.found:
        query = {"type": "input_json_delta", "partial_json": '{"query": "it"}'}
        yield {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}, [query]
        pages = [{"type": "web_search_result", "url": url, "title": "", "encrypted_content": "e"} for url in move.found]
        yield {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": pages}, []
    if move.text:
        place = {"type": "web_search_result_location", "cited_text": "It is so.", "encrypted_index": "e"}
        cited = [{**place, "url": url, "title": f"Title of {url}"} for url in move.cited]
        deltas = [{"type": "citations_delta", "citation": one} for one in cited]
        yield {"type": "text", "text": ""}, [*deltas, *({"type": "text_delta", "text": part} for part in move.pieces)]
    for index, (name, arguments) in enumerate(move.calls):
        start = {"type": "tool_use", "id": f"toolu_{at}_{index}", "name": name, "input": {}}
        yield start, [{"type": "input_json_delta", "partial_json": json.dumps(arguments)}]


def messages(request, move):
    _check(request.body)
    move = move.within(request.body["max_tokens"])
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": request.model, "content": []}
    found = [{"type": "message_start", "message": {**head, "usage": {"input_tokens": 100, "output_tokens": 1}}}]
    for index, (start, deltas) in enumerate(_blocks(request.body, move)):
        found.append({"type": "content_block_start", "index": index, "content_block": start})
        found += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        found.append({"type": "content_block_stop", "index": index})
    usual = "refusal" if move.refusal else "tool_use" if move.calls else "end_turn"
    ending = {"stop_reason": move.finish.replace("length", "max_tokens") or usual, "stop_sequence": None}
    found.append({"type": "message_delta", "delta": ending, "usage": {"output_tokens": move.tokens}})
    return events([*found, {"type": "message_stop"}], named=True)
