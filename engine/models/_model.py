"""What is known of a model, and so how a request to it must be put."""

import json
import os
import warnings
from functools import cache
from typing import Any

THINKING = 16_384
"""Output tokens added to an answer's cap for a model that thinks, since its thinking counts against that cap."""

_SMALLEST_CONTEXT = 8192
_PICTURE = 4096
"""Tokens. Vision models differ; few take more for one picture."""
_CONVENTIONAL_NAMES = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "ollama_chat": "ollama",
    "vertex_ai": "gcp.vertex_ai",
    "xai": "x_ai",
}


@cache
def load() -> Any:
    """litellm, which takes seconds to import. Left alone it fetches a price list, loads .env and logs to stdout."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    os.environ.setdefault("LITELLM_LOG", "CRITICAL")
    warnings.filterwarnings("ignore", r"Items? .* `ReadOnly` qualifier")  # pydantic, of litellm's own types.
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    return litellm


class Model:
    """`reasoning_effort` is never sent: models differ in the values that they refuse, and each has a default."""

    def __init__(self, name: str) -> None:
        self.name = name
        provider, _, self._short = name.partition("/") if "/" in name else ("", "", name)
        self.is_ollama = provider in ("ollama", "ollama_chat")
        self.is_claude = not self.is_ollama and (provider == "anthropic" or "claude" in name)
        # litellm's list is read directly, since its functions ask some servers, and wait past any deadline.
        listed = {} if self.is_ollama else load().model_cost
        self._facts: dict[str, Any] = listed.get(name) or listed.get(name.rpartition("/")[2]) or {}
        self._provider = provider or self._facts.get("litellm_provider", "")
        self.is_openai = self._provider in ("openai", "azure")
        self.thinks = bool(self._facts.get("supports_reasoning"))
        """Also set once it is seen to think, as a local model that litellm does not list may."""
        self._context = _SMALLEST_CONTEXT

    @property
    def can_search(self) -> bool:
        return not self.is_ollama and bool(load().supports_web_search(self.name.replace("responses/", "")))

    def described(self) -> dict[str, str | int]:
        """In the words of OpenTelemetry's GenAI conventions."""
        provider = _CONVENTIONAL_NAMES.get(self._provider, self._provider)
        return {"gen_ai.operation.name": "chat", "gen_ai.provider.name": provider, "gen_ai.request.model": self._short}

    def cap(self, answer: int) -> int:
        """The cap on output tokens that leaves `answer` of them after thinking, or else the most that it allows."""
        wanted = answer + (THINKING if self.thinks else 0)
        return min(wanted, self._facts.get("max_output_tokens") or wanted)

    def enforces(self, schema: dict[str, Any]) -> bool:
        """Anthropic refuses a schema past its limits, and would leave an object with free keys empty."""
        return not self.is_claude or load().AnthropicConfig.native_output_schema(schema) is not None

    def arguments(self, messages: list[dict[str, Any]], options: dict[str, Any]) -> dict[str, Any]:
        """For `litellm.completion`."""
        arguments = {"model": self.name, "messages": messages, **options}
        if "tools" in options and (self.is_openai or "gpt-" in self.name):
            # On the Responses route, which litellm takes for some models, a tool is strict unless it says otherwise.
            tools = options["tools"]
            arguments["tools"] = [{**tool, "function": {**tool["function"], "strict": False}} for tool in tools]
        if "web_search_options" in options and self.is_openai and "search" not in self._short and self.can_search:
            # In chat completions, only the search models can search.
            arguments["model"] = f"{self._provider}/responses/{self._short.removeprefix('responses/')}"
            arguments["tools"] = [{"type": "web_search", **arguments.pop("web_search_options")}]
        if self.is_ollama:
            arguments["num_ctx"] = self._context_for(_size(messages, options) + options["max_tokens"])
        return arguments

    def _context_for(self, tokens: int) -> int:
        """Ollama silently drops what does not fit. It reloads the model for each new size, so this only doubles."""
        context = self._context = max(self._context, 1 << (tokens - 1).bit_length())
        return context


def _size(messages: list[dict[str, Any]], options: dict[str, Any]) -> int:
    """A high estimate of the input tokens: prose has about four bytes to a token, and figures in JSON about two."""
    size = len(json.dumps(options.get("tools", ()))) // 2
    for message in messages:
        for part in message["content"] if isinstance(message["content"], list) else [message]:
            size += _PICTURE if "image_url" in part else len(json.dumps(part, ensure_ascii=False).encode()) // 2
    return size
