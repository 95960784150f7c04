"""The recognition network's inputs and outputs, shared with its training."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.text.fold import Codes, to_codes


class Use(IntEnum):
    """What a span of text is."""

    PERSON = 0
    PLACE = 1
    ORGANISATION = 2
    OTHER_NAME = 3
    PIECE = 4
    WORD = 5


ENTITY_TYPES = ("PER", "LOC", "ORG")
# Tag 0 is outside any entity; then each type has a begin, a middle, an end and a single tag.
BEGIN, MIDDLE, END, SINGLE = range(4)
TAG_COUNT = 1 + 4 * len(ENTITY_TYPES)
# Titles and works may overlap entities, so they are a second labelling; 0 is neither.
EXTRA_TYPES = ("TITLE", "WORK")

BIGRAM_BUCKETS = 196_613
WORD_SIZES = (2, 3, 4)
# A slot of the dictionary holds a word's class, below a check against collisions.
DICTIONARY_SLOTS, WORD_CLASSES, _CHECKS = 1_500_007, 64, 509
LONGEST_SPAN = 16
# Arrows, dingbats, variation selectors and emoji.
_PICTURES = (
    (0x2190, 0x21FF),
    (0x2300, 0x23FF),
    (0x2600, 0x2BFF),
    (0xFE00, 0xFE0F),
    (0x1F000, 0x1FFFF),
)


def tag_of(entity_type: int, position: int) -> int:
    return 1 + 4 * entity_type + position


class Alphabet:
    """Numbers folded characters from 1. All that it lacks are 0, as a rare one in a name is.

    A picture is never part of a name, so it is read as a comma.
    """

    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._ids = np.zeros(0x20001, dtype=np.int64)
        self._ids[to_codes(characters)] = np.arange(1, len(characters) + 1)
        for first, last in _PICTURES:
            self._ids[first : last + 1] = self._ids[ord(",")]

    def encode(self, codes: Codes) -> NDArray[np.int64]:
        return self._ids.take(codes, mode="clip")


def bigram_buckets(first: Any, second: Any) -> Any:
    """Hash neighbouring character ids, given as NumPy arrays or PyTorch tensors."""
    return (first * 7919 + second * 104_729 + first * second) % BIGRAM_BUCKETS


def word_hashes(ids: Any, size: int) -> tuple[Any, Any]:
    """Return the dictionary slot and the check of the `size` characters at each position."""
    count = ids.shape[-1] - max(WORD_SIZES) + 1
    hashes = ids[..., :count] + size * 8191
    for step in range(1, size):
        hashes = hashes * 8209 + ids[..., step : step + count]
    return hashes % DICTIONARY_SLOTS, hashes % _CHECKS


def word_classes(ids: Any, dictionary: Any) -> list[Any]:
    """Return the classes of the words of each size that start, and that end, at each character.

    `ids` has `max(WORD_SIZES) - 1` more characters at each end than the result.
    """
    margin, classes = max(WORD_SIZES) - 1, []
    for size in WORD_SIZES:
        slots, checks = word_hashes(ids, size)
        stored = dictionary[slots]
        found = stored % WORD_CLASSES * (stored // WORD_CLASSES == checks)
        classes += [found[..., margin:], found[..., margin + 1 - size : 1 - size]]
    return [each + at * WORD_CLASSES for at, each in enumerate(classes)]


def span_slots(start: Any, end: Any) -> list[Any]:
    """Return the positions whose states describe a span."""
    return [start - 2, start - 1, start, (start + end) // 2, end - 1, end, end + 1]
