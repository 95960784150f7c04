"""Tag every person, place and organisation in a text of any length."""

from collections.abc import Iterator

from mingshi.recognize import decode, network
from mingshi.records import Entity, Span
from mingshi.text.fold import fold_codes

# Long enough to spread a call's cost, and short enough to stay in the processor's cache.
_PIECE = 1500
_CUTS = ("\n。！？", "；，、,;!? ")


def tag(text: str) -> list[Entity]:
    """Return the persons (PER), places (LOC) and organisations (ORG), in order."""
    found = []
    for first, last in _pieces(text):
        piece = text[first:last]
        for start, end, kind in decode.entities(network.read(fold_codes(piece)).tags):
            name = piece[start:end]
            if any(map(str.isalpha, name)):
                found.append(Entity(first + start, first + end, kind, name))
    return found


def _pieces(text: str) -> Iterator[Span]:
    start = 0
    while start < len(text):
        end = start + _PIECE
        if end < len(text):
            cuts = (max(text.rfind(c, end - _PIECE // 2, end) for c in marks) for marks in _CUTS)
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, end
        start = end
