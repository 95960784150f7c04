"""Fit the combination of evidence. It needs every other model.

python -m training.combination DATA
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mingshi.default.clues import MEANING
from mingshi.default.linking.collective import STAGES
from mingshi.default.linking.learning import Lesson, choices
from mingshi.default.model import SHIPPED_FILE, Model
from mingshi.default.table import Probes
from mingshi.networks.choices import Choices
from mingshi.networks.mlp import MLP, Floats
from training import manifest, mlp
from training.combination.arranging import Arranger
from training.combination.cases import Bearer, Cases
from training.combination.gatherings import gatherings
from training.combination.lessons import Lessons
from training.combination.recurring import recurring
from training.combination.rows import Rows
from training.combination.screenings import Screenings
from training.people import FOLDS
from training.settings import parse_settings

STEPS = 2400
_BATCH, _DECAY = 1024, 0.2
# Each stage learns from single networks and then gets their mean, which errs less. So the last
# one is too unsure. This factor was chosen on the benchmarks' calibration.
_SHARPER = 1.1
Folds = Sequence[Sequence[Lesson]]


def fit_types(cases: Cases) -> Floats:
    """Regress the four kinds of entity on meaning, with the rare kinds weighted up."""
    x = np.array([[*vector, 1] for vector, _ in cases.typed], dtype=np.float64)
    y = np.array([[kind == each for each in "PLON"] for _, kind in cases.typed], dtype=np.float64)
    weighted = x.T * (y @ (len(y) / y.sum(0)) ** 0.5)
    return np.linalg.solve(weighted @ x + np.eye(x.shape[1]), weighted @ y).astype(np.float32)


def fit_stages(folds: Folds, probes: Probes, steps: int, without: Collection[str] = ()) -> Model:
    """Fit each stage once without each fold, and ship the mean of those networks.

    A fold's lessons see only the networks that never saw them, so each stage learns from
    out-of-fold predictions. `without` names kinds of evidence to leave out.
    """
    shipped = Model(probes, {})
    collectives = [[lesson.collective(shipped) for lesson in fold] for fold in folds]
    for stage in STAGES:
        features = collectives[0][0].features(stage).values()
        signs = {each.name: each.sign for each in features if each.kind not in without}
        taught = [
            Choices.join([choices(stage, *pair, list(signs)) for pair in zip(*fold, strict=True)])
            for fold in zip(folds, collectives, strict=True)
        ]
        networks, loss = [], 0.0
        for held, tested in enumerate(taught):
            rest = Choices.join([each for each in taught if each is not tested])
            networks.append(mlp.fit(signs, rest, steps, held, _BATCH, _DECAY))
            loss += tested.loss(networks[-1].of_columns(tested.columns))[0]
            model = collectives[held][0].model.with_stage(stage, networks[-1])
            for collective in collectives[held]:
                collective.model = model
        shipped = shipped.with_stage(stage, MLP.mean(networks))
        count, weight = (sum(map(size, taught)) for size in (_count, _weight))
        print(f"{stage}: {count:,} choices, held-out loss {loss / weight:.4f}", flush=True)
    return _sharpened(shipped)


def _sharpened(model: Model) -> Model:
    last = model.stages["settle"]
    scaled = replace(last, second=last.second * _SHARPER, linear=last.linear * _SHARPER)
    return model.with_stage("settle", scaled)


def _count(taught: Choices) -> int:
    return len(taught.sizes)


def _weight(taught: Choices) -> float:
    return float(taught.weights.sum())


def arrange(cases: Cases, rows: Rows, unlisted: Sequence[Bearer]) -> tuple[Folds, Probes]:
    bearers = [*cases.known, *(each for name in cases.listed for each in name.bearers)]
    crowd = [each.documents[0].vectors[MEANING] for each in bearers if each.documents]
    probes = Probes(fit_types(cases), np.array(crowd[::2], dtype=np.float32))
    folds = []
    for fold in range(FOLDS):
        arranger = Arranger(probes, fold)
        lessons = [*Lessons(cases, fold, arranger), *Screenings(rows, fold, arranger)]
        persons = [each for each in (*bearers, *unlisted) if each.fold == fold and each.type == "P"]
        lessons += gatherings([each for each in persons if each.documents], rows.common, arranger)
        folds.append([lesson for lesson in lessons if len(lesson.labels)])
    return folds, probes


def prepare(data: Path) -> tuple[Folds, Probes]:
    cases = Cases(data)
    return arrange(cases, Rows(data, cases.common_names), list(recurring(data)))


def save(model: Model, path: Path) -> None:
    np.savez(path, allow_pickle=False, **model.arrays())
    manifest.record(path, {name: stage.names for name, stage in model.stages.items()})


if __name__ == "__main__":
    settings = parse_settings(SHIPPED_FILE, __doc__, STEPS)
    save(fit_stages(*prepare(settings.data), settings.steps), settings.output)
