"""The measures, each over the answers for one name."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb
from typing import NamedTuple

from mingshi.scoring.matching import Answer


class Credit(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


class Overlaps:
    """The sizes of one name's gold sets, predicted sets and their intersections."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        # A rightly unlinked No could belong to any set, so it counts for and against none.
        placed = [answer for answer in answers if not _cleared_no(answer)]
        self._both = Counter(placed)
        self._gold = Counter(answer.gold for answer in placed)
        self._predicted = Counter(answer.predicted for answer in placed)

    def bakeoff(self, answer: Answer) -> Credit:
        """Return one document's precision and recall by equations 1 to 6 of the task overview."""
        if answer.predicted.kind == "out" or answer.right:
            return self.b_cubed_plus(answer)
        # A wrong document still gets its predicted label's figures: the score's known leniency.
        return self._credit(Answer(answer.predicted, answer.predicted))

    def b_cubed_plus(self, answer: Answer) -> Credit:
        """Return one document's B-cubed precision and recall, or none for a wrong outcome."""
        if _cleared_no(answer):
            return Credit(1.0, 1.0)
        return self._credit(answer) if answer.right else Credit(0.0, 0.0)

    def _credit(self, sets: Answer) -> Credit:
        if shared := self._both[sets]:
            return Credit(shared / self._predicted[sets.predicted], shared / self._gold[sets.gold])
        return Credit(0.0, 0.0)


def pairwise_f1(answers: Sequence[Answer]) -> float | None:
    """Return F over pairs of documents with one label, or None if neither side has a pair.

    Documents predicted Other are about nobody, so they pair with nothing.
    """
    named = [answer for answer in answers if answer.predicted.kind != "other"]
    gold = _pairs(answer.gold for answer in answers)
    predicted = _pairs(answer.predicted for answer in named)
    return 2 * _pairs(named) / (gold + predicted) if gold + predicted else None


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(labels).values())


def _cleared_no(answer: Answer) -> bool:
    return answer.gold.kind == "no" and answer.right
