"""Ollama's /api/chat."""

import json

from support.provider import Answer
from support.vendors.moves import Move, RefusedError, error

DEFAULT_CONTEXT = 4096
_LACKS = {"gemma3": ("tools", "think")}


def chat(request, move):
    body, model = request.body, request.model
    for feature in _LACKS.get(model, ()):
        if body.get(feature):
            reason = (
                f"registry.ollama.ai/library/{model}:latest does not support {feature.replace('think', 'thinking')}"
            )
            raise RefusedError(reason, error(400, {"error": reason}))
    move = move.within(body["options"].get("num_predict"))
    needed = len(json.dumps([body["messages"], body.get("tools")], ensure_ascii=False).encode()) // 3
    if needed + move.tokens > body["options"].get("num_ctx", DEFAULT_CONTEXT):
        move = Move("I saw only a part of that.")  # Ollama drops the rest, and reports nothing.
    said = [{"thinking": "Let me see."}] * bool(move.thinking) + [{"content": piece} for piece in move.pieces]
    said += [{"tool_calls": [{"function": {"name": name, "arguments": arguments}}]} for name, arguments in move.calls]
    lines = [{"message": {"role": "assistant", "content": "", **part}, "done": False} for part in (*said, {})]
    lines[-1] |= {"done": True, "done_reason": move.finish or "stop", "prompt_eval_count": needed}
    lines[-1]["eval_count"] = move.tokens
    sent = tuple(json.dumps({"model": model, **line}) + "\n" for line in lines)
    return Answer(sent, headers={"Content-Type": "application/x-ndjson"}, ending="close")
