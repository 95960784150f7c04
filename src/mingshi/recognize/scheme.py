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
LONGEST_SPAN = 16
# How many characters to each side can change a character's tag.
REACH = 36


def tag_of(entity_type: int, position: int) -> int:
    return 1 + 4 * entity_type + position


class Alphabet:
    """Numbers folded characters from 1; all that it lacks are 0."""

    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._ids = np.zeros(0x10000, dtype=np.int64)
        self._ids[to_codes(characters)] = np.arange(1, len(characters) + 1)

    def encode(self, codes: Codes) -> NDArray[np.int64]:
        return self._ids.take(codes, mode="clip")


def bigram_buckets(first: Any, second: Any) -> Any:
    """Hash neighbouring character ids, given as NumPy arrays or PyTorch tensors."""
    return (first * 7919 + second * 104_729 + first * second) % BIGRAM_BUCKETS


def span_slots(start: Any, end: Any) -> list[Any]:
    """Return the positions whose states describe a span."""
    return [start - 2, start - 1, start, (start + end) // 2, end - 1, end, end + 1]
