"""Random runs, list edits, decisions and undos, held against the store's rule.

A row has probability 1 only if a person decided that row, or a true reprint of it, and the record
lists every such row. A decision keeps its meaning until a person changes it.
"""

import random
from typing import NamedTuple

import pytest
from toy_engine import TRADES, ToyEngine

from mingshi import Document, KnowledgeBase
from mingshi.store import Store

NAME, ALIAS = "林小禾", "禾苗"
FORM = "本院依法受理的执行案件中，下列人员未履行生效法律文书确定的义务，现予以公告。" * 4
STEPS = 60


class Decided(NamedTuple):
    """`meaning` is a listed person's number, or the `entity` that the row had when decided."""

    action: int
    story: int
    doc: str
    kind: str
    meaning: object


class Machine:
    """Knows what is true: which texts are one story, and which row of the list is which person."""

    def __init__(self, store, rng):
        self.store, self.rng = store, rng
        self.texts, self.stories, self.decided = [], {}, []
        self.people, self.removed, self.ids = {}, {}, {}
        self.added, self.joins = {}, set()
        self.numbered, self.extra, self.hired, self.rival = rng.random() < 0.5, {}, 0, False
        for _ in range(3):
            self.hire()
        self.run()

    def run(self):
        documents = []
        for _ in range(self.rng.randint(1, 3)):
            story = self.rng.randint(0, len(self.texts) * 2)
            if story >= len(self.texts):
                story, name = len(self.texts), self.rng.choice([NAME, NAME, ALIAS])
                trade = self.rng.choice([*TRADES, ""])
                self.texts.append(f"{FORM}\n被执行人：{name}\n{trade}，住{story}号院")
            doc = f"d{len(self.stories)}"
            self.stories[doc] = story
            layout = self.rng.choice(["{}", "{} ", "【转载】{}", "{}\n来源：晚报"])
            documents.append(Document(layout.format(self.texts[story]), doc))
        self.store.add(documents)

    def hire(self):
        self.hired += 1
        self.people[self.hired] = {
            "name": NAME,
            "别名": ALIAS,
            "单位": chr(0x5400 + 7 * self.hired) * 3 + "公司",
            "职务": self.rng.choice(TRADES),
        }
        self.send_list()

    def edit_list(self):
        person = self.rng.choice(list(self.people))
        self.people[person]["职务"] = self.rng.choice(TRADES)
        self.extra[self.rng.choice(["更新日期", "风险等级"])] = str(self.rng.random())
        self.people = dict(self.rng.sample(list(self.people.items()), len(self.people)))
        self.rival = self.rng.random() < 0.4
        self.send_list()

    def remove_or_restore(self):
        source, target = self.rng.sample([self.people, self.removed], 2)
        if len(source) > (source is self.people):
            person = self.rng.choice(list(source))
            target[person] = source.pop(person)
            self.send_list()

    def send_list(self):
        rows = [row | self.extra for row in self.people.values()]
        rows += [{"name": "何清", "别名": ALIAS, "单位": "河东书店"}] * self.rival
        if self.numbered:
            rows = [row | {"id": str(number)} for number, row in enumerate(rows)]
        kb = KnowledgeBase.from_records(rows)
        self.ids = {person: entry.id for person, entry in zip(self.people, kb, strict=False)}
        self.store.add(kb=kb)

    def decide(self):
        link, like = self.rng.choices(self.rows(), k=2)
        kind, person = self.rng.choice(["entity", "out", "other"]), self.rng.choice(list(self.ids))
        label = self.ids[person] if kind == "entity" else ""
        if kind == like.kind == "out" and like.name == link.name:
            label = self.rng.choice([like.label, ""])
        action = self.store.decide(link.doc, link.name, kind, label, who="甲")
        self.note(action, [link.doc], kind, person)

    def rule_on_a_cluster(self):
        if not (outs := [link for link in self.rows() if link.kind == "out"]):
            return
        (link, other), person = self.rng.choices(outs, k=2), self.rng.choice(list(self.people))
        cluster, way = (link.name, link.label), self.rng.choice(["entry", "cluster", "add"])
        docs = [each.doc for each in outs if each.entity == link.entity]
        if way == "entry":
            action = self.store.join(cluster, (NAME, self.ids[person]), who="甲")
            self.note(action, docs, "entity", person)
        elif way == "add":
            action = self.store.promote(*cluster, self.rng.choice(TRADES), who="甲")
            self.added[-action] = self.store.kb.entries[-1].id
            self.note(action, docs, "entity", -action)
        elif link.entity != other.entity:
            pair = cluster, (other.name, other.label)
            self.joins.add(action := self.store.join(*pair, who="甲"))
            self.note(action, [k.doc for k in outs if (k.name, k.label) in pair], "out", None)
            assert len({k.entity for k in self.rows() if k.doc in (link.doc, other.doc)}) == 1

    def note(self, action, docs, kind, person):
        entities = {link.doc: link.entity for link in self.rows()}
        for doc in docs:
            meaning = person if kind == "entity" else entities[doc]
            self.decided.append(Decided(action, self.stories[doc], doc, kind, meaning))

    def undo(self):
        if self.decided:
            action = self.rng.choice(self.decided).action
            self.store.undo(action)
            self.decided = [each for each in self.decided if each.action != action]

    def catch_up(self):
        self.store.catch_up()

    def rows(self):
        """As the pages show them, whether or not the name has caught up."""
        with self.store.view() as view:
            return [link for doc in self.stories for link in view.document(doc)[1]]

    def is_out_of_reach(self, person, name):
        """An added person lacks the alias, which has rows of its own while a rival shares it."""
        if person in self.added:
            with self.store.view() as view:
                return self.added[person] not in [each.id for each in view.kb.candidates(name)]
        return person in self.removed

    def check(self):
        rows = self.rows()
        assert [link.doc for link in rows] == list(self.stories)
        for link in rows:
            alike = [each for each in self.decided if each.story == self.stories[link.doc]]
            ruling = ([None, *alike] + [each for each in alike if each.doc == link.doc])[-1]
            if ruling is None:
                assert link.probability < 1 and not link.decided_by
            elif ruling.kind == "entity" and self.is_out_of_reach(ruling.meaning, link.name):
                assert link.probability < 1 and link.review
            else:
                assert (link.kind, link.probability, link.decided_by) == (ruling.kind, 1, "甲")
                if ruling.kind == "entity":
                    assert link.entity == (self.ids | self.added)[ruling.meaning]
                elif not self.joins:  # A join gives two people one entity, until it is undone.
                    assert link.entity == ruling.meaning
        with self.store.view() as view:
            listed = [row for each in view.actions() for row in view.covered(each["number"])]
            asked = {self.stories[link.doc] for link in rows if link.review}
            assert view.waiting() == len(asked)
        in_force = sorted(row.document.id for row in listed if row.status == "holds")
        assert in_force == sorted(link.doc for link in rows if link.probability == 1)


@pytest.mark.filterwarnings("ignore::mingshi.MingshiWarning")
@pytest.mark.parametrize("at_once", [0, 100], ids=["large names", "small names"])
@pytest.mark.parametrize("seed", range(4))
def test_decisions_stay_put_and_are_all_on_record(path, monkeypatch, seed, at_once):
    monkeypatch.setattr("mingshi.store.store.RESOLVED_AT_ONCE", at_once)
    machine = Machine(Store(path, engine=ToyEngine()), rng := random.Random(seed))
    weights = {
        machine.run: 4,
        machine.hire: 1,
        machine.edit_list: 3,
        machine.remove_or_restore: 2,
        machine.decide: 8,
        machine.rule_on_a_cluster: 2,
        machine.undo: 3,
        machine.catch_up: 1,
    }
    for step in rng.choices(list(weights), list(weights.values()), k=STEPS):
        step()
        machine.check()
