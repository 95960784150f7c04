"""Compare and explain terms, for the kinds of evidence that consist of them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mingshi.default.features.kind import Credit, Feature, Weighted, lowers, raises
from mingshi.default.features.pairing import Pairing
from mingshi.default.table import Table
from mingshi.default.terms import CHANNEL_SHIFT, Channel, Terms
from mingshi.networks.mlp import Floats
from mingshi.text.batch import slices

_TERMS_TRACED, _LEAST_TRACED = 12, 0.01
_CHANNELS = tuple(Channel)
_OF_THE_BEARER = np.array(_CHANNELS) >= Channel.OWN_TITLE


def _overlaps(pairing: Pairing) -> tuple[Floats, Floats, Floats]:
    """Return how much each channel matches, what share that is, and how much it does not."""
    left, right = pairing.left, pairing.right
    shared = _shared(left, right)
    own, theirs = left.masses[:, :, None], right.masses[:, None]
    lesser = np.minimum(own, theirs)
    unmatched = (lesser > 0) * np.maximum(1 - shared / (lesser + 1e-6), 0) ** 2
    return np.log1p(shared), np.sqrt(shared / (np.sqrt(own * theirs) + 1e-3)), unmatched


def _shared(left: Table, right: Table) -> Floats:
    """Return the sum of the products of equal terms' weights, by channel and pair."""
    keys = left.keys_shared_with(right)
    own = left.weights_of(keys)
    theirs = own if left is right else right.weights_of(keys)
    shared = np.zeros((len(Channel), len(left), len(right)), dtype=np.float32)
    for channel, part in enumerate(slices(keys >> CHANNEL_SHIFT, len(Channel))):
        if part.start < part.stop:
            shared[channel] = own[part].T @ theirs[part]
    if left is right:
        each = np.arange(len(left))
        shared[:, each, each] = left.masses
    return shared


def term_features(
    pairing: Pairing, channel: Channel, can_conflict: bool = True
) -> Iterator[Feature]:
    name = channel.name.lower()
    amount, share, unmatched = pairing.once(_overlaps)
    yield raises(f"{name} match", amount[channel], channel)
    yield raises(f"{name} share match", share[channel], channel)
    if can_conflict:
        yield lowers(f"{name} conflict", unmatched[channel], channel)


def amounts(pairing: Pairing, channel: Channel) -> Iterator[Feature]:
    name = channel.name.lower()
    yield Feature(f"amount of {name}", np.log1p(pairing.left.masses[channel, :, None]))
    yield Feature(f"amount of their {name}", np.log1p(pairing.right.masses[channel]))


def trace_terms(credit: Credit) -> Iterator[Weighted]:
    """Divide each channel's share among the terms that earned it."""
    shares = np.array([credit.shares.get(channel, 0) for channel in _CHANNELS], dtype=np.float32)
    own, theirs = credit.own, credit.theirs.terms
    keys, weights = own.terms["key"], own.terms["weight"].astype(np.float32)
    channels = (keys >> CHANNEL_SHIFT).astype(np.intp)
    products = weights * _weights_in(theirs, keys)
    # A conflict matches nothing: it falls on what the document says of the bearer instead.
    unmatched = (np.bincount(channels, products, len(_CHANNELS)) == 0) & _OF_THE_BEARER
    products += weights * unmatched[channels]
    gains = shares[channels] * products / (np.bincount(channels, products) + 1e-9)[channels]
    sizes = np.abs(gains)
    traced = (sizes > _LEAST_TRACED).nonzero()[0]
    traced = traced[(-sizes[traced]).argsort(kind="stable")[:_TERMS_TRACED]]
    for (start, text), gain in zip(own.quotes(traced), gains[traced].tolist(), strict=True):
        yield start, text, gain


def _weights_in(terms: Terms, keys: Any) -> Floats:
    """Return each key's weight among the terms, which are in order of key, or 0."""
    if not len(terms):
        return np.zeros(len(keys), dtype=np.float32)
    held = terms["key"].copy()
    found = held.searchsorted(keys)
    weights: Floats = terms["weight"].astype(np.float32).take(found, mode="clip")
    weights *= held.take(found, mode="clip") == keys
    return weights
