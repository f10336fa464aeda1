"""The span and the counts of one call to an engine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from turnchart.engine import _telemetry as telemetry
from turnchart.engine._runtime.reply import Reply
from turnchart.engine._runtime.turns import Request


@contextmanager
def observing(chart: str, request: Request) -> Iterator[Callable[[Reply], Reply]]:
    """Gives the function to pass the reply through."""

    def observe(reply: Reply) -> Reply:
        counted: telemetry.Attributes = {"turnchart.chart": chart, "turnchart.outcome": reply.outcome}
        attributes.update(counted, **{"turnchart.state": reply.state, "turnchart.turn": reply.turn})
        if reply.outcome == "failed":
            attributes["error.type"] = "failed"
        if request.verb in ("send", "signal"):
            telemetry.measure("turnchart.turns", counted)
            if reply.outcome != "accepted":
                telemetry.measure("turnchart.rejections", counted)
        return reply

    about: telemetry.Attributes = {"turnchart.chart": chart, "gen_ai.conversation.id": request.conversation}
    with telemetry.span(f"{request.verb} {chart}", about) as attributes:
        yield observe
