"""Collective inference over one name's documents. Each stage is an MLP over earlier results.

link     is this document about this entry, on its own words?
pair     are these two documents about one bearer, on their own words?
regroup  the same, in the light of all other pairs
support  link again, in the light of the documents about the same bearer
settle   and once more, so that support reaches the documents' own neighbours
name     is the string a name here at all?
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import KNOWN_NAME, MEANING
from mingshi.default.features import business, particulars, posts
from mingshi.default.features.kind import Feature, lowers, raises
from mingshi.default.features.name import name_features, written_differently
from mingshi.default.features.registry import Features, by_name
from mingshi.default.linking.comparison import Comparison
from mingshi.default.linking.neighbourhood import MANY, neighbourhood
from mingshi.default.model import Model
from mingshi.default.terms import Channel
from mingshi.facts.record import ORGANISATION, PERSON
from mingshi.networks.mlp import Floats, against_out, logit, sigmoid

STAGES = ("link", "pair", "regroup", "support", "settle", "name")
OUT, OTHER = -1, -2
_BARRED = -30.0
# What facts decide by themselves is this sure, in log-odds: about as sure as they are read rightly.
_DECIDED = 7.0
_OWN_WORDS_HOLD_FROM = 0.85
_SHARED_FACTS = ("employer match", "birth agrees", "identity agrees")
_REPRINT_FROM = 0.93


class Collective:
    """`ruled` gives decided documents their entry's position, `OUT` or `OTHER`."""

    def __init__(
        self, model: Model, comparison: Comparison, alone: bool, ruled: Mapping[int, int]
    ) -> None:
        self.model, self.comparison, self.alone, self.ruled = model, comparison, alone, ruled
        self.documents, self.entries = comparison.documents, comparison.entries
        self.allowed = comparison.allowed

    def features(self, stage: str) -> Features:
        stages: dict[str, Callable[[], Features]] = {
            "link": lambda: self.comparison.with_entries,
            "pair": lambda: self.comparison.with_documents,
            "regroup": lambda: by_name(self._among(np.arange(len(self.documents)))),
            "support": lambda: by_name(self._in_company(self.own_link)),
            "settle": lambda: by_name(self._after_support()),
            "name": lambda: by_name(self._signs_of_a_name()),
        }
        return stages[stage]()

    def _logits(self, stage: str, features: Features | None = None) -> Floats:
        features = features or self.features(stage)
        return self.model.stages[stage]({name: each.value for name, each in features.items()})

    @cached_property
    def decided(self) -> Floats:
        """1 where the entry is surely meant, and -1 where a fact rules it out."""
        decided = particulars.decided(self.comparison.entry_pairs)
        # A name that nothing else may bear leaves no room for a namesake.
        return np.where(decided, decided, self.comparison.bearers <= 1)

    @cached_property
    def contradicted(self) -> Floats:
        """Where a fact of the document's own speaks against the entry."""
        pairs = self.comparison.entry_pairs
        return np.asarray(particulars.contradicted(pairs) | posts.contradicted(pairs))

    def _of_entries(self, stage: str) -> Floats:
        if not len(self.entries):
            return np.zeros(self.allowed.shape, dtype=np.float32)
        logits = _within_the_facts(self._logits(stage), self.decided)
        if stage != "link":
            logits = np.where(self.contradicted, np.minimum(logits, self.own_link), logits)
        return np.where(self.allowed, logits, _BARRED)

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
        little the entry says, unless a fact rules the entry out. A hit that is sure on its own
        words follows a cleared document only if they have a fact in common.
        """
        pulls = np.zeros((len(self.documents), len(self.entries) + 1))
        for at, ruling in self.ruled.items():
            if ruling != OTHER:
                odds = np.exp(self.pair[:, at].clip(max=10)) * (self.pair[:, at] > 0)
                if ruling == OUT and len(odds) > 1:
                    sure = against_out(self.own_link).sum(1) > _OWN_WORDS_HOLD_FROM
                    odds = odds * (~sure | self.share_a_fact[:, at])
                pulls[:, ruling] = np.maximum(pulls[:, ruling], odds)
        if self.ruled and len(self.entries):
            pulls[:, :OUT] *= self.decided >= 0
        return np.asarray((against_out(self.link) + pulls[:, :OUT]) / (1 + pulls.sum(1)[:, None]))

    @cached_property
    def share_a_fact(self) -> NDArray[np.bool_]:
        pairs = self.comparison.with_documents
        return np.asarray(np.max([pairs[name].value for name in _SHARED_FACTS], axis=0) > 0.5)

    @cached_property
    def _decided_pairs(self) -> Floats:
        return particulars.decided(self.comparison.document_pairs)

    @cached_property
    def own_pair(self) -> Floats:
        if len(self.documents) == 1:
            return np.full((1, 1), _BARRED, dtype=np.float32)
        return _within_the_facts(_symmetric(self._logits("pair")), self._decided_pairs)

    @cached_property
    def pair(self) -> Floats:
        return self.pair_among(range(len(self.documents)))

    def pair_among(self, chosen: Sequence[int]) -> Floats:
        """Regroup some documents by themselves: strangers recur less than listed bearers do."""
        if len(chosen) == 1 or self.alone:
            return np.full((len(chosen),) * 2, _BARRED, dtype=np.float32)
        logits = _symmetric(self._logits("regroup", by_name(self._among(np.array(chosen)))))
        return _within_the_facts(logits, self._decided_pairs[np.ix_(chosen, chosen)])

    def kept_apart(self, chosen: Sequence[int]) -> NDArray[np.bool_]:
        """Return which of these documents a fact says are about different bearers."""
        ruled_out = self._decided_pairs[np.ix_(chosen, chosen)] < 0
        return np.asarray(ruled_out | written_differently(self.documents, chosen))

    @cached_property
    def is_name(self) -> Floats:
        documents = self.documents
        judged = np.where(documents.was_read, sigmoid(self._logits("name")), documents.recognised)
        identified = (particulars.decided(self.comparison.entry_pairs) > 0).any(1)
        known = self.comparison.surely_names | (documents[KNOWN_NAME] > 0)
        return np.where(known | identified, 1, judged)

    @cached_property
    def _voices(self) -> Floats:
        """How much each column's document counts for each row's: as far as it holds a name.

        Reprints count once together, and do not vouch for each other unless one was decided.
        """
        vectors = self.documents.vectors[MEANING]
        reprints = (vectors @ vectors.T > _REPRINT_FROM) | np.eye(len(vectors), dtype=bool)
        voices = ~reprints * (self.documents.recognised / reprints.sum(0, dtype=np.float32))
        for at, ruling in self.ruled.items():
            voices[:, at] = ruling != OTHER
            voices[at, at] = 0
        return np.asarray(voices * (not self.alone))

    def _among(self, chosen: NDArray[np.int64]) -> Iterator[Feature]:
        cells = np.ix_(chosen, chosen)
        return neighbourhood(self.comparison, chosen, self.own_pair[cells], self._voices[cells])

    def _after_support(self) -> Iterator[Feature]:
        supported = self._of_entries("support")
        yield from self._in_company(supported)
        yield raises("supported match", supported.clip(-12, 12))

    def _in_company(self, logits: Floats) -> Iterator[Feature]:
        """Describe each document and entry by what the other documents believe."""
        beliefs = against_out(logits)
        for at, ruling in self.ruled.items():
            beliefs[at] = np.arange(len(self.entries)) == ruling
        own, voices, basis = self.own_link, self._voices, self.comparison.with_entries
        same = sigmoid(self.pair) * voices
        sizes, crowd = same.sum(1, keepdims=True), voices.sum(1, keepdims=True)
        backing, claims = same @ beliefs, voices @ beliefs
        ranked = -np.sort(-np.pad(logits, ((0, 0), (0, 2)), constant_values=-8), axis=1)
        rival = np.where(logits >= ranked[:, :1], ranked[:, 1:2], ranked[:, :1])
        # A bearer with many documents counts once towards how complete the KB is.
        bearers = voices / (1 + sizes.T)
        listed = (bearers @ beliefs.sum(1, keepdims=True) + 1) / (bearers.sum(1, keepdims=True) + 2)
        strangers, lengths = voices @ beliefs**2 - same @ beliefs**2, self.entries["length"]
        claimed = np.minimum(claims, 1).sum(1, keepdims=True)
        yield raises("own match", own.clip(-12, 12))
        yield lowers("best rival conflict", rival.clip(-8))
        yield raises("backing match", np.log1p(np.minimum(backing, MANY)))
        yield raises("backing share match", backing / (sizes + 0.5))
        yield raises("surest backing match", np.cbrt(np.minimum(same**3 @ beliefs**3, 2)))
        yield lowers("dissent conflict", np.log1p(np.clip(sizes - backing, 0, MANY)))
        yield raises("neighbours' own match", same @ own.clip(-8, 8) / (sizes + 0.5))
        yield raises("claimants match", (self.pair.clip(-8, 8) * voices) @ beliefs / (claims + 0.5))
        yield Feature("claims", np.log1p(np.minimum(claims, MANY)))
        yield Feature("strangers' claims", np.log1p(np.clip(strangers, 0, MANY)))
        yield Feature("neighbours", np.log1p(np.minimum(sizes, MANY)))
        yield Feature(
            "documents in the KB", logit((claims.sum(1, keepdims=True) + 1) / (crowd + 2))
        )
        yield raises("bearers in the KB match", logit(listed))
        yield Feature("entries claimed", (claimed + 1) / (len(lengths) + 2))
        yield Feature("documents", np.log1p(crowd))
        yield Feature("entry length", lengths)
        yield Feature("usual entry length", lengths.sum() / max(len(lengths), 1))
        for name, borrowed in _BORROWED.items():
            yield basis[borrowed]._replace(name=name)

    def _signs_of_a_name(self) -> Iterator[Feature]:
        documents, recognised = self.documents, self.documents.recognised
        types, guessed = documents.types, documents.guessed_types
        fits: Any = against_out(self.own_link)
        firms = (self.allowed * business.are_firms(self.entries)).sum(1) / (
            self.allowed.sum(1) + 1e-6
        )
        elsewhere, others = recognised.sum() - recognised, len(recognised) - 1
        own_words = np.log1p(documents.masses[Channel.OWN_TITLE :].sum(0))
        yield raises("recognised match", logit(recognised))
        yield raises("recognised mean match", logit(documents["mean name probability"]))
        yield Feature("piece", documents["piece"])
        yield Feature("spans", documents["spans"])
        yield lowers("straddled conflict", documents["straddled"])
        yield raises("class word match", documents["classed"] * (1 - types[PERSON]))
        yield lowers("bound here conflict", documents["bound here"])
        yield lowers("bound in the news conflict", documents["bound in the news"])
        for kind, called in ((PERSON, "a person"), (ORGANISATION, "an organisation")):
            yield Feature(kind, types[kind], kind="type")
            yield Feature(f"guessed {kind}", guessed[kind], kind="type")
            yield Feature(f"entry is {called}", fits @ self.entries.types[kind], kind="type")
        yield Feature("role match", own_words, 1, kind="role")
        yield raises("entry match", self.own_link.max(1, initial=-6).clip(max=8))
        yield Feature("firm listed", firms, kind="business")
        yield Feature("business match", firms * documents["firm"], 1, kind="business")
        yield raises(
            "share of names match", 2 / 3 if self.alone else (elsewhere + 2) / (others + 3)
        )
        yield from name_features(documents, np.s_[:])


# Features of the first stage that the later ones weigh again, by their names there.
_BORROWED = {
    "entries": "amount of entries",
    "role": "amount of own_title",
    "persons": "type person",
    "firms": "business entry",
} | {
    name: name
    for name in (
        *("name size", "name rarity", "name in the news"),
        *("employer match", "only employer conflict", "their few posts", "their listed post"),
    )
}


def _within_the_facts(logits: Floats, decided: Floats) -> Floats:
    """No amount of topic outweighs a fact that cannot change."""
    if not decided.any():
        return logits
    raised = np.where(decided > 0, np.maximum(logits, 0) + _DECIDED, logits)
    return np.where(decided < 0, np.minimum(logits, -_DECIDED), raised).astype(np.float32)


def _symmetric(logits: Floats) -> Floats:
    return np.add(logits, logits.T) / 2
