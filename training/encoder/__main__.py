"""Train the encoder and write it into the package. It needs the recognition network.

    python -m training.encoder DATA WORK

WORK keeps the prepared material, so that a second run starts at the training.
"""

import dataclasses
import json
from pathlib import Path

import numpy as np
import torch

from mingshi.default.encoder import FILENAME
from training import people
from training.command import Settings, settings_for
from training.encoder import fit, words
from training.encoder.identities import Identity, firms, gather
from training.encoder.networks import Meaning, Phrases
from training.encoder.pairs import Pairs
from training.encoder.words import Vocabulary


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
    return vocabulary, *(Pairs(part, vocabulary.keys) for part in parts)


def train(settings: Settings, vocabulary: Vocabulary, pairs: Pairs, held_out: Pairs) -> None:
    features = torch.from_numpy(vocabulary.features)
    meaning, phrases = Meaning(features), Phrases(features)
    fit.fit_meaning(meaning, pairs, settings.minutes * 0.72)
    fit.fit_phrases(phrases, pairs, settings.minutes * 0.28)
    np.savez(settings.output, vocabulary=vocabulary.keys, **meaning.arrays(), **phrases.arrays())
    fit.report(meaning, phrases, held_out)


if __name__ == "__main__":
    chosen = settings_for(FILENAME, __doc__, minutes=12)
    train(chosen, *prepare(chosen))
