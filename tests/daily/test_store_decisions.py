import random
from dataclasses import replace

import pytest
from toy_engine import DIRECTOR, DOCTOR, KB, TRADES, ToyEngine, documents, labels

from mingshi import Document, Entry, KnowledgeBase, MingshiError, MingshiWarning
from mingshi.store import Store

NAME = "林小禾"
ARTICLE = (
    "林小禾昨天出席了新馆的开幕式。新馆位于河东区，建筑面积两万平方米，历时三年建成。"
    "馆内设有六个展厅和一座小剧场，下月起向公众免费开放，预计每年接待观众五十万人次。"
)


def test_a_decision_wins_is_recorded_and_can_be_undone(store):
    before = store.add(documents(a="医生林小禾。"))
    action = store.decide("a", "林小禾", "other", who="甲", note="是书名")
    store.add(documents(b="医生林小禾出诊。"))
    link = store.links()[0]
    assert (link.label, link.probability, link.review) == ("Other", 1.0, False)
    store.undo(action, who="乙")
    assert store.links()[:1] == before
    with store.view() as view:
        (record,) = view.actions()
    assert [record[key] for key in ("doc", "who", "note", "undone_by")] == [
        "a",
        "甲",
        "是书名",
        "乙",
    ]
    assert record["at"] <= record["undone_at"]
    with pytest.raises(MingshiError, match="already undone"):
        store.undo(action)


def test_a_decision_guides_the_other_documents(store):
    store.add(documents(a="律师林小禾。", b="画家林小禾。", c="画家林小禾办展。"))
    store.decide("b", NAME, "out", "Out_01")
    assert set(labels(store.links()).values()) == {"Out_01"}


def test_a_new_person_leaves_the_cluster_its_label(store):
    store.add(documents(a="律师林小禾。", b="律师林小禾到庭。", c="林小禾。"))
    store.decide("b", NAME, "out")
    store.decide("c", NAME, "out")
    assert labels(store.links()) == {"a": "Out_01", "b": "Out_03", "c": "Out_02"}


@pytest.mark.parametrize(
    "ruling", [("z", NAME, "other"), ("a", NAME, "entity", "9"), ("a", NAME, "out", "Out_09")]
)
def test_a_decision_on_what_is_not_there_is_refused(store, ruling):
    store.add(documents(a="林小禾。"))
    with pytest.raises(MingshiError, match="has no"):
        store.decide(*ruling)


@pytest.mark.parametrize(
    ("entries", "label"),
    [
        ([replace(DOCTOR, id="02"), replace(DIRECTOR, id="01")], "02"),
        ([replace(DOCTOR, text="儿科医生，住在南城"), DIRECTOR], "01"),
        ([replace(DOCTOR, aliases=("禾苗",), columns=(("单位", "市医院"),))], "01"),
    ],
)
def test_a_decision_follows_its_person(store, entries, label):
    store.add(documents(a="林小禾。"))
    store.decide("a", NAME, "entity", "01")
    store.add(kb=KnowledgeBase(entries))
    assert labels(store.links()) == {"a": label}


@pytest.mark.parametrize("entries", [[DIRECTOR], [Entry("01", NAME, "司机"), DIRECTOR]])
def test_a_decision_is_retired_and_restored_with_its_entry(store, entries):
    store.add(documents(a="林小禾。"))
    store.decide("a", NAME, "entity", "01")
    with pytest.warns(MingshiWarning, match="retired"):
        (link,) = store.add(kb=KnowledgeBase(entries))
    assert (link.kind, link.review) == ("out", True)
    assert labels(store.add(kb=KB)) == {"a": "01"}


def test_a_join_and_its_undoing_keep_the_labels(store):
    before = store.add(documents(a="律师林小禾。", b="画家林小禾。", c="画家林小禾办展。"))
    action = store.join((NAME, "Out_02"), (NAME, "Out_01"))
    assert set(labels(store.links()).values()) == {"Out_01"}
    store.undo(action)
    assert store.links() == before
    with store.view() as view:
        assert view.merges(NAME) == []


