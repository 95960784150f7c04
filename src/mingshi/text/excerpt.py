"""Pieces of a text, joined, that remember where each character came from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.records import Span
from mingshi.text.fold import Codes


class Excerpt(NamedTuple):
    """`offsets` rise strictly."""

    codes: Codes
    offsets: NDArray[np.int64]

    @staticmethod
    def around(folded: Codes, windows: Iterable[Span]) -> "Excerpt":
        """Join the windows, with a line break wherever text is left out."""
        merged: list[list[int]] = []
        for start, end in sorted(windows):
            start, end = max(start, 0), min(end, len(folded))
            if merged and start <= merged[-1][1] + 1:
                merged[-1][1] = max(end, merged[-1][1])
            else:
                merged.append([start, end])
        offsets = np.concatenate([np.arange(start, end + 1) for start, end in merged])[:-1]
        codes, at = folded.take(offsets), -1
        for start, end in merged[:-1]:
            at += end - start + 1
            codes[at] = ord("\n")
        return Excerpt(codes, offsets)

    def only(self, kept: NDArray[np.bool_]) -> "Excerpt":
        return Excerpt(self.codes[kept], self.offsets[kept])

    def locate(self, spans: Iterable[Span]) -> list[Span]:
        """Return where spans of the text lie in the excerpt; one that is left out is empty."""
        return [(start, end) for start, end in self.offsets.searchsorted(list(spans)).tolist()]

    def within(self, spans: Iterable[Span]) -> NDArray[np.bool_]:
        """Return whether each character lies in one of these spans of the text."""
        inside = np.zeros(len(self.codes), dtype=bool)
        for start, end in self.locate(spans):
            inside[start:end] = True
        return inside

    def original(self, start: int, end: int) -> Span:
        return self.offsets.item(start), self.offsets.item(end - 1) + 1
