"""Many bearers' clues as arrays, so that all pairs are compared at once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import MEANING, TELLING, Clues
from mingshi.default.encoder import DIMENSIONS
from mingshi.default.terms import CHANNEL_SHIFT, Channel, joined
from mingshi.facts.record import ORGANISATION, PERSON, PLACE, THING
from mingshi.networks.mlp import Floats

# The signals that give the probability of each type, in the order of `Use`.
TYPES = (PERSON, PLACE, ORGANISATION, THING)


class Probes(NamedTuple):
    """What is read off a meaning. `types` maps it to the four kinds of entity, and `crowd` is a
    sample of strangers' meanings: resembling one basketball story among many says little.
    """

    types: Floats
    crowd: Floats


class Table:
    """`table[name]` is each bearer's signal. `assumed` signals hold for all of them."""

    def __init__(
        self, clues: Sequence[Clues], probes: Probes, assumed: Mapping[str, float] | None = None
    ) -> None:
        self.clues, self.probes = clues, probes
        self._signals = {
            name: np.full(len(clues), value, np.float32) for name, value in (assumed or {}).items()
        }
        rows = np.array([each.vectors[:TELLING] for each in clues], np.float32)
        self.vectors: Floats = rows.reshape(-1, TELLING, DIMENSIONS).transpose(1, 0, 2).copy()
        terms = joined(each.terms for each in clues)
        owners = np.arange(len(clues)).repeat([len(each.terms) for each in clues])
        order = terms["key"].argsort()
        self._keys, self._owners = terms["key"][order], owners[order]
        self._weights = terms["weight"][order].astype(np.float32)

    def __len__(self) -> int:
        return len(self.clues)

    def __getitem__(self, name: str) -> Floats:
        if name not in self._signals:
            values = [each.signals.get(name, 0) for each in self.clues]
            self._signals[name] = np.array(values, dtype=np.float32)
        return self._signals[name]

    def keys_shared_with(self, other: "Table") -> NDArray[np.uint32]:
        """Return, in order, the keys of the terms that two different bearers have."""
        keys = self._keys
        found = (
            keys[1:][keys[1:] == keys[:-1]] if other is self else keys[_among(keys, other._keys)]
        )
        return np.concatenate([found[:1], found[1:][found[1:] != found[:-1]]])

    def weights_of(self, keys: NDArray[np.uint32]) -> Floats:
        """Return each bearer's weight for each of these keys, which are in order."""
        weights, held = np.zeros((len(keys), len(self)), dtype=np.float32), _among(self._keys, keys)
        weights[keys.searchsorted(self._keys[held]), self._owners[held]] = self._weights[held]
        return weights

    @cached_property
    def masses(self) -> Floats:
        """The sum of each channel's squared weights."""
        slots = (self._keys >> CHANNEL_SHIFT).astype(np.int64) * len(self) + self._owners
        masses = np.bincount(slots, self._weights**2, len(Channel) * len(self))
        return masses.astype(np.float32).reshape(len(Channel), len(self))

    @cached_property
    def was_read(self) -> Floats:
        """False where the string is so surely no name that no clues were gathered."""
        return np.asarray(self.masses.any(0))

    @cached_property
    def recognised(self) -> Floats:
        """The recogniser's probability that each document uses the string as a name."""
        return np.asarray(sum(self[kind] for kind in TYPES))

    @cached_property
    def guessed_types(self) -> Mapping[str, Floats]:
        weights = self.probes.types
        guessed = np.clip(self.vectors[MEANING] @ weights[:-1] + weights[-1], 0.01, 1).T
        return dict(zip(TYPES, guessed / guessed.sum(0), strict=True))

    @cached_property
    def types(self) -> Mapping[str, Any]:
        """The recogniser's or the KB's word on each bearer's type, or else the guess."""
        told = self.recognised
        return {
            kind: np.where(told > 0, self[kind] / (told + 1e-9), guess)
            for kind, guess in self.guessed_types.items()
        }

    @cached_property
    def crowding(self) -> Floats:
        # The two likest are left out, since the bearer may be among the sample.
        likeness = np.partition(self.vectors[MEANING] @ self.probes.crowd.T, -2)[:, :-2]
        crowding: Floats = np.log(np.exp(12 * likeness).mean(1))
        return crowding


def _among(keys: NDArray[np.uint32], ordered: NDArray[np.uint32]) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(keys), dtype=bool)
    return np.asarray(ordered.take(ordered.searchsorted(keys), mode="clip") == keys)
