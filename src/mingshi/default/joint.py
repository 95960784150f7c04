"""Judge one name's documents together. Each stage is a perceptron over earlier stages' results.

link     is this document about this entry, on its own words?
pair     are these two documents about one bearer, on their own words?
regroup  the same, in the light of all other pairs
support  link again, in the light of the documents about the same bearer
name     is the string a name here at all?
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Channel, Fact, Floats
from mingshi.default.compare import Table, compare, name_features
from mingshi.default.model import Model
from mingshi.default.perceptron import Features, against_out, logit, sigmoid
from mingshi.recognize.scheme import Use

STAGES = ("link", "pair", "regroup", "support", "name")
OUT, OTHER = -1, -2
_BARRED = -30.0
# Counts above this say no more, and training has few of them.
_MANY = 40


@dataclass
class Joint:
    """`allowed` says which entries each document's spelling can mean.

    `ruled` gives decided documents their entry's position, `OUT` or `OTHER`.
    """

    model: Model
    documents: Table
    entries: Table
    allowed: NDArray[np.bool_]
    alone: bool = False
    ruled: Mapping[int, int] = field(default_factory=dict)

    def features(self, stage: str) -> Features:
        found: Features = getattr(self, f"_{stage}_features")
        return found

    def _logits(self, stage: str) -> Floats:
        return self.model.stages[stage](self.features(stage))

    @cached_property
    def own_link(self) -> Floats:
        return np.where(self.allowed, self._logits("link"), _BARRED)

    @cached_property
    def link(self) -> Floats:
        return np.where(self.allowed, self._logits("support"), _BARRED)

    @cached_property
    def own_pair(self) -> Floats:
        return _symmetric(self._logits("pair"))

    @cached_property
    def pair(self) -> Floats:
        if len(self.documents) == 1 or self.alone:
            return np.full((len(self.documents),) * 2, _BARRED, dtype=np.float32)
        return _symmetric(self._logits("regroup"))

    @cached_property
    def is_name(self) -> Floats:
        return np.where(
            self.documents.was_read, sigmoid(self._logits("name")), self.documents.recognised
        )

    @cached_property
    def _voices(self) -> Floats:
        """How much each column's document counts for each row's: as far as it holds a name."""
        voices = self.documents.recognised
        for at, ruling in self.ruled.items():
            voices[at] = ruling != OTHER
        others: Floats = (1 - np.eye(len(voices), dtype=np.float32)) * voices * (not self.alone)
        return others

    @cached_property
    def _beliefs(self) -> Floats:
        beliefs = against_out(self.own_link)
        for at, ruling in self.ruled.items():
            beliefs[at] = np.arange(len(self.entries)) == ruling
        return beliefs

    @cached_property
    def _link_features(self) -> Features:
        rivals = np.log(np.clip(self.allowed.sum(1, keepdims=True), 1, _MANY))
        return compare(self.documents, self.entries) | {"amount of entries": rivals}

    @cached_property
    def _pair_features(self) -> Features:
        return compare(self.documents, self.documents)

    @cached_property
    def _regroup_features(self) -> Features:
        own, voices = self.own_pair, self._voices
        same = sigmoid(own) * voices
        sizes, crowd = same.sum(1, keepdims=True), voices.sum(1, keepdims=True)
        common = same @ sigmoid(own * (1 - np.eye(len(own))) + _BARRED * np.eye(len(own)))
        best = np.where(voices > 0.3, own, -8).max(1, keepdims=True)
        through = (same @ own.clip(-8, 8) - same * own.diagonal().clip(-8, 8)) / (sizes + 0.5)
        return {
            "own match": own,
            "common neighbours match": np.log1p(common),
            "common share match": common / np.sqrt((sizes + 0.3) * (sizes.T + 0.3)),
            "through neighbours match": through,
            "through their neighbours match": through.T,
            "best": best,
            "their best": best.T,
            "neighbours": np.log1p(np.minimum(sizes, _MANY)),
            "their neighbours": np.log1p(np.minimum(sizes.T, _MANY)),
            "overall": logit((same.sum() + 0.2) / (crowd.sum() + 1)),
            "documents": np.log1p(np.minimum(crowd, _MANY)),
            "persons": self.documents.types[Use.PERSON, :, None],
            **name_features(self.documents.facts[:, :, None]),
        }

    @cached_property
    def _support_features(self) -> Features:
        own, beliefs, voices = self.own_link, self._beliefs, self._voices
        same = sigmoid(self.pair) * voices
        sizes, crowd = same.sum(1, keepdims=True), voices.sum(1, keepdims=True)
        backing, claims = same @ beliefs, voices @ beliefs
        ranked = -np.sort(-np.pad(own, ((0, 0), (0, 2)), constant_values=-8), axis=1)
        basis = self._link_features
        return {
            "own match": own.clip(-12, 12),
            "best rival conflict": np.where(own >= ranked[:, :1], ranked[:, 1:2], ranked[:, :1]),
            "backing match": np.log1p(np.minimum(backing, _MANY)),
            "backing share match": backing / (sizes + 0.5),
            "surest backing match": np.cbrt(np.minimum(same**3 @ beliefs**3, 2)),
            "dissent conflict": np.log1p(np.clip(sizes - backing, 0, _MANY)),
            "neighbours' own match": same @ own.clip(-8, 8) / (sizes + 0.5),
            "claimants match": (self.pair.clip(-8, 8) * voices) @ beliefs / (claims + 0.5),
            "claims": np.log1p(np.minimum(claims, _MANY)),
            "share in the KB": (claims.sum(1, keepdims=True) + 1) / (crowd + 2),
            "documents": np.log1p(np.minimum(crowd, _MANY)),
            "entries": basis["amount of entries"],
            "entry length": basis["amount of their text"],
            "role": basis["amount of own_title"],
            "persons": basis["type person"],
            **name_features(self.documents.facts[:, :, None]),
        }

    @cached_property
    def _name_features(self) -> Features:
        facts, voices = self.documents.facts, self._voices
        fits: Any = against_out(self.own_link)
        crowd = (len(voices) - 1) * (not self.alone)
        return {
            "recognised match": logit(self.documents.recognised),
            "recognised mean match": logit(facts[Fact.MEAN_NAME_PROBABILITY]),
            "piece": facts[Fact.PIECE] / (facts[Fact.PIECE] + facts[Fact.WORD] + 1e-6),
            "spans": facts[Fact.SPANS],
            "person": self.documents.types[Use.PERSON],
            "organisation": self.documents.types[Use.ORGANISATION],
            "guessed person": self.documents.guessed_types[Use.PERSON],
            "guessed organisation": self.documents.guessed_types[Use.ORGANISATION],
            "role match": np.log1p(self.documents.masses[Channel.OWN_TITLE :].sum(0)),
            "entry match": self.own_link.max(1, initial=-6).clip(max=8),
            "entry is an organisation": fits @ self.entries.types[Use.ORGANISATION],
            "entry is a person": fits @ self.entries.types[Use.PERSON],
            "share of names match": (voices.sum(1) + 2) / (crowd + 3),
            **name_features(facts),
        }


def _symmetric(logits: Floats) -> Floats:
    return np.add(logits, logits.T) / 2
