"""Train the recognition network.

    python -m training.recognition DATA WORK

With a GPU it is distilled from BERT. On a CPU, where BERT reads too slowly, it learns from labels.
A run goes on from the checkpoint in WORK, if there is one.
"""

import math

import torch

from mingshi.recognize.network import FILENAME
from training.bert import DEVICE, CharacterBert
from training.command import Teaching, parse_network_settings, record_network
from training.recognition import distil, fit, priors
from training.recognition.export import export
from training.recognition.networks import Student
from training.recognition.rows import Material
from training.recognition.strings import Strings
from training.settings import Settings

_STEPS, _STEPS_PER_TEACHER_STEP = 14_000, 6


def train(settings: Settings, teaching: Teaching) -> None:
    material = Material(settings.data)
    strings = Strings(settings.data, material)
    characters = material.alphabet.characters
    bert = CharacterBert(teaching.bert, characters).to(DEVICE)
    student = Student(len(characters)).to(DEVICE)
    checkpoint = teaching.work / "recognition.pt"
    if checkpoint.exists():
        student.load_state_dict(torch.load(checkpoint, DEVICE)["state"])
    else:
        bert.seed(student.characters)
        student.dictionary.copy_(priors.dictionary(settings.data, material.alphabet))
        text = torch.cat([material.news, material.entries])
        student.bigrams.weight.data.copy_(priors.bigram_vectors(text))

    def save() -> None:
        sample = torch.cat([material.news[::4000], material.entries[::500]])
        torch.save(
            {"state": student.state_dict(), "characters": characters, "sample": sample}, checkpoint
        )

    if teaching.distil:
        copies = distil.reworded_copies(bert, material)
        steps = math.ceil(settings.steps / _STEPS_PER_TEACHER_STEP)
        teacher = distil.fit_teacher(bert, material, strings, steps)
        fit.report("teacher", teacher, material)
        lessons = distil.teach(teacher, material, strings, copies)
        distil.fit_student(student, lessons, strings, settings.steps, save)
    else:
        fit.fit_on_labels(student, material, strings, settings.steps, save)
    factor = fit.calibrating_factor(student, material.spans_test)
    for parameter in student.heads.uses.parameters():
        parameter.data *= factor
    save()
    fit.report("student", student, material)
    export(checkpoint, settings.output)
    record_network(settings, teaching)


if __name__ == "__main__":
    train(*parse_network_settings(FILENAME, __doc__, _STEPS))
