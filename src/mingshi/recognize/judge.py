"""Name or word: judge each span of a document by its context, reading only near the spans."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.recognize import decode, network
from mingshi.recognize.decode import Marked
from mingshi.recognize.scheme import Use
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import Codes
from mingshi.text.wraps import WRAP

_SPANS_PER_PASS = 32
# Some spans are read with more text, for the names and titles around them.
WIDE_REACH, _NARROW_REACH = 42, 14


class Passage(NamedTuple):
    """Some text, and what the network made of it."""

    excerpt: Excerpt
    scores: network.Scores

    @staticmethod
    def read(folded: Codes, windows: Iterable[Span], spans: Sequence[Span] = ()) -> "Passage":
        excerpt = Excerpt.around(folded, windows)
        # Close up 王　刚, and wrapped lines.
        padding = excerpt.within(spans) & (excerpt.codes <= ord(" "))
        excerpt = excerpt.only(~padding & (excerpt.codes != ord(WRAP)))
        return Passage(excerpt, network.read(excerpt.codes, excerpt.locate(spans)))

    def marked(self) -> Iterator[Marked]:
        """Yield the entities, titles and works, in order."""
        found = [*decode.entities(self.scores.tags), *decode.extras(self.scores.extras)]
        for start, end, kind in sorted(found):
            span = self.excerpt.original(start, end)
            if span[1] - span[0] <= end - start + 4:  # Else it crosses text left out.
                yield Marked(*span, kind)


class Judgement(NamedTuple):
    """The probability of each `Use` by span, and the passage around the first spans."""

    uses: NDArray[np.float32]
    passage: Passage


def name_probability(uses: NDArray[np.float32]) -> NDArray[np.float32]:
    total: NDArray[np.float32] = uses[..., : Use.PIECE].sum(-1)
    return total


def judge(folded: Codes, spans: Sequence[Span], wide: Sequence[Span]) -> Judgement:
    """`wide` are those among the first spans whose surroundings matter most."""
    passages = []
    for first in range(0, len(spans), _SPANS_PER_PASS):
        batch = spans[first : first + _SPANS_PER_PASS]
        reaches = (WIDE_REACH if span in wide else _NARROW_REACH for span in batch)
        windows = [(start - r, end + r) for (start, end), r in zip(batch, reaches, strict=True)]
        passages.append(Passage.read(folded, windows, batch))
    return Judgement(np.concatenate([each.scores.uses for each in passages]), passages[0])
