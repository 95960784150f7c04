"""Section 3: decode a linear-chain CRF.

CRFsuite trains it. NumPy decodes it, many clauses at once, because handing CRFsuite its features
as Python strings takes longer than all the rest of the engine.
"""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mingshi.records import Span
from mingshi.template.features import HASH_BITS

LABELS = ("O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG")
Scores = NDArray[np.float32]

_CLAUSE = re.compile(r"[^,。;!?\n]{1,200}[,。;!?\n]?|[,。;!?\n]")


def clauses(folded: str) -> list[Span]:
    """Cut a text into the sequences that the CRF labels, leaving nothing out."""
    return [match.span() for match in _CLAUSE.finditer(folded)]


class Crf:
    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._transitions = arrays["transitions"].astype(np.float32)
            # Row 0 stands for every feature that has no weight.
            self._weights = np.pad(arrays["weights"].astype(np.float32), ((1, 0), (0, 0)))
            self._rows = np.zeros(1 << HASH_BITS, dtype=np.int32)
            self._rows[arrays["features"]] = np.arange(1, len(self._weights))

    def emissions(self, features: NDArray[np.uint32]) -> Scores:
        """Return what each character's features say for each label."""
        scores = np.zeros((features.shape[1], len(LABELS)), dtype=np.float32)
        for feature in features:
            scores += self._weights.take(self._rows.take(feature), axis=0)
        return scores

    def best_paths(self, emissions: Scores, lengths: NDArray[np.intp]) -> Scores:
        """Return, for each character and label, the score of the best path through them.

        The sequences lie end to end. The highest labels spell the Viterbi path, and their lead
        says how sure it is.
        """
        order = np.argsort(-lengths)
        starts, lengths = (lengths.cumsum() - lengths)[order], lengths[order]
        forward = _sweep(emissions, self._transitions, starts, lengths, 1)
        backward = _sweep(emissions, self._transitions.T, starts + lengths - 1, lengths, -1)
        return forward + backward - emissions


def _sweep(
    emissions: Scores,
    transitions: Scores,
    origins: NDArray[np.intp],
    lengths: NDArray[np.intp],
    direction: int,
) -> Scores:
    """Run Viterbi's recursion along all sequences in step. The longest come first."""
    scores = emissions.copy()
    best = np.ascontiguousarray(emissions[origins].T)
    for step in range(1, lengths.max(initial=0)):
        running = np.count_nonzero(lengths > step)
        places = origins[:running] + direction * step
        best = (best[:, None, :running] + transitions[:, :, None]).max(axis=0)
        best += emissions.take(places, axis=0).T
        scores[places] = best.T
    return scores
