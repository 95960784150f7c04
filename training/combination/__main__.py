"""Fit the combination of evidence and write it into the package. It needs both networks.

python -m training.combination DATA
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mingshi.default.clues import Floats
from mingshi.default.compare import Probes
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


def fit_stages(
    lessons: Sequence[Lesson], probes: Probes, without: Sequence[str] = (), networks: int = 3
) -> Model:
    """`without` names kinds of evidence to leave out, to measure what they are worth."""
    model = Model(probes, {})
    for stage in STAGES:
        names = list(lessons[0].joint(model).features(stage))
        names = [name for name in names if name.split()[0] not in without]
        taught = Choices.join([choices(stage, lesson, model, names) for lesson in lessons])
        fitted = fit(names, taught, networks)
        model = model.with_stage(stage, fitted)
        loss = taught.loss(fitted.of_columns(taught.columns))[0] / taught.weights.sum()
        print(f"{stage}: {len(taught.sizes):,} choices, loss {loss:.4f}", file=sys.stderr)
    return model


def prepare(cases: Cases) -> tuple[list[Lesson], Probes]:
    bearers = [*cases.known, *(each for name in cases.listed for each in name.bearers)]
    crowd = [each.documents[0].meaning[0] for each in bearers if each.documents]
    probes = Probes(fit_types(cases), np.array(crowd[::2], dtype=np.float32))
    return [lesson for lesson in Lessons(cases, probes) if len(lesson.labels)], probes


if __name__ == "__main__":
    fit_stages(*prepare(Cases(Path(sys.argv[1])))).save_shipped()
