"""Ask the engine about one name, from its stored profiles and decisions. Nothing is written."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from mingshi.engine import Profile
from mingshi.linker import Linker
from mingshi.records import Decision, Link, Span
from mingshi.store.codec import as_spans
from mingshi.store.rulings import NEWCOMER, REGROUPED, Member, Ruling, find_rulings
from mingshi.store.state import State


class Resolution(NamedTuple):
    """An Out row's label is any key of its cluster. `rulings` are those in force.

    `doubts` say why a row is to be asked about, and after which action. `seen` are the keys of
    the decisions that were taken into account.
    """

    key: str
    links: dict[Member, Link]
    stories: dict[int, int]
    rulings: dict[Member, Ruling]
    doubts: dict[Member, tuple[str, int]]
    seen: dict[Member, int]


def resolve(
    db: Connection, state: State, key: str, stories: Collection[int] | None = None
) -> Resolution:
    """Resolve the whole name, or only some of its `stories`."""
    among = "" if stories is None else "AND story IN (SELECT value FROM json_each(:stories))"
    rows = db.execute(
        "SELECT doc, story, id, profiles.data, clues FROM profiles"
        f" JOIN documents ON documents.key = doc WHERE name_key = :key {among} ORDER BY doc",
        {"key": key, "stories": json.dumps(list(stories or ()))},
    ).fetchall()
    found = find_rulings(db, state, key, stories)
    name = _Name(state.linker, rows)
    rulings = {member: ruling for member, ruling in found.items() if not ruling.doubt}
    links = name.links(rulings)
    doubts = {member: (each.doubt, each.action) for member, each in found.items() if each.doubt}
    if astray := _astray(links, rulings):
        unsettled = {doc: (REGROUPED, rulings[doc, bearer].action) for doc, bearer in astray}
        rulings = {member: each for member, each in rulings.items() if member not in astray}
        links = name.links(rulings)
        doubts |= {member: unsettled[member[0]] for member in links if member[0] in unsettled}
    for doc, bearer in doubts.keys() - links.keys():
        doubts[doc, 0] = doubts[doc, bearer]
    doubts = {member: doubt for member, doubt in doubts.items() if member not in rulings}
    for member in name.fitting_newcomers(rulings, state.candidates(key)):
        doubts[member] = NEWCOMER, rulings[member].action
    seen = {member: ruling.key for member, ruling in found.items()}
    return Resolution(key, links, name.stories, rulings, doubts, seen)


class _Name:
    def __init__(self, linker: Linker, rows: list[Row]) -> None:
        self._linker = linker
        self._profiles = {row["doc"]: load_profile(linker, row) for row in rows}
        self._docs = {row["id"]: row["doc"] for row in rows}
        self.stories: dict[int, int] = {row["doc"]: row["story"] for row in rows}

    def links(self, rulings: Mapping[Member, Ruling]) -> dict[Member, Link]:
        """Resolve one printing of each story, so that a copy is no further evidence.

        The other printings are then resolved to the same answer, for their own offsets.
        """
        originals = self._originals(rulings)
        guiding = _guiding(rulings)
        # Left in undecided, a parted row would describe the cluster that it is not of.
        parted = {m[0] for m, r in rulings.items() if m not in guiding and not r.others}
        asked = set(originals.values()) - parted
        links = self._ask(asked, {m: _answer(r) for m, r in guiding.items()})
        verdicts: dict[int, dict[int, Link]] = defaultdict(dict)
        for (doc, bearer), link in links.items():
            if (doc, bearer) in guiding or (doc, bearer) not in rulings:
                verdicts[doc][bearer] = link

        aside = {doc for doc, original in originals.items() if doc != original}
        aside.update(doc for doc, _ in rulings.keys() - guiding.keys())
        answers = {(d, b): _answer(v) for d in aside for b, v in verdicts[originals[d]].items()}
        answers |= {member: _answer(ruling) for member, ruling in rulings.items()}
        links = {member: link for member, link in links.items() if member[0] not in aside}
        for (doc, bearer), link in self._ask(aside, answers).items():
            if verdict := verdicts[originals[doc]].get(bearer):
                link = _following(link, verdict)
            elif link.kind == "out":
                link = replace(link, label=f"aside {link.label}")
            links[doc, bearer] = link
        return links

    def fitting_newcomers(
        self, rulings: Mapping[Member, Ruling], persons: Mapping[str, int]
    ) -> list[Member]:
        """Return the rows decided as nobody in the KB that fit an entry which came later."""
        newest = max(persons.values(), default=0)
        open_ = {m: r.known for m, r in rulings.items() if r.kind == "out" and r.known < newest}
        return [
            member
            for member, link in self._ask({doc for doc, _ in open_}, {}).items()
            if member in open_ and link.kind == "entity" and persons[link.label] > open_[member]
        ]

    def _originals(self, rulings: Mapping[Member, Ruling]) -> dict[int, int]:
        """Return, for each document, the first printing of its story that is decided alike."""
        decided = defaultdict(set)
        for (doc, bearer), ruling in rulings.items():
            decided[doc].add((bearer, ruling.kind, ruling.label))
        firsts: dict[object, int] = {}
        return {
            doc: firsts.setdefault((story, frozenset(decided.get(doc, ()))), doc)
            for doc, story in self.stories.items()
        }

    def _ask(self, docs: Iterable[int], answers: Mapping[Member, Any]) -> dict[Member, Link]:
        profiles = {doc: self._profiles[doc] for doc in docs}
        decisions = [
            Decision(profiles[doc].doc, kind, label, bearer)
            for (doc, bearer), (kind, label) in answers.items()
            if doc in profiles
        ]
        links = self._linker.resolve(list(profiles.values()), decisions) if profiles else []
        return {(self._docs[link.doc], link.bearer): link for link in links}


def _answer(given: Ruling | Link) -> tuple[str, str]:
    return given.kind, given.label


def _guiding(rulings: Mapping[Member, Ruling]) -> dict[Member, Ruling]:
    """Leave out a person who was parted from a cluster in which nothing is decided.

    The engine takes the two for one, so it would pass the decision on to the whole cluster.
    """
    decided = {ruling.cluster for ruling in rulings.values()}
    parted = {
        ruling.cluster
        for ruling in rulings.values()
        if ruling.parted_from and ruling.parted_from not in decided
    }
    return {member: ruling for member, ruling in rulings.items() if ruling.cluster not in parted}


def _following(link: Link, verdict: Link) -> Link:
    return replace(
        link,
        label=verdict.label,
        probability=verdict.probability,
        review=verdict.review,
        candidates=verdict.candidates,
        description=verdict.description,
    )


def _astray(links: Mapping[Member, Link], rulings: Mapping[Member, Ruling]) -> set[Member]:
    """Return the decided rows that are gone, or no longer have the mentions that were decided."""
    bearers: dict[int, dict[int, set[Span]]] = defaultdict(dict)
    for (doc, bearer), link in links.items():
        bearers[doc][bearer] = set(link.mentions)
    return {
        (doc, bearer)
        for (doc, bearer), ruling in rulings.items()
        if bearer not in bearers[doc] or _is_regrouped(ruling, bearer, bearers[ruling.doc])
    }


def _is_regrouped(ruling: Ruling, bearer: int, mentions: Mapping[int, set[Span]]) -> bool:
    holders = {each for each, spans in mentions.items() if spans.intersection(ruling.mentions)}
    if holders and bearer not in holders:
        return True
    others = set(ruling.others).difference(ruling.mentions)
    return bool(others) and (len(mentions) == 1 or bool(others & mentions.get(bearer, set())))


def load_profile(linker: Linker, row: Row) -> Profile[Any]:
    name, mentions, context, columns, _ = json.loads(row["data"])
    clues = linker.engine.decode(row["clues"])
    return Profile(row["id"], name, as_spans(mentions), context, columns, clues)
