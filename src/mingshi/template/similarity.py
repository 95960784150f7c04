"""Section 5: the similarity of a document to a model, by equation 2 or by the cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, hypot, sqrt
from typing import NamedTuple

from mingshi.template.model import GOOD, KEY, OTHER, REST, Model, Term
from mingshi.template.variants import Matcher, Matches


class Match(NamedTuple):
    """A term of the document, the level at which it matched, and what it adds."""

    level: int
    term: Term
    weight: float


class Comparison(NamedTuple):
    similarity: float
    matched: list[Match]

    def part(self, level: int) -> float:
        return fsum(match.weight for match in self.matched if match.level == level)


@dataclass(frozen=True)
class Measure:
    """Equation 2, with the weights of K, G, D and O; or equation 1 over the same models."""

    weights: Sequence[float]
    cosine: bool = False

    def size(self, model: Model) -> float:
        """Return a model's norm for the cosine, or else what the length penalty grows with."""
        levels = [term.level for term in model.values() if term.level != REST]
        if self.cosine:
            return hypot(*(self.weights[level] for level in levels)) or 1.0
        return sqrt(len(levels))

    def compare(self, document: Matches, model: Model, norm: float, penalty: float) -> Comparison:
        """The cosine divides by `norm`, and equation 2 subtracts `penalty`."""
        matched = []
        for word in document.keys() & model.keys():
            term, strength = document[word]
            # A keyword that a document contains is in its K too.
            level = KEY if model[word].level == KEY else min(term.level, OTHER)
            weight = strength * self.weights[level]
            if self.cosine:
                weight *= self.weights[min(model[word].level, OTHER)] / norm
            matched.append(Match(level, term, weight))
        # An exact sum does not depend on the order of the set.
        total = fsum(match.weight for match in matched)
        return Comparison(total if self.cosine else total - penalty, matched)

    def compare_all(
        self, document: Model, matcher: Matcher, entries: Sequence[Model], penalty: float
    ) -> list[Comparison]:
        """Compare a document with each entry. Only the document's length is penalised."""
        matches, size = matcher.matches(document), self.size(document)
        return [
            self.compare(matches, entry, size * self.size(entry), penalty * size)
            for entry in entries
        ]

    def best(self, comparisons: Sequence[Comparison]) -> int:
        """Keywords decide, then good features, then all; the first entry wins a full tie."""

        def rank(index: int) -> tuple[float, ...]:
            comparison = comparisons[index]
            if self.cosine:
                return (comparison.similarity,)
            return comparison.part(KEY), comparison.part(GOOD), comparison.similarity

        return max(range(len(comparisons)), key=rank)
