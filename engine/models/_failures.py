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

_QUOTA = re.compile(r"insufficient_quota|credit balance|insufficient (?:balance|credits)", re.I)
_SPENDING_LIMIT = re.compile(r"spend(?:ing)?[ _](?:limit|cap)|API usage (?:limit|threshold)|billing_hard_limit", re.I)
_DAILY_QUOTA = re.compile(r'quotaId[\\": ]+\w*PerDay')
_RETRY_DELAY = re.compile(r'retryDelay[\\": ]+([0-9.]+)s')
_NO_TOOLS = re.compile(
    r"support (?:parameters: [^.]{0,80})?\b(?:tool|function call)"
    r"|(?:tools?|function calling)\W+(?:\w+ ){0,2}(?:not supported|requires --)",
    re.I,
)
_NO_SEARCH = re.compile(r"web[ _]search", re.I)
_KEY = re.compile(r"api[ _-]?key|credentials", re.I)
_TOO_LONG = re.compile(r"ContextWindowExceeded|context[ _](?:length|size|window)", re.I)
_NO_VISION = re.compile(r"image|vision|multimodal", re.I)

_SETTING = "--model or TURNCHART_MODEL"

# Endings that litellm reports as an ordinary stop.
_DECLINED = ("MODEL_ARMOR", "PUP_LIMITED_DISABLED")
_BROKEN = ("ERROR", "NETWORK_ERROR")


def classify(error: BaseException, model: str) -> ServiceError:
    causes = _causes(error)
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    status = _status(causes)
    # litellm wraps a stream's error in a copy of itself, and appends a traceback to errors that it does not know.
    words = str(getattr(error, "original_exception", None) or error).partition("Traceback (most recent")[0][:4000]
    detail = without_secrets(f"{model}: {' '.join(words.split())}")[:500]

    def passing(type: str, advice: str = "") -> ServiceError:
        return ServiceError(type, detail, retryable=True, retry_after=_retry_after(causes, words), advice=advice)

    def lasting(advice: str, type: str = "server_error") -> ServiceError:
        return ServiceError(type, detail, advice=advice)

    codes = " ".join(str(getattr(cause, name, "")) for cause in causes for name in ("code", "type"))
    if _SPENDING_LIMIT.search(f"{codes} {words}"):
        advice = f"The account for {model} has reached its spending limit. Raise the limit with the provider."
        return lasting(advice, "limit_exceeded")
    if _DAILY_QUOTA.search(words):
        return lasting(f"The account for {model} has used its quota for the day.", "limit_exceeded")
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
    if _NO_TOOLS.search(words):
        return lasting(f"The model {model} does not support tools. Choose one that does, with {_SETTING}.")
    if _NO_SEARCH.search(words) and status is not None and status < 500:
        return lasting(f"The model {model} cannot search the web. Choose one that can, with {_SETTING}.")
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


def check_ending(reason: str | None, native: str | None, model: str) -> None:
    """Raise if an answer that came whole ended in failure. `native` is the provider's own word for `reason`."""
    own = (native or "").upper()
    if reason == "content_filter" or own in _DECLINED:
        raise declined(model, native or "stopped by a content filter.")
    # Gemini has one good ending, and adds bad ones from time to time.
    if own in _BROKEN or ("gemini" in model and reason != "length" and own not in ("", "STOP", "TOOL_CALLS")):
        detail = f"{model}: the answer ended with {native}."
        raise ServiceError("server_error", detail, retryable=own != "MISSING_THOUGHT_SIGNATURE")


def declined(model: str, reason: str) -> ServiceError:
    detail = without_secrets(f"{model}: refusal: {' '.join(reason.split())}")[:500]
    return ServiceError("server_error", detail, advice=f"The provider of {model} declined to answer that.")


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


def _retry_after(causes: list[BaseException], words: str) -> float | None:
    for cause in causes:
        response = getattr(cause, "response", None)
        headers = getattr(cause, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
        if value := headers.get("retry-after"):
            return _seconds(value)
    delay = _RETRY_DELAY.search(words)  # Gemini gives it in the body.
    return _seconds(delay[1]) if delay else None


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
