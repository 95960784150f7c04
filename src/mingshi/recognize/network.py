"""Run the recognition network: one pass gives a text's entities and the use of given spans."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.networks.runtime import open_network
from mingshi.recognize.scheme import (
    LONGEST_SPAN,
    TAG_COUNT,
    WORD_SIZES,
    Alphabet,
    bigram_buckets,
    span_slots,
    word_classes,
)
from mingshi.records import Span
from mingshi.text.fold import Codes
from mingshi.weights import WEIGHTS

FILENAME, DICTIONARY = "recognition.onnx", "recognition.npz"
_MARGIN = max(WORD_SIZES) - 1
# The text is read between two line breaks, and words are looked up a little beyond them.
_EDGE = np.full(1 + _MARGIN, ord("\n"), dtype=np.uint32)


class Scores(NamedTuple):
    """Logits by character for `decode`, and probabilities by span and `Use`.

    `states` are what the network made of each character, for the post tagger to read.
    """

    tags: NDArray[np.float32]
    extras: NDArray[np.float32]
    uses: NDArray[np.float32]
    states: NDArray[np.float32]


@cache
def _tables() -> tuple[Alphabet, NDArray[np.int16]]:
    characters = open_network(FILENAME).get_modelmeta().custom_metadata_map["characters"]
    with np.load(WEIGHTS / DICTIONARY) as arrays:
        return Alphabet(characters), arrays["dictionary"]


def read(folded: Codes, spans: Sequence[Span] = ()) -> Scores:
    alphabet, dictionary = _tables()
    padded = alphabet.encode(np.concatenate([_EDGE, folded, _EDGE]))
    ids, following = padded[_MARGIN:-_MARGIN], padded[_MARGIN + 1 : 1 - _MARGIN]
    start, end = np.array(spans, dtype=np.int64).reshape(-1, 2).T + 1
    inputs = {
        "ids": ids[None, :, None],
        "bigrams": bigram_buckets(ids, following)[None, :, None],
        "words": np.array(word_classes(padded, dictionary), dtype=np.int64).T[None],
        "slots": np.array(span_slots(start, end)).T.clip(0, len(folded) + 1),
        "sizes": np.minimum(end - start, LONGEST_SPAN),
    }
    tags, uses, states = open_network(FILENAME).run(None, inputs)
    return Scores(tags[1:-1, :TAG_COUNT], tags[1:-1, TAG_COUNT:], uses, states[1:-1])
