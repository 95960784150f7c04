"""Tag every person, place and organisation in a text of any length."""

from collections.abc import Iterator

import numpy as np

from mingshi.recognize import decode, network
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import Passage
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
        for passage in passages(folded)
        for start, end, kind in entities_in(folded, passage)
    ]


def passages(folded: str) -> Iterator[Passage]:
    """Run the network over the whole text, piece by piece."""
    for first, last in _pieces(folded):
        piece = Excerpt(to_codes(folded[first:last]), np.arange(first, last))
        piece = piece.only(piece.codes != ord(WRAP))
        if len(piece.codes):
            yield Passage(piece, network.read(piece.codes))


def entities_in(folded: str, passage: Passage) -> Iterator[Marked]:
    for start, end, kind in decode.entities(passage.scores.tags):
        start, end = passage.excerpt.original(start, end)
        name = folded[start:end]
        start, end = end - len(name.lstrip()), start + len(name.rstrip())
        # The network knows Latin letters only amid Chinese.
        near = max(start - _CHINESE_WITHIN, 0), end + _CHINESE_WITHIN
        if any(map(str.isalpha, name)) and CHINESE.search(folded, *near):
            yield Marked(start, end, kind)


def _pieces(text: str) -> Iterator[Span]:
    start = 0
    while start < len(text):
        end = min(start + _PIECE, len(text))
        if end < len(text):
            cuts = (max(text.rfind(c, end - _PIECE // 2, end) for c in marks) for marks in _CUTS)
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, end
        start = end
