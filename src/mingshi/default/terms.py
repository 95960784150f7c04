"""Weighted terms: hashed strings that remember where the text has them."""

import zlib
from collections.abc import Iterable
from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.text.fold import from_codes, to_codes

Terms = NDArray[np.void]


class Channel(IntEnum):
    """A kind of term. Terms match only within their channel. `OWN_` ones describe the bearer."""

    PHRASE = 0
    KEYWORD = auto()
    PERSON = auto()
    ORGANISATION = auto()
    WORK = auto()
    PROVINCE = auto()
    CITY = auto()
    OWN_TITLE = auto()
    OWN_ORGANISATION = auto()
    OWN_NATION = auto()
    OWN_PROVINCE = auto()
    OWN_CITY = auto()
    OWN_FULL_NAME = auto()


# A channel, the string to match on, a weight, a start and an end.
Found = tuple[Channel, str, float, int, int]
TERM = np.dtype([("key", "<u4"), ("weight", "<f2"), ("start", "<u4"), ("size", "u1")])
CHANNEL_SHIFT = 28
_KEY_SPACE = (1 << CHANNEL_SHIFT) - 57
_LONGEST_TERM = 255


def strongest(
    channel: Any, keys: Any, weights: Any, starts: Any, ends: Any, limit: int | None = None
) -> Terms:
    """Make each key's heaviest term, for at most `limit` keys, in order of key."""
    keys = keys % _KEY_SPACE + (np.int64(channel) << CHANNEL_SHIFT)
    weights = weights.astype(np.float16)
    # Positive floats order as their bits do, and among equals the earlier term wins.
    ranks = (0x7FFF - weights.view(np.int16)).astype(np.int64) << 16 | np.arange(len(keys)) & 0xFFFF
    order = (keys << 31 | ranks).argsort()
    in_order, is_first = keys[order], np.ones(len(keys), dtype=bool)
    is_first[1:] = in_order[1:] != in_order[:-1]
    kept = order[is_first]
    if limit is not None and len(kept) > limit:
        ranks = ranks[kept]
        kept = kept[ranks < np.partition(ranks, limit)[limit]]
    made = np.empty(len(kept), dtype=TERM)
    made["key"], made["weight"], made["start"] = keys[kept], weights[kept], starts[kept]
    made["size"] = np.minimum((ends - starts)[kept], _LONGEST_TERM)
    return made


def string_terms(found: Iterable[Found]) -> Terms:
    rows = [(int(channel), zlib.crc32(key.encode()), *rest) for channel, key, *rest in found]
    if not rows:
        return np.empty(0, dtype=TERM)
    channels, keys, weights, starts, ends = map(np.array, zip(*rows, strict=True))
    return strongest(channels, keys, weights, starts, ends)


def joined(parts: Iterable[Terms]) -> Terms:
    # NumPy would copy them field by field.
    return np.frombuffer(b"".join(part.data for part in parts), dtype=TERM)


def written(text: str, found: Terms) -> str:
    """Return the terms as the text writes them, end to end."""
    sizes = found["size"].astype(np.int64)
    offsets = np.repeat(found["start"] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    first, last = (int(offsets.min()), int(offsets.max())) if len(offsets) else (0, 0)
    return from_codes(to_codes(text[first : last + 1])[offsets - first])
