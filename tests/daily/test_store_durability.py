import json
import os
import random
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from toy_engine import KB, documents, labels

from mingshi import Document, MingshiError
from mingshi.cli import main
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
        form = {"name": "林小禾", "choice": '["entity", "01"]'}
        form["revision"] = view.case(decided[0], "林小禾").revision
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
        (lambda path: Store(path) and run_sql(path, "PRAGMA user_version = 99"), "newer"),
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


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
def test_a_store_and_its_log_are_for_their_owner_only(store, path):
    with store.view():
        modes = [stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()]
    assert modes == [0o600] * 3


def test_an_old_sqlite_is_named_as_the_cause(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(MingshiError, match=r"needs SQLite 3\.35"):
        Store(path)
    assert not path.exists()


def test_rows_whose_writing_failed_come_with_the_next_run(tmp_path, monkeypatch):
    def link(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["link", *arguments, "--store", "work.db", "-o", "hits.jsonl"])
        return stop.value.code

    def hits():
        lines = Path("hits.jsonl").read_text(encoding="utf-8").splitlines()
        return [(row["doc"], row["name"]) for row in map(json.loads, lines)]

    def no_space(_):
        raise OSError(28, "No space left on device")

    monkeypatch.chdir(tmp_path)
    files = {
        "monday.txt": "导演何清远的新片今天开机。",
        "tuesday.txt": "今天有雨。",
        "old.csv": "name,text\n林小禾,医生\n",
        "new.csv": "name,text\n林小禾,医生\n何清远,导演\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    assert (link("monday.txt", "--kb", "old.csv"), hits()) == (0, [])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        assert link("tuesday.txt", "--kb", "new.csv") == 1
    assert (link("tuesday.txt", "--kb", "new.csv"), hits()) == (0, [("monday", "何清远")])
    assert (link("tuesday.txt"), hits()) == (0, [])
