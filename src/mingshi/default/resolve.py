"""Link and cluster one name's readings, block by block, and write their rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from mingshi.default.candidates import Candidates
from mingshi.default.cluster import BLOCK, alike_blocks, clusters, mixed_blocks
from mingshi.default.evidence import merged, portrait
from mingshi.default.joint import OTHER, OUT, Joint
from mingshi.default.perceptron import against_out
from mingshi.default.readings import Reading
from mingshi.default.reasons import reasons
from mingshi.default.verdict import verdict
from mingshi.records import OTHER as OTHER_LABEL
from mingshi.records import OUT as OUT_LABEL
from mingshi.records import Candidate, Decision, Kind, Link

T = TypeVar("T")
_OWN_HIT_FROM = 0.2
_PORTRAYED = 200
_MERGING_ROUNDS = 6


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
        self._clues = [reading.profile.clues for reading in readings]
        self._vectors = np.array([clues.meaning[0] for clues in self._clues], dtype=np.float32)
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
        for block in mixed_blocks(self._vectors):
            groups += self._judge(block.tolist(), rows)
        if len(self._readings) > BLOCK and not self._alone:
            groups = self._merge_across_blocks(groups)
        for group in groups:
            # Decisions' keys are the caller's; a line break keeps these apart from them.
            keys = (self._cluster_keys[at] for at in group if at in self._cluster_keys)
            label = next(keys, f"\n{group[0]}")
            description = portrait([self._clues[at] for at in sorted(group)[:_PORTRAYED]])
            for at in group:
                rows[at] = replace(rows[at], label=label, description=description)
        return [rows[at] for at in sorted(rows)]

    def _judge(self, block: list[int], rows: dict[int, Link]) -> list[list[int]]:
        """Add a block's rows, and return its Out clusters."""
        clues = [self._clues[at] for at in block]
        joint = self._candidates.joint(clues, self._alone, _within(self._ruled, block))
        # An entry that is only a name clears nobody, and neither do other documents by themselves.
        blank = (joint.allowed & self._candidates.blank).any(1)
        own_hit = against_out(joint.own_link).sum(1) >= _OWN_HIT_FROM
        doubted = blank | (own_hit & (joint.chances.sum(1) < _OWN_HIT_FROM))
        rows_in = zip(joint.chances, joint.is_name.tolist(), doubted.tolist(), strict=True)
        verdicts = [verdict(links, name, self._threshold, doubt) for links, name, doubt in rows_in]
        outcomes = [joint.ruled.get(at, each.outcome) for at, each in enumerate(verdicts)]
        groups = self._cluster(joint, block, [at for at, to in enumerate(outcomes) if to == OUT])
        found = reasons(joint, clues, self._candidates.clues, outcomes, groups)
        for at, outcome, judged, evidence in zip(block, outcomes, verdicts, found, strict=True):
            profile, bearer = self._readings[at]
            kind: Kind = "entity" if outcome >= 0 else "out" if outcome == OUT else "other"
            rows[at] = profile.link(
                kind,
                self._labels[outcome],
                judged.probability,
                bearer=bearer,
                review=judged.review,
                evidence=merged(evidence),
                candidates=tuple(Candidate(self._labels[to], p) for to, p in judged.ranking),
            )
        return [[block[at] for at in group] for group in groups]

    def _cluster(self, joint: Joint, block: list[int], chosen: list[int]) -> list[list[int]]:
        if not chosen:
            return []
        keys = _within(self._cluster_keys, [block[at] for at in chosen])
        groups = clusters(joint.pair_among(chosen), keys)
        return [[chosen[at] for at in group] for group in groups]

    def _merge_across_blocks(self, groups: list[list[int]]) -> list[list[int]]:
        """Cluster the clusters, each by its most typical document, until they settle."""
        for _ in range(_MERGING_ROUNDS):
            groups = list(self._join_decided(groups))
            led = {self._leader(group): group for group in groups}
            before, groups = len(groups), []
            for block in alike_blocks(self._vectors, np.array(sorted(led), dtype=np.int64), BLOCK):
                leaders = block.tolist()
                joint = self._candidates.joint([self._clues[at] for at in leaders], alone=False)
                for joined in self._cluster(joint, leaders, list(range(len(leaders)))):
                    groups.append(list(chain(*(led[leaders[at]] for at in joined))))
            if before <= BLOCK or len(groups) > 0.95 * before:
                break
        return groups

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


def _within(values: Mapping[int, T], block: list[int]) -> dict[int, T]:
    return {at: values[index] for at, index in enumerate(block) if index in values}
