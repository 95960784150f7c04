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
    values = np.ones((len(used) + 1, len(cells)), dtype=np.float32)
    for at, feature in enumerate(used):
        values[at] = _picked(feature.value, rows, columns)
    shares = stage.shares(values, [feature.sign != 0 for feature in used])
    # Kinds that explain alike, as those of terms do, do so together.
    explainers = {kind.name: kind.explain for kind in KINDS if kind.explain}
    found: list[list[Weighted]] = []
    for cell, row in zip(cells, shares.T.tolist(), strict=True):
        credits: dict[Any, dict[Any, float]] = defaultdict(lambda: defaultdict(float))
        for feature, share in zip(used, row, strict=True):
            if share and feature.kind in explainers:
                credits[explainers[feature.kind]][feature.part] += share
        found.append(
            [
                each
                for explain, parts in credits.items()
                for each in explain(Credit(pairing, cell, parts))
            ]
        )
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
