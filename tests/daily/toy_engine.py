"""An engine simple enough to predict: a document's clues are the trades that it names."""

import json

from mingshi import Document, Entity, KnowledgeBase
from mingshi.engine import Profile
from mingshi.records import Candidate, Entry, Evidence

TRADES = ("医生", "导演", "律师", "画家", "厨师", "司机")
PEOPLE = ("林小禾", "孙远", "孙山樵", "何清")
DOCTOR = Entry("01", "林小禾", "医生")
DIRECTOR = Entry("02", "林小禾", "导演")
KB = KnowledgeBase([DOCTOR, DIRECTOR])


def documents(**texts):
    return [Document(text, doc_id) for doc_id, text in texts.items()]


def labels(links):
    return {link.doc: link.label for link in links}


class ToyEngine:
    """Links by a shared trade, and clusters by chains of them. No trade means review."""

    def __init__(self, fingerprint="toy"):
        self.fingerprint = fingerprint
        self.described = []
        self.resolved = []

    def tag(self, texts):
        return [
            [Entity(at, at + len(p), "PER", p) for p in PEOPLE if (at := text.find(p)) >= 0]
            for text in texts
        ]

    def describe(self, sightings):
        self.described += [each.document.id for each in sightings]
        return [
            Profile.of(each, each.spans, {t: body.find(t) for t in TRADES if t in body})
            for each in sightings
            for body in [each.document.body]
        ]

    def prepare(self, entries):
        pass

    def resolve(self, profiles, entries, decisions):
        self.resolved.append(profiles[0].name)
        decided = {each.doc: each.label for each in decisions if each.kind == "out"}
        keys = {trade: trade for trade in TRADES}
        for profile in profiles:
            chain = {keys[trade] for trade in profile.clues}
            keys = {trade: min(chain) if key in chain else key for trade, key in keys.items()}
        taught = {keys[t]: decided[p.doc] for p in profiles if p.doc in decided for t in p.clues}
        keys = {trade: taught.get(key, key) for trade, key in keys.items()}
        return [self._link(each, entries, keys, decided) for each in profiles]

    def _link(self, profile, entries, keys, decided):
        for trade, at in profile.clues.items():
            for entry in entries:
                if trade in entry.description:
                    evidence = (Evidence(trade, (at, at + 2), 2.5),)
                    candidates = (Candidate(entry.id, 0.9), Candidate("Out", 0.1))
                    return profile.link(
                        "entity", entry.id, 0.9, evidence=evidence, candidates=candidates
                    )
        if profile.clues:
            trade = min(profile.clues)
            return profile.link(
                "out", decided.get(profile.doc, keys[trade]), 0.8, description=trade
            )
        sureness = min(len(profile.context) / 100, 0.5)
        candidates = (Candidate("Out", sureness), *(Candidate(e.id, 0.01) for e in entries))
        key = decided.get(profile.doc, f"alone {profile.doc}")
        return profile.link("out", key, sureness, review=True, candidates=candidates)

    def encode(self, clues):
        return json.dumps(clues).encode()

    def decode(self, data):
        return json.loads(data)
