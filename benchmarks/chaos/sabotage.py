"""Turning off the compare-and-swap, from outside, to show that the run can fail. The last writer then wins."""

from importlib import import_module

from turnchart.engine.stores import SQLiteStore, Store

# The journal's primary key would refuse a second record of one turn, and so do the compare-and-swap's work.
_MAKE_ROOM = """CREATE TRIGGER IF NOT EXISTS make_room BEFORE INSERT ON journal BEGIN
    DELETE FROM journal WHERE conversation = NEW.conversation AND turn = NEW.turn;
END"""
_OVERWRITE = "ON CONFLICT (conversation, turn) DO UPDATE SET action_id = excluded.action_id, record = excluded.record"


def turn_off_compare_and_swap(store: Store) -> None:
    module = import_module(type(store).__module__)
    if isinstance(store, SQLiteStore):
        module._UPDATE = _unguarded(module._UPDATE) + " AND coalesce(?, ?, ?, 1) IS NOT NULL"
        store._change(_MAKE_ROOM)
    else:
        module._UPDATE = _unguarded(module._UPDATE)
        module._JOURNAL += f" {_OVERWRITE}"
        module._commit_statement.cache_clear()


def _unguarded(statement: str) -> str:
    kept, found, _ = statement.partition(" AND turn = ")
    if not found:
        raise SystemExit("The store's statement has changed, and sabotage.py must follow it.")
    return kept
