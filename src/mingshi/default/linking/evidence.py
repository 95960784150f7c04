"""Trace a stage's log-odds back to the words of the document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mingshi.default.features.kind import Credit, Weighted
from mingshi.default.features.pairing import Pairing
from mingshi.default.features.registry import KINDS, Features
from mingshi.networks.mlp import MLP
from mingshi.records import Evidence

_SHOWN, _LEAST_TRACED, _LEAST_WEIGHT = 6, 0.01, 0.05


def traced(
    stage: MLP, pairing: Pairing, features: Features, cells: Sequence[tuple[int, int]]
) -> list[list[Weighted]]:
    """Return, for each pair, the words that added to its log-odds or took from them."""
    used, (rows, columns) = [features[name] for name in stage.names], np.array(cells).T
    picked = [_picked(feature.value, rows, columns) for feature in used]
    values = np.array([*picked, np.ones(len(cells))], dtype=np.float32)
    shares = stage.shares(values, [feature.sign != 0 for feature in used])
    # Kinds that explain alike, as those of terms do, do so together.
    explainers = {kind.name: kind.explain for kind in KINDS if kind.explain}
    credits: dict[Any, dict[Any, Any]] = defaultdict(lambda: defaultdict(float))
    for at in np.flatnonzero(shares.any(1)).tolist():
        if explain := explainers.get(used[at].kind):
            credits[explain][used[at].part] += shares[at].astype(np.float64)
    found: list[list[Weighted]] = [[] for _ in cells]
    for explain, parts in credits.items():
        by_cell = np.array(list(parts.values())).T.tolist()
        for words, cell, row in zip(found, cells, by_cell, strict=True):
            if any(row):
                words += explain(Credit(pairing, cell, dict(zip(parts, row, strict=True))))
    return found


def _picked(value: Any, rows: Any, columns: Any) -> Any:
    if value.ndim == 1:
        return value[columns]
    return value[rows, columns if value.shape[1] > 1 else 0]


def merged(found: Iterable[Weighted]) -> tuple[Evidence, ...]:
    """Join overlapping spans, adding their weights, and keep the weightiest."""
    spans: list[Weighted] = []
    for start, text, weight in sorted(each for each in found if abs(each[2]) > _LEAST_TRACED):
        if spans and start < spans[-1][0] + len(spans[-1][1]):
            first, before, total = spans.pop()
            start, text, weight = (
                first,
                before + text[first + len(before) - start :],
                total + weight,
            )
        spans.append((start, text, weight))
    spans.sort(key=lambda span: -abs(span[2]))
    return tuple(
        Evidence(text, (start, start + len(text)), round(float(weight), 2))
        for start, text, weight in spans[:_SHOWN]
        if abs(weight) >= _LEAST_WEIGHT and any(map(str.isalnum, text))
    )
