"""How far the rows' probabilities and review marks can be trusted."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mingshi import Link
from mingshi.scoring import Answer, Labels, Pair, align, answers_of, labels_of

_BINS = 10


class Row(NamedTuple):
    """A gold pair and its link, which is None where the name was not found."""

    pair: Pair
    answer: Answer
    link: Link | None

    @property
    def marked(self) -> bool:
        return self.link is not None and self.link.review

    @property
    def probability(self) -> float:
        """A document with no row is passed over without a doubt."""
        return self.link.probability if self.link else 1.0


def rows_of(gold: Labels, links: Sequence[Link]) -> list[Row]:
    main = {(link.name, link.doc): link for link in links if not link.bearer}
    found = {pair: main[match] for pair, match in align(gold, main).items()}
    return [
        Row(pair, answer, found.get(pair))
        for pair, answer in answers_of(gold, labels_of(links)).items()
    ]


def missed(rows: Sequence[Row]) -> float | None:
    """Return the share of true hits that are neither linked nor marked for review."""
    hits = [row for row in rows if row.answer.gold.kind == "entity"]
    return sum(not (row.answer.right or row.marked) for row in hits) / len(hits) if hits else None


def falsely_linked(rows: Sequence[Row]) -> float | None:
    """Return the share of false hits that are linked with no review mark."""
    false = [row for row in rows if row.answer.gold.kind != "entity"]
    linked = (row.answer.predicted.kind == "entity" and not row.marked for row in false)
    return sum(linked) / len(false) if false else None


def marked(rows: Sequence[Row]) -> float:
    return sum(row.marked for row in rows) / len(rows)


def calibration_error(rows: Sequence[Row]) -> float:
    """Return the expected calibration error, over ten bins of equal width."""
    gaps = [0.0] * _BINS
    for row in rows:
        gaps[min(int(row.probability * _BINS), _BINS - 1)] += row.probability - row.answer.right
    return sum(map(abs, gaps)) / len(rows)


def errors_in_least_sure_fifth(rows: Sequence[Row]) -> float:
    """Rows of equal probability count in proportion, so that their order is no help."""
    wrong = defaultdict(list)
    for row in rows:
        wrong[row.probability].append(not row.answer.right)
    room = len(rows) / 5
    caught = 0.0
    for _, tied in sorted(wrong.items()):
        taken = min(room, len(tied))
        caught += sum(tied) * taken / len(tied)
        room -= taken
    errors = sum(map(sum, wrong.values()))
    return caught / errors if errors else 1.0
