"""Fine-tune the teacher on labels, let it label plain text, and distil it into the student."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

from mingshi.recognize.scheme import TAG_COUNT, Use
from training.bert import DEVICE, CharacterBert, half_precision
from training.optimise import adam, for_minutes, optimise
from training.recognition.networks import Student, Teacher
from training.recognition.rows import Material, Rows
from training.recognition.strings import Strings

_LABELLED_BATCH = 96 if DEVICE.type == "cuda" else 40
_READING_BATCH, _DISTILLING_BATCH = 1024, 768
_TEACHER_MINUTES = 1.4
_SOFTNESS = 2.0


def _bits(sets: Tensor, count: int) -> Tensor:
    return (sets.long()[..., None] >> torch.arange(count, device=DEVICE)) & 1 == 1


def _set_loss(logits: Tensor, sets: Tensor) -> Tensor:
    """Return the negative log of the probability given to each set of allowed classes."""
    allowed = _bits(sets, logits.shape[-1]) | (sets == 0)[..., None]
    return -logits.float().log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1)


def _soft_loss(logits: Tensor, target: Tensor) -> Tensor:
    logits, target = ((each.float() / _SOFTNESS).log_softmax(-1) for each in (logits, target))
    return (target.exp() * (target - logits)).sum(-1) * _SOFTNESS**2


def _label_losses(model: nn.Module, material: Material, strings: Strings) -> Iterator[Tensor]:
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


def _student_optimisers(student: Student) -> list[torch.optim.Optimizer]:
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
    student: Student, material: Material, strings: Strings, minutes: float, save: Callable[[], None]
) -> None:
    losses = _label_losses(student, material, strings)
    optimise(student, _student_optimisers(student), losses, for_minutes(minutes), save)


def fit_teacher(bert: CharacterBert, material: Material, strings: Strings) -> Teacher:
    teacher = Teacher(bert).to(DEVICE)
    optimiser = adam(
        {"params": bert.parameters(), "lr": 5e-5},
        {"params": teacher.heads.parameters(), "lr": 5e-4},
    )
    losses = _label_losses(teacher, material, strings)
    optimise(teacher, [optimiser], losses, for_minutes(_TEACHER_MINUTES))
    return teacher


def reworded_copies(bert: CharacterBert, material: Material) -> Tensor:
    """Multiply the kinds of text that the news has little of."""
    gold = material.gold
    scarce = [
        (material.entries, 3),
        (gold["wiki-simplified"].ids, 14),
        (gold["cluener"].ids, 6),
        (gold["msra"].ids, 2),
        (gold["resume"].ids, 3),
        (gold["weibo"].ids, 6),
        (material.firms.ids, 2),
    ]
    ids = torch.cat([rows.repeat(times, 1) for rows, times in scarce])
    bert.eval()
    batches = (bert.reword(rows.long(), 0.2).short() for rows in ids.split(_READING_BATCH))
    return torch.cat(list(batches))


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


def fit_student(
    student: Student,
    teacher: Teacher,
    material: Material,
    strings: Strings,
    copies: Tensor,
    minutes: float,
    checkpoint: Callable[[], None],
) -> None:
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
    labelled_count = len(material.firms) + len(material.spans)
    print(f"the teacher read {len(rows)} rows", flush=True)

    def losses() -> Iterator[Tensor]:
        while True:
            for block in epoch[torch.randperm(len(epoch))].split(64 * _DISTILLING_BATCH):
                spans = rows.spans[block].long()
                sureness, use = rows.uses[block].float().softmax(-1).max(-1)
                sure_use = torch.where(sureness > 0.95, use, -1)
                ids = strings.swap(
                    rows.ids[block].long(), spans, sure_use, block < len(material.firms)
                )
                weights = torch.ones_like(sureness)
                weights[block < labelled_count, :4] = 3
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

    optimise(student, _student_optimisers(student), losses(), for_minutes(minutes), checkpoint)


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
