"""Whether the words around a masked name speak of a firm: a linear model over characters.

A firm's short name is often an everyday phrase, and its entry seldom says more than that it is a
firm. What tells them apart is the talk of shares, results and subsidiaries.
"""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Floats
from mingshi.default.views import MASK
from mingshi.text.fold import Codes
from mingshi.weights import WEIGHTS

FILENAME = "business.npy"
SLOTS = 262_139
DESCRIBES_A_FIRM = re.compile("公司|企业|集团|股票")
_NEAR = np.array([-4, -3, -2, -1, 0, 1, 2, 3])
_NEAR_WEIGHT = 0.15


def slots_and_values(view: Codes) -> tuple[NDArray[np.int64], Floats]:
    """Hash each character and pair once anywhere, and again with its place beside the mask."""
    codes = np.where((view >= ord("0")) & (view <= ord("9")), ord("0"), view).astype(np.int64)
    codes = np.concatenate([np.zeros(4, np.int64), codes, np.zeros(5, np.int64)])
    grams = np.array([codes[:-1], codes[:-1] * 40_009 + codes[1:] + 65_536])
    near = grams[:, max((codes == ord(MASK)).argmax(), 4) + _NEAR] * 31 + _NEAR * 7_919
    slots = np.sort(grams % SLOTS, axis=None)
    anywhere = slots[np.append(True, slots[1:] != slots[:-1])]
    values = np.repeat([len(anywhere) ** -0.5, _NEAR_WEIGHT], [len(anywhere), near.size])
    return np.append(anywhere, near % SLOTS), values


@cache
def _weights() -> Floats:
    weights: Floats = np.load(WEIGHTS / FILENAME)
    return weights


def firm_log_odds(view: Codes) -> float:
    slots, values = slots_and_values(view)
    return float(_weights()[slots] @ values)
