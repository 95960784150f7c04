"""Many short texts end to end, so that one array operation serves them all."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from mingshi.text.fold import Codes, from_codes
from mingshi.text.words import word_bounds

Indexes = NDArray[np.int64]
_APART = 1 << 40


class TextBatch:
    """`owners` says which of the texts each of the joined `codes` is from."""

    def __init__(self, texts: Sequence[Codes]) -> None:
        self.texts = list(map(from_codes, texts))
        self.codes: Codes = np.concatenate(texts)
        self.owners: Indexes = np.arange(len(texts)).repeat(list(map(len, texts)))

    def __len__(self) -> int:
        return len(self.texts)

    def words(self) -> tuple[Indexes, Indexes]:
        """Return the start and the end of each word."""
        return word_bounds(*self.texts)


def slices(owners: Indexes, count: int) -> Iterator[slice]:
    """Yield the part of each of so many owners, among items that are in order of owner."""
    return starmap(slice, pairwise(owners.searchsorted(np.arange(count + 1)).tolist()))


def past_nearest(owners: Indexes, points: Indexes, mark_owners: Indexes, marks: Indexes) -> Indexes:
    """Return how far each point lies after its owner's nearest mark: very far if it has none.

    The marks are in order of owner, and then of place.
    """
    points, marks = points + owners * _APART, np.append(-_APART, marks + mark_owners * _APART)
    past = points - marks[((marks[:-1] + marks[1:]) // 2).searchsorted(points)]
    return np.where(past < -_APART // 2, _APART, past)
