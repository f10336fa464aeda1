"""The PostgreSQL server that TURNCHART_TEST_POSTGRES names. `.ci/postgres start` makes one."""

import os
import secrets
from contextlib import contextmanager

import pytest


def server():
    """The server's URL; without one, the calling test is skipped."""
    if not (url := os.environ.get("TURNCHART_TEST_POSTGRES")):
        pytest.skip("needs a PostgreSQL server: set TURNCHART_TEST_POSTGRES=$(.ci/postgres start)")
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    return url


@contextmanager
def fresh_store():
    """The URL of a store that does not exist yet, and is dropped afterwards. Its connections bear its schema's name."""
    url, schema = server(), f"test_{secrets.token_hex(6)}"
    location = f"{url}{'&' if '?' in url else '?'}application_name={schema}&schema={schema}"
    try:
        yield location
    finally:
        drop_connections(location)
        with administer(location) as connection:
            connection.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE")


def schema_of(location):
    return location.rpartition("schema=")[2]


def administer(location):
    """A connection of the test's own to a `fresh_store`, in autocommit mode."""
    import psycopg

    return psycopg.connect(server(), autocommit=True, options=f"-c search_path={schema_of(location)}")


def drop_connections(location):
    """Have the server end every connection to a `fresh_store`, as a restart would. Gives their number."""
    with administer(location) as connection:
        ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = %s"
        return connection.execute(ending, [schema_of(location)]).rowcount
