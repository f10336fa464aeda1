"""Spans and counters, read back through OpenTelemetry's own SDK."""

import threading

import pytest
from attrs import frozen
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from support.provider import says
from turnchart.engine import Chart, Effect, Engine, Retry, State, Transition, report
from turnchart.engine.models import Prompt
from turnchart.engine.stores import MemoryStore
from turnchart.engine.testing import Fake, VirtualClock

PRIVATE = "my diagnosis"


@frozen
class Look(Effect[str]):
    retry = Retry(attempts=2, delay=0)


CHART = Chart(
    "lookup",
    ["idle", State("looking", effect=Look), State("shown", timeout=60)],
    [
        Transition("submit_text", "idle", "looking"),
        Transition("done", "looking", "shown"),
        Transition("failed", "looking", "idle", before=report),
        Transition("timeout", "shown", "idle"),
    ],
)


@pytest.fixture
def spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return exporter.get_finished_spans


def test_a_turn_holds_each_attempt_and_the_model_call_and_no_text(spans, provider, gateway):
    provider.script(says("Found.", tokens=(11, 2)))
    first = Fake(ValueError(PRIVATE), None)

    def look(effect, call):
        return first(effect, call) or gateway.reply(Prompt("Look.", {"text": PRIVATE}), call).text

    with Engine(CHART, {Look: look}) as engine:
        engine.send("c", PRIVATE)
    failed, model, effect, turn = spans()
    assert [span.name for span in (failed, effect, turn)] == ["effect Look", "effect Look", "send lookup"]
    assert [span.parent.span_id for span in (failed, effect, model)] == [
        it.context.span_id for it in (turn, turn, effect)
    ]
    assert (failed.attributes["error.type"], failed.status.is_ok) == ("ValueError", False)
    assert (turn.attributes["turnchart.outcome"], turn.attributes["turnchart.state"]) == ("accepted", "shown")
    assert model.name == f"chat {model.attributes['gen_ai.request.model']}"
    assert [model.attributes[f"gen_ai.{it}"] for it in ("provider.name", "usage.input_tokens")] == ["openai", 11]
    assert PRIVATE not in "".join(span.to_json() for span in spans())


def test_the_worker_that_takes_an_effect_over_continues_its_trace(spans):
    store, started, finish = MemoryStore(), threading.Event(), threading.Event()

    async def look(effect, call):
        return trace.get_current_span().name

    with Engine(CHART, {Look: lambda *_: (started.set(), finish.wait(10))}, store=store) as engine:
        engine.send("c", PRIVATE, wait=False)
        assert started.wait(10)
    with Engine(CHART, {Look: look}, store=store) as engine:
        assert engine.open("c").state == "shown"
    named = {span.name: span for span in spans()}
    finish.set()
    assert named["effect Look"].parent.span_id == named["send lookup"].context.span_id
    assert '"result":"effect Look"' in store.journal("c")[-1][1]


def test_turns_rejections_retries_and_lag_are_counted(monkeypatch):
    reader, clock = InMemoryMetricReader(), VirtualClock()
    provider = MeterProvider([reader])
    monkeypatch.setattr(metrics, "get_meter_provider", lambda: provider)
    with Engine(CHART, {Look: Fake(ValueError(), "found")}, clock=clock) as engine:
        assert [engine.send("c", PRIVATE).outcome for _ in range(2)] == ["accepted", "rejected"]
        clock.advance(67)
        engine.open("c")
    [[scope]] = (resource.scope_metrics for resource in reader.get_metrics_data().resource_metrics)
    totals = {
        it.name: sum(getattr(point, "value", None) or point.sum for point in it.data.data_points)
        for it in scope.metrics
    }
    assert totals == {
        "turnchart.turns": 2,
        "turnchart.rejections": 1,
        "turnchart.effect.retries": 1,
        "turnchart.timer.lag": 7,
    }


def test_without_a_provider_nothing_is_recorded():
    with Engine(CHART, {Look: Fake("found")}) as engine:
        engine.send("c", PRIVATE)
        assert not any('"trace"' in record for _, record in engine.store.journal("c"))
