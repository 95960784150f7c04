"""What the encoder reads of a document or an entry, shared with its training.

The name is masked, since all its bearers share it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mingshi.records import Span
from mingshi.text.batch import Indexes, TextBatch, past_nearest
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import DOT, Codes
from mingshi.text.terms import Keys, commonness, span_keys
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
    """The words of a batch of views. `inputs` has a row each of word ids, places and commonness."""

    starts: Indexes
    ends: Indexes
    inputs: Indexes


def word_ids(keys: Keys, vocabulary: Keys) -> Keys:
    """`vocabulary` holds sorted keys. Ids count from 1, and a word that it lacks is 0."""
    order, found = keys.argsort(), np.empty_like(keys)
    found[order] = vocabulary.searchsorted(keys[order])  # In order, they stay in the cache.
    ids: Keys = (found + 1) * (vocabulary.take(found, mode="clip") == keys)
    return ids


def words_of(views: TextBatch, are_entries: Sequence[bool], vocabulary: Keys) -> Words:
    """A word that the vocabulary lacks is read as its last character."""
    starts, ends = views.words()
    keys = span_keys(views.codes, starts, ends)
    ids = word_ids(keys, vocabulary)
    lacking = ends[ids == 0]
    ids[ids == 0] = word_ids(span_keys(views.codes, lacking - 1, lacking), vocabulary)
    kinds = np.array(are_entries)[views.owners[starts]]
    places = _places(views, starts, ends) + kinds * _PLACES_PER_KIND
    return Words(starts, ends, np.array([ids, places, commonness(keys)]))


def _places(views: TextBatch, starts: Indexes, ends: Indexes) -> Indexes:
    """Number each word by its side of the nearest mask and its distance from it."""
    masks = np.flatnonzero(views.codes == ord(MASK))
    past = past_nearest(views.owners[starts], starts, views.owners[masks], masks)
    distance = np.where(past > 0, past, starts - past - ends + 1)
    numbers: Indexes = 2 * _STEPS.searchsorted(distance, "right") + (past > 0)
    return numbers
