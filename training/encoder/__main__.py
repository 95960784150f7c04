"""Train the encoder. It needs the recognition network.

    python -m training.encoder DATA WORK

With a GPU it also learns from BERT.
WORK keeps the prepared material, so that a second run starts at the training.
"""

import dataclasses
import json
import math
from pathlib import Path

import numpy as np
import torch

from mingshi.default.encoder import FILENAME
from training import people
from training.bert import DEVICE
from training.command import Teaching, parse_network_settings, record_network
from training.encoder import fit, words
from training.encoder.export import export
from training.encoder.identities import Identity, firms, gather
from training.encoder.networks import Encoder
from training.encoder.pairs import Pairs
from training.encoder.teacher import Teacher
from training.encoder.words import Vocabulary
from training.settings import Settings

_STEPS, _STEPS_PER_TEACHER_STEP = 3000, 2


def _identities(data: Path, cache: Path) -> list[Identity]:
    if not cache.exists():
        rows = list(map(dataclasses.asdict, gather(data)))
        cache.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
    return [Identity(**row) for row in json.loads(cache.read_text(encoding="utf-8"))]


def _vocabulary(data: Path, bert: str, cache: Path) -> Vocabulary:
    if not cache.exists():
        np.savez(cache, **words.build(data, bert)._asdict())
    return Vocabulary(**np.load(cache))


def prepare(data: Path, teaching: Teaching) -> tuple[Vocabulary, Pairs, Pairs]:
    """Return the vocabulary, the pairs to train on and the held-out pairs."""
    vocabulary = _vocabulary(data, teaching.bert, teaching.work / "vocabulary.npz")
    identities = _identities(data, teaching.work / "identities.json")
    split, parts = people.Split(data), ([], [])
    for identity in (*identities, *firms(data)):
        parts[split.for_combination(identity.name)].append(identity)
    return vocabulary, *(Pairs(part, vocabulary) for part in parts)


def train(settings: Settings, teaching: Teaching) -> None:
    vocabulary, pairs, held_out = prepare(settings.data, teaching)

    def fitted(taught: torch.Tensor | None) -> Encoder:
        encoder = Encoder(torch.from_numpy(vocabulary.features)).to(DEVICE)
        fit.fit(encoder, pairs, settings.steps, taught)
        fit.report(encoder.meaning, encoder.phrases, held_out)
        return encoder

    encoders = [fitted(None)]
    if teaching.distil:
        teacher = Teacher(teaching.bert, pairs.views).to(DEVICE)
        teacher.fit(pairs, math.ceil(settings.steps / _STEPS_PER_TEACHER_STEP))
        # The pupil tells bearers apart better, but knows less of which words share a field.
        encoders.insert(0, fitted(teacher.read(pairs.views)))
    export(encoders, vocabulary.keys, pairs.views[::500], settings.output)
    record_network(settings, teaching)


if __name__ == "__main__":
    train(*parse_network_settings(FILENAME, __doc__, _STEPS))
