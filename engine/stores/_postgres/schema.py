"""The one schema that holds both the conversations and their owners' data."""

import hashlib

from turnchart.engine._errors import StoreError
from turnchart.engine.stores._locations import Address
from turnchart.engine.stores._postgres.connections import READ_COMMITTED, Connection
from turnchart.engine.stores._sql import SECRETS_TABLE

FORMAT = 1

# Snapshots and records are text, since jsonb would reorder their keys and refuse \u0000.
_TABLES = f"""
CREATE TABLE turnchart_format (version integer NOT NULL);
INSERT INTO turnchart_format VALUES ({FORMAT});
CREATE TABLE conversations (
    id text COLLATE "C" PRIMARY KEY, chart text NOT NULL, owner text NOT NULL, turn bigint NOT NULL,
    state text NOT NULL, snapshot text NOT NULL, updated float8 NOT NULL, due float8, effect text,
    lease float8 NOT NULL, fence bigint NOT NULL, swept float8 NOT NULL DEFAULT 0
);
CREATE INDEX conversations_by_owner ON conversations (owner, chart);
CREATE INDEX conversations_with_timers ON conversations (chart, due) WHERE due IS NOT NULL;
CREATE INDEX conversations_with_effects ON conversations (chart, lease) WHERE effect IS NOT NULL;
CREATE TABLE journal (
    conversation text COLLATE "C" NOT NULL REFERENCES conversations ON DELETE CASCADE, turn bigint NOT NULL,
    action_id text, record text NOT NULL, PRIMARY KEY (conversation, turn)
);
CREATE UNIQUE INDEX journal_by_action ON journal (conversation, action_id) WHERE action_id IS NOT NULL;
CREATE TABLE blobs (
    conversation text COLLATE "C" NOT NULL REFERENCES conversations ON DELETE CASCADE, digest text NOT NULL,
    data bytea NOT NULL, PRIMARY KEY (conversation, digest)
);
"""
_CONTENTS = """
SELECT relname FROM pg_namespace LEFT JOIN pg_class ON relnamespace = pg_namespace.oid WHERE nspname = %s
"""


def lock_key(*names: str) -> int:
    """The advisory lock that goes by these names."""
    return int.from_bytes(hashlib.blake2b(ascii(("turnchart", *names)).encode(), digest_size=8).digest()) >> 1


def prepare(connection: Connection, address: Address, *, create: bool = True) -> None:
    """Create the store if it is new. A schema that is not a turnchart store, or is a newer one, is left untouched."""
    if _exists(connection, address):
        return
    if not create:
        raise StoreError(f"There is no store at {address.shown}.")
    if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
        raise StoreError(f"The database of {address.shown} is in {encoding}. A store needs one in UTF8.")
    with connection.transaction():
        connection.execute(f"SET TRANSACTION {READ_COMMITTED}; {connection.local_settings}")
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [lock_key(address.schema)])
        if not _exists(connection, address):
            # IF NOT EXISTS would need the right to create schemas, even where an administrator has made this one.
            if not connection.execute(_CONTENTS, [address.schema]).rowcount:
                connection.execute(f'CREATE SCHEMA "{address.schema}"')
            connection.execute(_TABLES)


def prepare_secrets(connection: Connection, address: Address) -> None:
    """Only a worker that has a secret key makes this table, so the format stays one that any other can open."""
    if ("turnchart_secrets",) not in connection.execute(_CONTENTS, [address.schema]).fetchall():
        with connection.transaction():
            connection.execute(f"SET TRANSACTION {READ_COMMITTED}; {connection.local_settings}")
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [lock_key(address.schema)])
            connection.execute(SECRETS_TABLE.format(collation='COLLATE "C"'))


def _exists(connection: Connection, address: Address) -> bool:
    tables = {name for (name,) in connection.execute(_CONTENTS, [address.schema]) if name}
    if not tables:
        return False
    if "turnchart_format" not in tables:
        raise StoreError(
            f"The schema {address.schema} of {address.shown} is not a turnchart store, and was left as it is. "
            "Choose another with ?schema=NAME."
        )
    for (version,) in connection.execute(f'SELECT version FROM "{address.schema}".turnchart_format'):
        if version > FORMAT:
            raise StoreError(
                f"The store {address.shown} has format {version}; this turnchart reads up to {FORMAT}. Upgrade it."
            )
    return True
