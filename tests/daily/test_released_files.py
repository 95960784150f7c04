"""What each release stored must go on working. `tests/released` has what that release wrote."""

import json
import shutil
from pathlib import Path

import pytest

from mingshi import Entry, KnowledgeBase, Linker, Store
from mingshi.formats import write_links

RELEASES = sorted((Path(__file__).parents[1] / "released").iterdir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@each_release
def test_a_store_opens_whole(release, tmp_path):
    store = Store(shutil.copy(release / "store.db", tmp_path))
    write_links(store.links(), tmp_path / "rows.jsonl")
    now, then = (
        (folder / "rows.jsonl").read_bytes().splitlines() for folder in (tmp_path, release)
    )
    for row, released in zip(map(json.loads, now), map(json.loads, then), strict=True):
        assert {field: row[field] for field in released} == released


@each_release
def test_a_store_keeps_its_decisions_and_entries_under_newer_weights(release, tmp_path):
    store = Store(shutil.copy(release / "store.db", tmp_path))
    before = {link.doc: link.label for link in store.links()}
    [added] = [row for row in store.add(["云杉律师事务所律师余晖出庭。"]) if row.doc not in before]
    assert before["1"] == "Other"
    assert added.label == before["4"]
    assert before.items() <= {link.doc: link.label for link in store.links()}.items()


@each_release
def test_a_trained_model_still_corrects_the_shipped_one(release):
    """It was taught that everyone of a listed name is the entry."""
    kb = KnowledgeBase([Entry("1", "王悦", "省农科院研究员，从事小麦育种。")])
    text = "话剧团演员王悦昨天接受了采访。"
    assert Linker(kb).link(text)[0].kind == "out"
    assert Linker(kb, model=release / "model").link(text)[0].kind == "entity"
