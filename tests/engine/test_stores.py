"""The one contract that every store keeps."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve

from turnchart.engine import StoreError
from turnchart.engine.stores import MemoryStore, Row, SQLiteStore, open_store


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def store(request, tmp_path):
    if request.param == "postgres":
        store = open_store(request.getfixturevalue("postgres_location"))
    else:
        store = MemoryStore() if request.param == "memory" else SQLiteStore(tmp_path / "store.db")
    yield store
    store.close()


def begin(store, id="c", **fields):
    row = Row(
        **{"id": id, "chart": "shop", "owner": "ann", "turn": 1, "state": "a", "snapshot": "{}", "updated": 1.0}
        | fields
    )
    assert store.commit(None, row, "first", None, {})
    return row


def test_a_commit_holds_the_row_its_record_its_id_and_its_pictures(store):
    first = begin(store)
    second = evolve(first, turn=2, snapshot='{"é": 1}', due=5.5)
    assert store.commit(first, second, "second", "tap", {"hash": b"\0bytes"})
    assert (store.load("c"), store.blob("c", "hash")) == (second, b"\0bytes")
    assert (store.journal("c"), store.journal("c", 1)) == ([(1, "first"), (2, "second")], [(2, "second")])
    assert (store.has_action("c", "tap"), store.has_action("c", "other")) == (True, False)


def test_one_conversation_sees_nothing_of_another(store):
    first = begin(store)
    store.commit(first, evolve(first, turn=2), "second", "tap", {"hash": b"x"})
    assert (store.load("d"), store.journal("d"), store.blob("d", "hash"), store.has_action("d", "tap")) == (
        None,
        [],
        None,
        False,
    )


def test_a_commit_from_an_old_turn_writes_nothing(store):
    first = begin(store)
    store.commit(first, evolve(first, turn=2), "winner", None, {})
    assert not store.commit(first, evolve(first, turn=2, state="b"), "loser", "tap", {"hash": b"x"})
    assert not store.commit(None, first, "again", None, {})
    assert (store.load("c").state, len(store.journal("c")), store.blob("c", "hash")) == ("a", 2, None)


def test_of_racing_commits_one_wins(store):
    first = begin(store)
    with ThreadPoolExecutor(8) as pool:
        won = pool.map(lambda n: store.commit(first, evolve(first, turn=2), str(n), None, {}), range(16))
    assert sum(won) == 1


def test_a_claim_fences_off_the_earlier_holder(store):
    held = begin(store, effect="key", lease=10.0, fence=1)
    assert [store.claim(held, 20.0), store.claim(held, 20.0)] == [True, False]
    assert not store.renew(held, 99.0)
    assert not store.commit(held, evolve(held, turn=2), "late", None, {})
    assert store.load("c") == evolve(held, lease=20.0, fence=2)


def test_a_renewed_lease_cannot_be_claimed_or_shortened_by_a_commit(store):
    held = begin(store, effect="key", lease=10.0, fence=1)
    assert store.renew(held, 15.0)
    assert not store.claim(held, 20.0)
    store.commit(held, evolve(held, turn=2, lease=0.0), "help", None, {})
    assert store.load("c").lease == 15.0


def test_due_finds_deadlines_and_lapsed_leases_of_one_chart(store):
    begin(store, "idle")
    begin(store, "timer", due=100.0)
    begin(store, "later", due=101.0)
    begin(store, "lapsed", effect="a", lease=7.0)
    begin(store, "held", effect="b", lease=8.0)
    begin(store, "other", chart="wine", due=1.0)
    assert sorted(store.due("shop", 100.0, 7.0)) == sorted(store.take_due("shop", 100.0, 7.0)) == ["lapsed", "timer"]


def test_any_text_and_any_time_come_back_exactly(store):
    odd = "\0\x01\x01\x02'%s\\🍷"
    first = begin(store, odd, owner=odd, updated=0.1 + 0.2, lease=1798171851.1234567)
    assert store.commit(first, evolve(first, turn=2, snapshot=odd), odd, odd, {})
    assert store.conversations(owner=odd) == [evolve(first, turn=2, snapshot=odd)]
    assert (store.journal(odd, 1), store.has_action(odd, odd), store.load(odd[1:])) == ([(2, odd)], True, None)


def test_conversations_are_listed_latest_first(store):
    for id, owner, chart, updated in [("a", "ann", "shop", 1), ("b", "bob", "shop", 2), ("c", "ann", "wine", 3)]:
        begin(store, id, owner=owner, chart=chart, updated=updated)
    listings = [store.conversations(), store.conversations("shop"), store.conversations(owner="ann", limit=1)]
    assert ["".join(row.id for row in rows) for rows in listings] == ["cba", "ba", "c"]


def test_deleting_takes_the_journal_and_pictures_too(store):
    first = begin(store)
    store.commit(first, evolve(first, turn=2), "second", "tap", {"hash": b"x"})
    assert [store.delete("c"), store.delete("c")] == [True, False]
    begin(store)
    assert (len(store.journal("c")), store.blob("c", "hash"), store.has_action("c", "tap")) == (1, None, False)


def test_pruning_spares_the_recent_and_the_unfinished(store):
    begin(store, "old")
    begin(store, "recent", updated=50.0)
    begin(store, "writing", effect="key")
    begin(store, "timed", due=9.0)
    begin(store, "bobs", owner="bob")
    assert store.prune(50.0, owner="ann") == 1
    assert {row.id for row in store.conversations()} == {"recent", "writing", "timed", "bobs"}


@pytest.mark.parametrize("spoilt", [False, True])
def test_steps_that_share_a_flush_are_each_told_the_truth(tmp_path, spoilt):
    store = SQLiteStore(tmp_path / "store.db")
    rows = [begin(store, name) for name in "abcd"]
    records = ["second", "second", None if spoilt else "second", "second"]
    holder = sqlite3.connect(tmp_path / "store.db")
    holder.execute("BEGIN IMMEDIATE")
    with ThreadPoolExecutor(4) as pool:
        commits = [
            pool.submit(store.commit, row, evolve(row, turn=2), record, None, {})
            for row, record in zip(rows, records, strict=True)
        ]
        while len(store._queued) < 4:
            time.sleep(0.001)
        holder.close()
    stored = [not commit.exception() and commit.result() for commit in commits]
    assert stored == [store.load(row.id).turn == len(store.journal(row.id)) == 2 for row in rows]
    assert stored.count(True) in ((2, 3) if spoilt else (4,))


def another_programs_database(path):
    with sqlite3.connect(path) as connection:
        connection.execute("CREATE TABLE notes (text)")


def a_newer_store(path):
    SQLiteStore(path).close()
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 99")
    connection.close()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("my notes\n" * 100), "not a turnchart store"),
        (lambda path: path.write_text("x"), "not a turnchart store"),
        (another_programs_database, "not a turnchart store"),
        (a_newer_store, "format 99"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_refused_untouched(tmp_path, make, cause):
    make(path := tmp_path / "file.db")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=cause):
        SQLiteStore(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_path_that_cannot_be_a_store_is_named(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file" / "store.db"):
        with pytest.raises(StoreError, match=f"Cannot open the store {path}"):
            SQLiteStore(path)


def test_several_first_users_of_a_file_all_succeed(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        stores = list(pool.map(lambda n: SQLiteStore(tmp_path / "new.db"), range(6)))
    begin(stores[0])
    assert all(store.load("c") for store in stores)


def test_a_sqlite_that_is_too_old_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(StoreError, match=r"SQLite 3\.35 or later.* has 3\.34\.1"):
        open_store(tmp_path / "store.db")
    assert not list(tmp_path.iterdir())
