"""Compare many profiles at once. A feature's name starts with the kind of evidence it carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mingshi.default.clues import CHANNEL_SHIFT, Channel, Clues, Fact, Floats, joined
from mingshi.default.encoder import DIMENSIONS
from mingshi.default.perceptron import Features
from mingshi.recognize.scheme import Use

MEANING = "meaning"
_MOST_ENTRIES_LEARNED = 250
_TYPES = slice(Use.PIECE)
_LAST_DYNASTY_ENDS, _SHARPNESS = 1912, 12


class Probes(NamedTuple):
    """What is read off a meaning. `types` maps it to the four kinds of entity, and `crowd` is a
    sample of strangers' meanings: resembling one basketball story among many says little.
    """

    types: Floats
    crowd: Floats


@dataclass(frozen=True)
class Table:
    """Profiles as arrays. `masses` sums each channel's squared weights."""

    facts: Floats
    vectors: Floats
    topics: Floats
    guessed_types: Floats
    crowding: Floats
    masses: Floats
    keys: Any
    weights: Floats
    owners: Any

    @staticmethod
    def of(profiles: Sequence[Clues], probes: Probes) -> "Table":
        count = len(profiles)
        terms = joined(each.terms for each in profiles)
        keys, weights = terms["key"].copy(), terms["weight"].astype(np.float32)
        owners = np.repeat(np.arange(count), [len(each.terms) for each in profiles])
        slots = (keys >> CHANNEL_SHIFT).astype(np.int64) * count + owners
        masses = np.bincount(slots, weights**2, len(Channel) * count).astype(np.float32)
        facts = np.array([each.facts for each in profiles], np.float32).reshape(count, len(Fact))
        meanings = np.array([each.meaning[:2] for each in profiles], np.float32)
        vectors, topics = meanings.reshape(count, 2, DIMENSIONS).transpose(1, 0, 2).copy()
        guessed = np.clip(vectors @ probes.types[:-1] + probes.types[-1], 0.01, 1)
        guessed /= guessed.sum(1, keepdims=True)
        # The two likest are left out, since the bearer may be among the sample.
        likeness = np.partition(vectors @ probes.crowd.T, -2)[:, :-2]
        crowding = np.log(np.exp(_SHARPNESS * likeness).mean(1))
        masses = masses.reshape(len(Channel), count)
        return Table(facts.T, vectors, topics, guessed.T, crowding, masses, keys, weights, owners)

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def recognised(self) -> Floats:
        """The recogniser's probability that each document uses the string as a name."""
        return np.asarray(self.facts[_TYPES].sum(0))

    @property
    def are_firms(self) -> Floats:
        """For entries: 1 for a firm, and else 0."""
        return np.asarray(self.facts[Fact.FIRM] * self.types[Use.ORGANISATION] > 0.5, np.float32)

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


@dataclass(frozen=True)
class Comparison:
    """One name's documents and entries, and their features, which no model changes.

    `allowed` says which entries each document's spelling can mean.
    """

    documents: Table
    entries: Table
    allowed: NDArray[np.bool_]

    @cached_property
    def with_entries(self) -> Features:
        talk, firms = self.documents.facts[Fact.FIRM, :, None], self.entries.are_firms
        return compare(self.documents, self.entries) | {
            "amount of entries": np.log(
                np.clip(self.allowed.sum(1, keepdims=True), 1, _MOST_ENTRIES_LEARNED)
            ),
            **name_features(self.documents.facts[:, :, None]),
            "business entry": firms,
            "business match": firms * talk,
        }

    @cached_property
    def with_documents(self) -> Features:
        return compare(self.documents, self.documents)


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
    features = {
        f"{MEANING} match": left.vectors @ right.vectors.T,
        "topic match": left.topics @ right.topics.T,
        "topic of theirs match": left.topics @ right.vectors.T,
    }
    features[f"{MEANING} crowded"] = left.crowding[:, None]
    features[f"{MEANING} of theirs crowded"] = right.crowding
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
    features["type of thing match"] = left.types[Use.PLACE :].T @ right.types[Use.PLACE :]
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
    both_dated, apart = (year > 0) & (their[Fact.YEAR] > 0), np.abs(year - their[Fact.YEAR])
    dead = (died > 0) & ((year == 0) | (year > died))
    return {
        "gender match": np.maximum(genders, 0),
        "gender conflict": np.maximum(-genders, 0),
        "dates match": both_born & (gap <= 1),
        "dates conflict": both_born & (gap > 3),
        "dates too young conflict": age < 16,
        "dates dead yet acts conflict": dead * own[Fact.ACTS],
        "dates of writing match": both_dated & (apart == 0),
        "dates of writing conflict": both_dated * np.log1p(np.minimum(apart, 15)),
        "dates dead": dead,
        "dates their generation": (born > 0) * np.clip((born - 1960) / 30, -1.5, 1.5),
        "dates ancient": (died > 0) & (died < _LAST_DYNASTY_ENDS),
        "rank higher conflict": np.maximum(ranks, 0),
        "rank lower conflict": np.maximum(-ranks, 0),
        "rank around": own[Fact.RANK_AROUND],
        "rank held": own[Fact.RANK] > 0,
        "rank of theirs": their[Fact.RANK],
        "amount of text": own[Fact.LENGTH],
        "amount of their text": their[Fact.LENGTH],
        "amount of mentions": own[Fact.SPANS],
    }


def name_features(facts: Floats) -> Features:
    """A rare name is itself a reason to think of one bearer."""
    return {
        "name size": facts[Fact.NAME_SIZE],
        "name rarity": facts[Fact.NAME_RARITY],
        "name in the news": facts[Fact.NAME_IN_NEWS],
    }
