"""Trace a stage's log-odds back to the words of the document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from mingshi.default.clues import CHANNEL_SHIFT, Channel, Clues, Floats, Terms
from mingshi.default.compare import MEANING
from mingshi.default.perceptron import Features, Perceptron
from mingshi.records import Evidence

Weighted = tuple[int, str, float]

_SHOWN, _TERMS_TRACED, _LEAST_TRACED, _LEAST_WEIGHT = 6, 24, 0.01, 0.05
_KINDS = (*(channel.name.lower() for channel in Channel), MEANING, "rank")
_MEANING, _RANK = len(Channel), len(Channel) + 1


@cache
def _kind_of_feature(names: tuple[str, ...]) -> Floats:
    """Return which kind each feature of agreement or conflict belongs to."""
    weighs = [name.split()[0] if name.endswith(("match", "conflict")) else "" for name in names]
    return np.array([[kind == each for each in weighs] for kind in _KINDS], dtype=np.float32)


def shares_by_kind(
    stage: Perceptron, features: Features, rows: Sequence[int], partners: Sequence[int]
) -> Floats:
    """Return, for each row and its partner, the log-odds that each kind of evidence added."""
    shape = np.shape(features[f"{MEANING} match"])
    cells = np.array(rows), np.array(partners)
    picked = [np.broadcast_to(features[name], shape)[cells] for name in stage.names]
    columns = np.array([*picked, np.ones(len(rows))], dtype=np.float32)
    kinds = _kind_of_feature(tuple(stage.names))
    shares: Floats = (kinds @ stage.shares(columns, kinds.any(0))).T
    return shares


def trace(own: Clues, partner: Clues, shares: Floats) -> Iterator[Weighted]:
    """Divide each kind's share among the words that earned it."""
    keys = own.terms["key"]
    channels, weights = keys >> CHANNEL_SHIFT, own.terms["weight"].astype(np.float32)
    products = weights * _weights_in(partner.terms, keys)
    # A conflict matches nothing: it falls on what the document says of the bearer instead.
    unmatched = np.bincount(channels, products, len(Channel)) == 0
    products += weights * (unmatched[channels] & (channels >= Channel.OWN_TITLE))
    gains = shares[channels] * products / (np.bincount(channels, products)[channels] + 1e-9)
    sizes = np.abs(gains)
    traced = np.flatnonzero(sizes > _LEAST_TRACED)
    traced = traced[(-sizes[traced]).argsort(kind="stable")[:_TERMS_TRACED]]
    for (start, text), gain in zip(own.quotes(traced), gains[traced].tolist(), strict=True):
        yield start, text, gain

    meanings = own.meaning.astype(np.float32) @ partner.meaning[0].astype(np.float32)
    whole, _, *parts = meanings.tolist()
    scale = float(shares[_MEANING]) / max(whole, sum(map(abs, parts)), 1e-3)
    for (start, text), part in zip(own.telling_words, parts, strict=True):
        yield start, text, part * scale * (whole > 0)
    if own.role:
        yield *own.role, float(shares[_RANK])


def _weights_in(terms: Terms, keys: Any) -> Floats:
    """Return each key's weight among the terms, which are in order of key, or 0."""
    if not len(terms):
        return np.zeros(len(keys), dtype=np.float32)
    found = terms["key"].searchsorted(keys)
    is_there = terms["key"].take(found, mode="clip") == keys
    return np.where(is_there, terms["weight"].take(found, mode="clip"), 0)


def merged(found: Iterable[Weighted]) -> tuple[Evidence, ...]:
    """Join overlapping spans, adding their weights, and keep the weightiest."""
    spans: list[Weighted] = []
    for start, text, weight in sorted(each for each in found if abs(each[2]) > _LEAST_TRACED):
        if spans and start < spans[-1][0] + len(spans[-1][1]):
            first, before, total = spans.pop()
            start, text, weight = (
                first,
                before + text[first + len(before) - start :],
                total + weight,
            )
        spans.append((start, text, weight))
    spans.sort(key=lambda span: -abs(span[2]))
    return tuple(
        Evidence(text, (start, start + len(text)), round(float(weight), 2))
        for start, text, weight in spans[:_SHOWN]
        if abs(weight) >= _LEAST_WEIGHT and any(map(str.isalnum, text))
    )


def portrait(members: Sequence[Clues]) -> str:
    """Describe a cluster by its commonest roles and its most telling words."""
    roles = Counter(" ".join(each.role.text.split()) for each in members if each.role)
    chosen: list[str] = []
    for role in sorted(roles, key=lambda role: (-roles[role] * len(role), role)):
        if len(chosen) < 2 and not any(role in other or other in role for other in chosen):
            chosen.append(role)
    words = Counter(word for each in members for _, word in each.telling_words if len(word) > 1)
    others = [word for word, _ in words.most_common(12) if word not in "".join(chosen)]
    return "；".join(filter(None, [*chosen, "、".join(others[:5])]))
