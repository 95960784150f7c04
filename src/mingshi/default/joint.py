"""Judge one name's documents together. Each stage is a perceptron over earlier stages' results.

link     is this document about this entry, on its own words?
pair     are these two documents about one bearer, on their own words?
regroup  the same, in the light of all other pairs
support  link again, in the light of the documents about the same bearer
settle   and once more, so that support reaches the documents' own neighbours
name     is the string a name here at all?
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Channel, Fact, Floats
from mingshi.default.compare import Comparison, name_features
from mingshi.default.model import Model
from mingshi.default.perceptron import Features, against_out, logit, sigmoid
from mingshi.recognize.scheme import Use

STAGES = ("link", "pair", "regroup", "support", "settle", "name")
OUT, OTHER = -1, -2
_BARRED = -30.0
# Counts above this say no more, and training has few of them.
_MANY = 20
_REPRINT_FROM = 0.93


class Joint:
    """`ruled` gives decided documents their entry's position, `OUT` or `OTHER`."""

    def __init__(
        self, model: Model, comparison: Comparison, alone: bool, ruled: Mapping[int, int]
    ) -> None:
        self.model, self.comparison, self.alone, self.ruled = model, comparison, alone, ruled
        self.documents, self.entries = comparison.documents, comparison.entries
        self.allowed = comparison.allowed

    def features(self, stage: str) -> Features:
        return {
            "link": lambda: self.comparison.with_entries,
            "pair": lambda: self.comparison.with_documents,
            "regroup": lambda: self._among(np.arange(len(self.documents))),
            "support": lambda: self._in_company(self.own_link),
            "settle": self._after_support,
            "name": self._signs_of_a_name,
        }[stage]()

    def _logits(self, stage: str) -> Floats:
        return self.model.stages[stage](self.features(stage))

    def _of_entries(self, stage: str) -> Floats:
        if not len(self.entries):
            return np.zeros(self.allowed.shape, dtype=np.float32)
        return np.where(self.allowed, self._logits(stage), _BARRED)

    @cached_property
    def own_link(self) -> Floats:
        return self._of_entries("link")

    @cached_property
    def link(self) -> Floats:
        return self._of_entries("settle")

    @cached_property
    def chances(self) -> Floats:
        """Each entry's probability, if the string is a name.

        A document that is about the same bearer as a decided one follows that decision, however
        little the entry says.
        """
        pulls = np.zeros((len(self.documents), len(self.entries) + 1))
        for at, ruling in self.ruled.items():
            if ruling != OTHER:
                odds = np.exp(self.pair[:, at].clip(max=10)) * (self.pair[:, at] > 0)
                pulls[:, ruling] = np.maximum(pulls[:, ruling], odds)
        return np.asarray((against_out(self.link) + pulls[:, :OUT]) / (1 + pulls.sum(1)[:, None]))

    @cached_property
    def own_pair(self) -> Floats:
        return _symmetric(self._logits("pair"))

    @cached_property
    def pair(self) -> Floats:
        return self.pair_among(range(len(self.documents)))

    def pair_among(self, chosen: Sequence[int]) -> Floats:
        """Regroup some documents by themselves: strangers recur less than listed bearers do."""
        if len(chosen) == 1 or self.alone:
            return np.full((len(chosen),) * 2, _BARRED, dtype=np.float32)
        return _symmetric(self.model.stages["regroup"](self._among(np.array(chosen))))

    @cached_property
    def is_name(self) -> Floats:
        return np.where(
            self.documents.was_read, sigmoid(self._logits("name")), self.documents.recognised
        )

    @cached_property
    def _voices(self) -> Floats:
        """How much each column's document counts for each row's: as far as it holds a name.

        Reprints share one voice, and do not vouch for each other unless a person has decided one.
        """
        vectors = self.documents.vectors
        reprints = (vectors @ vectors.T > _REPRINT_FROM) | np.eye(len(vectors), dtype=bool)
        voices = ~reprints * (self.documents.recognised / reprints.sum(0, dtype=np.float32))
        for at, ruling in self.ruled.items():
            voices[:, at] = ruling != OTHER
            voices[at, at] = 0
        return np.asarray(voices * (not self.alone))

    def _among(self, chosen: NDArray[np.int64]) -> Features:
        cells = np.ix_(chosen, chosen)
        own, voices, types = (
            self.own_pair[cells],
            self._voices[cells],
            self.documents.types[:, chosen],
        )
        same = sigmoid(own) * voices
        sizes, crowd = same.sum(1, keepdims=True), voices.sum(1, keepdims=True)
        common = same @ (sigmoid(own) * (voices.T > 0))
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
            "documents": np.log1p(crowd),
            "persons": types[Use.PERSON, :, None],
            "things of one type match": types[Use.PLACE :].T @ types[Use.PLACE :],
            **name_features(self.documents.facts[:, chosen, None]),
        }

    def _after_support(self) -> Features:
        supported = self._of_entries("support")
        return {**self._in_company(supported), "supported match": supported.clip(-12, 12)}

    def _in_company(self, logits: Floats) -> Features:
        """Describe each document and entry by what the other documents believe."""
        beliefs = against_out(logits)
        for at, ruling in self.ruled.items():
            beliefs[at] = np.arange(len(self.entries)) == ruling
        own, voices, basis = self.own_link, self._voices, self.comparison.with_entries
        same = sigmoid(self.pair) * voices
        sizes, crowd = same.sum(1, keepdims=True), voices.sum(1, keepdims=True)
        backing, claims = same @ beliefs, voices @ beliefs
        ranked = -np.sort(-np.pad(logits, ((0, 0), (0, 2)), constant_values=-8), axis=1)
        # A bearer with many documents counts once towards how complete the KB is.
        bearers = voices / (1 + sizes.T)
        listed = bearers @ beliefs.sum(1, keepdims=True)
        lengths = self.entries.facts[Fact.LENGTH]
        return {
            "own match": own.clip(-12, 12),
            "best rival conflict": np.where(
                logits >= ranked[:, :1], ranked[:, 1:2], ranked[:, :1]
            ).clip(-8),
            "backing match": np.log1p(np.minimum(backing, _MANY)),
            "backing share match": backing / (sizes + 0.5),
            "surest backing match": np.cbrt(np.minimum(same**3 @ beliefs**3, 2)),
            "dissent conflict": np.log1p(np.clip(sizes - backing, 0, _MANY)),
            "neighbours' own match": same @ own.clip(-8, 8) / (sizes + 0.5),
            "claimants match": (self.pair.clip(-8, 8) * voices) @ beliefs / (claims + 0.5),
            "claims": np.log1p(np.minimum(claims, _MANY)),
            "strangers' claims": np.log1p(
                np.clip(voices @ beliefs**2 - same @ beliefs**2, 0, _MANY)
            ),
            "neighbours": np.log1p(np.minimum(sizes, _MANY)),
            "documents in the KB": logit((claims.sum(1, keepdims=True) + 1) / (crowd + 2)),
            "bearers in the KB match": logit((listed + 1) / (bearers.sum(1, keepdims=True) + 2)),
            "entries claimed": (np.minimum(claims, 1).sum(1, keepdims=True) + 1)
            / (len(lengths) + 2),
            "documents": np.log1p(crowd),
            "entries": basis["amount of entries"],
            "entry length": lengths,
            "usual entry length": lengths.sum() / max(len(lengths), 1),
            "role": basis["amount of own_title"],
            "persons": basis["type person"],
            "firms": basis["business entry"],
            **name_features(self.documents.facts[:, :, None]),
        }

    def _signs_of_a_name(self) -> Features:
        facts, recognised = self.documents.facts, self.documents.recognised
        fits: Any = against_out(self.own_link)
        firm_listed = (self.allowed * self.entries.are_firms).sum(1) / (self.allowed.sum(1) + 1e-6)
        elsewhere, others = recognised.sum() - recognised, len(recognised) - 1
        return {
            "recognised match": logit(recognised),
            "recognised mean match": logit(facts[Fact.MEAN_NAME_PROBABILITY]),
            "piece": facts[Fact.PIECE] / (facts[Fact.PIECE] + facts[Fact.WORD] + 1e-6),
            "spans": facts[Fact.SPANS],
            "straddled conflict": facts[Fact.STRADDLED],
            "class word match": facts[Fact.CLASSED] * (1 - self.documents.types[Use.PERSON]),
            "bound here conflict": facts[Fact.BOUND_HERE],
            "bound in the news conflict": facts[Fact.BOUND_IN_NEWS],
            "person": self.documents.types[Use.PERSON],
            "organisation": self.documents.types[Use.ORGANISATION],
            "guessed person": self.documents.guessed_types[Use.PERSON],
            "guessed organisation": self.documents.guessed_types[Use.ORGANISATION],
            "role match": np.log1p(self.documents.masses[Channel.OWN_TITLE :].sum(0)),
            "entry match": self.own_link.max(1, initial=-6).clip(max=8),
            "firm listed": firm_listed,
            "business match": firm_listed * facts[Fact.FIRM],
            "entry is an organisation": fits @ self.entries.types[Use.ORGANISATION],
            "entry is a person": fits @ self.entries.types[Use.PERSON],
            "share of names match": 2 / 3 if self.alone else (elsewhere + 2) / (others + 3),
            **name_features(facts),
        }


def _symmetric(logits: Floats) -> Floats:
    return np.add(logits, logits.T) / 2
