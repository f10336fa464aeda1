"""Gemini's streamGenerateContent."""

from support.vendors.moves import RefusedError, error, events

_SIGNATURE = "c2lnbmVk"


def exhausted(quota, delay):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return error(429, {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}})


def generate(request, move):
    for content in request.body["contents"]:
        calls = [part for part in content["parts"] if "function_call" in part or "functionCall" in part]
        if calls and calls[0].get("thoughtSignature") != _SIGNATURE:
            reason = "Function call is missing a thought_signature in functionCall parts."
            raise RefusedError(
                reason, error(400, {"error": {"code": 400, "message": reason, "status": "INVALID_ARGUMENT"}})
            )
    move = move.within(request.body["generationConfig"].get("max_output_tokens"))
    calls = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in move.calls]
    calls[:1] = [{**call, "thoughtSignature": _SIGNATURE} for call in calls[:1]]
    parts = [*([{"text": piece}] for piece in move.pieces), *([calls] if calls else [])]
    candidates = [{"content": {"role": "model", "parts": some}} for some in parts]
    ending = {"finishReason": move.finish.replace("length", "MAX_TOKENS") or ("SAFETY" if move.refusal else "STOP")}
    if move.found:
        ending["groundingMetadata"] = {
            "webSearchQueries": ["it"],
            "groundingChunks": [{"web": {"uri": url, "title": f"Title of {url}"}} for url in move.found],
            "groundingSupports": [
                {"segment": {"endIndex": 1, "text": "A"}, "groundingChunkIndices": [*map(move.found.index, move.cited)]}
            ],
        }
    # The ending comes with the last text, or else alone.
    last = candidates.pop() if move.text and not calls else {}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": move.tokens - move.thinking}
    usage |= {"thoughtsTokenCount": move.thinking, "totalTokenCount": 100 + move.tokens}
    chunks = [{"candidates": [{**candidate, "index": 0}]} for candidate in (*candidates, last | ending)]
    return events([*chunks[:-1], {**chunks[-1], "usageMetadata": usage}])
