"""The PostgreSQL server that TURNCHART_TEST_POSTGRES names. `.ci/postgres start` makes one."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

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


@contextmanager
def pgbouncer():
    """The port of a PgBouncer in front of the server. Its databases are `transaction` and `session`, by pool mode."""
    url = urlsplit(server())
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.skip("needs PgBouncer: apt-get install pgbouncer")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    target = f"host={url.hostname} port={url.port or 5432} dbname={url.path[1:]} user={url.username}"
    target += f" password={url.password}" if url.password else ""
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\ntransaction = {target} pool_mode=transaction\nsession = {target} pool_mode=session\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "server_round_robin = 1\n"
        )
        user = ["--user", "nobody"] if os.geteuid() == 0 else []  # It refuses to run as root.
        with subprocess.Popen([program, "--quiet", *user, settings]) as process:
            try:
                while not _is_listening(port):
                    assert process.poll() is None, "PgBouncer did not start"
                    time.sleep(0.02)
                yield port
            finally:
                process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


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
