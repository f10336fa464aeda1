"""Telling a store's kind from its location, and naming it without its password."""

import re
from pathlib import Path
from urllib.parse import unquote

from attrs import frozen

from turnchart.engine._errors import StoreError

_HOST = r"(?:\[[^\]@?]*\]|[^@?/:,\[]*)(?::[0-9]*)?"
# Stricter than libpq, which takes the rest of a password with a bare @, / or ? for the host, and quotes it in errors.
_URL = re.compile(rf"(\w+://)(?:([^@/?:]*)(?::[^@/?]*)?@)?({_HOST}(?:,{_HOST})*(?:/[^@?]*)?)(?:\?([^@]*))?")
_SECRET = re.compile(r"pass|secret|_key", re.I)
_SCHEMA = re.compile(r"(?!pg_)[a-z_][a-z0-9_]{0,62}")
_LISTEN = ("listen_host=", "listen_port=", "listen_dbname=")

MALFORMED = (
    "The store's URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with only libpq's parameters "
    "and schema after a ?, and percent-encode any @, /, ?, & or % in a name or password."
)


@frozen(repr=False)
class Address:
    url: str
    """For libpq, password and all."""
    schema: str
    shown: str
    listen_url: str
    """The same, but for what `listen_host`, `listen_port` and `listen_dbname` say."""


def is_postgres(location: str | Path | None) -> bool:
    return str(location).startswith(("postgresql://", "postgres://"))


def address_of(location: str) -> Address:
    if not location.isprintable() or not (parts := _URL.fullmatch(location)):
        raise StoreError(MALFORMED)
    scheme, user, place, query = parts.groups("")
    pairs = list(filter(None, query.split("&")))
    if not all("=" in pair for pair in pairs):
        raise StoreError(MALFORMED)
    schemas = [unquote(pair.removeprefix("schema=")) for pair in pairs if pair.startswith("schema=")] or ["turnchart"]
    if not _SCHEMA.fullmatch(schemas[-1]):
        raise StoreError("A store's schema is up to 63 of a-z, 0-9 and _, and starts with neither a digit nor pg_.")
    base, libpqs = location.partition("?")[0], [pair for pair in pairs if not pair.startswith(("schema=", *_LISTEN))]
    return Address(
        base + _query(libpqs),
        schemas[-1],
        f"{scheme}{user and f'{user}@'}{place}"
        + _query([pair for pair in pairs if not _SECRET.search(unquote(pair.partition("=")[0]))]),
        base + _query(libpqs + [pair.removeprefix("listen_") for pair in pairs if pair.startswith(_LISTEN)]),
    )


def redact_location(location: str) -> str:
    """A store's location without its password, as a message may give it."""
    return address_of(location).shown if is_postgres(location) else location


def _query(pairs: list[str]) -> str:
    return f"?{'&'.join(pairs)}" if pairs else ""
