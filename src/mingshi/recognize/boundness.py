"""Signs that a string is only a piece of a longer name or word."""

import math
import re
from collections.abc import Sequence

import rjieba

from mingshi.records import Span
from mingshi.text.terms import commonness_of

_FREE, _SEGMENTED = -12, 6
# With one of these, a name still means the same thing.
CLASS_WORD = re.compile("[省县州镇乡村队]|市(?!场)|区(?![别域间])|”?号|流域|山脉|集团|公司")


def boundness(folded: str, mentions: Sequence[Span]) -> tuple[float, float]:
    """Return how often one neighbour recurs at every mention, and how much it does in the news.

    The second is 0 where the news never has the string without that neighbour, and else less.
    """
    start, end = mentions[0]
    alone = commonness_of(folded[start:end])
    here, in_news = 0.0, _FREE
    sides = [
        {folded[max(a - 1, 0) : b] for a, b in mentions},
        {folded[a : b + (not CLASS_WORD.match(folded, b))] for a, b in mentions},
    ]
    for longer, *others in sides:
        if not others and len(longer) > end - start and longer.isalpha():
            here = math.log(len(mentions))
            if together := commonness_of(longer):
                in_news = max(in_news, min(together - alone, 0))
    return here, in_news / -_FREE


def share_straddled(folded: str, mentions: Sequence[Span]) -> float:
    """Return the share of mentions that begin inside a word of the dictionary."""
    count = 0
    for start, end in mentions:
        first = max(start - _SEGMENTED, 0)
        words = rjieba.tokenize(folded[first : end + _SEGMENTED])
        word, opens, closes = next(each for each in words if first + each[2] > start)
        count += first + opens < start and first + closes < end and rjieba.has_word(word)
    return count / len(mentions)
