"""Text in which a wrapped line, or the spaces that OCR leaves, may cut a name in two."""

import re
from bisect import bisect_right
from itertools import accumulate

from mingshi.names.shapes import HAN
from mingshi.records import Span

_BREAK = re.compile(
    rf"(?s)[ \r\n](?<=[{HAN}].)(?:(?<=\n)| ?\r?\n|(?<= . )|(?<= )(?=. ))[ ]{{0,2}}(?=[{HAN}])"
)
_REACH = 5


class Unwrapped:
    """A folded text with its breaks closed. `joins` are where they were, in the closed text."""

    def __init__(self, folded: str) -> None:
        breaks = [found.span() for found in _BREAK.finditer(folded)]
        self.text = _BREAK.sub("", folded) if breaks else folded
        self._dropped = [0, *accumulate(end - start for start, end in breaks)]
        self.joins = [end - gone for (_, end), gone in zip(breaks, self._dropped[1:], strict=True)]

    def seams(self) -> str:
        """Return a stretch of equal size around each join, one after another."""
        return "".join(
            self.text[max(at - _REACH, 0) : at].rjust(_REACH)
            + self.text[at : at + _REACH].ljust(_REACH)
            for at in self.joins
        )

    @staticmethod
    def crosses_a_seam(start: int, end: int) -> bool:
        return start % (2 * _REACH) < _REACH < start % (2 * _REACH) + end - start

    def across_a_break(self, span: Span) -> Span | None:
        """Return where the text as given has a span of the closed one, if a break cuts it."""
        first, last = (bisect_right(self.joins, at) for at in (span[0], span[1] - 1))
        if first == last:
            return None
        return span[0] + self._dropped[first], span[1] + self._dropped[last]
