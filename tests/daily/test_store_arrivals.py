"""A daily run on a large name asks the engine about a sample of it, and moves no older row."""

import pytest
from toy_engine import TRADES, documents, labels

from mingshi.store import arrivals


@pytest.fixture
def large(store, engine, monkeypatch):
    for name, value in (("LARGE", 50), ("_RECENT", 5)):
        monkeypatch.setattr(arrivals, name, value)
    texts = {f"d{at}": f"第{at}号：{TRADES[at % 4]}林小禾到场。" for at in range(120)}
    store.add(documents(**texts))
    resolve, engine.sizes = engine.resolve, []
    engine.resolve = lambda found, *rest: engine.sizes.append(len(found)) or resolve(found, *rest)
    return store


def test_arrivals_take_the_labels_that_their_people_have(large, engine):
    before = large.links()
    texts = {
        "a": "医生林小禾出诊。",
        "b": "画家林小禾办展。",
        "c": "厨师林小禾",
        "e": "林小禾是厨师",
    }
    added = labels(large.add(documents(**texts)))
    assert added == {"a": "01", "b": labels(before)["d3"], "c": "Out_03", "e": "Out_03"}
    assert max(engine.sizes) < 30
    assert [link for link in large.links() if link.doc not in texts] == before
    large.add(threshold=0.3)
    assert labels(large.links()) == labels(before) | added


def test_a_reprint_follows_the_decision_on_its_story(large):
    large.decide("d2", "林小禾", "entity", "02", who="审")
    large.catch_up()
    (row,) = large.add(documents(again="第2号：律师林小禾到场。"))
    assert (row.label, row.decided_by) == ("02", "审")


def test_a_changed_document_has_the_whole_name_resolved(large, engine):
    with pytest.warns(match="came again"):
        large.add(documents(d0="司机林小禾"))
    assert max(engine.sizes) > 100
