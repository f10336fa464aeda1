"""Spans and counters through OpenTelemetry's API, if the host has imported it. None of them holds a user's text."""

import inspect
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from turnchart.engine._errors import ServiceError

Attributes = dict[str, str | int]
_METRICS = {
    "turnchart.turns": ("counter", "{turn}", "Actions and signals that were sent, by outcome"),
    "turnchart.rejections": ("counter", "{turn}", "Those that were not accepted, by outcome"),
    "turnchart.effect.retries": ("counter", "{attempt}", "Attempts at an effect after its first"),
    "turnchart.timer.lag": ("histogram", "s", "How long after its deadline a timer fired"),
}


def is_loaded() -> bool:
    return "opentelemetry" in sys.modules


def is_tracing() -> bool:
    """A host that has set up OpenTelemetry has imported it, so nobody else pays for the import."""
    return "opentelemetry.trace" in sys.modules and _has_provider()


def span(name: str, attributes: Attributes, *, is_client: bool = False) -> AbstractContextManager[Attributes]:
    """Gives `attributes`, to which the block may add."""
    return _within(_start(name, attributes, is_client), attributes) if is_tracing() else nullcontext(attributes)


def in_span(name: str, attributes: Attributes, function: Callable[[], Any]) -> Any:
    """Call `function`. If it gives an awaitable, the span lasts until that ends."""
    if not is_tracing():
        return function()
    started = _start(name, attributes, is_client=False)
    with _within(started, attributes, ends=False):
        result = function()
    if inspect.isawaitable(result):
        return _awaited(started, result)
    started.end()
    return result


def carrier() -> dict[str, str]:
    """The current trace in W3C's form, for a step's input."""
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    headers: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(headers)
    return headers


def resume(headers: Mapping[str, str]) -> None:
    """Make the trace of `carrier` current, for the rest of this context."""
    from opentelemetry import context
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    context.attach(TraceContextTextMapPropagator().extract(headers))


def measure(name: str, attributes: Attributes, amount: float = 1) -> None:
    if metrics := sys.modules.get("opentelemetry.metrics"):
        _instrument(metrics.get_meter_provider(), name)(amount, attributes)


def _has_provider() -> bool:
    from opentelemetry import trace

    return not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider | trace.NoOpTracerProvider)


def _start(name: str, attributes: Attributes, is_client: bool) -> Any:
    from opentelemetry import trace

    kind = trace.SpanKind.CLIENT if is_client else trace.SpanKind.INTERNAL
    return trace.get_tracer("turnchart").start_span(name, kind=kind, attributes=attributes)


@contextmanager
def _within(started: Any, attributes: Attributes, *, ends: bool = True) -> Iterator[Attributes]:
    from opentelemetry import trace

    try:
        # An exception's text may quote the user, so only its type is kept.
        with trace.use_span(started, record_exception=False, set_status_on_exception=False):
            yield attributes
    except BaseException as error:
        attributes["error.type"], ends = error.type if isinstance(error, ServiceError) else type(error).__name__, True
        raise
    finally:
        started.set_attributes(attributes)
        if "error.type" in attributes:
            started.set_status(trace.StatusCode.ERROR)
        if ends:
            started.end()


async def _awaited(started: Any, result: Awaitable[Any]) -> Any:
    with _within(started, {}):
        return await result


@cache
def _instrument(provider: Any, name: str) -> Any:
    meter, (kind, unit, description) = provider.get_meter("turnchart"), _METRICS[name]
    if kind == "counter":
        return meter.create_counter(name, unit, description).add
    return meter.create_histogram(name, unit, description).record
