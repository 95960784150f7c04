"""Weighted terms: hashed strings that remember where the text has them."""

import zlib
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.text.batch import Indexes, slices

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


class Offered(NamedTuple):
    """Terms of a batch of texts, as arrays. `owners` says whose each is."""

    owners: Indexes
    channels: Any
    keys: Indexes
    weights: Any
    starts: Indexes
    ends: Indexes


def strongest(offered: Offered, limits: Sequence[int | None]) -> list[Terms]:
    """Make each key's heaviest term, for at most each owner's limit of keys, in order of key."""
    owners, channels, keys, weights, starts, ends = offered
    keys = keys % _KEY_SPACE + (np.int64(channels) << CHANNEL_SHIFT)
    weights = weights.astype(np.float16)
    # Positive floats order as their bits do, and among equals the earlier term wins.
    ranks = (0x7FFF - weights.view(np.int16)).astype(np.int64) << 32 | np.arange(len(keys))
    owned = owners << 32 | keys
    order = owned.argsort()
    firsts = np.flatnonzero(np.diff(owned[order], prepend=-1))
    ranks = np.minimum.reduceat(ranks[order], firsts)
    parts = (ranks[part] for part in slices(owners[order[firsts]], len(limits)))
    chosen = list(map(_least, parts, limits))
    kept = np.concatenate(chosen) & 0xFFFF_FFFF
    made = np.empty(len(kept), dtype=TERM)
    made["key"], made["weight"], made["start"] = keys[kept], weights[kept], starts[kept]
    made["size"] = np.minimum(ends[kept] - starts[kept], _LONGEST_TERM)
    return [made[part] for part in slices(owners[kept], len(limits))]


def _least(ranks: Indexes, limit: int | None) -> Indexes:
    if limit is None or len(ranks) <= limit:
        return ranks
    least: Indexes = ranks[ranks < np.partition(ranks, limit)[limit]]
    return least


def string_terms(found: Sequence[Iterable[Found]]) -> list[Terms]:
    """Return the terms of each list of strings."""
    rows = [
        (owner, channel, zlib.crc32(key.encode()), weight, start, end)
        for owner, strings in enumerate(found)
        for channel, key, weight, start, end in strings
    ]
    if not rows:
        return [np.empty(0, dtype=TERM)] * len(found)
    kinds: tuple[Any, ...] = (np.int64,) * 3 + (np.float64, np.int64, np.int64)
    columns = map(np.fromiter, zip(*rows, strict=True), kinds)
    return strongest(Offered(*columns), [None] * len(found))


def joined(parts: Iterable[Terms]) -> Terms:
    # NumPy would copy them field by field.
    return np.frombuffer(b"".join(part.data for part in parts), dtype=TERM)


def written(text: str, found: Terms) -> str:
    """Return the terms as the text writes them, end to end."""
    spans = zip(found["start"].tolist(), found["size"].tolist(), strict=True)
    return "".join([text[start : start + size] for start, size in spans])
