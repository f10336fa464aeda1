"""OpenAI's chat completions and Responses."""

import json

from attrs import evolve

from support.provider import fails
from support.vendors.moves import RefusedError, events, nodes

_LONGEST = {"gpt-4o": 16_384, "gpt-4-turbo": 4096}


def _refuse(reason):
    raise RefusedError(reason, fails(400, "invalid_request_error", reason))


def _reasons(model):
    return model.startswith(("gpt-5", "gpt-6", "o3", "o4"))


def _require_strict_schema(tool):
    for node in nodes(tool["parameters"]):
        is_closed = node.get("additionalProperties") is False
        if "properties" in node and not (is_closed and set(node.get("required", ())) == set(node["properties"])):
            _refuse(f"Invalid schema for function '{tool['name']}': 'required' must include every key in properties.")


def _citations(move):
    return [{"url": url, "title": f"Title of {url}", "start_index": 0, "end_index": 1} for url in move.cited]


def chat(request, move):
    body, model = request.body, request.model
    cap = body.get("max_completion_tokens") or body.get("max_tokens")
    if "web_search_options" in body and "search" not in model:
        _refuse("Web search options not supported with this model.")
    if unsupported := {"max_tokens" if _reasons(model) else "reasoning_effort"} & body.keys():
        _refuse(f"Unsupported parameter: '{unsupported.pop()}' is not supported with this model.")
    if cap > _LONGEST.get(model, 128_000):
        _refuse(f"max_tokens is too large: {cap}.")
    move = move.within(cap)
    deltas = [{"role": "assistant", "content": None}, *({"content": piece} for piece in move.pieces)]
    deltas += [{"refusal": word} for word in move.refusal.partition(" ") if word]
    for index, (name, arguments) in enumerate(move.calls):
        function = {"name": name, "arguments": json.dumps(arguments)}
        deltas.append(
            {"tool_calls": [{"index": index, "id": f"call_{index}", "type": "function", "function": function}]}
        )
    if move.cited:
        deltas.append({"annotations": [{"type": "url_citation", "url_citation": one} for one in _citations(move)]})
    finish = move.finish or ("tool_calls" if move.calls else "stop")
    usage = {"prompt_tokens": 100, "completion_tokens": move.tokens, "total_tokens": 100 + move.tokens}
    usage["completion_tokens_details"] = {"reasoning_tokens": move.thinking}
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}, {"choices": [], "usage": usage}]
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": model}
    return evolve(events(head | chunk for chunk in chunks), ending="done")


def responses(request, move):
    body = request.body
    if "reasoning" in body and not _reasons(request.model):
        _refuse("Unsupported parameter: 'reasoning.effort' is not supported with this model.")
    for tool in body.get("tools", ()):
        if tool["type"] == "function" and tool.get("strict") is not False:
            _require_strict_schema(tool)
    move = move.within(body.get("max_output_tokens"))
    output, found = [], []

    def add(item, *parts):
        at = {"output_index": len(output), "item_id": item["id"]}
        begun = {**item, **{key: empty for key, empty in (("content", []), ("arguments", "")) if key in item}}
        found.append({"type": "response.output_item.added", **at, "item": begun})
        found.extend({**part, **at, "content_index": 0} for part in parts)
        found.append({"type": "response.output_item.done", **at, "item": item})
        output.append(item)

    if move.thinking:
        add({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"})
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    if move.refusal:
        part = {"type": "refusal", "refusal": move.refusal}
        add({**message, "content": [part]}, {"type": "response.refusal.delta", "delta": move.refusal})
    if move.text:
        cited = [{"type": "url_citation", **one} for one in _citations(move)]
        add(
            {**message, "content": [{"type": "output_text", "text": move.text, "annotations": cited}]},
            *({"type": "response.output_text.delta", "delta": piece, "logprobs": []} for piece in move.pieces),
            *(
                {"type": "response.output_text.annotation.added", "annotation_index": index, "annotation": one}
                for index, one in enumerate(cited)
            ),
        )
    for index, (name, arguments) in enumerate(move.calls):
        call = {"id": f"fc_{index}", "call_id": f"call_{index}", "name": name, "arguments": json.dumps(arguments)}
        add(
            {"type": "function_call", **call},
            {"type": "response.function_call_arguments.delta", "delta": call["arguments"]},
        )
    status = "incomplete" if move.finish else "completed"
    usage = {"input_tokens": 100, "output_tokens": move.tokens, "total_tokens": 100 + move.tokens}
    usage["output_tokens_details"] = {"reasoning_tokens": move.thinking}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": request.model}
    whole = {**head, "status": status, "output": output, "usage": usage}
    if move.finish:
        whole["incomplete_details"] = {"reason": move.finish.replace("length", "max_output_tokens")}
    found.insert(0, {"type": "response.created", "response": {**head, "status": "in_progress", "output": []}})
    found.append({"type": f"response.{status}", "response": whole})
    return events(({**event, "sequence_number": number} for number, event in enumerate(found)), named=True)
