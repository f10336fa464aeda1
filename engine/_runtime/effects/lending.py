"""Giving a service its secrets, and keeping them out of all that it gives back."""

import asyncio
import inspect
import json
import math
import traceback
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, quote_plus

import attrs

from turnchart.engine._chart.effects import Effect
from turnchart.engine._chart.secrets import GONE, Secrets
from turnchart.engine._codec import dumps, to_json
from turnchart.engine._errors import ServiceError, StoreError, UnconfirmedError
from turnchart.engine._runtime.vault import Vault, references_in
from turnchart.engine._services import Call, Service, is_async


def lending(service: Service, vault: Vault) -> Service:
    """The effect's secrets are fetched before the service is called, so that it never stops half-way for one."""

    def serve(effect: Effect, call: Call) -> Any:
        return _Loan(vault, effect, call).serve(service)

    async def serve_async(effect: Effect, call: Call) -> Any:
        return await (await asyncio.to_thread(_Loan, vault, effect, call)).serve(service)

    return serve_async if is_async(service) else serve


class _Loan:
    def __init__(self, vault: Vault, effect: Effect, call: Call) -> None:
        self._vault, self._effect, self._call = vault, effect, call
        self._values: dict[str, str] = {}
        self._fetch(references_in(dumps(to_json(effect))))

    def serve(self, service: Service) -> Any:
        call = attrs.evolve(self._call, secret=self._secret, stream=lambda it: self._call.stream(self._clean(it)))
        with self._cleaning_errors():
            result = service(self._effect, call)
        return self._awaited(result) if inspect.isawaitable(result) else self._clean(result)

    async def _awaited(self, result: Awaitable[Any]) -> Any:
        with self._cleaning_errors():
            return self._clean(await result)

    def _secret(self, reference: str) -> str:
        if not Secrets.is_reference(reference):
            raise TypeError("`call.secret` takes the reference that a secret slot or field holds.")
        self._fetch({reference} - self._values.keys())
        return self._values[reference]

    def _fetch(self, references: set[str]) -> None:
        self._values |= self._vault.find(self._call.conversation, references)
        if gone := references - self._values.keys():
            # The user can try again, and no retry here could help.
            raise ServiceError(GONE, " ".join(sorted(gone)), retryable=True, retry_after=math.inf)

    def _spellings(self) -> set[str]:
        values = self._values.values()
        escaped = {way for it in values for way in (repr(it)[1:-1], json.dumps(it)[1:-1], quote(it), quote_plus(it))}
        return {*values, *escaped, *(it.lstrip("0") for it in values if len(it.lstrip("0")) > 2)}

    def _clean(self, value: Any) -> Any:
        if not self._values:
            return value
        if type(value) is str:
            return Secrets.masked(value, self._spellings())
        if type(value) in (list, tuple):
            return type(value)(map(self._clean, value))
        if type(value) is dict:
            return {self._clean(key): self._clean(it) for key, it in value.items()}
        if attrs.has(type(value)):
            held = {field.alias: getattr(value, field.name) for field in attrs.fields(type(value)) if field.init}
            return value if (clean := self._clean(held)) == held else attrs.evolve(value, **clean)
        return value

    @contextmanager
    def _cleaning_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            told = [*traceback.format_exception(error), *(it for it in vars(error).values() if type(it) is str)]
            is_own = isinstance(error, ServiceError) and error.type == GONE
            if is_own or not any(secret in text for secret in self._spellings() for text in told):
                raise
            clean = self._clean_copy(error).with_traceback(error.__traceback__)
            try:
                raise clean from None
            finally:
                clean.__context__ = None  # An error tracker would show it, suppressed or not.

    def _clean_copy(self, error: Exception) -> Exception:
        """It keeps the class by which the engine judges whether a write may have landed."""

        def clean(text: str) -> str:
            for secret in sorted(self._spellings(), key=len, reverse=True):
                text = text.replace(secret, Secrets.MASK) if len(secret) > 3 else Secrets.masked(text, [secret])
            return text

        if isinstance(error, ServiceError):
            retry: dict[str, Any] = {"retryable": error.retryable, "retry_after": error.retry_after}
            return ServiceError(self._clean(error.type), clean(error.detail), advice=clean(error.advice), **retry)
        kind = next((it for it in (TimeoutError, UnconfirmedError, StoreError) if isinstance(error, it)), RuntimeError)
        return kind(clean(f"{type(error).__name__}: {error}"))
