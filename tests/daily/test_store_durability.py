import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from toy_engine import KB, documents, labels

from mingshi import Document, MingshiError
from mingshi.store import Store

# Adds batches of three, decides one of each, and prints what was acknowledged.
WRITER = """
import sys
from toy_engine import KB, ToyEngine, documents
from mingshi.store import Store
path, prefix, count = sys.argv[1:]
store = Store(path, engine=ToyEngine())
for n in range(int(count)):
    ids = [f"{prefix}{n}-{part}" for part in "abc"]
    store.add(documents(**{each: f"林小禾{each}" for each in ids}), KB)
    store.decide(ids[0], "林小禾", "entity", "01")
    print(ids[0], flush=True)
"""


def start_writer(path, prefix, count):
    command = [sys.executable, "-X", "utf8", "-c", WRITER, str(path), prefix, str(count)]
    return subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True)


def check_holds(path, acknowledged):
    found = labels(Store(path).links())
    assert {found[doc] for doc in acknowledged} == {"01"}
    assert len(found) % 3 == 0
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_kill_loses_nothing_acknowledged_and_leaves_no_half_batch(path):
    rng, acknowledged = random.Random(0), []
    for prefix in "pqrs":
        with start_writer(path, prefix, 10_000) as writer:
            acknowledged.append(writer.stdout.readline().strip())
            time.sleep(rng.uniform(0, 0.1))
            writer.kill()
            acknowledged += writer.stdout.read().split()
        check_holds(path, acknowledged)


def test_processes_that_create_and_write_at_once_lose_nothing(path):
    writers = [start_writer(path, prefix, 8) for prefix in "pqr"]
    acknowledged = [doc for writer in writers for doc in writer.communicate()[0].split()]
    assert len(acknowledged) == 24
    check_holds(path, acknowledged)


def test_the_server_and_another_process_write_at_once_and_lose_nothing(client, store, path):
    decided = [link.doc for link in store.add(f"林小禾{n}" for n in range(30))]
    with store.view() as view:
        form = {"name": "林小禾", "choice": '["entity", "01"]', "revision": view.revision}
    with start_writer(path, "p", 15) as writer:
        acknowledged = [writer.stdout.readline().strip()]
        for doc in decided:
            assert client.post("/decide", data=form | {"doc": doc}).is_success
        acknowledged += writer.stdout.read().split()
    assert len(acknowledged) == 15
    check_holds(path, acknowledged + decided)


def test_a_full_disk_is_reported_and_loses_nothing(store, path, monkeypatch):
    before = store.add(documents(a="医生林小禾。"))
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")  # No more than the file has now.
        return db

    large = [Document(f"林小禾{n}" + "文" * 5000) for n in range(20)]
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(MingshiError, match="disk is full"):
            store.add(large)
    assert store.links() == before
    assert len(store.add(large)) == 20


def test_a_locked_store_can_be_read_and_says_why_it_cannot_be_written(store, path, engine):
    before = store.add(documents(a="林小禾。"))
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        impatient = Store(path, patience=0, engine=engine)
        assert impatient.links() == before
        with pytest.raises(MingshiError, match="locked"):
            impatient.add(kb=KB)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(b"id,name\n" * 50), "not a mingshi store"),
        (lambda path: path.write_bytes(b"x"), "not a mingshi store"),
        (lambda path: run_sql(path, "CREATE TABLE t (x)"), "not a mingshi store"),
        (lambda path: Store(path) and run_sql(path, "PRAGMA user_version = 2"), "newer"),
    ],
)
def test_other_files_are_refused_and_left_untouched(path, make, cause):
    make(path)
    before = path.read_bytes()
    with pytest.raises(MingshiError, match=cause):
        Store(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_store_is_not_made_by_reading(path):
    with pytest.raises(MingshiError, match="no such store"):
        Store(path, create=False)
    assert not path.exists()
