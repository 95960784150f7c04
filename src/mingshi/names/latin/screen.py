"""A quick guess at which strings of a text are personal names: a linear model of hashed features.

Li Wei also spells 利为 and 力维, and the network is too slow to judge every such string.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mingshi.text.fold import Codes
from mingshi.text.terms import Keys, commonness, span_keys
from mingshi.weights import WEIGHTS

FILENAME = "name-screen.npz"
SLOTS = 262_139
# Weights are stored as bytes, in this unit of log-odds.
STEP = 1 / 32
_MARGIN = 3
_CHARACTERS, _TEMPLATES = 0x110003, 64


def strings_at(codes: Codes, starts: Keys) -> tuple[Keys, Keys]:
    """Return the start and size of each string of two or three Chinese characters at `starts`."""
    is_chinese = np.append((codes >= ord("\u3400")) & (codes <= ord("\u9fff")), [False, False])
    of_two = starts[is_chinese[starts + 1]]
    of_three = of_two[is_chinese[of_two + 2]]
    return np.append(of_two, of_three), np.repeat([2, 3], [len(of_two), len(of_three)])


def features(codes: Codes, starts: Keys, sizes: Keys) -> Keys:
    """Return a column of slots for each string of two or three characters."""
    padded = np.full(len(codes) + 2 * _MARGIN, ord("\n"), dtype=np.int64)
    padded[_MARGIN:-_MARGIN] = codes
    start = starts + _MARGIN
    end = start + sizes
    far, before, surname, first, last, after, beyond = padded[
        np.array([start - 2, start - 1, start, start + 1, end - 1, end, end + 1])
    ]
    # How common the string is, and each word that its edges would cut.
    firsts = np.array(
        [start, start, end - 2, start - 1, end - 1, start - 2, end, start - 2, end - 1, start]
    )
    lasts = np.array(
        [end, start + 2, end, start + 1, end + 1, start, end + 2, start + 1, end + 2, end + 1]
    )
    common = commonness(span_keys(padded.astype(np.uint32), firsts, lasts)).astype(np.int64) // 2
    whole, opening, closing, cut_before, cut_after, word_before, word_after = common[:7]
    pairs = (
        (far, before),
        (before, surname),
        (surname, first),
        (first, last),
        (last, after),
        (after, beyond),
        (before, after),
        (cut_before, word_before),
        (cut_after, word_after),
        (opening, closing),
        (whole, common[-1]),
        (cut_after, closing),
        (cut_before, opening),
    )
    values = np.array(
        [
            *(far, before, surname, after, beyond),
            *(a * _CHARACTERS + b for a, b in pairs),
            *common,
            *(each * 2 + sizes for each in (first, last, after, surname, *common[:3])),
        ]
    )
    slots: Keys = (values * _TEMPLATES + np.arange(len(values))[:, None]) * 1009 % SLOTS
    return slots


@cache
def _weights() -> NDArray[np.int8]:
    weights: NDArray[np.int8] = np.load(WEIGHTS / FILENAME)["weights"]
    return weights


def log_odds(codes: Codes, starts: Keys, sizes: Keys) -> NDArray[np.float64]:
    """Return, for each string that opens with a surname, the log-odds that it is a whole name."""
    odds: NDArray[np.float64] = _weights()[features(codes, starts, sizes)].sum(0) * STEP
    return odds
