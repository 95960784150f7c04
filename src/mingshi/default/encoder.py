"""Run the encoder: what a view means, and how well each run of its characters identifies.

A small convolutional network reads the words around the masked name. It weighs each word's
vector, so that a similarity splits into words, and it weighs the runs of characters.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.default.terms import Channel, Terms, strongest
from mingshi.default.views import GRAM_SIZES, MASK, Words, word_ids, words_of
from mingshi.networks.mlp import Floats
from mingshi.networks.runtime import open_network
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import from_codes
from mingshi.text.terms import Keys, commonness, span_keys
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


def encode_view(view: Excerpt, is_entry: bool) -> Encoding:
    words = words_of(view.codes, is_entry, _tables()["vocabulary"])
    inputs = dict(zip(INPUTS, words.inputs[:, None, :, None], strict=True))
    [scores] = open_network(FILENAME).run(None, inputs)
    return Encoding(*_meaning(view, words, scores[:, 0]), _phrases(view, words, scores[:, 1:]))


def topic(keys: Keys, weights: Floats) -> Floats:
    """Return the unit vector of weighted words, wherever they stand."""
    ids = word_ids(keys, _tables()["vocabulary"])
    scales, vectors = _vectors(ids)
    total: Floats = (weights * scales * (ids > 0)).astype(np.float32) @ vectors
    return total / _length(total)


def _vectors(ids: Keys) -> tuple[Floats, Floats]:
    """Return the words' vectors as a scale and a row each."""
    return _tables()["scales"].take(ids), _tables()["vectors"].take(ids, 0).astype(np.float32)


def _length(vector: Floats) -> float:
    return max(math.sqrt(vector @ vector), 1e-6)


def _softplus(logits: Floats) -> Floats:
    return np.log1p(np.exp(logits))


def _meaning(view: Excerpt, words: Words, scores: Floats) -> tuple[Floats, list[Span]]:
    scales, vectors = _vectors(words.inputs[0])
    gates, text = _softplus(scores) * scales, from_codes(view.codes)
    total = gates @ vectors
    worth = (vectors @ total) * gates * (words.ends - words.starts > 1)
    best = (-worth).argsort(kind="stable")[:_WORDS_KEPT].tolist()
    spans = {at: (words.starts[at], words.ends[at]) for at in best}
    kept = [at for at, (a, b) in spans.items() if MASK not in text[a:b] and text[a:b].isalnum()]
    meaning = np.concatenate([total[None], vectors[kept] * gates[kept, None]]) / _length(total)
    return meaning, [view.original(*spans[at]) for at in kept]


@cache
def _runs(length: int) -> NDArray[np.int64]:
    """Return the first and last place of each run in a view, and which of `GRAM_SIZES` it is."""
    runs = [(at, at + n - 1, k) for k, n in enumerate(GRAM_SIZES) for at in range(length - n + 1)]
    return np.array(runs, dtype=np.int64).reshape(-1, 3).T.copy()


def _phrases(view: Excerpt, words: Words, scores: Floats) -> Terms:
    first, last, kind = _runs(len(view.codes))
    word_at = np.arange(len(words.starts)).repeat(words.ends - words.starts)
    opening, closing = word_at[first], word_at[last]
    keys = span_keys(view.codes, first, last + 1)
    logits = _tables()["priors"][kind, closing - opening, commonness(keys)]
    logits += scores[opening, 2 * kind] + scores[closing, 2 * kind + 1]
    starts, ends = view.offsets[first], view.offsets[last]
    # A run that crosses the mask or left-out text is shown by its first character.
    ends = np.where(ends - starts == last - first, ends, starts) + 1
    return strongest(Channel.PHRASE, keys, _softplus(logits), starts, ends, _PHRASES_KEPT)
