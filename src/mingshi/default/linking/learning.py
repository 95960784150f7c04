"""What labelled names teach each stage, for the shipped model and for a user's corrections."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mingshi.default.linking.collective import OTHER, OUT, Collective
from mingshi.default.linking.comparison import Comparison
from mingshi.default.model import Model
from mingshi.networks.choices import Choices
from mingshi.networks.mlp import against_out, as_columns

# Labels besides an entry's position, `OUT` and `OTHER`.
NOT_LINKED, UNLABELLED = -3, -4
_OF_PAIRS = ("pair", "regroup")


@dataclass(frozen=True)
class Lesson:
    """One name's labelled documents. Equal `bearers` mean one bearer, and -1 means not known."""

    comparison: Comparison
    labels: NDArray[np.int64]
    bearers: NDArray[np.int64]
    weight: float = 1.0
    alone: bool = False

    def collective(self, model: Model) -> Collective:
        return Collective(model, self.comparison, self.alone, {})


def choices(stage: str, lesson: Lesson, collective: Collective, names: Sequence[str]) -> Choices:
    """Return what the lesson teaches a stage that weighs the features of these names."""
    labels = lesson.labels
    if stage in _OF_PAIRS and (lesson.alone or len(labels) < 2):
        nothing = np.empty(0, dtype=np.float32)
        return Choices(np.empty((len(names) + 1, 0), np.float32), nothing, labels[:0], nothing)
    columns = as_columns(
        {name: each.value for name, each in collective.features(stage).items()}, names
    )
    recognised, was_read = collective.documents.recognised, collective.documents.was_read
    if stage in _OF_PAIRS:
        known = (lesson.bearers >= 0) & was_read
        taken = np.outer(known, known) & ~np.eye(len(labels), dtype=bool)
        truth = lesson.bearers[:, None] == lesson.bearers
        sizes = np.ones(taken.sum(), dtype=np.int64)
        weights = sizes / max(known.sum() - 1, 1) ** 0.7
    elif stage == "name":
        taken = (labels != UNLABELLED) & was_read
        # "Not linked" is Out or Other, in the proportion that the other stages believe.
        out = recognised * (1 - against_out(collective.own_link).sum(1))
        truth = np.where(
            labels == NOT_LINKED, 0.5 * out / (out + 1.001 - recognised), labels >= OUT
        )
        weights = sizes = np.ones(taken.sum(), dtype=np.int64)
    else:
        asked = (labels != OTHER) & (labels != UNLABELLED) & was_read & collective.allowed.any(1)
        if stage != "link":  # What facts decide, other documents have no say in.
            asked &= ~(collective.decided != 0).all(1)
        taken = collective.allowed & asked[:, None]
        truth = labels[:, None] == np.arange(len(collective.entries))
        sizes = taken.sum(1)[asked]
        weights = np.where(labels == NOT_LINKED, recognised, 1)[asked]
    weights = (weights * lesson.weight).astype(np.float32)
    return Choices(columns[:, taken], truth[taken].astype(np.float32), sizes, weights)
