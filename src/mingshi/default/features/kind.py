"""What a kind of evidence provides: its extraction, its features and their explanation."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mingshi.default.clues import Clues
from mingshi.default.features.draft import Draft
from mingshi.default.features.pairing import Pairing

# Words of the document, by their start, and the log-odds that they earned.
Weighted = tuple[int, str, float]


class Feature(NamedTuple):
    """A value for each pair, or one that broadcasts to that.

    A feature with a `sign` can move the log-odds only in that direction, and is explained. Its
    `part` tells its kind's explanation which words to point at.
    """

    name: str
    value: Any
    sign: int = 0
    part: Any = None
    kind: str = ""


def raises(name: str, value: Any, part: Any = None) -> Feature:
    return Feature(name, value, 1, part)


def lowers(name: str, value: Any, part: Any = None) -> Feature:
    return Feature(name, value, -1, part)


class Credit(NamedTuple):
    """The log-odds that each part of one kind added for one pair."""

    pairing: Pairing
    cell: tuple[int, int]
    shares: dict[Any, float]

    @property
    def own(self) -> Clues:
        return self.pairing.left.clues[self.cell[0]]

    @property
    def theirs(self) -> Clues:
        return self.pairing.right.clues[self.cell[1]]


class Kind(NamedTuple):
    """A kind that works on arrays has `extract_all`, for a batch, in place of `extract`."""

    name: str
    compare: Callable[[Pairing], Iterable[Feature]]
    extract: Callable[[Draft], None] | None = None
    explain: Callable[[Credit], Iterable[Weighted]] | None = None
    extract_all: Callable[[Sequence[Draft]], None] | None = None
