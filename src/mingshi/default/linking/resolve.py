"""Link and cluster one name's readings, block by block, and write their rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from mingshi.default.clues import MEANING
from mingshi.default.features.posts import same_post
from mingshi.default.linking.blocks import BLOCK, Block, alike_blocks, mixed_blocks
from mingshi.default.linking.candidates import Candidates
from mingshi.default.linking.cases import cases
from mingshi.default.linking.cluster import Marks, Pairs, clusters
from mingshi.default.linking.collective import OTHER, OUT, Collective
from mingshi.default.linking.evidence import merged
from mingshi.default.linking.findings import findings
from mingshi.default.linking.readings import Reading
from mingshi.default.linking.reasons import reasons
from mingshi.default.linking.verdict import HIT_POSSIBLE_FROM, SURE_FROM, verdict, weights_against
from mingshi.facts.record import PERSON
from mingshi.facts.summary import portrait
from mingshi.names.bearers import is_registered
from mingshi.names.placeholders import is_placeholder
from mingshi.names.recurrence import recurring_bearers
from mingshi.networks.mlp import Floats, against_out
from mingshi.records import OTHER as OTHER_LABEL
from mingshi.records import OUT as OUT_LABEL
from mingshi.records import Candidate, Decision, Fact, Kind, Link
from mingshi.text.fold import name_key

T = TypeVar("T")
_OWN_HIT_FROM, _SAME_POST_FROM = 0.2, 0.9
_NEAREST_AMONG = 3
_PORTRAYED = 200
_MERGING_ROUNDS = 4


class Resolution:
    def __init__(
        self,
        readings: Sequence[Reading],
        candidates: Candidates,
        decisions: Sequence[Decision],
        threshold: float,
        alone: bool,
    ) -> None:
        self._readings, self._candidates = readings, candidates
        self._threshold, self._alone = threshold, alone
        self._name = name_key(readings[0].profile.name) if readings else ""
        self._clues = [reading.profile.clues for reading in readings]
        self._vectors = np.array(
            [clues.vectors[MEANING] for clues in self._clues], dtype=np.float32
        )
        self._labels = {at: entry.id for at, entry in enumerate(candidates.entries)}
        positions = {label: at for at, label in self._labels.items()}
        self._labels |= {OUT: OUT_LABEL, OTHER: OTHER_LABEL}
        decided = {(decision.doc, decision.bearer): decision for decision in decisions}
        self._ruled: dict[int, int] = {}
        self._cluster_keys: dict[int, str] = {}
        for at, (profile, bearer) in enumerate(readings):
            if decision := decided.get((profile.doc, bearer)):
                outcomes = {"entity": positions.get(decision.label, OTHER), "out": OUT}
                self._ruled[at] = outcomes.get(decision.kind, OTHER)
                if decision.kind == "out":
                    self._cluster_keys[at] = decision.label

    def links(self) -> list[Link]:
        rows: dict[int, Link] = {}
        groups: list[list[int]] = []
        for block in mixed_blocks([f"{each.doc}\n{bearer}" for each, bearer in self._readings]):
            groups += self._judge(block, rows)
        if is_placeholder(self._name) and not self._alone:
            groups = self._by_case(sorted(chain.from_iterable(groups)))
        elif len(self._readings) > BLOCK and not self._alone:
            groups = self._merge_across_blocks(groups)
        for group in groups:
            # Decisions' keys are the caller's; a line break keeps these apart from them.
            keys = (self._cluster_keys[at] for at in group if at in self._cluster_keys)
            label = next(keys, f"\n{group[0]}")
            records = [self._clues[at].record for at in group[:_PORTRAYED]]
            description = portrait(records, rows[group[0]].context)
            for at in group:
                rows[at] = replace(rows[at], label=label, description=description)
        return [rows[at] for at in sorted(rows)]

    def _judge(self, judged_here: Block, rows: dict[int, Link]) -> list[list[int]]:
        """Add a block's own rows, and return their Out clusters."""
        block, own = judged_here
        clues = [self._clues[at] for at in block]
        collective = self._candidates.collective(clues, self._alone, _within(self._ruled, block))
        beliefs = collective.chances, collective.is_name.tolist()
        leanings = weights_against(collective), self._doubted(collective).tolist()
        verdicts = [
            verdict(links, name, self._threshold, against, doubt)
            for links, name, against, doubt in zip(*beliefs, *leanings, strict=True)
        ]
        outcomes = [collective.ruled.get(at, each.outcome) for at, each in enumerate(verdicts)]
        groups = self._cluster(
            collective, block, [at for at, to in enumerate(outcomes) if to == OUT]
        )
        found = reasons(collective, outcomes, groups)
        for row, (at, outcome, judged) in enumerate(zip(block, outcomes, verdicts, strict=True)):
            if at not in own:
                continue
            profile, bearer = self._readings[at]
            kind: Kind = "entity" if outcome >= 0 else "out" if outcome == OUT else "other"
            spellings = self._candidates.spellings(profile.clues)
            rows[at] = profile.link(
                kind,
                self._labels[outcome],
                judged.probability,
                bearer=bearer,
                review=judged.review or (outcome >= 0 and spellings[outcome].needs_review),
                evidence=merged(found[row]),
                facts=_facts(collective, row, outcome),
                candidates=tuple(Candidate(self._labels[to], p) for to, p in judged.ranking),
            )
        kept = ([block[at] for at in group if block[at] in own] for group in groups)
        return [group for group in kept if group]

    def _doubted(self, collective: Collective) -> Floats:
        """Return which rows a person should see, whatever their probabilities."""
        if not len(collective.entries):
            return np.zeros(len(collective.documents), dtype=bool)
        allowed, chances = collective.allowed, collective.chances
        # An entry that is only a name clears nobody, and neither do other documents by themselves.
        blank = allowed & self._candidates.blank & (collective.decided <= 0)
        own_hit = against_out(collective.own_link).sum(1) >= _OWN_HIT_FROM
        outvoted = own_hit & (chances.sum(1) < _OWN_HIT_FROM)
        # Facts that point both ways may have been misread, or be wrong in the list.
        holds_the_post = same_post(collective.comparison.entry_pairs) > _SAME_POST_FROM
        misread = (allowed & holds_the_post & collective.contradicted).any(1)
        despite = (collective.contradicted & (chances > self._threshold)).any(1)
        # Facts are read only from Chinese.
        unread = (collective.documents["foreign"] > 0) & (chances.sum(1) < SURE_FROM)
        doubted = unread | blank.any(1) | outvoted | despite | (misread & ~own_hit)
        return np.asarray(doubted | _follows_by_topic(collective))

    def _cluster(
        self, collective: Collective, block: list[int], chosen: list[int]
    ) -> list[list[int]]:
        if len(chosen) < 2 or (self._alone and not self._cluster_keys):
            return [[at] for at in chosen]
        keys = _within(self._cluster_keys, [block[at] for at in chosen])
        # The count of bearers is one of people, or of firms.
        is_counted = collective.documents.types[PERSON].mean() > 0.5 or is_registered(self._name)
        bearers = recurring_bearers(self._name) if is_counted and not self._alone else math.inf
        groups = clusters(Pairs.among(collective, chosen, bearers), keys, bearers)
        return [[chosen[at] for at in group] for group in groups]

    def _merge_across_blocks(self, groups: list[list[int]]) -> list[list[int]]:
        """Cluster the clusters, each by its most typical document, until they settle."""
        for turn in range(_MERGING_ROUNDS):
            led = {self._leader(group): group for group in self._join_decided(groups)}
            groups = []
            for leaders in alike_blocks(self._vectors, sorted(led), turn):
                clues = [self._clues[at] for at in leaders]
                collective = self._candidates.collective(clues, alone=False)
                for joined in self._cluster(collective, leaders, list(range(len(leaders)))):
                    groups.append(sorted(chain(*(led[leaders[at]] for at in joined))))
            if len(led) <= BLOCK or len(groups) > 0.95 * len(led):
                break
        return groups

    def _by_case(self, out: list[int]) -> list[list[int]]:
        found = cases([self._clues[at] for at in out], _within(self._cluster_keys, out))
        return [[out[at] for at in group] for group in found]

    def _join_decided(self, groups: list[list[int]]) -> Iterator[list[int]]:
        by_key: dict[str, list[int]] = {}
        for group in groups:
            if (key := self._cluster_keys.get(self._leader(group))) is None:
                yield group
            else:
                by_key.setdefault(key, []).extend(group)
        yield from by_key.values()

    def _leader(self, group: list[int]) -> int:
        decided = [at for at in group if at in self._cluster_keys]
        vectors = self._vectors[group]
        return decided[0] if decided else group[int((vectors @ vectors.sum(0)).round(3).argmax())]


