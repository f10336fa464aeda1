"""One request through litellm. Nothing else imports it.

Every request is streamed, so that hanging up stops the provider's work, and a request that breaks can still be counted.
"""

import json
import os
import queue
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import Any

from turnchart.engine._errors import ServiceError
from turnchart.engine._services import Usage
from turnchart.engine.models._failures import classify, timed_out
from turnchart.engine.models._prompt import Completion, Message, Source
from turnchart.engine.models._tools import Tool, assemble

_POLL = 0.05
"""Seconds between looks at whether a silent request was cancelled."""

_WEB_ADDRESS = re.compile(r"https?://[A-Za-z0-9.:-]+(?:[/?#]\S*)?")
_SOURCE_KEYS = ("annotations", "citations", "citation", "search_results", "web_search_results")


@cache
def load() -> Any:
    """litellm, which takes seconds to import. Left alone it fetches a price list, loads .env and logs to stdout."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    return litellm


def can_search(model: str) -> bool:
    return not _is_ollama(model) and bool(load().supports_web_search(model))


def _is_ollama(model: str) -> bool:
    """It is free and cannot search. litellm would ask the server both things, and wait on it past any deadline."""
    return model.startswith(("ollama/", "ollama_chat/"))


def cancelled() -> ServiceError:
    return ServiceError("cancelled", "Nobody wants the answer any more.")


class Request:
    """One request, to `run` once. However that ends, `usage` says what it took."""

    def __init__(self, model: str, messages: list[Message], tools: Sequence[Tool], options: dict[str, Any]) -> None:
        self._model = model
        self._messages = messages
        self._tools = tools
        self._options = {**options, "tools": [tool.declaration() for tool in tools]} if tools else options
        self._chunks: list[Any] = []
        self._stream: Any = None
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
        return self._reply()

    def usage(self) -> Usage | None:
        """The provider's count, or litellm's estimate if that never came. None if the model never answered."""
        if not self._chunks:
            return None
        response = load().stream_chunk_builder(self._chunks, messages=self._messages)
        return Usage(self._model, response.usage.prompt_tokens, response.usage.completion_tokens, self._cost(response))

    def _cost(self, response: Any) -> float | None:
        if _is_ollama(self._model):
            return 0.0
        try:
            return float(load().completion_cost(response, model=self._model, optional_params=self._options))
        except Exception:  # What litellm raises for a model with no price.
            return None

    def _read(self, deadline: float, deliver: Callable[[Any], None]) -> None:
        try:
            self._stream = load().completion(
                model=self._model,
                messages=self._messages,
                stream=True,
                stream_options={"include_usage": True},
                timeout=max(deadline - time.monotonic(), _POLL),
                max_retries=0,
                # A schema is also in the instructions, but nothing stands in for tools or a search.
                drop_params="response_format" in self._options,
                **self._options,
            )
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
                raise timed_out(f"{self._model}: no whole answer in the time allowed.")
            with suppress(queue.Empty):
                item = inbox.get(timeout=_POLL)
                if isinstance(item, Exception):
                    raise classify(item, self._model)
                return item
        raise cancelled()

    def _reply(self) -> Completion:
        choices = [chunk.choices[0] for chunk in self._chunks if chunk.choices]
        endings = {choice.finish_reason for choice in choices}
        if "content_filter" in endings:
            advice = f"The provider of {self._model} declined to answer that."
            raise ServiceError("server_error", f"{self._model}: stopped by a content filter.", advice=advice)
        text = "".join(choice.delta.content or "" for choice in choices)
        fragments = [fragment for choice in choices for fragment in choice.delta.tool_calls or ()]
        calls = assemble(fragments, self._tools, truncated="length" in endings) if self._tools else ()
        sources: dict[str, Source] = {}
        if "web_search_options" in self._options:
            for source in _sources([chunk.model_dump(warnings=False) for chunk in self._chunks]):
                if source.title or source.url not in sources:
                    sources[source.url] = source
        return Completion(text, calls, tuple(sources.values()), "length" in endings)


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


def _sources(value: Any, cited: bool = False) -> Iterator[Source]:
    """Each provider nests its citations in its own way, as addresses or as objects with a `url`."""
    if isinstance(value, list):
        for item in value:
            yield from _sources({"url": item} if isinstance(item, str) else item, cited)
    elif isinstance(value, dict):
        url = value.get("url")
        if cited and isinstance(url, str) and url.isprintable() and _WEB_ADDRESS.fullmatch(url):
            yield Source(url, str(value.get("title") or ""))
        for key, item in value.items():
            yield from _sources(item, cited or key in _SOURCE_KEYS)
