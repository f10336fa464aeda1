"""Opening the one SQLite file that holds both the conversations and their owners' data."""

import os
import sqlite3
import time
from pathlib import Path

from turnchart.engine._errors import StoreError

APPLICATION_ID = int.from_bytes(b"turn")
FORMAT = 1
BUSY_TIMEOUT = 10.0
"""Seconds to wait for another writer."""
MIN_VERSION = (3, 35)
"""The first with RETURNING."""


def connect(path: str | Path) -> sqlite3.Connection:
    """A connection in autocommit mode. A file that is not a turnchart store, or is a newer one, is left untouched."""
    if "://" in str(path):
        scheme = str(path).partition("://")[0]
        raise StoreError(f"A store is the path of a SQLite file or a postgresql:// URL; {scheme}:// is not supported.")
    if sqlite3.sqlite_version_info < MIN_VERSION:
        raise StoreError(
            f"turnchart needs SQLite {'.'.join(map(str, MIN_VERSION))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a Python with a newer SQLite, or a postgresql:// store."
        )
    try:
        if Path(path).is_file() and Path(path).stat().st_size == 1:  # SQLite takes a file of one byte as empty.
            raise _foreign(path)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        cause = "it is a folder" if Path(path).is_dir() else getattr(error, "strerror", error)
        raise StoreError(f"Cannot open the store {path}: {cause}.") from error
    try:
        _claim(connection, path)
        _use_write_ahead_log(connection)
        _configure(connection)
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from error
        raise StoreError(f"Cannot open the store {path}: {error}.") from error
    except StoreError:
        connection.close()
        raise
    return connection


def real_path(path: str | Path) -> str | None:
    """What names the file even after a change of directory. None for a database that has no file to share."""
    return None if str(path) in ("", ":memory:") else os.path.realpath(path)


def connect_again(file: str, *, read_only: bool = False) -> sqlite3.Connection:
    """Another connection to the store at this real path. The file is neither checked nor created."""
    # Mode "ro" would leave a write-ahead log behind where there was none; "rw" would fold in one that is there.
    mode = "ro" if read_only and Path(f"{file}-wal").exists() else "rw"
    uri = f"{Path(file).as_uri()}?mode={mode}"
    connection = sqlite3.connect(uri, timeout=BUSY_TIMEOUT, isolation_level=None, check_same_thread=False, uri=True)
    if read_only:
        connection.execute("PRAGMA query_only = ON")
    else:
        _configure(connection)
    return connection


def _configure(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _claim(connection: sqlite3.Connection, path: str | Path) -> None:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not application and not version and not tables:
        connection.executescript(
            f"BEGIN IMMEDIATE; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; COMMIT"
        )
    elif application != APPLICATION_ID:
        raise _foreign(path)
    elif version > FORMAT:
        raise StoreError(f"The store {path} has format {version}; this turnchart reads up to {FORMAT}. Upgrade it.")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # SQLite does not wait for the lock that this switch needs, so two first users of a file would collide.
    deadline = time.monotonic() + BUSY_TIMEOUT
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _foreign(path: str | Path) -> StoreError:
    return StoreError(f"{path} is not a turnchart store, and was left as it is. Choose another path.")
