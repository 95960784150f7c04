"""Train the encoder and write it into the package. It needs the recognition network.

    python -m training.encoder DATA WORK

Checkpoints go to WORK. Without a GPU, pass a small `--share` of the data and more `--minutes`.
"""

import dataclasses
import json
import random
from pathlib import Path

import numpy as np
import torch

from mingshi.recognize.network import alphabet
from training import people
from training.bert import DEVICE, CharacterBert
from training.command import Settings, run
from training.encoder import fit
from training.encoder.export import export
from training.encoder.identities import Identity, gather
from training.encoder.networks import Student, Teacher
from training.encoder.pairs import Pairs, Views


def _identities(data: Path, cache: Path) -> list[Identity]:
    if not cache.exists():
        rows = list(map(dataclasses.asdict, gather(data)))
        cache.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
    return [Identity(**row) for row in json.loads(cache.read_text(encoding="utf-8"))]


def train(settings: Settings) -> None:
    identities = _identities(settings.data, settings.checkpoint.with_name("identities.json"))
    identities = random.Random(0).sample(identities, int(len(identities) * settings.share))
    split, views = people.Split(settings.data), Views()
    pairs = Pairs([each for each in identities if not split.for_combination(each.name)], views)
    held_out = Pairs([each for each in identities if split.for_combination(each.name)], views)
    views.freeze()
    print(
        len(views), "views;", {kind: len(each) for kind, each in pairs.groups.items()}, flush=True
    )

    characters = alphabet().characters
    teacher = Teacher(CharacterBert(settings.teacher, characters)).to(DEVICE)
    student = Student(len(characters)).to(DEVICE, memory_format=torch.channels_last)
    teacher.bert.seed(student.characters)
    fit.fit_teacher(teacher, pairs, views, settings.minutes)
    targets = fit.read(teacher, views)

    def save() -> None:
        state = {name: value.half() for name, value in student.state_dict().items()}
        sample = list(views[np.arange(0, len(views), len(views) // 200 + 1)])
        torch.save({"state": state, "sample": sample}, settings.checkpoint)

    fit.fit_student(student, targets, pairs, views, settings.minutes, save)
    fit.report(student, targets, held_out, views)


if __name__ == "__main__":
    run("encoder", __doc__, train, export)
