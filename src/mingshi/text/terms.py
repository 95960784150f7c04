"""Numbers that stand for strings, and how rare each string is in the news."""

import zlib
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.text.fold import Codes, to_codes
from mingshi.weights import WEIGHTS

Keys = NDArray[np.int64]

RARITY_SLOTS = 4_194_301
# The table holds twice the base-2 logarithm of the number of articles, out of about 100,000.
COMMONEST = 34
# Keys overflow as signed integers of 64 bits do.
_SIGN = 1 << 63


def mix(first: Any, second: Any, middle: Any, last: Any, size: Any) -> Any:
    """Hash a string from four of its characters, given as NumPy arrays or PyTorch tensors."""
    return ((first * 40_009 + second) * 40_013 + middle) * 1_000_003 + last * 17 + size


def span_keys(codes: Codes, starts: Any, ends: Any) -> Keys:
    """Return a key for each span, from all of its characters."""
    places = [starts, np.minimum(starts + 1, ends - 1), np.maximum(ends - 2, starts), ends - 1]
    first, second, middle, last = (codes.take(each).astype(np.int64) for each in places)
    keys: Keys = mix(first, second, middle, last, sizes := ends - starts)
    for at in np.flatnonzero(sizes > 4).tolist():
        keys.flat[at] += zlib.crc32(codes[starts.flat[at] + 2 : ends.flat[at] - 2].tobytes())
    return keys


def whole_key(folded: str) -> int:
    """Return the key that `span_keys` gives the string, which is many times slower for one."""
    first, second, middle, last = map(ord, (folded[0], folded[:2][-1], folded[-2:][0], folded[-1]))
    inner = zlib.crc32(to_codes(folded[2:-2]).data) if len(folded) > 4 else 0
    return int(mix(first, second, middle, last, len(folded)) + inner + _SIGN) % (2 * _SIGN) - _SIGN


def gram_keys(codes: Any, size: int) -> Any:
    """Return the key of the two or three characters that start at each position."""
    count = codes.shape[-1] - size + 1
    first, second, middle, last = (codes[..., at : at + count] for at in (0, 1, size - 2, size - 1))
    return mix(first, second, middle, last, size)


@cache
def commonness_table() -> NDArray[np.uint8]:
    table: NDArray[np.uint8] = np.load(WEIGHTS / "commonness.npz")["table"]
    return table


def commonness(keys: Keys | int) -> NDArray[np.uint8]:
    """Return 0 for a string that the news hardly has, and up to `COMMONEST`."""
    found: NDArray[np.uint8] = commonness_table()[keys % RARITY_SLOTS]
    return found


def commonness_of(folded: str) -> int:
    return int(commonness(whole_key(folded)))
