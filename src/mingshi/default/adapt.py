"""Adapt the combination and its calibration to a user's labels, if that measurably helps."""

import heapq
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from mingshi.default.clues import Clues
from mingshi.default.linking.blocks import mixed_blocks
from mingshi.default.linking.candidates import Candidates
from mingshi.default.linking.collective import OTHER, OUT
from mingshi.default.linking.learning import NOT_LINKED, UNLABELLED, Lesson, choices
from mingshi.default.linking.verdict import DEFAULT_THRESHOLD, verdict, weights_against
from mingshi.default.model import FILENAME, Corrections, Model, corrections_text, shipped
from mingshi.engine import Profile
from mingshi.errors import MingshiError
from mingshi.formats.target import replacing
from mingshi.kb import KnowledgeBase
from mingshi.linker import Linker
from mingshi.networks.choices import Choices
from mingshi.networks.mlp import CONSTANT, SHIPPED
from mingshi.pipeline.inputs import as_documents
from mingshi.records import Document
from mingshi.scoring import Label, Labels, align

_ADAPTED_STAGES = ("link", "regroup", "settle", "name")
_FOLDS, _FEWEST_LABELS = 3, 12
# Enough for a few hundred weights, and few enough to finish within a minute.
_MOST_DOCUMENTS = 4000
_PULL_TO_SHIPPED = 25.0


class Measure(NamedTuple):
    accuracy: float
    log_loss: float


class Adaptation(NamedTuple):
    """`corrections` are empty unless `after` beat `before` on held-out labels."""

    corrections: Corrections
    labels: int
    before: Measure
    after: Measure

    def save(self, folder: str | os.PathLike[str]) -> None:
        Path(folder).mkdir(exist_ok=True)
        with replacing(Path(folder) / FILENAME) as stream:
            stream.write(corrections_text(self.corrections).encode())


def adapt(documents: Iterable[str | Document], kb: KnowledgeBase, gold: Labels) -> Adaptation:
    """Learn from the documents that `gold` labels, by name and document id."""
    if not gold:
        raise MingshiError(f"there are no labels or decisions, and training needs {_FEWEST_LABELS}")
    linker = Linker(kb, names=sorted({name for name, _ in gold}))
    ids = {doc for _, doc in gold}
    labelled = (d for d in as_documents(documents) if d.id in ids or d.id.partition("/")[2] in ids)
    profiles = linker.describe(
        heapq.nsmallest(_MOST_DOCUMENTS, labelled, lambda d: _shuffled(d.id))
    )
    lessons = list(_lessons(profiles, kb, gold))
    count = sum(int((lesson.labels != UNLABELLED).sum()) for lesson in lessons)
    if count < _FEWEST_LABELS:
        raise MingshiError(
            f"{count} of the {len(gold)} labels belong to a document and name that was read, "
            f"and training needs {_FEWEST_LABELS}"
        )
    folds = _folds(lessons)
    held_out: list[tuple[bool, float]] = []
    for fold in range(_FOLDS):
        model = shipped().corrected(_fit(_keeping(lessons, [each != fold for each in folds])))
        held_out += _outcomes(_keeping(lessons, [each == fold for each in folds]), model)
    before, after = (
        Measure(*map(float, np.mean(rows, axis=0)))
        for rows in (list(_outcomes(lessons, shipped())), held_out)
    )
    better = after.accuracy >= before.accuracy and after.log_loss < before.log_loss
    return Adaptation(_fit(lessons) if better else {}, count, before, after)


