"""One request through litellm.

Every request is streamed, so that hanging up stops the provider's work, and a request that breaks can still be counted.
"""

import json
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from turnchart.engine._errors import ServiceError
from turnchart.engine._services import Usage
from turnchart.engine.models._failures import check_ending, classify, declined, timed_out
from turnchart.engine.models._model import Model, load
from turnchart.engine.models._prompt import Completion, Message
from turnchart.engine.models._sources import cited
from turnchart.engine.models._tools import Draft, Tool, assemble, checked

_POLL = 0.05
"""Seconds between looks at whether a silent request was cancelled."""


def cancelled() -> ServiceError:
    return ServiceError("cancelled", "Nobody wants the answer any more.")


class Request:
    """One request, to `run` once. However that ends, `usage` says what it took."""

    def __init__(self, model: Model, messages: list[Message], tools: Sequence[Tool], options: dict[str, Any]) -> None:
        self._model = model
        self._messages = messages
        self._tools = tools
        self._options = {**options, "tools": [tool.declaration() for tool in tools]} if tools else options
        self._chunks: list[Any] = []
        self._drafts: list[Draft] = []
        self._stream: Any = None
        self._raw = _Raw(None)
        self._abandoned = threading.Event()

    def run(self, deadline: float, stop: threading.Event, on_text: Callable[[str], None]) -> Completion:
        # A socket's timeout starts again with every byte, so the deadline is kept by a thread that does not read.
        inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(deadline, inbox.put), name="turnchart-model", daemon=True).start()
        try:
            while (chunk := self._next(inbox, deadline, stop)) is not None:
                self._chunks.append(chunk)
                if chunk.choices and (text := chunk.choices[0].delta.content):
                    on_text(text)
        finally:
            self._abandoned.set()
            if self._stream is not None:
                self._stream.close()
        return self._completion()

    def usage(self) -> Usage | None:
        """The provider's count, or litellm's estimate if that never came. None if the model never answered."""
        if not self._chunks:
            return None
        response = load().stream_chunk_builder(self._chunks, messages=self._messages)
        used = response.usage
        return Usage(self._model.name, used.prompt_tokens, used.completion_tokens, self._cost(response))

    def thought(self) -> bool:
        counts = (getattr(getattr(chunk, "usage", None), "completion_tokens_details", None) for chunk in self._chunks)
        return any(self._pieces("reasoning_content")) or any(count and count.reasoning_tokens for count in counts)

    def message(self) -> Message:
        """The answer as the model wrote it, with its thinking."""
        blocks: dict[int, dict[str, str]] = {}
        for piece in (piece for pieces in self._pieces("thinking_blocks") for piece in pieces):
            block = blocks.setdefault(piece.get("index", 0), {"type": piece["type"]})
            for key in ("thinking", "signature") if piece["type"] == "thinking" else ("data",):
                block[key] = block.get(key, "") + (piece.get(key) or "")
        return {
            "role": "assistant",
            "content": "".join(self._pieces("content")) or None,
            "tool_calls": [draft.as_sent() for draft in self._drafts],
            **({"thinking_blocks": list(blocks.values())} if blocks else {}),
        }

    def _pieces(self, name: str) -> list[Any]:
        deltas = (chunk.choices[0].delta for chunk in self._chunks if chunk.choices)
        return [piece for delta in deltas if (piece := getattr(delta, name, None))]

    def _cost(self, response: Any) -> float | None:
        if self._model.is_ollama:
            return 0.0
        try:
            return float(load().completion_cost(response, model=self._model.name, optional_params=self._options))
        except Exception:  # What litellm raises for a model with no price.
            return None

    def _read(self, deadline: float, deliver: Callable[[Any], None]) -> None:
        try:
            self._stream = load().completion(
                stream=True,
                stream_options={"include_usage": True},
                timeout=max(deadline - time.monotonic(), _POLL),
                max_retries=0,
                # A schema is also in the instructions, but nothing stands in for tools or a search.
                drop_params="response_format" in self._options,
                **self._model.arguments(self._messages, self._options),
            )
            if self._model.is_openai and isinstance(self._stream.completion_stream, Iterator):
                self._raw = self._stream.completion_stream = _Raw(self._stream.completion_stream)
            with closing(self._stream):
                for chunk in _unstreamed(self._stream) or self._stream:
                    if self._abandoned.is_set():
                        break
                    deliver(chunk)
            deliver(None)
        except Exception as error:
            deliver(error)

    def _next(self, inbox: queue.SimpleQueue[Any], deadline: float, stop: threading.Event) -> Any:
        while not stop.is_set():
            if time.monotonic() >= deadline:
                raise timed_out(f"{self._model.name}: no whole answer in the time allowed.")
            with suppress(queue.Empty):
                item = inbox.get(timeout=_POLL)
                if isinstance(item, Exception):
                    raise classify(item, self._model.name)
                return item
        raise cancelled()

    def _completion(self) -> Completion:
        choices = [chunk.choices[0] for chunk in self._chunks if chunk.choices]
        for choice in choices:
            native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
            check_ending(choice.finish_reason, native, self._model.name)
        if refusal := self._raw.refusal() or "".join(self._pieces("refusal")):
            raise declined(self._model.name, refusal)
        truncated = any(choice.finish_reason == "length" for choice in choices)
        if self._tools:
            fragments = [fragment for fragments in self._pieces("tool_calls") for fragment in fragments]
            self._drafts = assemble(fragments, truncated=truncated)
        calls = tuple(checked(draft, self._tools) for draft in self._drafts)
        events = []
        if "web_search_options" in self._options:
            events = [*(chunk.model_dump(warnings=False) for chunk in self._chunks), *self._raw.output()]
        return Completion("".join(self._pieces("content")), calls, cited(events), truncated)


class _Raw:
    """OpenAI's stream on its way into litellm, which drops a chat's refusal and the citations of a Response."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._refusal = ""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def __iter__(self) -> "_Raw":
        return self

    def __next__(self) -> Any:
        chunk = next(self._stream)
        for choice in getattr(chunk, "choices", None) or ():
            self._refusal += getattr(choice.delta, "refusal", None) or ""
        return chunk

    def output(self) -> list[dict[str, Any]]:
        """The items of a whole Response. There are none in a chat."""
        done = getattr(getattr(self._stream, "streaming_response", None), "completed_response", None)
        return done.model_dump(warnings=False)["response"]["output"] if done else []

    def refusal(self) -> str:
        parts = (part for item in self.output() for part in item.get("content") or ())
        return self._refusal or "".join(part.get("refusal") or "" for part in parts)


def _unstreamed(stream: Any) -> list[Any]:
    """The answer as one chunk, if an OpenAI-compatible server sent it whole. litellm would read that as no answer."""
    response = getattr(getattr(stream, "completion_stream", None), "response", None)
    if response is None or not response.headers.get("content-type", "").lower().startswith("application/json"):
        return []
    try:
        body = json.loads(response.read())
        choice = body["choices"][0]
        calls = [{**call, "index": index} for index, call in enumerate(choice["message"].get("tool_calls") or ())]
    except (ValueError, LookupError, TypeError, AttributeError):  # No answer, or a stream under the wrong type.
        return []
    delta = {**choice["message"], "tool_calls": calls or None}
    choices = [{"index": 0, "delta": delta, "finish_reason": choice.get("finish_reason") or "stop"}]
    return [load().ModelResponseStream(**{"model": stream.model, **body, "choices": choices})]
