"""Probabilities for the engine's decisions. The paper has none, and they change no decision."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mingshi.records import Candidate, Evidence
from mingshi.template.similarity import Comparison

# A row for each outcome, whose log-odds are a weighted sum of the row.
Signs = NDArray[np.float64]

_MOST_CANDIDATES = 5
_MOST_EVIDENCE = 8


def name_signs(is_entity: bool, margin: float) -> Signs:
    """Return the signs for a name, and for none."""
    # A lead with no entity of that name means a piece of a longer one.
    doubt = 0.0 if is_entity else min(margin, 0.0)
    return np.array([[1.0, is_entity, is_entity * margin, doubt], [0.0] * 4])


def link_signs(similarities: Sequence[float], best: int, is_linked: bool) -> Signs:
    """Return the signs for each entry, and last for Out."""
    signs = np.zeros((len(similarities) + 1, 5))
    # Past a few good matches, more of them prove little.
    signs[:-1, 0] = np.arcsinh(similarities)
    signs[:-1, 1] = 1.0
    signs[:-1, 2] = np.log(len(similarities))
    signs[best, 3] = 1.0
    signs[best, 4] = is_linked
    return signs


def probabilities(signs: Signs, coefficients: Sequence[float]) -> list[float]:
    logits = (signs * coefficients).sum(axis=1)
    odds = np.exp(logits - logits.max())
    return [float(share) for share in odds / odds.sum()]


def candidates(labels: Sequence[str], chances: Sequence[float]) -> tuple[Candidate, ...]:
    ranked = sorted(zip(labels, chances, strict=True), key=lambda pair: -pair[1])
    return tuple(Candidate(label, round(chance, 4)) for label, chance in ranked[:_MOST_CANDIDATES])


def evidence(comparison: Comparison, slope: float) -> tuple[Evidence, ...]:
    """Share out the log-odds that the matched words add, in proportion to their weights."""
    total = sum(sorted(match.weight for match in comparison.matched))
    gain = slope * (np.arcsinh(comparison.similarity) - np.arcsinh(comparison.similarity - total))
    pieces = [
        Evidence(
            term.written,
            (term.start, term.start + len(term.written)),
            round(float(gain * weight / total), 3),
        )
        for _, term, weight in comparison.matched
    ]
    return tuple(
        sorted(pieces, key=lambda piece: (-abs(piece.weight), piece.span))[:_MOST_EVIDENCE]
    )
