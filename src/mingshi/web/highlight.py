"""Cut text into plain and marked pieces. Templates escape them, so no markup is made here."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mingshi.records import Link, Span
from mingshi.text.fold import fold

_WHOLE_UP_TO = 3000
_REACH = 200
_MAX_PASSAGES = 20


class Piece(NamedTuple):
    """`mark` is `mention`, `for`, `against` or empty."""

    text: str
    mark: str = ""


def highlight(text: str, links: Iterable[Link]) -> list[Piece]:
    """Mark mentions and evidence in a document. A long one is cut to the passages around them."""
    links = list(links)
    mentions = [(span, "mention") for link in links for span in link.mentions]
    if not mentions:  # A row that is Other has none, yet its reader must see the word.
        mentions = [(span, "mention") for link in links for span in _find(link.name, text)]
    evidence = [(each.span, _side(each.weight)) for link in links for each in link.evidence]
    marks = evidence + mentions
    if len(text) <= _WHOLE_UP_TO:
        return _pieces(text, (0, len(text)), marks)
    spans = [span for span, _ in mentions[:_MAX_PASSAGES] + evidence[:_MAX_PASSAGES]]
    pieces, shown = [], 0
    for start, end in sorted(spans or [(0, 0)]):
        start, end = max(shown, start - _REACH), min(len(text), end + _REACH)
        if start > shown:
            pieces.append(Piece("\n……\n"))
        pieces += _pieces(text, (start, end), marks)
        shown = max(shown, end)
    return pieces + [Piece("\n……")] * (shown < len(text))


def highlight_context(link: Link) -> list[Piece]:
    """Mark a row's sentence by its words, since its offsets count in the whole document."""
    text = link.context
    marks = [
        (span, _side(each.weight)) for each in link.evidence for span in _find(each.text, text)
    ]
    marks += [(span, "mention") for span in _find(link.name, text)]
    return _pieces(text, (0, len(text)), marks)


def _side(weight: float) -> str:
    return "for" if weight >= 0 else "against"


def _find(word: str, text: str) -> list[Span]:
    return [match.span() for match in re.finditer(re.escape(fold(word)), fold(text))]


def _pieces(text: str, window: Span, marks: list[tuple[Span, str]]) -> list[Piece]:
    """Where marks overlap, the later wins."""
    first, last = window
    kinds = {
        offset: mark
        for (start, end), mark in marks
        for offset in range(max(start, first), min(end, last))
    }
    runs = groupby(range(first, last), lambda offset: kinds.get(offset, ""))
    return [Piece("".join(text[offset] for offset in run), mark) for mark, run in runs]
