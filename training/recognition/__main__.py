"""Train the recognition network and write it into the package.

    python -m training.recognition DATA WORK

Checkpoints go to WORK. Without a GPU, pass a small `--share` of the data and more `--minutes`.
"""

import argparse
from pathlib import Path

import torch

from mingshi.weights import WEIGHTS
from training.bert import BERT, DEVICE, CharacterBert
from training.recognition import fit
from training.recognition.export import export
from training.recognition.networks import Student
from training.recognition.rows import Material
from training.recognition.strings import Strings


def train(data: Path, checkpoint: Path, source: str, share: float, minutes: float) -> None:
    torch.manual_seed(0)
    material = Material(data, share)
    strings = Strings(data, material)
    characters = material.alphabet.characters
    bert = CharacterBert(source, characters).to(DEVICE)
    student = Student(len(characters)).to(DEVICE, memory_format=torch.channels_last)
    student.start_from(bert.table.weight)
    copies = fit.reworded_copies(bert, material)
    teacher = fit.fit_teacher(bert, material, strings)
    fit.report("teacher", teacher, material)

    def save() -> None:
        state = {name: value.half() for name, value in student.state_dict().items()}
        sample = torch.cat([material.news[:192], material.entries[:64]])
        torch.save({"state": state, "characters": characters, "sample": sample}, checkpoint)

    fit.fit_student(student, teacher, material, strings, copies, minutes, save)
    factor = fit.calibrating_factor(student, material.labelled_test)
    for parameter in student.heads.uses.parameters():
        parameter.data *= factor
    save()
    fit.report("student", student, material)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", default=BERT, help="a model's name or folder")
    parser.add_argument("--share", type=float, default=1.0, help="of the data to use")
    parser.add_argument("--minutes", type=float, default=4.0, help="of distillation")
    parser.add_argument("--export-only", action="store_true", help="from the last checkpoint")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS / "recognition.onnx")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    saved = args.work / "recognition.pt"
    if not args.export_only:
        train(args.data, saved, args.teacher, args.share, args.minutes)
    export(saved, args.output)
