"""What a provider's failure means: its type, whether to try again, and what the user can do about it.

litellm's exception classes mislead (a 529 is an InternalServerError, a broken stream a ServiceUnavailableError, a spent
quota a RateLimitError), so this reads the provider's own status and words from the chain of causes.
"""

import math
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from turnchart.engine._errors import ServiceError
from turnchart.engine._secrecy import without_secrets

_QUOTA = re.compile(r"insufficient_quota|credit balance|insufficient (?:balance|credits)|billing_hard_limit", re.I)
_KEY = re.compile(r"api[ _-]?key|credentials", re.I)
_TOO_LONG = re.compile(r"ContextWindowExceeded|context[ _](?:length|size|window)", re.I)
_NO_VISION = re.compile(r"image|vision|multimodal", re.I)


def classify(error: BaseException, model: str) -> ServiceError:
    causes = _causes(error)
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    status = _status(causes)
    # litellm wraps a stream's error in a copy of itself, and appends a traceback to errors that it does not know.
    words = str(getattr(error, "original_exception", None) or error).partition("Traceback (most recent")[0][:4000]
    detail = without_secrets(f"{model}: {' '.join(words.split())}")[:500]

    def passing(type: str, advice: str = "") -> ServiceError:
        return ServiceError(type, detail, retryable=True, retry_after=_retry_after(causes), advice=advice)

    def lasting(advice: str, type: str = "server_error") -> ServiceError:
        return ServiceError(type, detail, advice=advice)

    codes = " ".join(str(getattr(cause, name, "")) for cause in causes for name in ("code", "type"))
    if status == 402 or _QUOTA.search(f"{codes} {words}"):
        return lasting(f"The account for {model} has no quota or credit left.", "limit_exceeded")
    if kinds & {"ConnectError", "ConnectionRefusedError"}:
        return passing("server_error", f"Cannot reach the server for {model}. Check that it runs, and its address.")
    if status in (408, 504) or kinds & {"TimeoutException", "TimeoutError"}:
        return timed_out(detail)
    if status == 429:
        return passing("rate_limit")
    if status in (503, 529) or "overloaded" in f"{codes} {words}".lower():
        return passing("overloaded")
    if status in (401, 403) or _KEY.search(words):
        return lasting(f"The API key for {model} is missing or was refused. Check the provider's key variable.")
    if status == 404 or "LLM Provider NOT provided" in words:
        return lasting(f"The model {model} is unknown. Check its name, which has the form provider/model.")
    if status == 413 or _TOO_LONG.search(words):
        return lasting(f"That is more than {model} can read at once.")
    if _NO_VISION.search(words) and re.search(r"support", words, re.I):
        return lasting(f"The model {model} cannot read this picture. Choose one with vision.")
    if status is not None and 400 <= status < 500:
        return lasting(f"The provider of {model} refused the request. The log has its reason.")
    return passing("server_error")


def timed_out(detail: str) -> ServiceError:
    return ServiceError("timeout", detail, retryable=True)


def _causes(error: BaseException | None) -> list[BaseException]:
    """The error and what led to it, outermost first."""
    causes: list[BaseException] = []
    while error is not None and error not in causes:
        causes.append(error)
        error = getattr(error, "original_exception", None) or error.__cause__ or error.__context__
    return causes


def _status(causes: list[BaseException]) -> int | None:
    """The innermost status, which is the provider's own if it answered at all."""
    for cause in reversed(causes):
        status = getattr(cause, "status_code", None) or getattr(getattr(cause, "response", None), "status_code", None)
        if isinstance(status, int) and status >= 400 and type(cause).__name__ != "MidStreamFallbackError":
            return status
    return None


def _retry_after(causes: list[BaseException]) -> float | None:
    for cause in causes:
        response = getattr(cause, "response", None)
        headers = getattr(cause, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
        if value := headers.get("retry-after"):
            return _seconds(value)
    return None


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            when = parsedate_to_datetime(retry_after)
        except (ValueError, OverflowError):
            return None
        seconds = (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return max(seconds, 0.0) if math.isfinite(seconds) else None
