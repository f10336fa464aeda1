"""Where the values of secrets wait for their services: in this process's memory, or encrypted in the store."""

import json
import logging
import math
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress

from turnchart.engine._chart.secrets import REFERENCE
from turnchart.engine._errors import InputError, StoreError
from turnchart.engine.stores import Store

LASTS = 600.0
KEY_VARIABLE = "TURNCHART_SECRET_KEY"
_PURGE_EVERY = 1.0


def new_reference() -> str:
    return f"secret:{secrets.token_hex(16)}"


def references_in(text: str) -> set[str]:
    return set(REFERENCE.findall(text))


class Vault:
    """In memory. A value is found only by its reference and its conversation together."""

    def __init__(self, store: Store, clock: Callable[[], float], lasts: float = LASTS) -> None:
        if not (isinstance(lasts, int | float) and 0 < lasts < math.inf):
            raise InputError(f"`secret_ttl` is a positive number of seconds, and not {lasts!r}.")
        self._store, self._clock, self._lasts = store, clock, lasts
        self._values: dict[tuple[str, str], tuple[str, float]] = {}
        self._purged = -math.inf

    def keep(self, conversation: str, values: Mapping[str, str]) -> None:
        until = self._clock() + self._lasts
        self._values.update({(conversation, reference): (value, until) for reference, value in values.items()})

    def find(self, conversation: str, references: Iterable[str]) -> dict[str, str]:
        """The values of those that are not gone."""
        kept = {reference: self._values.get((conversation, reference)) for reference in references}
        found = {reference: it[0] for reference, it in kept.items() if it and it[1] > self._clock()}
        return found if found and self._store.load(conversation) else {}

    def forget(self, conversation: str, references: Collection[str]) -> None:
        for reference in references:
            self._values.pop((conversation, reference), None)

    def purge(self) -> None:
        """Drop those that have expired, and those whose conversation has been deleted."""
        if time.monotonic() > self._purged + _PURGE_EVERY:
            self._purged = time.monotonic()
            self._purge(self._clock())

    def close(self) -> None:
        self._values.clear()

    def _purge(self, now: float) -> None:
        for (conversation, reference), (_, until) in self._values.copy().items():
            if until <= now or not self._store.load(conversation):
                self.forget(conversation, [reference])


class SharedVault(Vault):
    """In the store, under Fernet. The first key encrypts, and any of them decrypts."""

    def __init__(self, store: Store, clock: Callable[[], float], lasts: float, keys: str | bytes) -> None:
        super().__init__(store, clock, lasts)
        try:
            from cryptography.fernet import Fernet, MultiFernet
        except ImportError:
            raise InputError("A secret key needs `cryptography`: pip install 'turnchart[secrets]'.") from None
        try:
            listed = (keys.decode() if isinstance(keys, bytes) else keys).split(",")
            self._fernet = MultiFernet([Fernet(key.strip()) for key in listed])
        except ValueError:
            raise InputError(
                f"The secret key (`secret_key` or {KEY_VARIABLE}) must be 32 bytes in URL-safe base64. "
                "Make one with cryptography's Fernet.generate_key()."
            ) from None
        store.prepare_secrets()

    def keep(self, conversation: str, values: Mapping[str, str]) -> None:
        until = self._clock() + self._lasts
        for reference, value in values.items():
            # The names are sealed in too, so that a token is no use in another row.
            token = self._fernet.encrypt(json.dumps([conversation, reference, value]).encode())
            self._store.keep_secret(conversation, reference, token.decode(), until)

    def find(self, conversation: str, references: Iterable[str]) -> dict[str, str]:
        from cryptography.fernet import InvalidToken

        found, wanted = {}, set(references)
        for reference, token in (self._store.secrets(conversation, self._clock()) if wanted else {}).items():
            try:
                *names, value = json.loads(self._fernet.decrypt(token))
            except InvalidToken:
                logging.getLogger("turnchart").error(
                    "A secret of conversation %r was encrypted with another key, so it is taken as gone. "
                    "Give every worker the same secret key.",
                    conversation,
                )
                continue
            if reference in wanted and names == [conversation, reference]:
                found[reference] = value
        return found

    def forget(self, conversation: str, references: Collection[str]) -> None:
        with suppress(StoreError):  # The step has been committed, and they will expire.
            for reference in references:
                self._store.forget_secret(conversation, reference)

    def _purge(self, now: float) -> None:
        self._store.expire_secrets(now)
