"""Cut text into plain and marked pieces. Templates escape them, so no markup is made here."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mingshi.kb import KnowledgeBase
from mingshi.records import Link, Span
from mingshi.text.fold import fold

_WHOLE_UP_TO = 3000
_REACH = 200
_MAX_PASSAGES = 20

Marks = list[tuple[Span, str]]


class Piece(NamedTuple):
    """`mark` is `mention`, `for`, `against`, `fact` or empty."""

    text: str
    mark: str = ""


def highlight(text: str, links: Iterable[Link], kb: KnowledgeBase) -> list[Piece]:
    """Mark every mention, and the evidence, in a whole document."""
    evidence, mentions = _marks(text, list(links), kb)
    return _pieces(text, (0, len(text)), evidence + mentions)


def highlight_passages(text: str, link: Link, kb: KnowledgeBase) -> list[Piece]:
    """Mark one row's document. A long one is cut to the passages around the marks."""
    if len(text) <= _WHOLE_UP_TO:
        return highlight(text, [link], kb)
    evidence, mentions = _marks(text, [link], kb)
    spans = [span for span, _ in mentions[:_MAX_PASSAGES] + evidence[:_MAX_PASSAGES]]
    pieces, shown = [], 0
    for start, end in sorted(spans or [(0, 0)]):
        start, end = max(shown, start - _REACH), min(len(text), end + _REACH)
        if start > shown:
            pieces.append(Piece("\n……\n"))
        pieces += _pieces(text, (start, end), evidence + mentions)
        shown = max(shown, end)
    return pieces + [Piece("\n……")] * (shown < len(text))


def highlight_context(link: Link) -> list[Piece]:
    """Mark a row's sentence by its words, since its offsets count in the whole document."""
    text = fold(link.context)
    marks = [
        (span, _side(each.weight)) for each in link.evidence for span in _find(each.text, text)
    ]
    marks += [(span, "mention") for span in _find(link.name, text)]
    return _pieces(link.context, (0, len(text)), marks)


def _marks(text: str, links: list[Link], kb: KnowledgeBase) -> tuple[Marks, Marks]:
    evidence = [(fact.span, "fact") for link in links for fact in link.facts]
    evidence += [(each.span, _side(each.weight)) for link in links for each in link.evidence]
    spans = [span for link in links for span in link.mentions]
    # A row that is Other has no mentions, yet its reader must see the word.
    if unspelled := [link.name for link in links if not link.mentions]:
        folded, known = fold(text), kb.spellings()
        words = {known.get(key, name) for name in unspelled for key in kb.group_keys(name)}
        spans += sorted(span for word in words for span in _find(word, folded))
    return evidence, [(span, "mention") for span in spans]


def _side(weight: float) -> str:
    return "for" if weight >= 0 else "against"


def _find(word: str, folded: str) -> list[Span]:
    return [match.span() for match in re.finditer(re.escape(fold(word)), folded)]


def _pieces(text: str, window: Span, marks: Marks) -> list[Piece]:
    """Where marks overlap, the later wins."""
    first, last = window
    kinds = {
        offset: mark
        for (start, end), mark in marks
        for offset in range(max(start, first), min(end, last))
    }
    runs = groupby(range(first, last), lambda offset: kinds.get(offset, ""))
    return [Piece("".join(text[offset] for offset in run), mark) for mark, run in runs]
