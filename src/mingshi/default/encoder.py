"""Run the encoder: what a view means, and how well each run of its characters identifies."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Channel, Floats, Terms, strongest, terms
from mingshi.default.views import GRAM_SIZES, MASK, places
from mingshi.inference import open_network
from mingshi.recognize.network import alphabet
from mingshi.recognize.scheme import bigram_buckets
from mingshi.records import Span
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import from_codes
from mingshi.text.terms import commonness, gram_keys
from mingshi.text.words import word_bounds

FILENAME = "encoder.onnx"
DIMENSIONS = 192
_PHRASES_KEPT, _WORDS_KEPT = 140, 5


class Encoding(NamedTuple):
    """`meaning` is the unit vector, then the part of it owed to each of `words`."""

    meaning: NDArray[np.float16]
    words: list[Span]
    phrases: Terms


@cache
def _priors() -> Floats:
    metadata = open_network(FILENAME).get_modelmeta().custom_metadata_map
    return np.array(json.loads(metadata["by_commonness"]), dtype=np.float32)


def encode_view(view: Excerpt, is_entry: bool) -> Encoding:
    ids = np.append(alphabet().encode(view.codes), 0)[None]
    inputs = {
        "ids": ids[:, :-1],
        "bigrams": bigram_buckets(ids[:, :-1], ids[:, 1:]),
        "places": places(view.codes, is_entry)[None],
    }
    (states,) = open_network(FILENAME).run(None, inputs)
    gates = 0.5 + 0.5 * np.tanh(states[:, DIMENSIONS, None] / 2)
    meaning, words = _meaning(view, states[:, :DIMENSIONS] * gates)
    return Encoding(meaning, words, _phrases(view, states[:, DIMENSIONS + 1 :]))


def _meaning(view: Excerpt, parts: Floats) -> tuple[NDArray[np.float16], list[Span]]:
    text = from_codes(view.codes)
    starts, ends = word_bounds(text)
    running = np.vstack([np.zeros((1, DIMENSIONS), np.float32), parts.cumsum(0)])
    total, by_word = running[-1], running[ends] - running[starts]
    order = np.argsort(-(by_word @ total) * (ends - starts > 1), kind="stable")[:_WORDS_KEPT]
    kept = [
        at for at in order if MASK not in (word := text[starts[at] : ends[at]]) and word.isalnum()
    ]
    meaning = np.vstack([total, by_word[kept]]) / max(float(np.linalg.norm(total)), 1e-6)
    return meaning.astype(np.float16), [view.original(starts[at], ends[at]) for at in kept]


def _phrases(view: Excerpt, logits: Floats) -> Terms:
    found = []
    codes = np.append(view.codes, [0] * max(GRAM_SIZES)).astype(np.int64)
    for column, size in enumerate(GRAM_SIZES):
        count = max(len(view.codes) - size + 1, 0)
        keys = gram_keys(codes, size)[:count]
        weights = np.logaddexp(0, logits[:count, column] + _priors()[column, commonness(keys)])
        starts = view.offsets[:count]
        # A run that crosses the mask or left-out text is shown up to there.
        ends = np.where(view.offsets[size - 1 :] - starts < size, starts + size, starts + 1)
        found.append(terms(Channel.PHRASE, keys, weights, starts, ends))
    return strongest(np.concatenate(found), _PHRASES_KEPT)
