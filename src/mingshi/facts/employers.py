"""Whether two posts are at one employer: an MLP over the alignment of their units."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from mingshi.facts.alignment import align, in_context
from mingshi.facts.record import Post
from mingshi.facts.units import parse
from mingshi.names.firms import short_forms
from mingshi.networks.mlp import MLP, Floats
from mingshi.weights import WEIGHTS, check_features

FILENAME = "employers.npz"
# The log-odds for chains that have no character in common.
UNRELATED = -8.0
_NICKNAME_SIZES = (5, 4, 3, 2)
Nicknames = dict[str, list[str]]


class PostPair(NamedTuple):
    """A document's post and another, each with the folded text that it stands in, if any."""

    own: Post
    theirs: Post
    own_text: str = ""
    their_text: str = ""


@cache
def _shipped() -> tuple[MLP, Nicknames]:
    nicknames: Nicknames = {}
    with np.load(WEIGHTS / FILENAME) as arrays:
        for nickname, name in arrays["nicknames"].tolist():
            nicknames.setdefault(nickname, []).append(name)
        model = MLP.from_arrays(arrays, "same")
    check_features(FILENAME, {"same": model.names})
    return model, nicknames


@lru_cache(maxsize=1 << 14)
def _letters(units: tuple[str, ...], title: str) -> frozenset[str]:
    first = units[0]
    names = (name for size in _NICKNAME_SIZES for name in _shipped()[1].get(first[:size], ()))
    return parse(units, title).letters.union(*(parse((name,)).letters for name in names))


def letters_of(post: Post) -> frozenset[str]:
    """Return the characters by which another chain could be seen to be the same employer."""
    return _letters(post.units, post.title)


def same_employer(pairs: Sequence[PostPair]) -> Floats:
    """Return the log-odds for each pair. All the posts have units."""
    model, nicknames = _shipped()
    logits = np.full(len(pairs), UNRELATED, dtype=np.float32)
    described = {at: row for at, pair in enumerate(pairs) if (row := features(pair, nicknames))}
    if described:
        rows = np.ones((len(described), len(model.names) + 1), dtype=np.float32)
        values = chain.from_iterable(map(itemgetter(*model.names), described.values()))
        rows[:, :-1] = np.fromiter(values, float).reshape(len(rows), -1)
        logits[list(described)] = model.of_columns(rows.T)
    return logits.clip(UNRELATED)


def features(pair: PostPair, nicknames: Nicknames) -> dict[str, float] | None:
    """Return None where nothing could make the two one employer."""
    units, their_units = _without_shared_department(pair.own.units, pair.theirs.units)
    own = parse(_spelled_out(units, their_units, nicknames), pair.own.title)
    theirs = parse(_spelled_out(their_units, units, nicknames), pair.theirs.title)
    if not pair.own_text and own.letters and own.letters.isdisjoint(theirs.text):
        return None
    alignment = align(own, theirs)
    context = in_context(alignment, own, theirs, pair.own_text, pair.their_text)
    first, other = pair.own.units[0], pair.theirs.units[0]
    short = short_forms(other).get(first.lstrip("*")) or short_forms(first).get(
        other.lstrip("*"), 0
    )
    told = {"implied": pair.own.implied, "short form": short**0.25}
    return {**alignment.features, **dict(context), **told}


def _without_shared_department(
    own: tuple[str, ...], theirs: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Every university has a 后勤部, so that says nothing of whether two are the same."""
    is_shared = own[1:] and "".join(own[1:]) == "".join(theirs[1:])
    if is_shared and parse(own).kinds[0] and parse(theirs).kinds[0]:
        return own[:1], theirs[:1]
    return own, theirs


def _spelled_out(
    units: tuple[str, ...], other: tuple[str, ...], nicknames: Nicknames
) -> tuple[str, ...]:
    """Write 央行 in full, if that is what the other chain opens with."""
    for size in _NICKNAME_SIZES:
        for name in nicknames.get(units[0][:size], ()):
            if other[0].startswith(name):
                return tuple(filter(None, (name, units[0][size:], *units[1:])))
    return units
