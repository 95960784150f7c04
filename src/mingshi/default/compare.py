"""Compare many profiles at once. A feature's name starts with the kind of evidence it carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mingshi.default.clues import CHANNEL_SHIFT, TERM, Channel, Clues, Fact, Floats
from mingshi.default.encoder import DIMENSIONS
from mingshi.default.perceptron import Features
from mingshi.recognize.scheme import Use

MEANING = "meaning"
_TYPES = slice(Use.PIECE)
_LAST_DYNASTY_ENDS = 1912


@dataclass(frozen=True)
class Table:
    """Profiles as arrays. `masses` sums each channel's squared weights."""

    facts: Floats
    vectors: Floats
    guessed_types: Floats
    masses: Floats
    keys: Any
    weights: Floats
    owners: Any

    @staticmethod
    def of(profiles: Sequence[Clues], types: Floats) -> "Table":
        count = len(profiles)
        terms = np.concatenate([np.empty(0, TERM), *(each.terms for each in profiles)], dtype=TERM)
        keys, weights = terms["key"].copy(), terms["weight"].astype(np.float32)
        owners = np.repeat(np.arange(count), [len(each.terms) for each in profiles])
        slots = (keys >> CHANNEL_SHIFT).astype(np.int64) * count + owners
        masses = np.bincount(slots, weights**2, len(Channel) * count).astype(np.float32)
        facts = np.array([each.facts for each in profiles], np.float32).reshape(count, len(Fact))
        vectors = np.array([each.meaning[0] for each in profiles], np.float32).reshape(
            -1, DIMENSIONS
        )
        guessed = np.clip(vectors @ types[:-1] + types[-1], 0.01, 1)
        guessed /= guessed.sum(1, keepdims=True)
        masses = masses.reshape(len(Channel), count)
        return Table(facts.T, vectors, guessed.T, masses, keys, weights, owners)

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def recognised(self) -> Floats:
        """The recogniser's probability that each document uses the string as a name."""
        return np.asarray(self.facts[_TYPES].sum(0))

    @property
    def was_read(self) -> Floats:
        """False where the string is so surely no name that no clues were gathered."""
        return np.asarray(self.masses.any(0))

    @property
    def types(self) -> Floats:
        """The recogniser's or the KB's word on each profile's type, or else the guess."""
        told = self.recognised
        types: Floats = np.where(told > 0, self.facts[_TYPES] / (told + 1e-9), self.guessed_types)
        return types


def overlaps(left: Table, right: Table) -> Floats:
    """Return the products of shared terms' weights, summed by channel, left and right."""
    keys, columns = np.unique(right.keys, return_inverse=True)
    shape = len(Channel), len(left), len(right)
    if not len(keys):
        return np.zeros(shape, dtype=np.float32)
    found = keys.searchsorted(left.keys).clip(max=len(keys) - 1)
    shared = keys[found] == left.keys
    rows = (left.keys[shared] >> CHANNEL_SHIFT).astype(np.int64) * len(left) + left.owners[shared]
    by_channel = sparse.csr_array(
        (left.weights[shared], (rows, found[shared])), (len(Channel) * len(left), len(keys))
    )
    by_key = sparse.csr_array((right.weights, (columns, right.owners)), (len(keys), len(right)))
    sums: Floats = (by_channel @ by_key).toarray().reshape(shape)
    return sums


def compare(left: Table, right: Table) -> dict[str, Any]:
    """Return the features of each document on the left with each profile on the right."""
    sums = overlaps(left, right)
    norms = np.sqrt(left.masses)[:, :, None] * np.sqrt(right.masses)[:, None]
    features = {f"{MEANING} match": left.vectors @ right.vectors.T}
    for channel in Channel:
        kind, shared, norm = channel.name.lower(), sums[channel], norms[channel]
        features[f"{kind} match"] = np.log1p(shared)
        features[f"{kind} share match"] = np.sqrt(shared / (norm + 1e-3))
        if channel > Channel.KEYWORD:
            features[f"{kind} conflict"] = (norm > 0) & (shared == 0)
    for channel in (Channel.PHRASE, Channel.KEYWORD, Channel.OWN_TITLE, Channel.OWN_ORGANISATION):
        features[f"amount of {channel.name.lower()}"] = np.log1p(left.masses[channel, :, None])
        features[f"amount of their {channel.name.lower()}"] = np.log1p(right.masses[channel])
    features["type match"] = left.types.T @ right.types
    features["type guess match"] = left.guessed_types.T @ right.types
    for use in (Use.PERSON, Use.ORGANISATION):
        features[f"type {use.name.lower()}"] = left.types[use, :, None]
        features[f"type their {use.name.lower()}"] = right.types[use]
    return features | dict(_attributes(left.facts[:, :, None], right.facts[:, None]))


def _attributes(own: Floats, their: Floats) -> Features:
    genders = own[Fact.GENDER] * their[Fact.GENDER]
    born, died, year = their[Fact.BORN], their[Fact.DIED], own[Fact.YEAR]
    both_born, gap = (own[Fact.BORN] > 0) & (born > 0), np.abs(own[Fact.BORN] - born)
    age = np.where((year > 0) & (born > 0), year - born, 45)
    ranks = (own[Fact.RANK] > 0) * (their[Fact.RANK] > 0) * (own[Fact.RANK] - their[Fact.RANK])
    dead = (died > 0) & ((year == 0) | (year > died))
    return {
        "gender match": np.maximum(genders, 0),
        "gender conflict": np.maximum(-genders, 0),
        "dates match": both_born & (gap <= 1),
        "dates conflict": both_born & (gap > 3),
        "dates too young conflict": age < 16,
        "dates dead yet acts conflict": dead * own[Fact.ACTS],
        "dates dead": dead,
        "dates ancient": (died > 0) & (died < _LAST_DYNASTY_ENDS),
        "rank higher conflict": np.maximum(ranks, 0),
        "rank lower conflict": np.maximum(-ranks, 0),
        "rank held": own[Fact.RANK] > 0,
        "rank of theirs": their[Fact.RANK],
        "amount of text": own[Fact.LENGTH],
        "amount of their text": their[Fact.LENGTH],
        "amount of mentions": own[Fact.SPANS],
        **name_features(own),
    }


def name_features(facts: Floats) -> Features:
    """A rare name is itself a reason to think of one bearer."""
    return {
        "name size": facts[Fact.NAME_SIZE],
        "name rarity": facts[Fact.NAME_RARITY],
        "name in the news": facts[Fact.NAME_IN_NEWS],
    }
