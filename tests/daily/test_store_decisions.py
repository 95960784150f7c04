import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from toy_engine import DOCTOR, KB, TRADES, ToyEngine, documents, labels

from mingshi import Document, Entry, KnowledgeBase, Linker, MingshiError, MingshiWarning
from mingshi.store import Store

NAME = "林小禾"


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


class Doubtful(ToyEngine):
    """Asks about every Out row, unless a row with its trade was decided."""

    def resolve(self, profiles, entries, decisions):
        decided = {each.doc for each in decisions}
        settled = {trade for each in profiles if each.doc in decided for trade in each.clues}
        links = super().resolve(profiles, entries, decisions)
        return [replace(k, review=k.kind == "out" and k.description not in settled) for k in links]


def test_parting_a_row_from_its_cluster_changes_no_other_row(path):
    store = Store(path, engine=Doubtful())
    before = store.add(documents(a="律师林小禾。", b="律师林小禾到庭。", c="律师林小禾出差。"), KB)
    store.decide("c", NAME, "out", who="甲")
    *others, decided = store.links()
    assert others == before[:2]
    assert (decided.label, decided.probability, decided.decided_by) == ("Out_02", 1, "甲")


def test_a_row_that_follows_a_parted_one_out_of_a_decided_cluster_is_marked(store):
    store.add(documents(a="律师林小禾。", b="律师林小禾到庭。", c="律师林小禾出差。"))
    store.decide("a", NAME, "out", "Out_01")
    store.decide("c", NAME, "out")
    assert [(link.label, link.review) for link in store.links()] == [
        ("Out_01", False),
        ("Out_02", True),
        ("Out_02", False),
    ]


def test_putting_a_row_in_a_cluster_decides_no_row_of_that_cluster(path):
    store = Store(path, engine=Doubtful())
    first, _ = store.add(documents(a="律师林小禾。", b="林小禾来了。"), KB)
    store.decide("b", NAME, "out", "Out_01")
    assert [(link.label, link.probability) for link in store.links()] == [
        ("Out_01", first.probability),
        ("Out_01", 1),
    ]
    assert store.links()[0].review


def test_the_engine_is_never_as_sure_as_a_person(path):
    class Certain(ToyEngine):
        def resolve(self, *given):
            return [replace(link, probability=1.0) for link in super().resolve(*given)]

    given = [Document("医生林小禾。", "a"), Document("今天有雨。", "b", about="林小禾")]
    for links in (
        Store(path, engine=Certain()).add(given, KB),
        Linker(KB, engine=Certain()).link(given),
    ):
        assert [(link.probability, link.decided_by) for link in links] == [(0.9999, ""), (1, "")]


def test_rows_that_an_added_entry_draws_from_another_cluster_are_marked_and_listed(store):
    store.add(documents(a="律师林小禾。", b="画家林小禾。", c="厨师林小禾。"))
    action = store.promote(NAME, "Out_01", "律师，业余是画家")
    store.add(documents(d="厨师林小禾掌勺。"))
    assert [(link.label, link.review) for link in store.links()] == [
        ("NEW-001", False),
        ("NEW-001", True),
        ("Out_03", False),
        ("Out_03", False),
    ]
    with store.view() as view:
        assert [link.doc for link in view.moved(action)] == ["b"]
        assert view.next_case().earlier["number"] == action
    store.undo(action)
    assert [(link.label, link.review) for link in store.links()][:2] == [
        ("Out_01", False),
        ("Out_02", False),
    ]


def test_a_namesake_keeps_its_name_when_a_join_across_names_is_added(store):
    texts = documents(a="律师孙远。", b="画家孙山樵。", c="厨师孙山樵。")
    stranger = store.add(texts, names=["孙远", "孙山樵"])[2]
    store.join(("孙山樵", "Out_01"), ("孙远", "Out_01"))
    assert [link.entity for link in store.links()] == ["孙远/Out_01"] * 2 + ["孙山樵/Out_02"]
    store.promote("孙远", "Out_01")
    for _ in range(2):
        assert [link.entity for link in store.links()[:2]] == ["NEW-001"] * 2
        assert store.links()[2] == stranger
        store.add(kb=store.kb)


def test_a_store_made_from_an_exported_kb_gives_a_fresh_id(store, tmp_path, engine):
    store.add(documents(a="律师林小禾。"))
    store.promote(NAME, "Out_01")
    second = Store(tmp_path / "second.db", engine=engine)
    second.add(documents(b="画家林小禾。"), store.kb)
    second.promote(NAME, "Out_01")
    assert [entry.id for entry in second.kb] == ["01", "02", "NEW-001", "NEW-002"]


