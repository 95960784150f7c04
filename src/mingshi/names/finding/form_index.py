"""The short forms of many firms, as sorted hashes, which take far less room than an automaton."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.names.firms import LEAST_CHANCE, OPENING_CHANCE, OPENING_SIZE, usual_forms
from mingshi.names.registered import Firm
from mingshi.names.shortening import PIECE_SIZE, Forms, Weights, forms_of
from mingshi.text.fold import Codes, to_codes

_LONGEST = 2 * PIECE_SIZE
_AT_ONCE, _STRETCH = 512, 1 << 16
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_A_FORM, _MOST_BITS = 32, 24

Hashes = NDArray[np.uint64]


class Match(NamedTuple):
    """The firms that a piece of text may stand for, by number, each with the form's chance."""

    start: int
    end: int
    chances: dict[int, float]


class FormIndex:
    def __init__(self, firms: Sequence[Firm], weights: Weights | None = None) -> None:
        parts = []
        for first in range(0, len(firms), _AT_ONCE):
            some = firms[first : first + _AT_ONCE]
            for forms in (forms_of(some, LEAST_CHANCE, weights), _openings(some)):
                hashes = _hashed(np.hstack([forms.heads, forms.tails]))
                parts.append((hashes, (forms.firms + first).astype(np.int32), forms.chances))
        hashes, numbers, chances = map(np.concatenate, zip(*parts, strict=True))
        order = hashes.argsort()
        self._hashes, self._firms, self._chances = hashes[order], numbers[order], chances[order]
        # Most pieces of a text are turned away by one look at this table.
        bits = min((_SLOTS_A_FORM * len(hashes)).bit_length(), _MOST_BITS)
        self._shift = np.uint64(64 - bits)
        self._taken = np.zeros(1 << bits, dtype=np.uint8)
        np.bitwise_or.at(self._taken, *self._bits(self._hashes))

    def find(self, folded: str) -> Iterator[Match]:
        """Yield the forms of three characters or more."""
        for first in range(0, len(folded), _STRETCH):
            for start, end, chances in self._find(folded[first : first + _STRETCH + _LONGEST]):
                if start < _STRETCH:
                    yield Match(first + start, first + end, chances)

    def _find(self, folded: str) -> Iterator[Match]:
        codes = to_codes(folded).astype(np.uint64)
        hashes = codes * _MIX
        by_size = np.zeros((_LONGEST - 1, len(codes)), dtype=np.uint64)
        for size in range(2, min(_LONGEST, len(codes)) + 1):
            hashes = (hashes[:-1] + codes[size - 1 :]) * _MIX
            by_size[size - 2, : len(hashes)] = hashes
        hashes = by_size[1:].ravel()
        slots, bits = self._bits(hashes)
        places = np.flatnonzero(self._taken.take(slots) & bits)
        for at, chances in self._look_up(hashes[places]):
            longer, start = divmod(int(places[at]), len(codes))
            yield Match(start, start + 3 + longer, chances)

    def brands(self, words: Sequence[str]) -> Iterator[tuple[int, dict[int, float]]]:
        """Yield the number of each of these words of two characters that is a form."""
        return self._look_up(_hashed(to_codes("".join(words)).reshape(-1, 2)))

    def _bits(self, hashes: Hashes) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        lower = (hashes >> np.uint64(32)).astype(np.uint8) & np.uint8(7)
        return (hashes >> self._shift).view(np.int64), np.uint8(1) << lower

    def _look_up(self, hashes: Hashes) -> Iterator[tuple[int, dict[int, float]]]:
        firsts = self._hashes.searchsorted(hashes)
        ends = self._hashes.searchsorted(hashes, "right")
        for at in np.flatnonzero(ends > firsts).tolist():
            rows = slice(firsts[at], ends[at])
            chances: dict[int, float] = {}
            for firm, chance in zip(
                self._firms[rows].tolist(), self._chances[rows].tolist(), strict=True
            ):
                chances[firm] = chances.get(firm, 0.0) + chance
            yield at, chances


def _openings(firms: Sequence[Firm]) -> Forms:
    """Whatever the model says, a name is found by how it opens, with its place and without."""
    rows = []
    for number, firm in enumerate(firms):
        body = firm.body + ("股份" if firm.is_joint_stock else "有限")
        placed = (firm.place + body)[: max(len(firm.place) + 2, OPENING_SIZE)]
        rows += [(number, each, LEAST_CHANCE / 2) for each in (body[:OPENING_SIZE], placed)]
        rows += [(number, each, OPENING_CHANCE) for each in usual_forms(firm)]
    numbers, forms, chances = zip(*rows, strict=True)
    codes = to_codes("".join(f"{form[:_LONGEST]:\0<{_LONGEST}}" for form in forms))
    heads, tails = np.hsplit(codes.reshape(-1, _LONGEST), 2)
    return Forms(np.array(numbers), heads, tails, np.array(chances, dtype=np.float32))


def _hashed(rows: Codes) -> Hashes:
    """A zero is no character."""
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for column in rows.T:
        hashes = np.where(column > 0, (hashes + column) * _MIX, hashes)
    return hashes