def test_clusters_joined_across_names_become_one_entry(store):
    before = store.add(
        documents(a="律师孙远。", b="画家孙山樵。", c="厨师孙山樵。"), names=["孙远", "孙山樵"]
    )
    joining = store.join(("孙远", "Out_01"), ("孙山樵", "Out_01"))
    same_as = [link.columns.get("same_as") for link in store.links()]
    assert same_as == ["孙山樵 Out_01", "孙远 Out_01", None]

    promoting = store.promote("孙远", "Out_01", "南城的律师")
    entry = store.kb.candidates("孙山樵")[0]
    assert (entry.name, entry.aliases, entry.text) == ("孙远", ("孙山樵",), "南城的律师")
    assert labels(store.links()) == {"a": entry.id, "b": entry.id, "c": "Out_02"}
    store.undo(promoting)
    store.undo(joining)
    assert store.links() == before


def test_a_promoted_entry_stays_until_a_kb_that_listed_it_drops_it(store):
    store.add(documents(a="律师林小禾。"))
    store.promote(NAME, "Out_01")
    (link,) = store.add(documents(b="律师林小禾到庭。"), KB)
    assert (link.kind, link.description) == ("entity", "律师")
    assert store.add(kb=store.kb) == []
    with pytest.warns(MingshiWarning):
        assert labels(store.add(kb=KB)) == {"a": "Out_01", "b": "Out_01"}


def test_reprints_are_asked_once_even_when_they_come_later(store):
    other = "林小禾昨天出席了新馆的开幕式。随后前往码头，察看了防汛物资的储备情况。"
    store.add(documents(a=ARTICLE, b=f"【转载】{ARTICLE}来源：晚报", c=other))
    with store.view() as view:
        assert (view.waiting(), view.case("a", NAME).reprints) == (2, 1)
    store.decide("b", NAME, "entity", "02")
    store.add([Document(ARTICLE.replace("馆", "館"), "d", title="林小禾现身")])
    assert [link.label for link in store.links()] == ["02", "02", "Out_03", "02"]
    store.decide("a", NAME, "other")
    assert [link.label for link in store.links()][:2] == ["Other", "02"]


def test_a_form_letter_about_another_person_is_no_reprint(store):
    store.add(documents(a=f"{ARTICLE}林小禾来自甲校。", b=f"{ARTICLE}林小禾来自乙校。"))
    store.decide("a", NAME, "entity", "01")
    assert store.links()[1].review


def test_a_short_text_under_another_title_is_no_reprint(store):
    store.add(Document("林小禾出席会议。", title=title) for title in ("甲校新闻", "乙厂简报"))
    with store.view() as view:
        assert view.waiting() == 2


def test_two_bearers_in_one_document_are_decided_apart(path):
    class TwoBearers(ToyEngine):
        def resolve(self, *given):
            return [replace(each, bearer=n) for each in super().resolve(*given) for n in (0, 1)]

    store = Store(path, engine=TwoBearers())
    store.add(documents(a="林小禾见了另一位林小禾。"), KB)
    store.decide("a", NAME, "entity", "02", bearer=1)
    assert [(link.label, link.review) for link in store.links()] == [
        ("Out_01", True),
        ("02", False),
    ]


def test_decisions_are_labels_to_train_on(store):
    store.add(documents(a="林小禾。", b="导演林小禾。", c="何清。"), names=["何清"])
    store.decide("a", NAME, "entity", "01")
    docs, kb, gold = store.labelled()
    assert ([doc.id for doc in docs], kb.entries, labels(gold)) == (
        ["a", "b"],
        KB.entries,
        {"a": "01"},
    )


@pytest.mark.parametrize("seed", range(5))
def test_any_decision_wins_and_undoing_all_restores_the_grouping(store, seed):
    rng = random.Random(seed)
    before = labels(
        store.add(Document(f"{rng.choice(TRADES)}林小禾{n}", f"{n}") for n in range(12))
    )
    actions = []
    for _ in range(8):
        doc, like = rng.choice(store.links()), rng.choice(store.links())
        actions.append(store.decide(doc.doc, NAME, like.kind, like.label))
        assert labels(store.links())[doc.doc] == like.label
    for action in rng.sample(actions, len(actions)):
        store.undo(action)
    after = labels(store.links())
    pairs = {(before[doc], label) for doc, label in after.items()}
    assert len(pairs) == len(set(before.values())) == len(set(after.values()))
