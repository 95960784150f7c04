"""Find every spelling of a set of names, in one pass over a document."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import rjieba
from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind
from numpy.typing import NDArray

from mingshi.records import Span
from mingshi.text.fold import BLANKS, JOINERS, fold, fold_codes, from_codes, name_key, to_codes
from mingshi.text.variants import GIVEN_FORMS, SURNAME_FORMS, is_variant

# Enough for a padded name, or for a wrapped line with its indent.
_MAX_GAP = 4
_SEPARATOR = ord(" ")
_UNIT_BYTES = 2
# A DFA scans three times as fast, but takes about 2 kB for each character of the names.
_DFA_CHARACTERS = 20_000
# So few are scanned for with vector instructions, but only if overlaps are not asked for.
_FEW_NAMES = 32


class Finder:
    """Searches with blanks and dots left out, so that 王　刚 and 约翰-史密斯 are found."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        """`spellings` gives one spelling for each `name_key` to find."""
        self._spellings = spellings

    def __reduce__(self) -> tuple[Any, ...]:
        return Finder, (self._spellings,)  # An automaton cannot be pickled.

    @cached_property
    def _keys(self) -> list[str]:
        return sorted(self._spellings)  # In this order, a large automaton builds twice as fast.

    def _patterns(self) -> Iterator[bytes]:
        units = _units("".join(self._keys)).tobytes()
        bounds = (_UNIT_BYTES * np.cumsum([0, *map(len, self._keys)])).tolist()
        return map(units.__getitem__, map(slice, bounds[:-1], bounds[1:]))

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        small = sum(map(len, self._keys)) <= _DFA_CHARACTERS
        implementation = Implementation.DFA if small else Implementation.ContiguousNFA
        return BytesAhoCorasick(self._patterns(), implementation=implementation)

    @cached_property
    def _quick_check(self) -> BytesAhoCorasick | None:
        if len(self._keys) > _FEW_NAMES:
            return None
        return BytesAhoCorasick(self._patterns(), matchkind=MatchKind.LeftmostFirst)

    def __len__(self) -> int:
        return len(self._spellings)

    def __contains__(self, key: str) -> bool:
        return key in self._spellings

    def __getitem__(self, key: str) -> str:
        return self._spellings[key]

    def find(self, text: str) -> Iterator[tuple[str, Span]]:
        """Yield the key and span of each occurrence; those of different names may overlap."""
        letters, closed_up = _closed_up(text)
        if self._quick_check and not self._quick_check.find_matches_as_indexes(closed_up):
            return
        matches = self._automaton.find_matches_as_indexes(closed_up, overlapping=True)
        if not matches:
            return
        offsets = np.flatnonzero(letters)
        folded = fold(text)
        ends: dict[str, int] = {}
        for pattern, first_byte, _ in matches:
            first, misaligned = divmod(first_byte, _UNIT_BYTES)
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
        if written == key:
            return True
        if len(written) - len(key) > _MAX_GAP * (len(key) - 1):
            return False
        closed = name_key(written)
        # 付出 is a word, and no spelling of 傅出.
        if closed != key and (not is_variant(closed, key) or rjieba.has_word(closed)):
            return False
        # A dot may stand in a name of several parts, but 提高.明天 does not spell 高明.
        has_parts = len(key) > 3 or any(char in JOINERS for char in fold(self._spellings[key]))
        return has_parts or not any(char in JOINERS for char in written)


@lru_cache(maxsize=1)
def _closed_up(text: str) -> tuple[NDArray[np.bool_], bytes]:
    """Return which characters are no separators, and their units. Each finder asks in turn."""
    units = _units(text)
    letters = units != _SEPARATOR
    return letters, units[letters].tobytes()


def _units(text: str) -> NDArray[np.uint16]:
    return _unit_table().take(to_codes(text))


@cache
def _unit_table() -> NDArray[np.uint16]:
    """Fold each character into 16 bits, which halves the scan, and all separators into one.

    The rare characters beyond 16 bits share the surrogates' codes, and variants such as 萧 and 肖
    share one code, so a match must be checked.
    """
    every = np.arange(0x110000, dtype="<u4")
    every[0xD800:0xE000] = 0xFFFD
    folded = fold_codes(from_codes(every))
    units = np.where(folded > 0xFFFF, 0xD800 | folded & 0x7FF, folded).astype("<u2")
    for separator in BLANKS + JOINERS:
        units[units == ord(separator)] = _SEPARATOR
    for variant, forms in (SURNAME_FORMS | GIVEN_FORMS).items():
        units[units == ord(variant)] = ord(forms[0])
    return units


def _joins_latin(neighbour: str, edge: str) -> bool:
    pair = neighbour + edge
    return len(pair) == 2 and pair.isascii() and pair.isalpha()
