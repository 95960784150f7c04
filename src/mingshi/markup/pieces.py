"""Cut text into plain and marked pieces. Templates escape them, so no markup is made here."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mingshi.records import Entry, Link, Span
from mingshi.text.fold import fold

Marks = list[tuple[Span, str]]


class Piece(NamedTuple):
    """`mark` is `mention`, `for`, `against`, `fact` or empty."""

    text: str
    mark: str = ""


def highlight_context(link: Link, entries: Iterable[Entry]) -> list[Piece]:
    """Mark a row's sentence by its words, since its offsets count in the whole document."""
    text = fold(link.context)
    marks = [
        (span, side_of(each.weight)) for each in link.evidence for span in find(each.text, text)
    ]
    names = {link.name, *(name for each in entries for name in (each.name, *each.aliases))}
    marks += [(span, "mention") for name in names for span in find(name, text)]
    return pieces_of(link.context, (0, len(text)), marks)


def side_of(weight: float) -> str:
    return "for" if weight >= 0 else "against"


def find(word: str, folded: str) -> list[Span]:
    return [match.span() for match in re.finditer(re.escape(fold(word)), folded)]


def pieces_of(text: str, window: Span, marks: Marks) -> list[Piece]:
    """Where marks overlap, the later wins."""
    first, last = window
    kinds = {
        offset: mark
        for (start, end), mark in marks
        for offset in range(max(start, first), min(end, last))
    }
    runs = groupby(range(first, last), lambda offset: kinds.get(offset, ""))
    return [Piece("".join(text[offset] for offset in run), mark) for mark, run in runs]
