"""Fit the combination of evidence and write it into the package. It needs both networks.

python -m training.combination DATA
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mingshi.default.clues import Floats
from mingshi.default.joint import STAGES
from mingshi.default.learning import Choices, Lesson, choices
from mingshi.default.model import Model
from training.combination.cases import Cases
from training.combination.fit import fit
from training.combination.lessons import Lessons


def fit_types(cases: Cases) -> Floats:
    """Regress the four kinds of entity on meaning, with the rare kinds weighted up."""
    x = np.array([[*vector, 1] for vector, _ in cases.typed], dtype=np.float64)
    y = np.array([[kind == each for each in "PLON"] for _, kind in cases.typed], dtype=np.float64)
    weighted = x.T * (y @ (len(y) / y.sum(0)) ** 0.5)
    return np.linalg.solve(weighted @ x + np.eye(x.shape[1]), weighted @ y).astype(np.float32)


def fit_stages(lessons: Sequence[Lesson], types: Floats, without: Sequence[str] = ()) -> Model:
    """`without` names kinds of evidence to leave out, to measure what they are worth."""
    model = Model(types, {})
    for stage in STAGES:
        names = list(lessons[0].joint(model).features(stage))
        if stage in ("link", "pair"):
            names = [name for name in names if name.split()[0] not in without]
        taught = Choices.join([choices(stage, lesson, model, names) for lesson in lessons])
        fitted = fit(names, taught)
        model = model.with_stage(stage, fitted)
        loss = taught.loss(fitted.of_columns(taught.columns))[0] / taught.weights.sum()
        print(f"{stage}: {len(taught.sizes):,} choices, loss {loss:.4f}", flush=True)
    return model


def prepare(cases: Cases) -> tuple[list[Lesson], Floats]:
    types = fit_types(cases)
    return [lesson for lesson in Lessons(cases, types) if len(lesson.documents)], types


if __name__ == "__main__":
    fit_stages(*prepare(Cases(Path(sys.argv[1])))).save_shipped()
