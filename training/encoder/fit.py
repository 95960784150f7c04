"""Train the teacher contrastively, and the student on its vectors and on the same pairs."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from training.bert import DEVICE, for_minutes, half_precision, optimise
from training.encoder.networks import DIMENSIONS, Encoded, Student, Teacher, overlap
from training.encoder.pairs import Pairs, Views

_TEACHER_BATCH, _STUDENT_BATCH = (192, 768) if DEVICE.type == "cuda" else (8, 64)
_SHARPNESS = 18


def _contrastive(scores: Tensor) -> Tensor:
    truth = torch.arange(len(scores), device=DEVICE)
    return (cross_entropy(scores, truth) + cross_entropy(scores.T, truth)) / 2


def _cosines(left: Tensor, right: Tensor) -> Tensor:
    with torch.autocast(DEVICE.type, enabled=False):
        return left.float() @ right.float().T


def fit_teacher(teacher: Teacher, pairs: Pairs, views: Views, minutes: float) -> None:
    def losses() -> Iterator[Tensor]:
        while True:
            left, right = (teacher(views[rows]) for rows in pairs.draw(_TEACHER_BATCH))
            yield _contrastive(_SHARPNESS * _cosines(left, right))

    own = [p for name, p in teacher.named_parameters() if not name.startswith("bert.")]
    groups = [{"params": teacher.bert.parameters(), "lr": 7e-5}, {"params": own, "lr": 6e-4}]
    optimise(teacher, groups, losses(), for_minutes(minutes))


@torch.no_grad()
def read(teacher: Teacher, views: Views) -> Tensor:
    teacher.bfloat16()
    vectors = torch.zeros(len(views), DIMENSIONS, device=DEVICE)
    for rows in np.array_split(views.sizes.argsort(), len(views) // _STUDENT_BATCH + 1):
        vectors[rows] = teacher(views[rows])
    return vectors


def _scores(left: Encoded, right: Encoded) -> dict[str, Tensor]:
    meaning, words = _cosines(left.vectors, right.vectors), overlap(left, right).log1p()
    return {"meaning": _SHARPNESS * meaning, "words": 4 * words, "both": 12 * meaning + 2.5 * words}


def fit_student(
    student: Student,
    targets: Tensor,
    pairs: Pairs,
    views: Views,
    minutes: float,
    checkpoint: Callable[[], None],
) -> None:
    rng = np.random.default_rng(0)

    def losses() -> Iterator[Tensor]:
        while True:
            rows = [*pairs.draw(_STUDENT_BATCH), rng.integers(len(views), size=2 * _STUDENT_BATCH)]
            encoded = [student(views[each]) for each in rows]
            vectors = torch.cat([each.vectors for each in encoded])
            wanted = targets[np.concatenate(rows)]
            scores = _scores(*encoded[:2])
            # Mostly imitation: on the pairs alone, the student would learn them by heart.
            yield (
                12 * (1 - (vectors * wanted).sum(-1)).mean()
                + 0.5 * _contrastive(scores["words"])
                + 0.3 * _contrastive(scores["both"])
            )

    tables = [student.characters.weight, student.bigrams.weight, student.by_commonness.weight]
    layers = [p for p in student.parameters() if all(p is not table for table in tables)]
    groups = [
        {"params": tables, "lr": 8e-3, "weight_decay": 0.01},
        {"params": layers, "lr": 1.5e-3, "weight_decay": 0.05},
    ]
    optimise(student, groups, losses(), for_minutes(minutes), checkpoint)


@torch.no_grad()
def report(student: Student, targets: Tensor, pairs: Pairs, views: Views) -> None:
    """Print how often a held-out view finds its partner among a batch of others."""
    for kind in filter(pairs.groups.get, pairs.groups):
        found: dict[str, list[float]] = {}
        for _ in range(4):
            left, right = pairs.draw(min(_STUDENT_BATCH, 256), kind)
            with half_precision():
                scores = _scores(student(views[left]), student(views[right]))
            scores["teacher"] = _cosines(targets[left], targets[right])
            for name, matrix in scores.items():
                right_ones = matrix.argmax(1).cpu() == torch.arange(len(left))
                found.setdefault(name, []).append(float(right_ones.float().mean()))
        print(kind, *(f"{name} {np.mean(each):.1%}" for name, each in found.items()), flush=True)
