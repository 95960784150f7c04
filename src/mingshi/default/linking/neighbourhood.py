"""Describe each two documents by the others that resemble them, for the stage that regroups."""

from collections.abc import Iterator

import numpy as np

from mingshi.default.clues import MEANING
from mingshi.default.features.kind import Feature, raises
from mingshi.default.features.name import name_features
from mingshi.default.features.types import THINGS, same_type
from mingshi.default.linking.comparison import Comparison
from mingshi.facts.record import PERSON
from mingshi.networks.mlp import Floats, logit, sigmoid
from mingshi.text.batch import Indexes

# Counts above this say no more, and training has few of them.
MANY = 20
_BORROWED = ("employer match", "employer conflict")
_POOLED = ("employer match", "stated employer conflict", "own_province conflict")


def neighbourhood(
    comparison: Comparison, chosen: Indexes, own: Floats, voices: Floats
) -> Iterator[Feature]:
    """`own` are the chosen documents' log-odds of one bearer, and `voices` how much each counts."""
    documents, cells = comparison.documents, np.ix_(chosen, chosen)
    types = {kind: each[chosen] for kind, each in documents.types.items()}
    same, clipped = sigmoid(own) * voices, own.clip(-8, 8)
    sizes, crowd = same.sum(1, keepdims=True), voices.sum(1, keepdims=True)
    common = same @ (sigmoid(own) * (voices.T > 0))
    best = np.where(voices > 0.3, own, -8).max(1, keepdims=True)
    through = (same @ clipped - same * clipped.diagonal()) / (sizes + 0.5)
    yield raises("own match", own)
    yield raises("common neighbours match", np.log1p(common))
    yield raises("common share match", common / np.sqrt((sizes + 0.3) * (sizes.T + 0.3)))
    yield raises("through neighbours match", through)
    yield raises("through their neighbours match", through.T)
    yield Feature("best", best)
    yield Feature("their best", best.T)
    yield Feature("neighbours", np.log1p(np.minimum(sizes, MANY)))
    yield Feature("their neighbours", np.log1p(np.minimum(sizes.T, MANY)))
    yield Feature("overall", logit((same.sum() + 0.2) / (crowd.sum() + 1)))
    yield Feature("documents", np.log1p(crowd))
    yield Feature("persons", types[PERSON][:, None], kind="type")
    yield Feature("things of one type match", same_type(types, types, THINGS), 1, kind="type")
    for feature in map(comparison.with_documents.__getitem__, _BORROWED):
        yield feature._replace(value=feature.value[cells])
    yield from name_features(documents, (chosen, None))
    yield from _pooled(comparison, chosen, clipped, voices)


def _pooled(
    comparison: Comparison, chosen: Indexes, own: Floats, voices: Floats
) -> Iterator[Feature]:
    """Compare each document together with its close neighbours, who say what it leaves out."""
    itself, cells = np.eye(len(chosen), dtype=np.float32), np.ix_(chosen, chosen)
    circles = sigmoid(2 * (own - 1)) * voices + itself
    features = [comparison.with_documents[name] for name in _POOLED]
    values = [np.ones_like(own), own, *(feature.value[cells] for feature in features)]
    counts, *sums = circles @ (np.array(values, dtype=np.float32) * (1 - itself)) @ circles.T
    for feature, total in zip([raises("own match", own), *features], sums, strict=True):
        yield feature._replace(name=f"pooled {feature.name}", value=total / (counts + 1e-3))
    meanings = comparison.documents.vectors[MEANING][chosen]
    yield Feature("pooled meaning match", _cosines(circles @ meanings), 1, kind="meaning")
    # What all of a name's documents share, such as one field, tells none of them apart.
    distinct = meanings - meanings.sum(0) / (len(chosen) + 5)
    yield Feature("distinct meaning match", _cosines(distinct), 1, kind="meaning")


def _cosines(vectors: Floats) -> Floats:
    products = vectors @ vectors.T
    lengths = np.sqrt(products.diagonal()) + 1e-6
    return np.asarray(products / lengths / lengths[:, None])
