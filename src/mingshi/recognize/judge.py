"""Name or word: judge each span of a document by its context, reading only near the spans."""

from collections.abc import Sequence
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

_SPANS_PER_READING = 32
# The first spans are read with more text, for the names and titles around them.
_WIDE_SPANS, _WIDE_REACH, _NARROW_REACH = 2, 40, 14


class Judgement(NamedTuple):
    """The probability of each `Use` by span, and the entities, titles and works nearby."""

    uses: NDArray[np.float32]
    nearby: list[Marked]


def name_probability(uses: NDArray[np.float32]) -> NDArray[np.float32]:
    total: NDArray[np.float32] = uses[..., : Use.PIECE].sum(-1)
    return total


def judge(folded: Codes, spans: Sequence[Span], reach: int = _WIDE_REACH) -> Judgement:
    uses, nearby = [], []
    for first in range(0, len(spans), _SPANS_PER_READING):
        batch = spans[first : first + _SPANS_PER_READING]
        reaches = (reach if first + at < _WIDE_SPANS else _NARROW_REACH for at in range(len(batch)))
        windows = [(start - r, end + r) for (start, end), r in zip(batch, reaches, strict=True)]
        excerpt = _unpadded(Excerpt.around(folded, windows), batch)
        scores = network.read(excerpt.codes, excerpt.locate(batch))
        uses.append(scores.uses)
        if not first:
            marked = sorted([*decode.entities(scores.tags), *decode.extras(scores.extras)])
            for start, end, kind in marked:
                span = excerpt.original(start, end)
                if span[1] - span[0] <= end - start + 4:  # Else it crosses text left out.
                    nearby.append(Marked(*span, kind))
    return Judgement(np.concatenate(uses), nearby)


def _unpadded(excerpt: Excerpt, spans: Sequence[Span]) -> Excerpt:
    """Close up 王　刚, and wrapped lines."""
    codes = excerpt.codes
    return excerpt.only(np.where(excerpt.within(spans), codes > ord(" "), codes != ord(WRAP)))
