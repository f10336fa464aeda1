"""The gateway: tiers, time limits, retries, the budget and repair, around the provider's single requests."""

import random
import re
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any, TypeVar, overload

from attrs import evolve

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._chart.effects import Retry
from turnchart.engine._errors import InputError, ServiceError, TurnchartError
from turnchart.engine._services import Call
from turnchart.engine.models import _provider as provider
from turnchart.engine.models._budget import Budget
from turnchart.engine.models._model import Model, load
from turnchart.engine.models._prompt import Completion, Prompt
from turnchart.engine.models._settings import number
from turnchart.engine.models._shapes import OnField, Scanner, Shape, instructions_for
from turnchart.engine.models._tools import Tool
from turnchart.engine.models._transcript import Transcript

T = TypeVar("T")
OnText = Callable[[str], None]

TIERS = 3
TIMEOUT = 60.0
RETRY = Retry(attempts=3, delay=0.5, max_delay=10.0)

_SCHEMA_REFUSED = re.compile(r"response_format|schema|grammar", re.I)
_THINKING_REFUSED = re.compile(r"\bthinking\b")


class Gateway:
    """Blocking, and safe to share among threads. Every failure of a provider is a `ServiceError`."""

    def __init__(
        self,
        models: Sequence[str],
        *,
        timeout: float | None = None,
        retry: Retry = RETRY,
        budget: Budget | None = None,
    ) -> None:
        """`models` are litellm names for tiers 1 to 3. The timeout and the budget default to the environment's."""
        self.models = tuple(name.strip() for name in ([models] if isinstance(models, str) else models))
        if not 1 <= len(self.models) <= TIERS or not all(self.models):
            raise InputError(f"Name one to {TIERS} models, one for each tier, not {list(self.models)}.")
        if find_spec("litellm") is None:
            raise TurnchartError("A model needs the llm extra: pip install '.[llm]' in turnchart's checkout")
        self.timeout = timeout or number("TURNCHART_MODEL_TIMEOUT", "seconds") or TIMEOUT
        self._retry = retry
        self._budget = budget or Budget()
        self._known: dict[str, Model] = {}

    def model(self, tier: int) -> str:
        """The model of `tier`, or of the highest tier that has one."""
        return self.models[min(tier, len(self.models)) - 1]

    def can_search(self, tier: int = 1) -> bool:
        return self._model(tier).can_search

    @overload
    def ask(self, prompt: Prompt, shape: type[T] | Shape[T], call: Call, *, on_field: OnField | None = None) -> T: ...
    @overload
    def ask(self, prompt: Prompt, shape: object, call: Call, *, on_field: OnField | None = None) -> Any: ...
    def ask(self, prompt: Prompt, shape: object, call: Call, *, on_field: OnField | None = None) -> Any:
        """A valid instance of `shape`. A model that writes anything else is told why, and has one more try.

        `on_field(name, value)` hears each top-level field as it completes: not yet validated, and again on a retry.
        """
        wanted = shape if isinstance(shape, Shape) else Shape.of(shape)
        prompt = evolve(prompt, instructions=f"{prompt.instructions}\n\n{instructions_for(wanted)}")
        exchange = self._exchange(prompt, call)
        if exchange.model.enforces(wanted.schema):
            schema = {"name": "answer", "schema": wanted.schema}
            exchange.options["response_format"] = {"type": "json_schema", "json_schema": schema}
        for _ in range(2):
            reply = exchange.send(lambda: Scanner(on_field).feed)
            try:
                return wanted.read(reply.text)
            except ValueError as error:
                problem = f"It was cut off at {exchange.cap} tokens." if reply.truncated else str(error)
            if not (reply.truncated and exchange.raise_cap()):
                exchange.messages += [
                    {"role": "assistant", "content": reply.text},
                    {
                        "role": "user",
                        "content": f"That answer cannot be used. {problem}\nSend the corrected JSON alone.",
                    },
                ]
        raise ServiceError("server_error", f"{exchange.model.name}: no usable answer. {problem}", retryable=True)

    def reply(
        self, prompt: Prompt, call: Call, *, tools: Sequence[Tool] = (), on_text: OnText | None = None
    ) -> Completion:
        """Prose, calls to `tools`, or both. Once `on_text` has heard a piece, a failure is not retried."""
        exchange = self._exchange(prompt, call, tools)

        def show(piece: str) -> None:
            if on_text is not None:
                exchange.repeatable = False
                on_text(piece)

        return exchange.send(lambda: show)

    def search(self, prompt: Prompt, call: Call) -> Completion:
        """Prose written from a web search, with its `sources`. Ask `can_search` first."""
        exchange = self._exchange(prompt, call)
        exchange.options["web_search_options"] = {"search_context_size": "medium"}
        return exchange.send(lambda: lambda piece: None)

    def _model(self, tier: int) -> Model:
        name = self.model(tier)
        return self._known.get(name) or self._known.setdefault(name, Model(name))

    def _exchange(self, prompt: Prompt, call: Call, tools: Sequence[Tool] = ()) -> "_Exchange":
        model = self._model(prompt.tier)
        load()  # Before the clock starts.
        deadline = time.monotonic() + (self.timeout if prompt.timeout is None else prompt.timeout)
        return _Exchange(model, prompt, tools, call, deadline, self._retry, self._budget)


