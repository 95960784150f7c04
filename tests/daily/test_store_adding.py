import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from toy_engine import DIRECTOR, DOCTOR, KB, TRADES, ToyEngine, documents, labels

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiError, MingshiWarning
from mingshi.store import Store


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_rows_come_back_as_the_linker_gives_them(store, path):
    docs = [
        Document("医生林小禾\ud800出诊。", "a\0b", "标题", "2024-05-01", {"url": "x", "n": [1]}),
        Document("律师林小禾。", "c"),
    ]
    expected = Linker(KB, engine=ToyEngine()).link(docs)
    assert store.add(docs) == expected
    assert Store(path, create=False).links() == expected


def test_adding_the_same_again_changes_nothing(store, path, engine):
    docs = documents(a="医生林小禾。", b="律师林小禾。", c="无人。")
    first, before = store.add(docs), dump(path)
    assert store.add(docs, KB) == first
    assert dump(path) == before
    assert (engine.described, engine.resolved) == (["a", "b"], ["林小禾"])


def test_only_new_documents_are_described_and_only_touched_names_resolved(store, engine):
    store.add(documents(a="医生林小禾。", b="律师何清。"), names=["何清"])
    engine.described.clear()
    engine.resolved.clear()
    assert labels(store.add(documents(c="律师何清到庭。"))) == {"c": "Out_01"}
    assert (engine.described, engine.resolved) == (["c"], ["何清"])


def test_another_fingerprint_describes_everything_again(store, path):
    store.add(documents(a="医生林小禾。"))
    newer = ToyEngine("newer")
    for doc_id in "bc":
        Store(path, engine=newer).add([Document(f"导演林小禾{doc_id}。", doc_id)])
    assert newer.described == ["a", "b", "c"]


def test_a_merge_is_returned_and_recorded_and_its_label_never_reused(store):
    store.add(documents(m="律师林小禾。", n="画家林小禾。"))
    assert labels(store.add(documents(a="厨师林小禾。"))) == {"a": "Out_03"}
    assert labels(store.add(documents(b="律师兼画家林小禾。"))) == {"b": "Out_01", "n": "Out_01"}
    assert labels(store.add(documents(c="司机林小禾。"))) == {"c": "Out_04"}
    with store.view() as view:
        assert [tuple(merge)[:2] for merge in view.merges("林小禾")] == [("Out_02", "Out_01")]


def test_new_names_and_aliases_are_searched_for_in_stored_documents(store, engine):
    store.add(documents(a="医生禾苗。", b="律师何清。", c="导演林小禾。", d="无人。"))
    kb = KnowledgeBase([replace(DOCTOR, aliases=("禾苗",)), DIRECTOR, Entry("03", "何清", "律师")])
    assert labels(store.add(kb=kb)) == {"a": "01", "b": "03"}
    assert engine.described == ["c", "a", "b"]
    store.add(kb=KB)
    assert labels(store.links()) == {"c": "02"}


def test_an_id_with_other_text_keeps_the_old_version_and_its_decision(store):
    text = "林小禾今天上午出席了在市民中心举行的开幕式。现场来了很多观众，活动持续到傍晚才结束。"
    store.add(documents(a=text))
    store.decide("a", "林小禾", "entity", "02")
    with pytest.warns(MingshiWarning, match="a@"):
        new, old = store.add(documents(a=text + "更正。"))
    assert (new.doc, new.kind, new.review) == ("a", "out", True)
    assert (old.doc[:2], old.label) == ("a@", "02")
    with pytest.warns(MingshiWarning):
        store.add(documents(a=text))
    assert [(link.doc[:2], link.kind) for link in store.links()] == [("a", "entity"), ("a@", "out")]


def test_other_columns_are_updated_and_the_decision_stays(store):
    store.add([Document("林小禾。", "a", columns={"url": "old"})])
    store.decide("a", "林小禾", "entity", "02")
    (link,) = store.add([Document("林小禾。", "a", columns={"url": "new"})])
    assert (link.label, link.columns) == ("02", {"url": "new"})


def test_a_run_that_fails_leaves_no_trace(store, path):
    before = dump(path)
    clash = [Document("林小禾。", "a"), Document("何清。", "a")]
    for bad in (clash, [Document("林小禾。", "\ud800")]):
        with pytest.raises(MingshiError):
            store.add(bad, KnowledgeBase([Entry("9", "何清")]))
    assert dump(path) == before
    assert store.kb.entries == KB.entries


def test_names_are_remembered_and_only_widen_the_search(path, engine):
    Store(path, engine=engine).add(documents(a="律师何清与林小禾、孙远。"), KB, names=["何清"])
    assert [link.name for link in Store(path).links()] == ["何清"]
    Store(path, engine=engine).add(kb=KB)
    Store(path, engine=engine).add(names=["孙远"])
    assert [link.name for link in Store(path).links()] == ["何清", "孙远", "林小禾"]


def test_a_store_of_every_person_stays_so_after_a_promotion_and_keeps_its_rows(path, engine):
    store = Store(path, engine=engine)
    store.add(documents(a="律师何清。"))
    store.promote("何清", "Out_01")
    assert [link.kind for link in store.add(documents(b="律师何清，孙远。"))] == ["entity", "out"]
    before = store.links()
    store.add(kb=KB)
    assert store.links() == before


def test_options_are_remembered(path):
    Store(path).add(kb=KB, engine="template")
    Store(path).add(engine=None)
    assert Store(path).linker.engine.fingerprint.startswith("template")


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_batches_ends_as_one_run_does(store, seed):
    rng = random.Random(seed)
    docs = [
        Document("".join(rng.sample(TRADES, rng.choice([0, 1, 1, 1, 2]))) + f"林小禾{n}", f"{n}")
        for n in range(25)
    ]
    rng.shuffle(docs)
    known = {}
    for start in range(0, len(docs), 4):
        known |= labels(store.add(docs[start : start + 4]))
        assert known == labels(store.links())
    whole = labels(Linker(KB, engine=ToyEngine()).link(docs))
    pairs = {(whole[doc], label) for doc, label in known.items()}
    assert len(pairs) == len(set(whole.values())) == len(set(known.values()))
