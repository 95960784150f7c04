"""Find every spelling of a set of names, in one pass over a document."""

from collections.abc import Iterator, Mapping

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

from mingshi.records import Span
from mingshi.text.fold import BLANKS, JOINERS, fold, fold_codes, from_codes, to_codes

# Enough for a padded name, or for a wrapped line with its indent.
_MAX_GAP = 4
_BYTES_PER_CHAR = 4
_IS_LETTER = np.ones(0x110000, dtype=bool)
_IS_LETTER[to_codes(BLANKS + JOINERS)] = False


class Finder:
    """Searches with blanks and dots left out, so that 王　刚 and 约翰-史密斯 are found."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        """`spellings` gives one spelling for each `name_key` to find."""
        self._spellings = spellings
        self._keys = list(spellings)
        self._automaton = BytesAhoCorasick(key.encode("utf-32-le") for key in self._keys)

    def spelling(self, key: str) -> str:
        return self._spellings[key]

    def find(self, text: str) -> Iterator[tuple[str, Span]]:
        """Yield the key and span of each occurrence; those of different names may overlap."""
        codes = fold_codes(text)
        letters = _IS_LETTER.take(codes)
        matches = self._automaton.find_matches_as_indexes(
            codes[letters].tobytes(), overlapping=True
        )
        if not matches:
            return
        offsets = np.flatnonzero(letters)
        folded = from_codes(codes)
        ends: dict[str, int] = {}
        for pattern, first_byte, _ in matches:
            first, misaligned = divmod(first_byte, _BYTES_PER_CHAR)
            if misaligned:
                continue
            key = self._keys[pattern]
            start, end = int(offsets[first]), int(offsets[first + len(key) - 1]) + 1
            if start >= ends.get(key, 0) and self._spells(key, folded, start, end):
                ends[key] = end
                yield key, (start, end)

    def _spells(self, key: str, folded: str, start: int, end: int) -> bool:
        if _joins_latin(folded[start - 1 : start], key[0]):
            return False
        if _joins_latin(folded[end : end + 1], key[-1]):
            return False
        written = folded[start:end]
        if len(written) == len(key):
            return True
        if len(written) - len(key) > _MAX_GAP * (len(key) - 1):
            return False
        # A dot may stand in a name of several parts, but 提高.明天 does not spell 高明.
        has_parts = len(key) > 3 or any(char in JOINERS for char in fold(self._spellings[key]))
        return has_parts or not any(char in JOINERS for char in written)


def _joins_latin(neighbour: str, edge: str) -> bool:
    pair = neighbour + edge
    return len(pair) == 2 and pair.isascii() and pair.isalpha()