class _Exchange:
    """The requests that one answer takes, under one deadline."""

    def __init__(
        self,
        model: Model,
        prompt: Prompt,
        tools: Sequence[Tool],
        call: Call,
        deadline: float,
        retry: Retry,
        budget: Budget,
    ) -> None:
        self.model = model
        self._transcript = (
            Transcript(prompt, model.name, tools) if model.is_claude and (tools or prompt.rounds) else None
        )
        self.messages = list(self._transcript.messages) if self._transcript else prompt.messages()
        self.options: dict[str, Any] = {}
        self.cap = model.cap(prompt.max_tokens)
        self.repeatable = True
        self._may_raise_cap = True
        self._prompt = prompt
        self._tools = tools
        self._call = call
        self._deadline = deadline
        self._retry = retry
        self._budget = budget

    def send(self, listener: Callable[[], OnText]) -> Completion:
        """Try until there is a reply or no point in waiting. Each attempt's text goes to a fresh `listener()`."""
        failures = 0
        while True:
            try:
                reply = self._attempt(listener())
                # Prose that fills the cap unaided is as long as was asked for.
                if not (reply.truncated and (self.model.thinks or self._tools) and self.raise_cap()):
                    return self._unless_empty(reply)
            except ServiceError as error:
                if not error.retryable and self._give_way(error.detail):
                    continue
                failures += 1
                pause = self._pause(error, failures)
                if pause is None:
                    raise
                self._call.cancelled.wait(pause)

    def raise_cap(self) -> bool:
        """Once, if the model allows more and nobody has heard the answer that was cut off."""
        higher = self.model.cap(2 * self.cap)
        if not (self._may_raise_cap and self.repeatable and higher > self.cap):
            return False
        self.cap, self._may_raise_cap = higher, False
        return True

    def _give_way(self, refusal: str) -> bool:
        """Leave out of the next request what the provider has refused, if it can be done without."""
        if _THINKING_REFUSED.search(refusal) and self._transcript and self._transcript.is_continued:
            self._transcript.restart()
            self.messages = list(self._transcript.messages)
            return True
        return bool(_SCHEMA_REFUSED.search(refusal) and self.options.pop("response_format", None))

    def _attempt(self, on_text: OnText) -> Completion:
        if self._call.cancelled.is_set():
            raise provider.cancelled()
        self._budget.check()
        request = provider.Request(
            self.model, list(self.messages), self._tools, {**self.options, "max_tokens": self.cap}
        )
        about = self.model.described() | {"gen_ai.request.max_tokens": self.cap}
        with telemetry.span(f"chat {about['gen_ai.request.model']}", about, is_client=True):
            try:
                reply = request.run(self._deadline, self._call.cancelled, on_text)
            finally:
                if usage := request.usage():
                    about["gen_ai.usage.input_tokens"] = usage.input_tokens
                    about["gen_ai.usage.output_tokens"] = usage.output_tokens
                    self._call.spent(usage)
                    self._budget.charge(usage)
        if request.thought() or (reply.truncated and not (reply.text.strip() or reply.calls)):
            self.model.thinks = True
        if self._transcript and reply.calls:
            return evolve(reply, verbatim=self._transcript.seal(request.message()))
        return reply

    def _unless_empty(self, reply: Completion) -> Completion:
        if reply.text.strip() or reply.calls:
            return reply
        name = self.model.name
        if reply.truncated:
            advice = f"The model {name} used all its output tokens before it began to answer."
            raise ServiceError("server_error", f"{name}: no text within the cap on tokens.", advice=advice)
        if self._prompt.rounds:  # A model may end a tool loop with nothing to add.
            return reply
        raise ServiceError("server_error", f"{name}: the answer was empty.", retryable=True)

    def _pause(self, error: ServiceError, failures: int) -> float | None:
        """Seconds to wait before the next attempt, or None to give up."""
        if not (error.retryable and self.repeatable) or failures >= self._retry.attempts:
            return None
        backoff = min(self._retry.delay * 2.0 ** (failures - 1), self._retry.max_delay) * random.uniform(0.75, 1)
        pause = max(backoff, error.retry_after or 0)
        return pause if pause <= min(self._retry.max_delay, self._deadline - time.monotonic()) else None
