"""The post tagger: which words near a mention give that person's employers and titles.

It is a small recurrent network over the recognition network's states.
"""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.networks.runtime import open_network
from mingshi.recognize.decode import Marked
from mingshi.recognize.judge import WIDE_REACH, Passage
from mingshi.records import Span

FILENAME = "posts.onnx"
INPUTS = ("states", "characters", "places")
UNIT, TITLE = "UNIT", "TITLE"
# A sentence of an entry is read after a stand-in for the name, and may run this far.
LONGEST_SENTENCE = 80
_STEPS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 34])
CHARACTER_SLOTS = 8191
PLACES = 2 * len(_STEPS) + 1
# Only a title that shares a character with its unit, as in 教育局长, is a single one.
_MARKED = re.compile(rb"([\x01\x02]\x02+)|([\x03\x04]\x04+|(?<=\x02)[\x03\x04])")


class Tag(IntEnum):
    OUTSIDE = 0
    BEGIN_UNIT = 1
    IN_UNIT = 2
    BEGIN_TITLE = 3
    IN_TITLE = 4


class Window(NamedTuple):
    """The tagger's inputs for each character, and where the text has it."""

    states: NDArray[np.float32]
    characters: NDArray[np.int64]
    places: NDArray[np.int64]
    offsets: NDArray[np.int64]

    @staticmethod
    def around(passage: Passage, mention: Span, bounds: Span | None = None) -> "Window":
        bounds = bounds or (mention[0] - WIDE_REACH, mention[1] + WIDE_REACH)
        (start, end), (first, last) = passage.excerpt.locate([mention, bounds])
        at = np.arange(first, last)
        distance = np.maximum(start - at, at - end + 1)
        places = _STEPS.searchsorted(distance, "right") + len(_STEPS) * (at >= end)
        codes, offsets = passage.excerpt.codes[first:last], passage.excerpt.offsets[first:last]
        characters = codes.astype(np.int64) % CHARACTER_SLOTS
        return Window(passage.scores.states[first:last], characters, places, offsets)

    def logits(self) -> NDArray[np.float32]:
        inputs = {name: getattr(self, name)[:, None] for name in INPUTS}
        logits: NDArray[np.float32] = open_network(FILENAME).run(None, inputs)[0][:, 0]
        return logits

    def marked(self, logits: NDArray[np.float32] | None = None) -> list[Marked]:
        """Return the units and titles, in order."""
        tags = (self.logits() if logits is None else logits).argmax(1).astype(np.uint8)
        return [
            Marked(
                int(self.offsets[found.start()]),
                int(self.offsets[found.end() - 1]) + 1,
                UNIT if found[1] else TITLE,
            )
            for found in _MARKED.finditer(tags.tobytes())
        ]
