"""Run the encoder: what a view means, and how well each run of its characters identifies.

Two small convolutional networks read the words around the masked name. One weighs each word's
vector, so that a similarity splits into words. The other weighs the runs of characters.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Channel, Floats, Terms, strongest, terms
from mingshi.default.views import DILATIONS, GRAM_SIZES, MASK, Words, word_ids, words_of
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import from_codes
from mingshi.text.terms import Keys, commonness, gram_keys
from mingshi.weights import WEIGHTS

FILENAME = "encoder.npz"
DIMENSIONS = 192
_PHRASES_KEPT, _WORDS_KEPT = 140, 5


class Encoding(NamedTuple):
    """`meaning` is the unit vector, then the part of it owed to each of `words`."""

    meaning: NDArray[np.float16]
    words: list[Span]
    phrases: Terms


@cache
def _weights() -> dict[str, Any]:
    with np.load(WEIGHTS / FILENAME) as arrays:
        return dict(arrays)


def encode_view(view: Excerpt, is_entry: bool) -> Encoding:
    words = words_of(view.codes, is_entry, _weights()["vocabulary"])
    return Encoding(*_meaning(view, words), _phrases(view, words))


def topic(keys: Keys, weights: Floats) -> Floats:
    """Return the unit vector of weighted words, wherever they stand."""
    ids = word_ids(keys, _weights()["vocabulary"])
    scales = (weights * _weights()["scales"][ids] * (ids > 0)).astype(np.float32)
    total: Floats = scales @ _weights()["vectors"][ids].astype(np.float32)
    return total / max(float(np.linalg.norm(total)), 1e-6)


def _in_context(network: str, words: Words) -> Floats:
    """Return a network's outputs for each word."""
    weights, (ids, places, counts) = _weights(), words.inputs
    states = weights[f"{network}.places"][places] + weights[f"{network}.counts"][counts]
    states += weights[f"{network}.words"][ids].astype(np.float32) @ weights[f"{network}.widen"]
    for layer, bias, gap in zip(
        weights[f"{network}.layers"], weights[f"{network}.biases"], DILATIONS, strict=True
    ):
        before, here, after = np.maximum(states, 0) @ layer
        states += here + bias
        states[gap:] += before[:-gap]
        states[:-gap] += after[gap:]
    outputs: Floats = np.maximum(states, 0) @ weights[f"{network}.output"]
    return outputs


def _meaning(view: Excerpt, words: Words) -> tuple[NDArray[np.float16], list[Span]]:
    weights, ids, text = _weights(), words.inputs[0], from_codes(view.codes)
    gates = np.logaddexp(0, _in_context("meaning", words))
    parts = weights["vectors"][ids] * (gates * weights["scales"][ids, None])
    total = parts.sum(0)
    order = np.argsort(-(parts @ total) * (words.ends - words.starts > 1), kind="stable")
    spans = {int(at): (words.starts[at], words.ends[at]) for at in order[:_WORDS_KEPT]}
    kept = [at for at, (a, b) in spans.items() if MASK not in text[a:b] and text[a:b].isalnum()]
    meaning = np.vstack([total, parts[kept]]) / max(float(np.linalg.norm(total)), 1e-6)
    return meaning.astype(np.float16), [view.original(*spans[at]) for at in kept]


def _phrases(view: Excerpt, words: Words) -> Terms:
    word_at = np.arange(len(words.starts)).repeat(words.ends - words.starts)
    outputs = _in_context("phrases", words)[word_at]
    codes = np.append(view.codes, [0] * max(GRAM_SIZES)).astype(np.int64)
    found = []
    for column, size in enumerate(GRAM_SIZES):
        count = max(len(view.codes) - size + 1, 0)
        keys, first, last = gram_keys(codes, size)[:count], slice(count), slice(size - 1, None)
        prior = _weights()["priors"][column, word_at[last] - word_at[first], commonness(keys)]
        logits = outputs[first, 2 * column] + outputs[last, 2 * column + 1] + prior
        starts = view.offsets[first]
        # A run that crosses the mask or left-out text is shown by its first character.
        ends = np.where(view.offsets[last] - starts < size, starts + size, starts + 1)
        found.append(terms(Channel.PHRASE, keys, np.logaddexp(0, logits), starts, ends))
    return strongest(np.concatenate(found), _PHRASES_KEPT)
