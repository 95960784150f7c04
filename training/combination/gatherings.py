"""Lessons with no entries: whose documents are whose, among people who are given one name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mingshi.default.clues import MEANING
from mingshi.default.linking.learning import UNLABELLED, Lesson
from training.combination.arranging import Arranger
from training.combination.cases import Bearer, Name

_SIZES, _ROUNDS, _NEIGHBOURS = (2, 2, 3, 3, 4, 6, 9, 14, 20, 28), 40, 40


def gatherings(
    bearers: Sequence[Bearer], names: Sequence[Mapping[str, float]], arranger: Arranger
) -> Iterator[Lesson]:
    """Some of each gathering are of one field. `names` are the signals of common names."""
    rng = arranger.rng
    meanings = [[each.vectors[MEANING] for each in bearer.documents] for bearer in bearers]
    centres = np.array([np.mean(each, 0, dtype=np.float32) for each in meanings])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    near = np.argsort(-centres @ centres.T)[:, 1:_NEIGHBOURS].tolist()
    for size in _SIZES * _ROUNDS:
        chosen, alike = [rng.randrange(len(bearers))], rng.choice((0, 0.15, 0.4))
        for _ in range(size - 1):
            rivals = near[rng.choice(chosen)] if rng.random() < alike else range(len(bearers))
            chosen.append(rng.choice(rivals))
        documents = (bearers[at].documents for at in sorted(set(chosen)))
        fewest = rng.choice((1, 1, 4))
        kept = [rng.sample(each, min(len(each), rng.randint(fewest, 9))) for each in documents]
        lesson = arranger.lesson(Name(list(map(Bearer, kept))), {}, like=rng.choice(names))
        # These were chosen for being names, so they must not teach what a name is.
        yield replace(lesson, labels=np.full_like(lesson.labels, UNLABELLED))
