"""Section 3: the CRF's features for each character, hashed to numbers."""

import zlib
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mingshi.template.segment import Words
from mingshi.text.fold import to_codes

HASH_BITS = 23
_MIX = np.uint64(0x9E3779B97F4A7C15)
Column = NDArray[np.uint64]


def features(folded: str, words: Words) -> NDArray[np.uint32]:
    """Return a row for each feature and a column for each character."""
    lengths = np.array([len(word) for word, _ in words], dtype=np.intp)
    last = lengths.cumsum() - 1
    first = last - lengths + 1
    word = np.arange(len(words)).repeat(lengths)
    index = np.arange(len(folded))

    char = to_codes(folded).astype(np.uint64)
    pos = np.array([_number(tag) for _, tag in words], dtype=np.uint64)[word]
    # Begins, continues, ends or is the word.
    seg = (1 + (index == first[word]) + 2 * (index == last[word])).astype(np.uint64)
    prefix, suffix = char[first], char[last]

    # As in a CRF++ template, a feature is one observation or a conjunction of them.
    conjunctions = [
        (_before(char),),
        (char,),
        (_after(char),),
        (_before(char), char),
        (char, _after(char)),
        (char, seg),
        (_before(pos), _before(seg)),
        (pos, seg),
        (_after(pos), _after(seg)),
        (_before(pos), pos, _after(pos), seg),
        (prefix[word], seg, pos),
        (suffix[word], seg, pos),
        (prefix[word], suffix[word], seg),
        (_before(prefix)[word], _before(suffix)[word], seg),
        (_after(prefix)[word], _after(suffix)[word], seg),
    ]
    return np.stack([_hash(number, parts) for number, parts in enumerate(conjunctions, 1)])


@cache
def _number(tag: str) -> int:
    return zlib.crc32(tag.encode())


def _before(column: Column) -> Column:
    shifted = np.zeros_like(column)
    shifted[1:] = column[:-1]
    return shifted


def _after(column: Column) -> Column:
    return _before(column[::-1])[::-1]


def _hash(number: int, parts: tuple[Column, ...]) -> NDArray[np.uint32]:
    mixed = np.full_like(parts[0], number << 40)
    for part in parts:
        mixed ^= part
        mixed *= _MIX
    return (mixed >> np.uint64(64 - HASH_BITS)).astype(np.uint32)
