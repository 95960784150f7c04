"""Fit a network to the labels, and measure it on held-out ones."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

from mingshi.recognize.scheme import TAG_COUNT, Use
from training.bert import DEVICE, half_precision
from training.optimise import adam, optimise
from training.recognition.networks import Student
from training.recognition.rows import Material, Rows
from training.recognition.strings import Strings

_LABELLED_BATCH = 160 if DEVICE.type == "cuda" else 40


def _bits(sets: Tensor, count: int) -> Tensor:
    return (sets.long()[..., None] >> torch.arange(count, device=DEVICE)) & 1 == 1


def _set_loss(logits: Tensor, sets: Tensor) -> Tensor:
    """Return the negative log of the probability given to each set of allowed classes."""
    allowed = _bits(sets, logits.shape[-1]) | (sets == 0)[..., None]
    return -logits.float().log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1)


def label_losses(model: nn.Module, material: Material, strings: Strings) -> Iterator[Tensor]:
    rows = Rows.join([*material.gold.values(), material.spans, material.firms])
    number = torch.arange(len(rows), device=DEVICE)
    is_firm = number >= len(rows) - len(material.firms)
    # A span that was chosen for being hard counts for several easy spans of a corpus.
    span_weight = 1 + 1.5 * (number >= sum(map(len, material.gold.values()))) + 3.0 * is_firm
    allowed = _bits(rows.uses, len(Use))
    sure_use = torch.where(allowed.sum(-1) == 1, allowed.int().argmax(-1), -1)
    while True:
        ids = strings.swap(rows.ids.long(), rows.spans.long(), sure_use, is_firm)
        for index in torch.randperm(len(rows), device=DEVICE).split(_LABELLED_BATCH):
            batch = rows[index]
            with half_precision():
                characters, uses = model(ids[index], batch.spans.long())
            yield (
                12 * _set_loss(characters[..., :TAG_COUNT], batch.tags).mean()
                + 4 * _set_loss(characters[..., TAG_COUNT:], batch.extras).mean()
                + (_set_loss(uses, batch.uses).sum(-1) * span_weight[index]).mean() / 6
            )


def student_optimisers(student: Student) -> list[torch.optim.Optimizer]:
    matrices = [p for p in student.blocks.parameters() if p.dim() == 2]
    others = [p for p in student.blocks.parameters() if p.dim() < 2]
    tables = [student.characters.weight, student.words.weight]
    return [
        torch.optim.Muon(matrices, 4e-3, 0.1, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.SparseAdam([student.bigrams.weight], 3e-3),
        adam(
            {"params": [*tables, *others], "lr": 4e-3},
            {"params": student.heads.parameters(), "lr": 1e-3, "weight_decay": 0.1},
        ),
    ]


def fit_on_labels(
    student: Student, material: Material, strings: Strings, steps: int, save: Callable[[], None]
) -> None:
    losses = label_losses(student, material, strings)
    optimise(student, student_optimisers(student), losses, steps, save)


@torch.no_grad()
def first_span_logits(model: nn.Module, rows: Rows) -> Tensor:
    with half_precision():
        batches = (rows[at : at + 64] for at in range(0, len(rows), 64))
        return torch.cat([model(b.ids.long(), b.spans[:, :1].long())[1][:, 0] for b in batches])


def report(title: str, model: nn.Module, material: Material) -> None:
    for name, rows in (("spans", material.spans_test), ("firms", material.firms_test)):
        allowed = _bits(rows.uses[:, 0], len(Use))
        use = first_span_logits(model, rows).argmax(-1)
        right = allowed.gather(1, use[:, None]).float().mean()
        is_name = ((use < Use.PIECE) != allowed[:, Use.PIECE :].any(-1)).float().mean()
        print(f"{title}, held-out {name}: use {right:.1%}, name or not {is_name:.1%}", flush=True)


def calibrating_factor(student: Student, rows: Rows) -> float:
    """Return the factor on the logits of uses that best fits held-out labels."""
    logits = first_span_logits(student, rows)
    factors = [step / 20 for step in range(6, 25)]
    return min(factors, key=lambda f: float(_set_loss(logits * f, rows.uses[:, 0]).mean()))
