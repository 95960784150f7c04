"""From each character's tag scores to spans."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.recognize.scheme import (
    BEGIN,
    END,
    ENTITY_TYPES,
    EXTRA_TYPES,
    MIDDLE,
    SINGLE,
    TAG_COUNT,
    tag_of,
)


class Marked(NamedTuple):
    start: int
    end: int
    type: str


def _transitions() -> NDArray[np.float32]:
    """Return 0 where the column's tag may follow the row's, and else minus infinity."""
    allowed = np.full((TAG_COUNT, TAG_COUNT), -np.inf, dtype=np.float32)
    kinds = range(len(ENTITY_TYPES))
    closing = [0, *(tag_of(kind, at) for kind in kinds for at in (END, SINGLE))]
    opening = [0, *(tag_of(kind, at) for kind in kinds for at in (BEGIN, SINGLE))]
    allowed[np.ix_(closing, opening)] = 0
    for kind in kinds:
        begin, middle, end = (tag_of(kind, at) for at in (BEGIN, MIDDLE, END))
        allowed[np.ix_([begin, middle], [middle, end])] = 0
    return allowed


_TRANSITIONS = _transitions()
_RUN = re.compile(rb"[^\x00]+")
_ENTITY = re.compile(
    b"|".join(
        rb"(\x%02x\x%02x*\x%02x|\x%02x)" % tuple(tag_of(kind, at) for at in range(4))
        for kind in range(len(ENTITY_TYPES))
    )
)
_EXTRA = re.compile(rb"(\x01{2,})|(\x02{2,})")


def entities(scores: NDArray[np.float32]) -> Iterator[Marked]:
    """Take each character's best tag, and search for the best valid path only where they clash."""
    tags = scores.argmax(1).astype(np.uint8)
    path = np.frombuffer(b"\0" + tags.tobytes() + b"\0", dtype=np.uint8)
    clashes = _TRANSITIONS[path[:-1], path[1:]].nonzero()[0]
    if len(clashes):
        near = np.convolve(tags > 0, np.ones(5), "full")[2:-2] > 0
        for run in _RUN.finditer(near.tobytes()):
            start, end = run.span()
            if clashes.searchsorted(start) < clashes.searchsorted(end, "right"):
                tags[start:end] = _viterbi(scores[start:end])
    return _marked(_ENTITY, tags, ENTITY_TYPES)


def extras(scores: NDArray[np.float32]) -> Iterator[Marked]:
    return _marked(_EXTRA, scores.argmax(1).astype(np.uint8), EXTRA_TYPES)


def _marked(
    pattern: re.Pattern[bytes], tags: NDArray[np.uint8], types: tuple[str, ...]
) -> Iterator[Marked]:
    for found in pattern.finditer(tags.tobytes()):
        yield Marked(*found.span(), types[(found.lastindex or 1) - 1])


def _viterbi(scores: NDArray[np.float32]) -> list[int]:
    best = [_TRANSITIONS[0] + scores[0]]
    for row in scores[1:]:
        best.append((best[-1][:, None] + _TRANSITIONS).max(0) + row)
    path = [0]
    for totals in reversed(best):
        path.append(int((totals + _TRANSITIONS[:, path[-1]]).argmax()))
    return path[:0:-1]
