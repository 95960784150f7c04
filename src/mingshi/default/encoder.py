"""Run the encoder: what a view means, and how well each run of its characters identifies.

A small convolutional network reads the words around the masked name. It weighs each word's
vector, so that a similarity splits into words, and it weighs the runs of characters.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mingshi.default.terms import Channel, Offered, Terms, strongest
from mingshi.default.views import GRAM_SIZES, MASK, Words, word_ids, words_of
from mingshi.networks.mlp import Floats
from mingshi.networks.runtime import open_network
from mingshi.records import Span
from mingshi.text.batch import Indexes, TextBatch, slices
from mingshi.text.excerpt import Excerpt
from mingshi.text.terms import Keys, commonness, gram_keys
from mingshi.weights import WEIGHTS

FILENAME, TABLES = "encoder.onnx", "encoder.npz"
INPUTS = ("words", "places", "counts")
DIMENSIONS = 192
_PHRASES_KEPT, _WORDS_KEPT = 140, 5


class Encoding(NamedTuple):
    """`meaning` is the unit vector, then the part of it owed to each of `words`."""

    meaning: Floats
    words: list[Span]
    phrases: Terms


@cache
def _tables() -> dict[str, Any]:
    with np.load(WEIGHTS / TABLES) as arrays:
        return dict(arrays)


def encode_views(views: Sequence[Excerpt], are_entries: Sequence[bool]) -> list[Encoding]:
    batch, offsets = TextBatch([view.codes for view in views]), [view.offsets for view in views]
    words = words_of(batch, are_entries, _tables()["vocabulary"])
    parts = list(slices(batch.owners[words.starts], len(batch)))
    scores = np.concatenate([_scores(words.inputs[:, part]) for part in parts])
    ids = words.inputs[0]
    gates = _softplus(scores[:, 0]) * _tables()["scales"].take(ids)
    meanings = (
        _meaning(view, text, ids[part], gates[part], words.starts[part], words.ends[part])
        for view, text, part in zip(views, batch.texts, parts, strict=True)
    )
    phrases = _phrases(batch, np.concatenate(offsets), words, scores[:, 1:])
    return [Encoding(*meaning, terms) for meaning, terms in zip(meanings, phrases, strict=True)]


def topics(keys: Keys, weights: Floats, parts: Iterable[slice]) -> Iterator[Floats]:
    """Yield the unit vector of each part of the weighted words, wherever they stand."""
    ids = word_ids(keys, _tables()["vocabulary"])
    weights = (weights * _tables()["scales"].take(ids) * (ids > 0)).astype(np.float32)
    for part in parts:
        total = weights[part] @ _vectors(ids[part])
        yield total / _length(total)


def _scores(inputs: Indexes) -> Floats:
    """The network takes one view at a time, or it would read across into the next."""
    feed = dict(zip(INPUTS, inputs[:, None, :, None], strict=True))
    scores: Floats = open_network(FILENAME).run(None, feed)[0]
    return scores


def _vectors(ids: Keys) -> Floats:
    """Return the words' vectors, each short of its scale."""
    vectors: Floats = _tables()["vectors"].take(ids, 0).astype(np.float32)
    return vectors


def _length(vector: Floats) -> float:
    return max(math.sqrt(vector @ vector), 1e-6)


def _softplus(logits: Floats) -> Floats:
    return np.log1p(np.exp(logits))


def _meaning(
    view: Excerpt, text: str, ids: Keys, gates: Floats, starts: Indexes, ends: Indexes
) -> tuple[Floats, list[Span]]:
    vectors, first = _vectors(ids), starts.item(0)
    total = gates @ vectors
    worth = (vectors @ total) * gates * (ends - starts > 1)
    best = (-worth).argsort(kind="stable")[:_WORDS_KEPT].tolist()
    spans = {at: (starts.item(at) - first, ends.item(at) - first) for at in best}
    kept = [at for at, (a, b) in spans.items() if MASK not in text[a:b] and text[a:b].isalnum()]
    parts = vectors.take(kept, 0) * gates.take(kept)[:, None]
    meaning = np.concatenate([total[None], parts]) / _length(total)
    return meaning, [view.original(*spans[at]) for at in kept]


def _phrases(batch: TextBatch, offsets: Indexes, words: Words, scores: Floats) -> list[Terms]:
    word_at = np.arange(len(words.starts)).repeat(words.ends - words.starts)
    codes, owners, runs = batch.codes.astype(np.int64), batch.owners, []
    for kind, size in enumerate(GRAM_SIZES):
        first = np.flatnonzero(owners[: 1 - size] == owners[size - 1 :])
        last = first + (size - 1)
        opening, closing = word_at[first], word_at[last]
        keys = gram_keys(np.append(codes, [0] * size), size)[first]
        logits = _tables()["priors"][kind][closing - opening, commonness(keys)]
        logits += scores[:, 2 * kind][opening] + scores[:, 2 * kind + 1][closing]
        starts, ends = offsets[first], offsets[last]
        # A run that crosses the mask or left-out text is shown by its first character.
        ends = np.where(ends - starts == size - 1, ends, starts) + 1
        runs.append((owners[first], keys, _softplus(logits), starts, ends))
    owners, *columns = map(np.concatenate, zip(*runs, strict=True))
    return strongest(Offered(owners, Channel.PHRASE, *columns), [_PHRASES_KEPT] * len(batch))
