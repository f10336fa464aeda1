"""The end of an effect as an input to the step, and when to try a failed one again."""

import secrets
from collections.abc import Sequence
from typing import Any

from turnchart.engine._chart.effects import Retry
from turnchart.engine._codec import strict_dumps, to_json
from turnchart.engine._errors import ServiceError, StoreError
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
    """The failure of a write that may have landed. A new try would have a new key, so none is invited."""
    return ServiceError(error.type, error.detail, advice="It may still have gone through, so check before you retry.")


def delay_before_retry(retry: Retry, attempt: int, error: ServiceError) -> float | None:
    """None if there is to be no further try."""
    asked = error.retry_after or 0.0
    if not error.retryable or attempt >= retry.attempts or asked > retry.max_delay:
        return None
    return max(asked, min(retry.delay * 2.0 ** (attempt - 1), retry.max_delay))


def done(key: str, result: Any, usage: Sequence[Usage] = ()) -> dict[str, Any]:
    """Raises if the result cannot be stored."""
    stored = to_json(result)
    strict_dumps(stored).encode()
    return {"kind": "done", "key": key, "result": stored, **_usage(usage)}


def failed(key: str, error: ServiceError, reference: str, usage: Sequence[Usage] = ()) -> dict[str, Any]:
    return {"kind": "failed", "key": key, "error": describe(error, reference), **_usage(usage)}


def describe(error: ServiceError, reference: str) -> dict[str, Any]:
    texts = {"detail": error.detail, "advice": error.advice}
    safe = {name: without_secrets(text[:4000]) for name, text in texts.items() if text}
    storable = {name: text[:2000].encode(errors="replace").decode() for name, text in safe.items()}
    return {"type": error.type, "retryable": error.retryable, "reference": reference, **storable}


def _usage(usage: Sequence[Usage]) -> dict[str, Any]:
    return {"usage": to_json(list(usage))} if usage else {}
