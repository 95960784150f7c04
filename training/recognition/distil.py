"""Fine-tune the teacher on labels, let it label plain text, and distil it into the student."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from mingshi.recognize.scheme import TAG_COUNT
from training.bert import DEVICE, CharacterBert, half_precision
from training.optimise import adam, optimise
from training.recognition.fit import label_losses, student_optimisers
from training.recognition.networks import Student, Teacher
from training.recognition.rows import Material, Rows
from training.recognition.strings import Strings

_READING_BATCH, _DISTILLING_BATCH = 1024, 768
_SOFTNESS = 2.0
_RENAMINGS, _REWORDING_ROUNDS = 60, 3
_REWORDED = {
    "msra": 2,
    "peoples-daily": 1,
    "wiki-simplified": 2,
    "encyclopedia": 2,
    "cluener": 2,
    "resume": 1,
    "weibo": 2,
}


class Lessons(NamedTuple):
    """The teacher's logits: for firms, then other labelled spans, then plain text.

    `epoch` lists each row as often as it is to be learned.
    """

    rows: Rows
    epoch: Tensor
    firms_end: int
    labelled_end: int


def _soft_loss(logits: Tensor, target: Tensor) -> Tensor:
    logits, target = ((each.float() / _SOFTNESS).log_softmax(-1) for each in (logits, target))
    return (target.exp() * (target - logits)).sum(-1) * _SOFTNESS**2


def fit_teacher(bert: CharacterBert, material: Material, strings: Strings, steps: int) -> Teacher:
    teacher = Teacher(bert).to(DEVICE)
    optimiser = adam(
        {"params": bert.parameters(), "lr": 5e-5},
        {"params": teacher.heads.parameters(), "lr": 5e-4},
    )
    losses = label_losses(teacher, material, strings)
    optimise(teacher, [optimiser], losses, steps)
    return teacher


def reworded_copies(bert: CharacterBert, material: Material) -> Tensor:
    """Multiply the kinds of text that the news has little of. Each round rewords the last."""
    gold, renamed = material.gold, material.renamed(_RENAMINGS)
    ids = torch.cat(
        [
            renamed[::2],
            material.entries,
            material.firms.ids,
            *(gold[name].ids.repeat(times, 1) for name, times in _REWORDED.items()),
        ]
    )
    copies = [renamed]
    bert.eval()
    for _ in range(_REWORDING_ROUNDS):
        ids = torch.cat(
            [bert.reword(rows.long(), 0.2).short() for rows in ids.split(_READING_BATCH)]
        )
        copies.append(ids)
    return torch.cat(copies)


@torch.no_grad()
def read(teacher: Teacher, strings: Strings, ids: Tensor, first_spans: Tensor | None) -> Rows:
    """Return the teacher's logits for plain rows, in place of sets of labels."""
    parts = []
    for start in range(0, len(ids), _READING_BATCH):
        batch = ids[start : start + _READING_BATCH].long()
        states = teacher.bert(batch)
        tags = teacher.heads.characters(states)[..., :TAG_COUNT].argmax(-1)
        spans = strings.sample_spans(batch, tags)
        if first_spans is not None:
            spans[:, : first_spans.shape[1]] = first_spans[start : start + _READING_BATCH]
        characters, uses = teacher.heads(states, spans)
        logits = characters[..., :TAG_COUNT], characters[..., TAG_COUNT:]
        parts.append(Rows(batch.short(), *logits, spans.short(), uses))
    return Rows.join(parts)


def teach(teacher: Teacher, material: Material, strings: Strings, copies: Tensor) -> Lessons:
    teacher.bfloat16()
    gold = torch.cat([rows.ids for rows in material.gold.values()])
    sources = [
        (read(teacher, strings, material.firms.ids, material.firms.spans[:, :1]), 4),
        (read(teacher, strings, material.spans.ids, material.spans.spans[:, :4]), 4),
        (read(teacher, strings, torch.cat([gold, material.entries]), None), 2),
        (read(teacher, strings, torch.cat([material.news, copies]), None), 1),
    ]
    rows = Rows.join(part for part, _ in sources)
    repeats = torch.cat([torch.full((len(part),), times) for part, times in sources])
    epoch = torch.arange(len(rows)).repeat_interleave(repeats).to(DEVICE)
    print(f"the teacher read {len(rows)} rows", flush=True)
    return Lessons(rows, epoch, len(material.firms), len(material.firms) + len(material.spans))


def fit_student(
    student: Student,
    lessons: Lessons,
    strings: Strings,
    steps: int,
    checkpoint: Callable[[], None],
) -> None:
    rows, epoch, firms_end, labelled_end = lessons

    def losses() -> Iterator[Tensor]:
        while True:
            for block in epoch[torch.randperm(len(epoch), device=DEVICE)].split(
                64 * _DISTILLING_BATCH
            ):
                spans = rows.spans[block].long()
                sureness, use = rows.uses[block].float().softmax(-1).max(-1)
                sure_use = torch.where(sureness > 0.95, use, -1)
                ids = strings.swap(rows.ids[block].long(), spans, sure_use, block < firms_end)
                weights = torch.ones_like(sureness)
                weights[block < labelled_end, :4] = 3
                for at in range(0, len(block) - _DISTILLING_BATCH + 1, _DISTILLING_BATCH):
                    part = slice(at, at + _DISTILLING_BATCH)
                    target = rows[block[part]]
                    with half_precision():
                        characters, uses = student(ids[part], spans[part])
                    yield (
                        3 * _soft_loss(characters[..., :TAG_COUNT], target.tags).mean()
                        + 0.5 * _soft_loss(characters[..., TAG_COUNT:], target.extras).mean()
                        + (_soft_loss(uses, target.uses) * weights[part]).mean()
                    )

    optimise(student, student_optimisers(student), losses(), steps, checkpoint)
