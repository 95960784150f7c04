"""A small network over named features, which gives log-odds and says which feature gave what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
# What a correction may weigh besides the features.
SHIPPED, CONSTANT = "shipped log-odds", "constant"
_PARTS = ("first", "second", "linear")
# So that the hidden layer stays in the processor's cache.
_COLUMNS_AT_ONCE = 1024


@dataclass(frozen=True)
class MLP:
    """One hidden layer beside a linear path. The last row of `first` holds the biases.

    `correction` is a user's adaptation: a linear term over feature names, which stays meaningful
    when the shipped weights change.
    """

    names: Sequence[str]
    first: Floats
    second: Floats
    linear: Floats
    correction: Mapping[str, float] = field(default_factory=dict)

    @staticmethod
    def from_arrays(arrays: Mapping[str, Any], prefix: str) -> "MLP":
        parts = (arrays[f"{prefix}.{part}"] for part in _PARTS)
        return MLP(arrays[f"{prefix}.names"].tolist(), *parts)

    def arrays(self, prefix: str) -> dict[str, Any]:
        parts = {f"{prefix}.{part}": getattr(self, part) for part in _PARTS}
        return parts | {f"{prefix}.names": np.array(self.names)}

    @staticmethod
    def mean(members: Sequence["MLP"]) -> "MLP":
        """Return one network whose log-odds are the mean of several over the same features."""
        return MLP(
            members[0].names,
            np.hstack([each.first for each in members]),
            np.hstack([each.second for each in members]) / len(members),
            np.mean([each.linear for each in members], 0),
        )

    def __call__(self, values: Mapping[str, Any]) -> Floats:
        columns = as_columns(values, self.names)
        return self.of_columns(columns.reshape(len(columns), -1)).reshape(columns.shape[1:])

    def of_columns(self, columns: Floats) -> Floats:
        second, linear = self._corrected()
        logits: Floats = linear @ columns
        for start in range(0, len(logits), _COLUMNS_AT_ONCE):
            part = slice(start, start + _COLUMNS_AT_ONCE)
            hidden = self.first.T @ columns[:, part]
            logits[part] += second @ np.maximum(hidden, 0, out=hidden)
        return logits

    def shares(self, columns: Floats, varied: Any) -> Floats:
        """Split the gain in log-odds, from the `varied` features being 0, among those features."""
        second, linear = self._corrected()
        change = columns * np.array([*varied, False])[:, None]
        end = self.first.T @ columns
        start = end - self.first.T @ change
        rise = np.maximum(end, 0) - np.maximum(start, 0)
        slopes = np.divide(rise, end - start, out=(end > 0).astype(np.float32), where=end != start)
        shares: Floats = change * (linear[:, None] + self.first @ (second[:, None] * slopes))
        return shares[:-1]

    def _corrected(self) -> tuple[Floats, Floats]:
        if not self.correction:
            return self.second, self.linear
        scale = np.float32(1 + self.correction.get(SHIPPED, 0))
        added = [self.correction.get(name, 0) for name in (*self.names, CONSTANT)]
        return self.second * scale, self.linear * scale + np.array(added, dtype=np.float32)


def as_columns(values: Mapping[str, Any], names: Sequence[str]) -> Floats:
    """Stack features that broadcast to one shape, and a last row of ones."""
    shape = np.broadcast_shapes(*{getattr(value, "shape", ()) for value in values.values()})
    columns = np.empty((len(names) + 1, *shape), dtype=np.float32)
    for at, name in enumerate(names):
        columns[at] = values[name]
    columns[-1] = 1
    return columns


def sigmoid(logits: Any) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def logit(probabilities: Any) -> Floats:
    logits: Floats = np.log((probabilities + 1e-4) / (1 + 1e-4 - np.minimum(probabilities, 1)))
    return logits


def against_out(logits: Floats) -> Floats:
    """Return each entry's probability, where Out competes with log-odds 0 and takes the rest."""
    top = logits.max(-1, keepdims=True, initial=0)
    odds = np.exp(logits - top)
    probabilities: Floats = odds / (odds.sum(-1, keepdims=True) + np.exp(-top))
    return probabilities
