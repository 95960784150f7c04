"""Train the recognition network and write it into the package.

    python -m training.recognition DATA WORK

With a GPU it is distilled from BERT. On a CPU, where BERT reads too slowly, it learns from labels.
A run goes on from the checkpoint in WORK, if there is one.
"""

import torch

from mingshi.recognize.network import FILENAME
from training.bert import DEVICE, CharacterBert
from training.command import Settings, settings_for
from training.recognition import distil, fit, priors
from training.recognition.export import export
from training.recognition.networks import Student
from training.recognition.rows import Material
from training.recognition.strings import Strings


def train(settings: Settings) -> None:
    material = Material(settings.data)
    strings = Strings(settings.data, material)
    characters = material.alphabet.characters
    bert = CharacterBert(settings.bert, characters).to(DEVICE)
    student = Student(len(characters)).to(DEVICE)
    checkpoint = settings.work / "recognition.pt"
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

    if DEVICE.type == "cuda":
        copies = distil.reworded_copies(bert, material)
        teacher = distil.fit_teacher(bert, material, strings)
        fit.report("teacher", teacher, material)
        lessons = distil.teach(teacher, material, strings, copies)
        distil.fit_student(student, lessons, strings, settings.minutes, save)
    else:
        fit.fit_on_labels(student, material, strings, settings.minutes, save)
    factor = fit.calibrating_factor(student, material.spans_test)
    for parameter in student.heads.uses.parameters():
        parameter.data *= factor
    save()
    fit.report("student", student, material)
    export(checkpoint, settings.output)


if __name__ == "__main__":
    train(settings_for(FILENAME, __doc__, minutes=40))
