"""Labelled choices for an MLP to learn from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.networks.mlp import Floats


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
