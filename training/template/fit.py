"""Fit the template engine's weights and thresholds: python -m training.template.fit DATA"""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from mingshi.scoring import score
from mingshi.scoring.labels import Label
from mingshi.template.confidence import Signs, link_signs, name_signs
from mingshi.template.out import Clusters
from mingshi.template.parameters import PARAMETERS_FILE, Parameters, variant_name
from mingshi.template.similarity import Measure
from mingshi.template.variants import Matcher, read_cilin
from training import manifest
from training.corpus import lines
from training.people import FOLDS
from training.settings import Settings, parse_settings
from training.template.tasks import Task, read_tasks

PENALTIES = np.arange(0, 1.5, 0.02)
STEP, STEPS = 1.5, 50
SPLIT = f"by name: one of the {FOLDS} folds is held out"


class Choice(NamedTuple):
    """A document's similarities before the penalty. A `gold` of -1 is no entry."""

    similarities: np.ndarray
    size: float
    best: int
    gold: int


def climb(
    merit: Callable[[list[float]], float], start: Sequence[float], steps: int = STEPS
) -> list[float]:
    """Scale one positive number at a time, up or down, while that helps and for at most `steps`."""

    def values(powers: tuple[int, ...]) -> list[float]:
        return [round(value * STEP**power, 4) for value, power in zip(start, powers, strict=True)]

    merit_at = cache(lambda powers: merit(values(powers)))
    here = (0,) * len(start)
    for _ in range(steps):
        moves = product(range(len(here)), (1, -1))
        near = [(*here[:i], here[i] + step, *here[i + 1 :]) for i, step in moves]
        best = max([here, *near], key=merit_at)
        if best == here:
            break
        here = best
    return values(here)


def choices(tasks: list[Task], measure: Measure, matcher: Matcher) -> list[Choice]:
    """Compare each document that gets past the CRF and is no gold Other with its entries."""
    found = []
    for task in tasks:
        numbers = {Label("entity", entry.id): number for number, entry in enumerate(task.entries)}
        for clues, gold in zip(task.clues, task.gold, strict=True):
            if numbers and clues.is_entity and gold.kind != "other":
                comparisons = measure.compare_all(clues.model, matcher, task.models, penalty=0.0)
                similarities = np.array([each.similarity for each in comparisons])
                size = 0.0 if measure.cosine else measure.size(clues.model)
                best = measure.best(comparisons)
                found.append(Choice(similarities, size, best, numbers.get(gold, -1)))
    return found


def fit_threshold(found: list[Choice]) -> tuple[float, float, float]:
    """Return the best accuracy of linking or leaving Out, with its penalty and threshold."""
    tops = np.array([each.similarities[each.best] for each in found])
    sizes = np.array([each.size for each in found])
    is_out = np.array([each.gold < 0 for each in found])
    gain = np.array([each.best == each.gold for each in found], dtype=int) - is_out
    results = []
    for penalty in PENALTIES:
        similarities = tops - penalty * sizes
        # Below zero, a document with no matching word could be linked.
        thresholds = np.linspace(0, max(0, np.median(similarities)), 50)
        right = is_out.sum() + (similarities > thresholds[:, None]) @ gain
        results.append((right.max() / len(found), penalty, thresholds[right.argmax()]))
    accuracy, penalty, threshold = max(results, key=lambda result: result[0])
    return float(accuracy), round(float(penalty), 4), round(float(threshold), 4)


def fit_weights(tasks: list[Task], cosine: bool, steps: int) -> list[float]:
    """Search over the gaps between the levels, so that K > G > D > O = 1 always holds."""

    def weights(gaps: list[float]) -> list[float]:
        return [round(1 + sum(gaps[level:]), 4) for level in range(4)]

    def accuracy(gaps: list[float]) -> float:
        return fit_threshold(choices(tasks, Measure(weights(gaps), cosine), Matcher()))[0]

    return weights(climb(accuracy, [2.0, 2.0, 0.5], steps))


