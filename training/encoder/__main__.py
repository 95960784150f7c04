"""Train the encoder and write it into the package. It needs the recognition network.

    python -m training.encoder DATA WORK

With a GPU it also learns from BERT.
WORK keeps the prepared material, so that a second run starts at the training.
"""

import dataclasses
import json
from pathlib import Path

import numpy as np
import torch

from mingshi.default.encoder import FILENAME
from training import people
from training.bert import DEVICE
from training.command import Settings, settings_for
from training.encoder import fit, words
from training.encoder.export import export
from training.encoder.identities import Identity, firms, gather
from training.encoder.networks import Encoder
from training.encoder.pairs import Pairs
from training.encoder.teacher import Teacher
from training.encoder.words import Vocabulary

_TEACHER_MINUTES = 2.3


def _identities(data: Path, cache: Path) -> list[Identity]:
    if not cache.exists():
        rows = list(map(dataclasses.asdict, gather(data)))
        cache.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
    return [Identity(**row) for row in json.loads(cache.read_text(encoding="utf-8"))]


def _vocabulary(settings: Settings, cache: Path) -> Vocabulary:
    if not cache.exists():
        np.savez(cache, **words.build(settings.data, settings.bert)._asdict())
    return Vocabulary(**np.load(cache))


def prepare(settings: Settings) -> tuple[Vocabulary, Pairs, Pairs]:
    """Return the vocabulary, the pairs to train on and the held-out pairs."""
    vocabulary = _vocabulary(settings, settings.work / "vocabulary.npz")
    identities = _identities(settings.data, settings.work / "identities.json")
    split, parts = people.Split(settings.data), ([], [])
    for identity in (*identities, *firms(settings.data)):
        parts[split.for_combination(identity.name)].append(identity)
    return vocabulary, *(Pairs(part, vocabulary) for part in parts)


def train(settings: Settings, vocabulary: Vocabulary, pairs: Pairs, held_out: Pairs) -> None:
    def fitted(taught: torch.Tensor | None) -> Encoder:
        encoder = Encoder(torch.from_numpy(vocabulary.features)).to(DEVICE)
        fit.fit(encoder, pairs, settings.minutes, taught)
        fit.report(encoder.meaning, encoder.phrases, held_out)
        return encoder

    encoders = [fitted(None)]
    if DEVICE.type == "cuda":
        teacher = Teacher(settings.bert, pairs.views).to(DEVICE)
        teacher.fit(pairs, _TEACHER_MINUTES)
        # The pupil tells bearers apart better, but knows less of which words share a field.
        encoders.insert(0, fitted(teacher.read(pairs.views)))
    export(encoders, vocabulary.keys, pairs.views[::500], settings.output)


if __name__ == "__main__":
    chosen = settings_for(FILENAME, __doc__, minutes=12)
    train(chosen, *prepare(chosen))
