"""What the encoder reads of a document or an entry, shared with its training.

The name is masked, since all its bearers share it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import DOT, Codes

MASK = "□"
LONGEST_VIEW = 288
GRAM_SIZES = (2, 3)
_HEADLINE, _AROUND_MENTIONS, _MENTIONS_READ = 32, 200, 4
_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30, 42, 64, 110])
_PLACES_PER_KIND = 2 * len(_STEPS) + 2
PLACES = 2 * _PLACES_PER_KIND


def mention_view(folded: Codes, mentions: Sequence[Span], headline: bool = True) -> Excerpt:
    read = mentions[:_MENTIONS_READ]
    reach = _AROUND_MENTIONS // len(read)
    windows = [(start - reach * 11 // 20, end + reach * 9 // 20) for start, end in read]
    if headline:
        windows.append((0, _HEADLINE))
    return masked(Excerpt.around(folded, windows), mentions[:LONGEST_VIEW])


def entry_view(folded: Codes, mentions: Sequence[Span]) -> Excerpt:
    """`folded` opens with the entry's name."""
    return masked(Excerpt.around(folded, [(0, 2 * LONGEST_VIEW)]), mentions[:LONGEST_VIEW])


def masked(excerpt: Excerpt, mentions: Sequence[Span]) -> Excerpt:
    codes = excerpt.codes.copy()
    codes[codes == ord(MASK)] = ord(" ")
    codes[codes == ord("-")] = ord(DOT)
    kept = codes != ord(" ")
    for start, end in excerpt.locate(mentions):
        if start < end:
            codes[start] = ord(MASK)
            kept[start], kept[start + 1 : end] = True, False
    return Excerpt(codes[kept][:LONGEST_VIEW], excerpt.offsets[kept][:LONGEST_VIEW])


def places(codes: Codes, is_entry: bool) -> NDArray[np.int64]:
    """Number each character by its side of the nearest mask and its distance from it."""
    masks = np.flatnonzero(codes == ord(MASK))
    positions = np.arange(len(codes))
    nearest = masks[((masks[:-1] + masks[1:]) // 2).searchsorted(positions)] if len(masks) else -999
    distance = positions - nearest
    steps = _STEPS.searchsorted(np.abs(distance), "right")
    numbers: NDArray[np.int64] = 2 * steps + (distance > 0) + is_entry * _PLACES_PER_KIND
    return numbers
