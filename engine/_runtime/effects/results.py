"""The end of an effect as an input to the step."""

import secrets
from collections.abc import Sequence
from typing import Any

from turnchart.engine._chart.effects import Effect, ReadText, result_type
from turnchart.engine._codec import encode_exactly, loads, strict_dumps, to_json
from turnchart.engine._errors import ChartError, ServiceError, StoreError
from turnchart.engine._interpreter.snapshot import Pending
from turnchart.engine._interpreter.step import Input
from turnchart.engine._interpreter.upgrade import loss
from turnchart.engine._secrecy import without_secrets
from turnchart.engine._services import Usage


def new_reference() -> str:
    return secrets.token_hex(5)


def as_service_error(error: Exception) -> ServiceError:
    if isinstance(error, ServiceError):
        return error
    if isinstance(error, TimeoutError):
        return ServiceError("timeout", str(error), retryable=True)
    if isinstance(error, StoreError):
        return ServiceError("store_error", str(error), retryable=True)
    return ServiceError("server_error", f"{type(error).__name__}: {error}", retryable=True)


def unconfirmed(error: ServiceError) -> ServiceError:
    """The failure of a write that may have landed. No new try is invited."""
    return ServiceError(error.type, error.detail, advice="It may still have gone through, so check before you retry.")


def done(key: str, result: Any, usage: Sequence[Usage] = (), kind: type[Effect] = Effect) -> dict[str, Any]:
    """Raises unless `result` is a result of `kind`, or the JSON of one, that would be loaded unchanged.

    Where `kind` declares no type, the chart is given the result as JSON.
    """
    wanted, name = result_type(kind), f"{kind.__name__}'s result"
    is_untyped = wanted is Any or kind is ReadText  # A reading is checked like any input.
    try:
        stored = None if wanted in (None, type(None)) else encode_exactly(result, wanted, name)
    except ChartError:
        if not _is_json_of(stored := to_json(result) if is_untyped else result, wanted):
            raise
    return {"kind": "done", "key": key, "result": stored, **_usage(usage)}


def failed(
    key: str, error: ServiceError, reference: str, usage: Sequence[Usage] = (), *, in_doubt: bool = False
) -> dict[str, Any]:
    doubt = {"in_doubt": True} if in_doubt else {}
    return {"kind": "failed", "key": key, "error": describe(error, reference), **doubt, **_usage(usage)}


def landed(key: str, error: Exception, reference: str, usage: Sequence[Usage] = ()) -> dict[str, Any]:
    """The end of a write whose service returned, and whose result raised `error` on its way into the conversation."""
    described = describe(ServiceError("landed", as_service_error(error).detail), reference)
    return {"kind": "parked", "key": key, "error": described, "landed": True, **_usage(usage)}


def in_place_of(input: Input, effect: Pending | None, error: Exception, reference: str) -> dict[str, Any]:
    """What follows an input whose step raised: `failed`, and then `parked`.

    A write that gave a result has not failed. It parks at once, with that result unless it cannot be stored.
    """
    if effect and effect.write and "result" in input:
        kept = ("result", "usage") if input["kind"] == "done" else ("usage",)
        return landed(effect.key, error, reference) | {name: input[name] for name in kept if name in input}
    about = {name: input[name] for name in ("key", "state", "scheduled", "in_doubt") if name in input}
    kind = "parked" if input["kind"] == "failed" else "failed"
    return {"kind": kind, **about, "error": describe(as_service_error(error), reference)}


def describe(error: ServiceError, reference: str) -> dict[str, Any]:
    texts = {"detail": error.detail, "advice": error.advice}
    safe = {name: without_secrets(text[:4000]) for name, text in texts.items() if text}
    storable = {name: text[:2000].encode(errors="replace").decode() for name, text in safe.items()}
    return {"type": error.type, "retryable": error.retryable, "reference": reference, **storable}


def _is_json_of(stored: Any, wanted: Any) -> bool:
    try:
        return loads(strict_dumps(stored)) == stored and not loss(stored, wanted, "")
    except (TypeError, ValueError):
        return False


def _usage(usage: Sequence[Usage]) -> dict[str, Any]:
    return {"usage": to_json(list(usage))} if usage else {}