def _shuffled(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _lessons(
    profiles: Sequence[Profile[Clues]], kb: KnowledgeBase, gold: Labels
) -> Iterator[Lesson]:
    by_pair = {(profile.name, profile.doc): profile for profile in profiles}
    labels = {found: gold[pair] for pair, found in align(gold, by_pair).items()}
    groups = defaultdict(list)
    for pair in sorted(by_pair):
        groups[pair[0]].append(pair)
    for name in sorted({name for name, _ in labels}, key=_shuffled):
        candidates, pairs = Candidates(kb.candidates(name), shipped()), groups[name]
        for block, own in mixed_blocks([repr(pair) for pair in pairs]):
            given = [labels.get(pairs[at]) if at in own else None for at in block]
            if any(given):
                yield _lesson(name, [by_pair[pairs[at]].clues for at in block], given, candidates)


def _lesson(
    name: str, documents: list[Clues], given: list[Label | None], candidates: Candidates
) -> Lesson:
    positions = {entry.id: at for at, entry in enumerate(candidates.entries)}
    numbers: dict[Label, int] = {}
    labels, bearers = [], []
    for label in given:
        if label and label.kind == "entity" and label.id not in positions:
            raise MingshiError(f"a label names the entry {label.id!r}, which {name} does not have")
        outcomes = {"out": OUT, "other": OTHER, "no": NOT_LINKED}
        labels.append(outcomes.get(label.kind, positions.get(label.id)) if label else UNLABELLED)
        bearers.append(numbers.setdefault(label, len(numbers)) if label and label.id else -1)
    return Lesson(candidates.compare(documents), np.array(labels), np.array(bearers))


def _folds(lessons: Sequence[Lesson]) -> list[Any]:
    """Hold out whole names where there are enough of them, and else single documents."""
    by_name = len(lessons) >= 3 * _FOLDS
    return [
        (at + (not by_name) * (lesson.labels != UNLABELLED).cumsum()) % _FOLDS
        for at, lesson in enumerate(lessons)
    ]


def _keeping(lessons: Sequence[Lesson], masks: Sequence[Any]) -> list[Lesson]:
    return [
        replace(
            lesson,
            labels=np.where(mask, lesson.labels, UNLABELLED),
            bearers=np.where(mask, lesson.bearers, -1),
        )
        for lesson, mask in zip(lessons, masks, strict=True)
        if mask.any()
    ]


def _fit(lessons: Sequence[Lesson]) -> Corrections:
    corrections: dict[str, dict[str, float]] = {}
    for stage in _ADAPTED_STAGES if lessons else ():
        model = shipped().corrected(corrections)
        taught = [
            choices(stage, lesson, lesson.collective(model), model.stages[stage].names)
            for lesson in lessons
        ]
        corrections[stage] = _correction(model, stage, Choices.join(taught))
    return corrections


def _correction(model: Model, stage: str, taught: Choices) -> dict[str, float]:
    if not len(taught.sizes):
        return {}
    logits = model.stages[stage].of_columns(taught.columns)
    columns = np.vstack([taught.columns, logits])
    centre, spread = columns.mean(1), columns.std(1) + 0.1
    centre[-2], spread[-2] = 0, 0.3  # The constant is freer to move than the rest.
    standard = (columns - centre[:, None]) / spread[:, None]

    def objective(weights: Any) -> tuple[float, Any]:
        loss, gradient = taught.loss(logits + weights.astype(np.float32) @ standard)
        pull = _PULL_TO_SHIPPED * weights
        return loss + pull @ weights / 2, standard @ gradient.astype(np.float32) + pull

    start = np.zeros(len(columns))
    weights = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    weights /= spread
    weights[-2] -= weights @ centre
    names = (*model.stages[stage].names, CONSTANT, SHIPPED)
    return {name: round(float(weight), 5) for name, weight in zip(names, weights, strict=True)}


def _outcomes(lessons: Iterable[Lesson], model: Model) -> Iterator[tuple[bool, float]]:
    """Yield, for each label, whether the verdict is right, and the label's log loss."""
    for lesson in lessons:
        collective = lesson.collective(model)
        columns = collective.chances, collective.is_name.tolist(), weights_against(collective)
        for label, links, is_name, against in zip(lesson.labels, *columns, strict=True):
            if label != UNLABELLED:
                outcome = verdict(links, is_name, DEFAULT_THRESHOLD, against).outcome
                hit = is_name * links.sum()
                chances = {OUT: is_name - hit, OTHER: 1 - is_name, NOT_LINKED: 1 - hit}
                chance = is_name * links[label] if label >= 0 else chances[label]
                right = outcome == label or (label == NOT_LINKED and outcome < 0)
                yield right, -float(np.log(max(chance, 1e-3)))
