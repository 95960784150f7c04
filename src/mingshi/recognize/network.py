"""Run the recognition network: one pass gives a text's entities and the use of given spans."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.inference import open_network
from mingshi.recognize.scheme import LONGEST_SPAN, TAG_COUNT, Alphabet, bigram_buckets, span_slots
from mingshi.records import Span
from mingshi.text.fold import Codes

FILENAME = "recognition.onnx"
_LINE_BREAK = np.array([ord("\n")], dtype=np.uint32)


class Scores(NamedTuple):
    """Logits by character for `decode`, and probabilities by span and `Use`."""

    tags: NDArray[np.float32]
    extras: NDArray[np.float32]
    uses: NDArray[np.float32]


@cache
def alphabet() -> Alphabet:
    return Alphabet(open_network(FILENAME).get_modelmeta().custom_metadata_map["characters"])


def read(folded: Codes, spans: Sequence[Span] = ()) -> Scores:
    ids = alphabet().encode(np.concatenate([_LINE_BREAK, folded, _LINE_BREAK, _LINE_BREAK]))[None]
    start, end = np.array(spans or [(0, 1)], dtype=np.int64).T + 1
    inputs = {
        "ids": ids[:, :-1],
        "bigrams": bigram_buckets(ids[:, :-1], ids[:, 1:]),
        "slots": np.array(span_slots(start, end)).T.clip(0, len(folded) + 1),
        "sizes": np.minimum(end - start, LONGEST_SPAN),
    }
    tags, uses = open_network(FILENAME).run(None, inputs)
    return Scores(tags[1:-1, :TAG_COUNT], tags[1:-1, TAG_COUNT:], uses[: len(spans)])
