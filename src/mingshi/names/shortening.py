"""The model of how a firm's name is shortened: to a head (澜泽, 广汽) and a tail (光电, 股份).

A head or a tail is a choice of up to three slots, in a row that lays out the name. The model gives
each head a chance, and each tail one given the head. It works on many names at once.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.names.registered import Firm, place_codes, place_level
from mingshi.text.fold import Codes, to_codes
from mingshi.text.terms import commonness, gram_keys
from mingshi.weights import WEIGHTS

FILENAME = "short-forms.npz"
SLOT_BITS = 17
PIECE_SIZE = 3

Floats = NDArray[np.float32]
Indexes = NDArray[Any]
Weights = Mapping[str, Floats]

# A row has a blank, the place, its province's one-character name, the body and the fixed words.
_PLACE, _PROVINCE, _BODY, _BODY_SIZE = 1, 5, 7, 12
_FIXED = _BODY + _BODY_SIZE + 2
_WORDS = "股份集团控股公司sta"
_PROVINCES = dict(
    re.findall(
        r"(\d+)(\w)",
        "11京12津13冀14晋15蒙21辽22吉23黑31沪32苏33浙34皖35闽36赣37鲁41豫42鄂43湘44粤45桂46琼"
        "50渝51川52黔53云54藏61陕62甘63青64宁65新71台81港",
    )
)
_RARITY_STEP, _RARITIES = 4, 9
_HEADS_KEPT = 6
# The lists that it learned from seldom have 澜泽公司, as judgments do.
_AS_A_COMPANY = 0.2
_MIX = np.uint32(0x9E3779B1)


def _body(*places: int) -> tuple[int, ...]:
    return tuple(_BODY + at for at in places)


def _fixed(word: str) -> tuple[int, ...]:
    start = _FIXED + _WORDS.index(word)
    return tuple(range(start, start + len(word)))


_HEADS = [
    *(_body(at, at + 1) for at in range(7)),
    *(_body(at, at + 1, at + 2) for at in range(5)),
    *(_body(0, at) for at in (2, 3, 4)),
    *((_PLACE, _BODY + at) for at in range(5)),
    (_PROVINCE, _BODY),
    (_PLACE, _PLACE + 1),
    (_PLACE, _PLACE + 1, _PLACE + 2),
    (_PLACE,),
    (_PROVINCE,),
]
_TAILS = [
    (),
    *map(_fixed, ("st", "公司", "股份", "集团", "控股", "a")),
    *(_body(at, at + 1) for at in range(11)),
    *(_body(at) for at in range(7)),
    *(_body(at, at + 2) for at in range(7)),
    *(_body(at, at + 3) for at in range(5)),
    *(_body(at, at + 1, at + 2) for at in range(8)),
]
_WARNED, _COMPANY = 1, 2
# Whatever its name, a stock may be called *ST澜泽, 澜泽股份 or 澜泽A, or in Taiwan just 澜泽.
_LEAST_OF_A_STOCK = {
    _TAILS.index(_fixed(word)): least
    for word, least in (("st", 0.04), ("股份", 0.04), ("a", 0.01), ("", 0.01))
}


class _Pieces:
    def __init__(self, pieces: Sequence[tuple[int, ...]], salt: int) -> None:
        self.slots = np.array([[*piece, 0, 0, 0][:PIECE_SIZE] for piece in pieces])
        self.sizes = np.array(list(map(len, pieces)))
        self.first = self.slots[:, 0]
        self.last = self.slots.max(1)
        adjoin = self.last - self.first == self.sizes - 1
        self.shapes = (self.sizes + 4 * adjoin + 8 * (self.first < _BODY)).astype(np.uint32)
        self.numbers = np.arange(len(pieces), dtype=np.uint32)
        self.salt = salt


HEADS, TAILS = _Pieces(_HEADS, 100), _Pieces(_TAILS, 200)
IN_ORDER = (TAILS.first > HEADS.last[:, None]) | (TAILS.sizes == 0)
IN_ORDER &= HEADS.sizes[:, None] + TAILS.sizes > 1
SETTINGS = 2 * len(_HEADS) + 16 * _RARITIES


class Layout(NamedTuple):
    """For each name and piece: its characters, its features, and whether the name has it."""

    codes: Codes
    features: list[Indexes]
    present: NDArray[np.bool_]


class Names(NamedTuple):
    """`settings` are, for each name and head, the rows of weights that it gives to the tails."""

    heads: Layout
    tails: Layout
    settings: list[Indexes]


class Forms(NamedTuple):
    """For each form: the number of its firm, its head, its tail and its chance."""

    firms: Indexes
    heads: Codes
    tails: Codes
    chances: Floats


def lay_out(firms: Sequence[Firm]) -> Names:
    rows = "".join(
        f"{_place_slots(firm.place)}{firm.body[:_BODY_SIZE]:\0<{_BODY_SIZE + 2}}{_WORDS}\0\0"
        for firm in firms
    )
    codes = to_codes(rows).reshape(len(firms), -1)
    traits = [
        (firm.is_joint_stock, _level(firm.place), min(len(firm.body), _BODY_SIZE)) for firm in firms
    ]
    joint, level, size = np.array(traits, dtype=np.uint32).T[:, :, None]
    joins = _rarity(codes)
    whole = (joint + 2 * level, size, joins[:, [_BODY]], joins[:, [_BODY + 2]])
    heads, rarity = _layout(HEADS, codes, joins, whole)
    tails, _ = _layout(TAILS, codes, joins, whole[:2])
    # A place is a head only as a whole.
    place_size = (codes[:, _PLACE:_PROVINCE] > 0).sum(1, keepdims=True)
    heads.present[:, -4:-2] &= place_size == HEADS.sizes[-4:-2]
    settings = [2 * HEADS.numbers + joint, 2 * len(_HEADS) + _RARITIES * HEADS.shapes + rarity]
    return Names(heads, tails, settings)


def forms_of(firms: Sequence[Firm], least_chance: float, fitted: Weights | None = None) -> Forms:
    """Return the forms that have at least this chance. One string may be reached in two ways."""
    heads, tails, settings = lay_out(firms)
    fitted = fitted or _shipped()
    weights, by_setting = fitted["features"], fitted["settings"]
    rows = np.arange(len(firms))[:, None]
    head_chances = _softmax(_scores(heads, weights))
    kept = np.argpartition(-head_chances, _HEADS_KEPT, axis=1)[:, :_HEADS_KEPT]
    scores = np.where(IN_ORDER, np.float32(0), -np.inf)[kept] + _scores(tails, weights)[:, None]
    for setting in settings:
        scores += by_setting[setting[rows, kept]]
    chances = _softmax(scores)
    is_brand = HEADS.first[kept] >= _BODY
    chances[..., _COMPANY] = is_brand * _AS_A_COMPANY
    is_listed = np.array([[firm.is_joint_stock] for firm in firms]) & (HEADS.sizes[kept] == 2)
    for tail_number, least in _LEAST_OF_A_STOCK.items():
        chances[..., tail_number] = np.maximum(chances[..., tail_number], is_listed * least)
    chances *= head_chances[rows, kept][..., None]
    firm, head, tail = np.nonzero(chances >= least_chance)
    first, second = heads.codes[firm, kept[firm, head]], tails.codes[firm, tail]
    warned = (tail == _WARNED)[:, None]
    first, second = np.where(warned, second, first), np.where(warned, first, second)
    return Forms(firm, first, second, chances[firm, head, tail])


def _layout(
    pieces: _Pieces, codes: Codes, joins: Codes, traits: Sequence[Codes]
) -> tuple[Layout, Codes]:
    own = [codes.take(slots, axis=1) for slots in pieces.slots.T]
    first, last = own[0], codes.take(pieces.last, axis=1)
    # What follows a place is the body.
    follows = np.where(pieces.last < _BODY, _BODY, pieces.last + 1)
    after, further, before = (codes.take(at, 1) for at in (follows, follows + 1, pieces.first - 1))
    rarity = _rarity(np.stack(own[:2], -1))[..., 0]
    shapes = pieces.shapes
    features = [
        *((pieces.numbers, trait) for trait in traits),
        own,
        (shapes, first),
        (shapes, last),
        (last, after),
        (before, first),
        (shapes, after, further),
        (shapes, before),
        (shapes, rarity),
        (shapes, joins.take(pieces.last, 1), joins.take(follows, 1)),
        (shapes, joins.take(pieces.first - 1, 1), joins.take(pieces.first, 1)),
    ]
    hashed = [_slot(pieces.salt + at, parts) for at, parts in enumerate(features)]
    present = ((first > 0) & (last > 0)) | (pieces.sizes == 0)
    return Layout(np.stack(own, -1), hashed, present), rarity


def _slot(salt: int, parts: Sequence[Codes]) -> Indexes:
    hashed: Any = np.array([salt], dtype=np.uint32) * _MIX
    for part in parts:
        hashed = (hashed ^ part) * _MIX
    slots: Indexes = hashed >> np.uint32(32 - SLOT_BITS)
    return slots


def _rarity(codes: Codes) -> Codes:
    """Return how common in the news each character and the next are together, in a few steps."""
    common = commonness(gram_keys(codes.astype(np.int64), 2))
    return np.minimum(common // _RARITY_STEP, _RARITIES - 1).astype(np.uint32)


def _scores(layout: Layout, weights: Floats) -> Floats:
    scores: Floats = np.where(layout.present, np.float32(0), -np.inf)
    for feature in layout.features:
        scores += weights.take(feature.astype(np.intp), mode="wrap")
    return scores


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores)
    chances: Floats = odds / np.maximum(odds.sum(-1, keepdims=True), 1e-30)
    return chances


@cache
def _place_slots(place: str) -> str:
    province = next((_PROVINCES.get(code[:2], "") for code in place_codes(place)), "")
    return f"\0{place[:4]:\0<4}{province:\0<2}"


@cache
def _level(place: str) -> int:
    return 1 + place_level(place) if place else 0


@cache
def _shipped() -> Weights:
    with np.load(WEIGHTS / FILENAME) as file:
        return {key: values.astype(np.float32) for key, values in file.items()}
