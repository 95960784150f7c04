"""Cut folded text into words."""

import numpy as np
import rjieba
from numpy.typing import NDArray


def word_bounds(folded: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the start and the end of each word."""
    sizes = np.fromiter(map(len, rjieba.cut(folded)), dtype=np.int64)
    ends = sizes.cumsum()
    return ends - sizes, ends