def test_an_added_entry_can_be_edited_and_a_listed_one_cannot(store):
    store.add(documents(a="律师林小禾。", b="律师何清。"))
    store.promote(NAME, "Out_01")
    added = store.kb.entries[-1]
    action = store.edit(NAME, added.id, "南城的律师", new_name="何清")
    assert store.kb.entries[-1] == Entry(added.id, "何清", "南城的律师", (NAME,))
    assert [(link.entity, link.probability) for link in store.links()] == [
        (added.id, 1),
        (added.id, 0.9),
    ]
    store.undo(action)
    assert (store.kb.entries[-1], labels(store.links())) == (added, {"a": added.id})
    with pytest.raises(MingshiError, match="KB's file"):
        store.edit(NAME, "01", "司机")


@pytest.mark.parametrize("name", [NAME, "孙远"])
def test_a_cluster_can_be_joined_to_an_entry_of_any_name(store, name):
    texts = documents(a=f"律师{name}。", b=f"律师{name}到庭。", c=f"厨师{name}。")
    before = store.add(texts, names=[name])
    action = store.join((name, "Out_01"), (NAME, "02"))
    assert [(link.entity, link.probability) for link in store.links()[:2]] == [("02", 1)] * 2
    assert store.links()[2] == before[2]
    store.undo(action)
    assert store.links() == before


def test_a_cluster_that_grew_since_it_was_read_is_not_decided(store):
    store.add(documents(a="律师林小禾。", b="律师林小禾到庭。"))
    with pytest.raises(MingshiError, match="changed"):
        store.promote(NAME, "Out_01", size=1)


def test_ids_that_count_within_a_name_get_the_name_as_their_entity(store):
    store.add(documents(a="医生林小禾。"))
    store.add(documents(b="律师何清。"), KnowledgeBase([DOCTOR, Entry("01", "何清", "律师")]))
    assert [link.entity for link in store.links()] == ["林小禾/01", "何清/01"]


def test_a_label_does_not_pass_to_someone_who_only_strayed_into_its_cluster(path):
    class Scripted(ToyEngine):
        def resolve(self, profiles, entries, decisions):
            return [
                each.link("entity", "01", 0.9) if key is None else each.link("out", key, 0.9)
                for each in profiles
                for key in [self.keys[each.doc]]
            ]

    store = Store(path, engine=(engine := Scripted()))
    for engine.keys in ({"a": "x"}, {"a": "x", "b": "x"}, {"a": None, "b": "y", "c": "y"}):
        doc = max(engine.keys)
        store.add([Document(f"林小禾{doc}", doc)], KB)
    assert labels(store.links()) == {"a": "01", "b": "Out_02", "c": "Out_02"}


def test_a_decision_does_not_pass_to_another_bearer_when_they_are_counted_anew(path):
    class EachMention(ToyEngine):
        step = 1

        def resolve(self, *given):
            return [
                replace(link, bearer=number, mentions=(span,), review=False)
                for link in super().resolve(*given)
                for number, span in enumerate(link.mentions[:: self.step])
            ]

    store = Store(path, engine=(engine := EachMention()))
    store.add(documents(a="林小禾见了林小禾和林小禾。"), KB)
    store.decide("a", NAME, "entity", "02", bearer=2)
    assert [link.probability == 1 for link in store.links()] == [False, False, True]
    engine.step = -1
    store.add(documents(b="医生林小禾。"))
    assert [(link.kind, link.review) for link in store.links()[:3]] == [("out", True)] * 3


@pytest.mark.parametrize("ruling", [("entity", "02"), ("other", "")])
def test_a_decision_does_not_take_in_a_bearer_that_was_apart(path, ruling):
    class Splitting(ToyEngine):
        apart = True

        def resolve(self, *given):
            links = [replace(link, review=False) for link in super().resolve(*given)]
            each = [(link, n, span) for link in links for n, span in enumerate(link.mentions)]
            return (
                [replace(k, bearer=n, mentions=(s,)) for k, n, s in each] if self.apart else links
            )

    store = Store(path, engine=(engine := Splitting()))
    store.add(documents(a="林小禾见了另一位林小禾。"), KB)
    store.decide("a", NAME, *ruling)
    assert [link.probability == 1 for link in store.links()] == [True, False]
    engine.apart = False
    link, _ = store.add(documents(b="医生林小禾。"))
    assert (link.doc, link.decided_by, link.review) == ("a", "", True)


def test_a_large_name_is_decided_at_once_and_follows_afterwards(store, engine, monkeypatch):
    monkeypatch.setattr("mingshi.store.store.RESOLVED_AT_ONCE", 2)
    store.add(documents(a="律师林小禾。", b="画家林小禾。", c="画家林小禾办展。"))
    engine.resolved.clear()
    store.decide("b", NAME, "out", "Out_01")
    with store.view() as view:
        assert [view.case(doc, NAME).link.label for doc in "bc"] == ["Out_01", "Out_02"]
        assert view.is_behind(NAME) and not engine.resolved
    assert set(labels(store.links()).values()) == {"Out_01"}


