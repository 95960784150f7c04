"""What each release stored must go on working. `tests/released` has what that release wrote."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mingshi import Entry, KnowledgeBase, Linker, MingshiError, Store
from mingshi.formats import write_links

RELEASED = Path(__file__).parents[1] / "released"
ROWS = {"store.db": "rows.jsonl", "reviewed.db": "reviewed.jsonl"}


def each(pattern):
    samples = sorted(RELEASED.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("sample", samples, ids=lambda f: f"{f.parent.name} {f.name}")


@each("*.db")
def test_a_store_opens_whole(sample, tmp_path):
    write_links(Store(shutil.copy(sample, tmp_path)).links(), written := tmp_path / "rows.jsonl")
    now, then = (
        file.read_bytes().splitlines() for file in (written, sample.with_name(ROWS[sample.name]))
    )
    for row, released in zip(map(json.loads, now), map(json.loads, then), strict=True):
        assert {field: row[field] for field in released} == released


@each("*.db")
def test_a_migrated_store_has_the_tables_of_a_new_one(sample, tmp_path):
    def layout(path):
        Store(path)
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
            return {
                name: [column[1:3] for column in db.execute(f"PRAGMA {kind}_info({name})")]
                for kind, name in db.execute("SELECT type, name FROM sqlite_master")
            }

    assert layout(shutil.copy(sample, tmp_path)) == layout(tmp_path / "new.db")


def test_a_migration_that_fails_leaves_the_store_as_it_was(tmp_path, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    path = Path(shutil.copy(RELEASED / "0.1.0" / "reviewed.db", tmp_path))
    before = path.read_bytes()
    monkeypatch.setattr("mingshi.store.migrations._complete_rows", fail)
    with pytest.raises(MingshiError, match="nothing was changed"):
        Store(path)
    assert path.read_bytes() == before


def test_the_first_format_gains_entities_signatures_and_a_record(tmp_path):
    store = Store(shutil.copy(RELEASED / "0.1.0" / "reviewed.db", tmp_path))
    rows = {link.doc: link for link in store.links()}
    assert rows["vague"].entity == rows["cook-1"].entity == "余晖/Out_01"
    assert rows["painter-1"].entity == rows["painter-2"].entity == store.kb.entries[-1].id
    assert [rows[doc].decided_by for doc in ("vague", "cook-1", "film")] == ["乙", "", ""]
    with store.view() as view:
        record = view.actions()[::-1]
    assert [action["status"] for action in record] == [
        *["holds"] * 3,
        *("undone", "overridden", "holds"),
    ]
    assert (record[0]["note"], record[3]["undone_by"]) == ("另一位", "甲")
    assert record[1]["meaning"].startswith("余晖：心脏外科医生")


def test_the_first_run_frees_the_rows_that_the_first_format_decided_unseen(tmp_path):
    """It took notice-2 for a reprint, and decided cook-1 along with a row put in its cluster."""
    store = Store(shutil.copy(RELEASED / "0.1.0" / "reviewed.db", tmp_path))
    before = {link.doc: link for link in store.links()}
    store.add()
    rows = {link.doc: link for link in store.links()}
    decided = {doc for doc, link in rows.items() if link.probability == 1}
    assert decided == {"notice-1", "lawyer-3", "vague", "painter-1", "painter-2"}
    assert all(rows[doc].entity == before[doc].entity for doc in (*decided, "cook-1"))
    assert (before["driver"].name, rows["driver"].name) == ("孙远", "孙山樵")
    store.undo(2)
    assert next(link for link in store.links() if link.doc == "notice-1").probability < 1


@each("store.db")
def test_a_store_keeps_its_decisions_and_entries_under_newer_weights(sample, tmp_path):
    store = Store(shutil.copy(sample, tmp_path))
    before = {link.doc: link.label for link in store.links()}
    [added] = [row for row in store.add(["云杉律师事务所律师余晖出庭。"]) if row.doc not in before]
    assert before["1"] == "Other"
    assert added.label == before["4"]
    assert before.items() <= {link.doc: link.label for link in store.links()}.items()


@each("model")
def test_a_trained_model_still_corrects_the_shipped_one(sample):
    """It was taught that everyone of a listed name is the entry."""
    kb = KnowledgeBase([Entry("1", "王悦", "省农科院研究员，从事小麦育种。")])
    text = "话剧团演员王悦昨天接受了采访。"
    assert Linker(kb).link(text)[0].kind == "out"
    assert Linker(kb, model=sample).link(text)[0].kind == "entity"
