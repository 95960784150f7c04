"""Signs that a string is only a piece of a longer name: the same character clings to it."""

import math
from collections.abc import Sequence

from mingshi.records import Span
from mingshi.text.terms import commonness_of

_FREE = -12


def boundness(folded: str, mentions: Sequence[Span]) -> tuple[float, float]:
    """Return how often one neighbour recurs at every mention, and how much it does in the news.

    The second is 0 where the news never has the string without that neighbour, and else less.
    """
    start, end = mentions[0]
    alone = commonness_of(folded[start:end])
    here, in_news = 0.0, _FREE
    sides = [
        {folded[max(a - 1, 0) : b] for a, b in mentions},
        {folded[a : b + 1] for a, b in mentions},
    ]
    for longer, *others in sides:
        if not others and len(longer) > end - start and longer.isalpha():
            here = math.log(len(mentions))
            if together := commonness_of(longer):
                in_news = max(in_news, min(together - alone, 0))
    return here, in_news / -_FREE
