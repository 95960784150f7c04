"""Whether the words around a masked name speak of a firm: a linear model over characters.

A firm's short name is often an everyday phrase, and its entry seldom says more than that it is a
firm. What tells them apart is the talk of shares, results and subsidiaries.
"""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Feature, Kind, raises
from mingshi.default.features.pairing import Pairing
from mingshi.default.table import Table
from mingshi.default.views import MASK
from mingshi.facts.record import ORGANISATION
from mingshi.networks.mlp import Floats
from mingshi.text.fold import Codes
from mingshi.weights import WEIGHTS

FILENAME = "business.npy"
SLOTS = 262_139
_DESCRIBES_A_FIRM = re.compile("公司|企业|集团|股票")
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


def are_firms(entries: Table) -> Floats:
    return np.asarray(entries["firm"] * entries.types[ORGANISATION] > 0.5, np.float32)


def _extract(draft: Draft) -> None:
    if draft.is_entry:
        draft.signal("firm", bool(_DESCRIBES_A_FIRM.search(draft.text.folded, 0, 80)))
    else:
        slots, values = slots_and_values(draft.view.codes)
        draft.signal("firm", float(_weights()[slots] @ values))


def _compare(pairing: Pairing) -> Iterator[Feature]:
    if pairing.with_entries:
        firms = are_firms(pairing.right)
        yield Feature("business entry", firms)
        yield raises("business match", firms * pairing.left["firm"][:, None])


KIND = Kind("business", _compare, _extract)
