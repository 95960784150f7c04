"""Group documents by bearer, and split a large name into blocks that can be compared in full."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from mingshi.networks.mlp import Floats, sigmoid

Indexes = NDArray[np.int64]

BLOCK, _RUNS_PER_BLOCK = 250, 5
_SAME_FROM = 0.4
_NEVER = 1e9


def mixed_blocks(vectors: Floats) -> list[Indexes]:
    """Deal runs of alike documents into blocks, so that each looks like an ordinary name.

    Where all of a block are alike, too many are taken for strangers.
    """
    indexes = np.arange(len(vectors))
    if len(indexes) <= BLOCK:
        return [indexes]
    runs = list(alike_blocks(vectors, indexes, BLOCK // _RUNS_PER_BLOCK))
    count = -(-len(runs) // _RUNS_PER_BLOCK)
    return [np.sort(np.concatenate(runs[first::count])) for first in range(count)]


def alike_blocks(vectors: Floats, indexes: Indexes, size: int) -> Iterator[Indexes]:
    """Halve the documents along the direction in which their meanings differ most."""
    if len(indexes) <= size:
        yield np.sort(indexes)
        return
    centred = vectors[indexes] - vectors[indexes].mean(0)
    direction = centred[(centred**2).sum(1).argmax()]
    for _ in range(8):
        direction = centred.T @ (centred @ direction)
        direction /= np.linalg.norm(direction) + 1e-9
    # Rounded, so that the last bit of a sum cannot move a document to another block.
    order = indexes[np.argsort((centred @ direction).round(3), kind="stable")]
    count = -(-len(order) // size)
    cut = count // 2 * len(order) // count
    yield from alike_blocks(vectors, order[:cut], size)
    yield from alike_blocks(vectors, order[cut:], size)


def clusters(logits: Floats, keys: Mapping[int, str], apart: NDArray[np.bool_]) -> list[list[int]]:
    """Cluster by average link. Equal `keys` end up together, and different ones never.

    Nor do documents that a fact keeps `apart`, through any others.
    """
    if len(logits) < 2:
        return [[at] for at in range(len(logits))]
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = 1.001 - sigmoid(logits).astype(np.float64).round(4)
    distances[apart] = _NEVER / 1e3
    ruled, written = list(keys), np.array(list(keys.values()))
    distances[np.ix_(ruled, ruled)] = _NEVER * (written[:, None] != written)
    tree = linkage(distances[np.triu_indices(len(logits), 1)], "average")
    members: dict[int, list[int]] = {}
    for at, number in enumerate(fcluster(tree, 1 - _SAME_FROM, "distance")):
        members.setdefault(number, []).append(at)
    return list(members.values())
