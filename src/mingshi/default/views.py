"""What the encoder reads of a document or an entry, shared with its training.

The name is masked, since all its bearers share it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import DOT, Codes, from_codes
from mingshi.text.terms import Keys, commonness, span_keys
from mingshi.text.words import word_bounds
from mingshi.text.wraps import WRAP

MASK = "□"
LONGEST_VIEW = 288
GRAM_SIZES = (2, 3)
DILATIONS = (1, 2, 4)
_HEADLINE, _AROUND_MENTIONS, _MENTIONS_READ = 32, 200, 4
_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30, 42, 64, 110])
_PLACES_PER_KIND = 2 * len(_STEPS) + 2
PLACES = 2 * _PLACES_PER_KIND


def mention_view(folded: Codes, mentions: Sequence[Span]) -> Excerpt:
    read = mentions[:_MENTIONS_READ]
    reach = _AROUND_MENTIONS // len(read)
    windows = [(start - reach * 11 // 20, end + reach * 9 // 20) for start, end in read]
    windows.append((0, _HEADLINE))
    return masked(Excerpt.around(folded, windows), mentions[:LONGEST_VIEW])


def entry_view(folded: Codes, mentions: Sequence[Span]) -> Excerpt:
    """`folded` opens with the entry's name."""
    return masked(Excerpt.around(folded, [(0, 2 * LONGEST_VIEW)]), mentions[:LONGEST_VIEW])


def masked(excerpt: Excerpt, mentions: Sequence[Span]) -> Excerpt:
    codes = excerpt.codes.copy()
    codes[codes == ord(MASK)] = ord(" ")
    codes[codes == ord("-")] = ord(DOT)
    kept = (codes != ord(" ")) & (codes != ord(WRAP))
    for start, end in excerpt.locate(mentions):
        if start < end:
            codes[start] = ord(MASK)
            kept[start], kept[start + 1 : end] = True, False
    return Excerpt(codes[kept][:LONGEST_VIEW], excerpt.offsets[kept][:LONGEST_VIEW])


class Words(NamedTuple):
    """A view's words. `inputs` has a row each of word ids, places and commonness."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    inputs: NDArray[np.int64]


def word_ids(keys: Keys, vocabulary: Keys) -> Keys:
    """`vocabulary` holds sorted keys. Ids count from 1, and a word that it lacks is 0."""
    found = np.minimum(vocabulary.searchsorted(keys), len(vocabulary) - 1)
    return np.where(vocabulary[found] == keys, found + 1, 0)


def words_of(codes: Codes, is_entry: bool, vocabulary: Keys) -> Words:
    """A word that the vocabulary lacks is read as its last character."""
    starts, ends = word_bounds(from_codes(codes))
    keys = span_keys(codes, np.array([starts, ends - 1]), np.array([ends, ends]))
    whole, last = word_ids(keys, vocabulary)
    place = _places(codes, starts, ends) + is_entry * _PLACES_PER_KIND
    return Words(starts, ends, np.array([np.where(whole, whole, last), place, commonness(keys[0])]))


def _places(codes: Codes, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.int64]:
    """Number each word by its side of the nearest mask and its distance from it."""
    masks = np.flatnonzero(codes == ord(MASK))
    nearest = masks[((masks[:-1] + masks[1:]) // 2).searchsorted(starts)] if len(masks) else -999
    after = starts > nearest
    distance = np.where(after, starts - nearest, nearest - ends + 1)
    numbers: NDArray[np.int64] = 2 * _STEPS.searchsorted(distance, "right") + after
    return numbers
