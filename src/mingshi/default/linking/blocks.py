"""Split a large name into blocks that can be compared in full, and that hardly ever change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mingshi.networks.mlp import Floats
from mingshi.records import content_id

BLOCK = 250
_PLANES = 24


class Block(NamedTuple):
    """The `own` documents are judged here. The rest of the `members` only bear on them."""

    members: list[int]
    own: set[int]


def mixed_blocks(ids: Sequence[str]) -> Iterator[Block]:
    """Halve the documents by the bits of their ids' hashes, so that each block is a fair sample.

    A half is filled up from the other half. So when a block outgrows its size and splits, its
    documents are still judged among the same others, and no label jumps.
    """
    if len(ids) <= BLOCK:
        yield Block(list(range(len(ids))), set(range(len(ids))))
        return
    hashes = [int(content_id(each), 16) for each in ids]

    def split(rows: list[int], bit: int) -> Iterator[Block]:
        halves = [[row for row in rows if hashes[row] >> bit & 1 == side] for side in (0, 1)]
        for half, other in (halves, halves[::-1]):
            if len(half) > BLOCK:
                yield from split(half, bit + 1)
            elif half:
                yield Block(sorted(half + other[: BLOCK - len(half)]), set(half))

    yield from split(sorted(range(len(ids)), key=hashes.__getitem__), 0)


def alike_blocks(vectors: Floats, rows: list[int], seed: int) -> Iterator[list[int]]:
    """Halve the documents by fixed random planes, which seldom part alike meanings."""
    planes = np.random.RandomState(seed).normal(size=(_PLANES, vectors.shape[1]))
    # Rounded, so that the last bit of a sum cannot move a document to another block.
    sides = dict(zip(rows, ((vectors[rows] @ planes.T).round(3) > 0).tolist(), strict=True))

    def split(some: list[int], plane: int) -> Iterator[list[int]]:
        if len(some) <= BLOCK or plane == _PLANES:
            yield from (some[first : first + BLOCK] for first in range(0, len(some), BLOCK))
        else:
            for side in (False, True):
                yield from split([row for row in some if sides[row][plane] == side], plane + 1)

    return split(rows, 0)
