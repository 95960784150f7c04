"""The prior: how many bearers the name, as the document spells it, can be expected to have."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Feature, Kind, raises
from mingshi.default.features.pairing import Pairing
from mingshi.default.table import Table
from mingshi.engine import Sighting
from mingshi.names.bearers import expected_bearers
from mingshi.names.guesses import Kind as Spelled
from mingshi.names.guesses import guess_in, is_sounded
from mingshi.text.fold import name_key
from mingshi.text.terms import COMMONEST, commonness_of

_USUAL_SIZE, _EXACT_IN_A_FLOAT = 3, 1 << 23
NAME_SIGNALS = ("name size", "name rarity", "name in the news")
_EVERYONE = 1e9
_MOST_ENTRIES_LEARNED = 250


def rarity_of(bearers: Any) -> Any:
    return np.log(_EVERYONE / bearers)


def bearers_at(rarity: Any) -> Any:
    return _EVERYONE / np.exp(rarity)


def name_signals(key: str) -> dict[str, float]:
    return {
        "name size": min(len(key), 5),
        "name rarity": float(rarity_of(expected_bearers(key))),
        "name in the news": commonness_of(key) / COMMONEST,
    }


def sighted_name_signals(sighting: Sighting) -> dict[str, float]:
    """A listed name in letters is long and never in the news, but its bearers' names are not."""
    guess = guess_in(sighting.keys[0])
    if is_sounded(sighting.keys[0]):
        return name_signals(name_key(sighting.document.body[slice(*sighting.spans[0])]))
    signals = name_signals(name_key(sighting.name))
    if guess and guess.kind == Spelled.ROMANISED:
        signals |= {"name size": _USUAL_SIZE, "name rarity": float(rarity_of(guess.bearers))}
    return signals


def _extract(draft: Draft) -> None:
    if draft.clues.spellings and all(map(is_sounded, draft.clues.spellings)):
        written = draft.text.folded[slice(*draft.mentions[0])]
        draft.signal("characters", 1 + zlib.crc32(written.encode()) % _EXACT_IN_A_FLOAT)


def written_differently(documents: Table, rows: Sequence[int]) -> NDArray[np.bool_]:
    """Return which pairs have other characters for one listed name in letters."""
    own = documents["characters"][list(rows)]
    return np.asarray(np.outer(own > 0, own > 0) & (own[:, None] != own))


def name_features(documents: Table, rows: Any, bearers: Any = None) -> list[Feature]:
    """`rows` index the signals. A rare name is itself a reason to think of one bearer."""
    rarity = documents["name rarity"][rows] if bearers is None else rarity_of(bearers)
    features = [
        Feature("name size", documents["name size"][rows]),
        raises("name rarity", rarity),
        Feature("name in the news", documents["name in the news"][rows]),
    ]
    return [feature._replace(kind=KIND.name) for feature in features]


def _compare(pairing: Pairing) -> Iterator[Feature]:
    if pairing.bearers is not None:
        allowed = np.isfinite(pairing.bearers).sum(1, keepdims=True)
        yield Feature("amount of entries", np.log(allowed.clip(1, _MOST_ENTRIES_LEARNED)))
        yield from name_features(pairing.left, np.s_[:, None], pairing.bearers.clip(1, _EVERYONE))


KIND = Kind("name", _compare, _extract)