def test_a_decision_made_while_a_name_catches_up_is_not_overwritten(store, path, monkeypatch):
    class Interrupted(ToyEngine):
        def resolve(self, *given):
            if not self.resolved:
                store.undo(first)
                store.decide("b", NAME, "entity", "02")
            elif len(self.resolved) == 1:
                with store.view() as view:
                    between.extend(view.case(doc, NAME).link for doc in "ab")
            return super().resolve(*given)

    monkeypatch.setattr("mingshi.store.store.RESOLVED_AT_ONCE", 0)
    store.add(documents(a="医生林小禾。", b="画家林小禾。"))
    first, between = store.decide("a", NAME, "other"), []
    after = Store(path, engine=Interrupted()).links()
    for links in (between, after):
        assert [(link.label, link.probability) for link in links] == [("01", 0.9), ("02", 1)]


def test_catching_up_gives_way_to_a_decision_and_then_finishes(store, monkeypatch):
    def decide_first(rows, old):
        monkeypatch.undo()
        monkeypatch.setattr("mingshi.store.store.RESOLVED_AT_ONCE", 0)
        store.decide("a", NAME, "other")
        return rows.save(old)

    monkeypatch.setattr("mingshi.store.store.RESOLVED_AT_ONCE", 0)
    store.add(documents(a="医生林小禾。", b="画家林小禾。", c="画家林小禾办展。"))
    store.decide("b", NAME, "entity", "02")
    monkeypatch.setattr("mingshi.store.rows.Rows.save", decide_first)
    assert labels(store.links()) == {"a": "Other", "b": "02", "c": "Out_01"}


def test_the_record_says_what_still_holds(store):
    store.add(documents(a="林小禾。", b="林小禾来了。", c="林小禾走了。", d="林小禾。 "))
    store.decide("a", NAME, "other")
    latest = store.decide("a", NAME, "entity", "01")
    store.decide("b", NAME, "entity", "02")
    store.undo(store.decide("c", NAME, "other"))
    with pytest.warns(MingshiWarning):
        store.add(kb=KnowledgeBase([DOCTOR]))
    with store.view() as view:
        statuses = [action["status"] for action in view.actions()]
        assert statuses == ["undone", "lapsed", "holds", "overridden"]
        assert view.action(3)["meaning"] == "林小禾：导演"
        assert [row.overridden_by for row in view.covered(1)] == [latest]
        covered = [(row.document.id, row.reprint) for row in view.covered(latest)]
        assert covered == [("a", False), ("d", True)]


def test_a_parted_row_no_longer_describes_the_cluster_that_it_left(path):
    class Portraying(ToyEngine):
        def resolve(self, profiles, *given):
            portrait = profiles[0].context
            return [
                replace(link, description=portrait) for link in super().resolve(profiles, *given)
            ]

    store = Store(path, engine=Portraying())
    store.add(documents(a="画家林小禾，女。", b="画家林小禾到了南城。"), KB)
    store.decide("a", NAME, "out")
    assert [link.description for link in store.links()] == [
        "画家林小禾，女。",
        "画家林小禾到了南城。",
    ]


@pytest.mark.parametrize("then", [Store.catch_up, Store.add])
def test_adding_an_entry_waits_for_no_engine_and_its_other_spellings_are_found_later(store, then):
    store.add(documents(a="画家林小禾。", b="北山市美术馆副馆长林某某被通报。"))
    assert labels(store.links()) == {"a": "Out_01"}
    with ThreadPoolExecutor(1) as pool, store.engine_lock:
        adding = pool.submit(store.promote, NAME, "Out_01", "北山市美术馆副馆长")
        action = adding.result(timeout=30)
    then(store)
    assert labels(store.links()).keys() == {"a", "b"}
    store.undo(action)
    then(store)
    assert labels(store.links()) == {"a": "Out_01"}


def test_a_hit_that_follows_a_cleared_one_is_asked_about(path):
    class Following(ToyEngine):
        def resolve(self, profiles, entries, decisions):
            return super().resolve(profiles, [] if decisions else entries, decisions)

    store = Store(path, engine=Following())
    store.add(documents(a="医生林小禾。", b="医生林小禾到了南城。"), KB)
    action = store.decide("a", NAME, "out")
    assert [(link.kind, link.review) for link in store.links()] == [("out", False), ("out", True)]
    with store.view() as view:
        assert [link.doc for link in view.moved(action)] == ["b"]