def fit_clustering(
    tasks: list[Task], measure: Measure, matcher: Matcher, steps: int
) -> list[float]:
    """Return the penalty and threshold that best cluster all bearers' documents, by B-cubed."""
    named = [
        [(clues.model, Label("out", gold.kind + gold.id)) for clues, gold in pairs if gold.id]
        for pairs in (zip(t.clues, t.gold, strict=True) for t in tasks if len(t.entries) > 1)
    ]

    def b_cubed(penalty: float, threshold: float) -> float:
        gold, predicted = {}, {}
        for name, documents in enumerate(named):
            clusters = Clusters(measure, matcher, penalty, threshold)
            for doc, (model, label) in enumerate(documents):
                gold[str(name), str(doc)] = label
                predicted[str(name), str(doc)] = Label("out", clusters.place(model))
        return score(gold, predicted).b_cubed_plus.f1

    if measure.cosine:
        return [0.0, *climb(lambda values: b_cubed(0.0, *values), [0.15], steps)]
    return climb(lambda values: b_cubed(*values), [0.3, measure.weights[0]], steps)


def fit_odds(cases: list[tuple[Signs, int]]) -> list[float]:
    """Fit a conditional logit to each case's signs and the index of its true outcome."""
    signs = np.concatenate([rows for rows, _ in cases])
    truth = np.sum([rows[right] for rows, right in cases], axis=0)
    case = np.repeat(np.arange(len(cases)), [len(rows) for rows, _ in cases])

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(signs @ coefficients)
        totals = np.bincount(case, odds)
        return np.log(totals).sum() - truth @ coefficients, (odds / totals[case]) @ signs - truth

    return minimize(loss, np.zeros(signs.shape[1]), jac=True).x.round(4).tolist()


def fit_variant(tasks: list[Task], measure: Measure, matcher: Matcher, steps: int) -> Parameters:
    found = choices(tasks, measure, matcher)
    _, penalty, threshold = fit_threshold(found)
    link_cases = []
    for similarities, size, best, gold in found:
        penalised = similarities - penalty * size
        link_cases.append((link_signs(penalised, best, penalised[best] > threshold), gold))
    name_cases = [
        (name_signs(clues.is_entity, clues.margin), int(gold.kind == "other"))
        for task in tasks
        for clues, gold in zip(task.clues, task.gold, strict=True)
        if clues.margin is not None
    ]
    return Parameters(
        list(measure.weights),
        penalty,
        threshold,
        *fit_clustering(tasks, measure, matcher, steps),
        fit_odds(name_cases),
        fit_odds(link_cases),
    )


def report(variant: str, tested: list[Choice], fitted: Parameters) -> None:
    right = sum(
        gold == (best if similarities[best] - fitted.penalty * size > fitted.threshold else -1)
        for similarities, size, best, gold in tested
    )
    share = f"{right / len(tested):.1%} of {len(tested):,} held-out documents"
    print(f"{variant}: {share} rightly linked or left Out", flush=True)


def main(settings: Settings) -> None:
    data, steps, output = settings
    every = read_tasks(data)
    tasks, held = [task for task in every if task.fold], [task for task in every if not task.fold]
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder) / "cilin.txt"
        unpacked.write_text("\n".join(lines(data / "train/cilin.txt.xz")), encoding="utf-8")
        synonyms = read_cilin(unpacked)
    fitted = {}
    for cosine in (False, True):
        measure = Measure(fit_weights(tasks, cosine, steps), cosine)
        for cilin, distance in product((False, True), repeat=2):
            variant = variant_name(cilin=cilin, distance=distance, cosine=cosine)
            matcher = Matcher(synonyms if cilin else {}, distance)
            parameters = fit_variant(tasks, measure, matcher, steps)
            report(variant, choices(held, measure, matcher), parameters)
            fitted[variant] = asdict(parameters)
    output.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    manifest.record(output, split=SPLIT)


if __name__ == "__main__":
    main(parse_settings(PARAMETERS_FILE.name, __doc__, STEPS))
