"""Tag every person, place and organisation in a text of any length."""

from collections.abc import Iterator

import numpy as np

from mingshi.recognize import decode, network
from mingshi.recognize.decode import Marked
from mingshi.records import Entity, Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import CHINESE, fold, to_codes
from mingshi.text.wraps import WRAP, with_wraps_marked

# Long enough to spread a call's cost, and short enough to stay in the processor's cache.
_PIECE = 1500
_CUTS = ("\n。!?", ";,、 ")
_CHINESE_WITHIN = 12


def tag(text: str) -> list[Entity]:
    """Return the persons (PER), places (LOC) and organisations (ORG), in order."""
    folded = with_wraps_marked(fold(text))
    return [
        Entity(start, end, kind, text[start:end])
        for piece in _pieces(folded)
        for start, end, kind in _entities(folded, *piece)
        # The network knows Latin letters only amid Chinese.
        if any(map(str.isalpha, text[start:end]))
        and CHINESE.search(folded, max(start - _CHINESE_WITHIN, 0), end + _CHINESE_WITHIN)
    ]


def _entities(folded: str, first: int, last: int) -> Iterator[Marked]:
    piece = Excerpt(to_codes(folded[first:last]), np.arange(first, last))
    piece = piece.only(piece.codes != ord(WRAP))
    for start, end, kind in decode.entities(network.read(piece.codes).tags):
        start, end = piece.original(start, end)
        name = folded[start:end]
        yield Marked(end - len(name.lstrip()), start + len(name.rstrip()), kind)


def _pieces(text: str) -> Iterator[Span]:
    start = 0
    while start < len(text):
        end = min(start + _PIECE, len(text))
        if end < len(text):
            cuts = (max(text.rfind(c, end - _PIECE // 2, end) for c in marks) for marks in _CUTS)
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, end
        start = end