def _follows_by_topic(collective: Collective) -> Marks:
    """Return the rows that a decided hit has drawn to its entry with no fact in common.

    Notices that share their boilerplate are as alike as reports on one person.
    """
    hits = [at for at, ruling in collective.ruled.items() if ruling >= 0]
    drawn = np.zeros(len(collective.documents), dtype=bool)
    if hits and len(drawn) > 1:
        shared = collective.share_a_fact[:, hits].any(1)
        entries = [collective.ruled[at] for at in hits]
        unsure = against_out(collective.own_link)[:, entries] < SURE_FROM
        drawn[:] = (unsure & (collective.chances[:, entries] >= SURE_FROM)).any(1) & ~shared
    return drawn


def _facts(collective: Collective, row: int, outcome: int) -> tuple[Fact, ...]:
    """Compare with the linked entry, or else with the nearest one."""
    if outcome == OTHER or not collective.allowed[row].any():
        return ()
    pairs, chances = collective.comparison.entry_pairs, collective.chances[row]
    if outcome >= 0 or chances.sum() >= HIT_POSSIBLE_FROM:
        return findings(pairs, row, outcome if outcome >= 0 else int(chances.argmax()))
    # Where none is likely, the nearest is the one that it took most facts to rule out.
    likeliest = (-collective.link[row]).argsort(kind="stable")[:_NEAREST_AMONG].tolist()
    found = (findings(pairs, row, at) for at in likeliest if collective.allowed[row, at])
    return max(found, key=len)


def _within(values: Mapping[int, T], block: list[int]) -> dict[int, T]:
    return {at: values[index] for at, index in enumerate(block) if index in values}
