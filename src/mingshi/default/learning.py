"""What labelled names teach each stage, for the shipped model and for a user's corrections."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Floats
from mingshi.default.compare import Comparison
from mingshi.default.joint import OTHER, OUT, Joint
from mingshi.default.model import Model
from mingshi.default.perceptron import against_out, as_columns

# Labels besides an entry's position, `OUT` and `OTHER`.
NOT_LINKED, UNLABELLED = -3, -4


@dataclass(frozen=True)
class Lesson:
    """One name's labelled documents. Equal `bearers` mean one bearer, and -1 means not known."""

    comparison: Comparison
    labels: NDArray[np.int64]
    bearers: NDArray[np.int64]
    weight: float = 1.0
    alone: bool = False

    def joint(self, model: Model) -> Joint:
        return Joint(model, self.comparison, self.alone, {})


class Choices(NamedTuple):
    """Choices among a run of options and "none", whose log-odds are 0.

    `columns` holds each option's features, `truth` its right probability, and `sizes` and
    `weights` are by choice.
    """

    columns: Floats
    truth: Floats
    sizes: NDArray[np.int64]
    weights: Floats

    @staticmethod
    def join(parts: Sequence["Choices"]) -> "Choices":
        return Choices(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))

    def loss(self, logits: Any) -> tuple[float, Floats]:
        """Return the weighted sum of cross-entropies, and its gradient on the logits."""
        starts = self.sizes.cumsum() - self.sizes
        odds = np.exp(logits.clip(-40, 40))
        totals = 1 + np.add.reduceat(odds, starts)
        weights = self.weights.repeat(self.sizes)
        loss = self.weights @ np.log(totals) - (weights * self.truth) @ logits
        return float(loss), weights * (odds / totals.repeat(self.sizes) - self.truth)


def choices(stage: str, lesson: Lesson, model: Model, names: Sequence[str]) -> Choices:
    """Return what the lesson teaches a stage that weighs the features of these names."""
    joint, labels = lesson.joint(model), lesson.labels
    columns = as_columns(joint.features(stage), names)
    recognised, was_read = joint.documents.recognised, joint.documents.was_read
    if stage in ("pair", "regroup"):
        known = (lesson.bearers >= 0) & was_read & (not lesson.alone)
        taken = np.outer(known, known) & ~np.eye(len(labels), dtype=bool)
        truth = lesson.bearers[:, None] == lesson.bearers
        sizes = np.ones(taken.sum(), dtype=np.int64)
        weights = sizes / max(known.sum() - 1, 1) ** 0.7
    elif stage == "name":
        taken = (labels != UNLABELLED) & was_read
        # "Not linked" is Out or Other, in the proportion that the other stages believe.
        out = recognised * (1 - against_out(joint.own_link).sum(1))
        truth = np.where(
            labels == NOT_LINKED, 0.5 * out / (out + 1.001 - recognised), labels >= OUT
        )
        weights = sizes = np.ones(taken.sum(), dtype=np.int64)
    else:
        asked = (labels != OTHER) & (labels != UNLABELLED) & was_read & joint.allowed.any(1)
        taken = joint.allowed & asked[:, None]
        truth = labels[:, None] == np.arange(len(joint.entries))
        sizes = taken.sum(1)[asked]
        weights = np.where(labels == NOT_LINKED, recognised, 1)[asked]
    weights = (weights * lesson.weight).astype(np.float32)
    return Choices(columns[:, taken], truth[taken].astype(np.float32), sizes, weights)
