"""Cut folded text into words."""

from itertools import chain

import numpy as np
import rjieba
from numpy.typing import NDArray

_REACH = 5


def word_bounds(*folded: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the start and the end of each word. Several texts are counted end to end."""
    sizes = np.fromiter(map(len, chain.from_iterable(map(rjieba.cut, folded))), dtype=np.int64)
    ends = sizes.cumsum()
    return ends - sizes, ends


def is_cut(folded: str, at: int, *, unknown_words: bool = False) -> bool:
    """Whether no word runs across this offset. Only `unknown_words` looks beyond the dictionary."""
    first = max(at - _REACH, 0)
    words = rjieba.tokenize(folded[first : at + _REACH], hmm=unknown_words)
    return not any(start < at - first < end for _, start, end in words)
