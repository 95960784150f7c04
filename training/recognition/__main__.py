"""Train the recognition network and write it into the package.

    python -m training.recognition DATA WORK

Checkpoints go to WORK. Without a GPU, pass a small `--share` of the data and more `--minutes`.
"""

import torch

from training.bert import DEVICE, CharacterBert
from training.command import Settings, run
from training.recognition import fit
from training.recognition.export import export
from training.recognition.networks import Student
from training.recognition.rows import Material
from training.recognition.strings import Strings


def train(settings: Settings) -> None:
    material = Material(settings.data, settings.share)
    strings = Strings(settings.data, material)
    characters = material.alphabet.characters
    bert = CharacterBert(settings.teacher, characters).to(DEVICE)
    student = Student(len(characters)).to(DEVICE, memory_format=torch.channels_last)
    bert.seed(student.characters)
    copies = fit.reworded_copies(bert, material)
    teacher = fit.fit_teacher(bert, material, strings)
    fit.report("teacher", teacher, material)

    def save() -> None:
        state = {name: value.half() for name, value in student.state_dict().items()}
        sample = torch.cat([material.news[:192], material.entries[:64]])
        torch.save(
            {"state": state, "characters": characters, "sample": sample}, settings.checkpoint
        )

    fit.fit_student(student, teacher, material, strings, copies, settings.minutes, save)
    factor = fit.calibrating_factor(student, material.labelled_test)
    for parameter in student.heads.uses.parameters():
        parameter.data *= factor
    save()
    fit.report("student", student, material)


if __name__ == "__main__":
    run("recognition", __doc__, train, export)
