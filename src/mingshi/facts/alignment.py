"""Describe how two chains of units align, for the model that says whether they are one employer."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import rjieba
from rapidfuzz.distance import LCSseq

from mingshi.facts.units import Chain, Word
from mingshi.text.places import kinship, place_names

Named = Iterator[tuple[str, float]]


class Alignment(NamedTuple):
    """Features by name, and each side's words that the other does not account for."""

    features: dict[str, float]
    own_left: tuple[Word, ...]
    their_left: tuple[Word, ...]


@lru_cache(maxsize=4096)
def align(own: Chain, theirs: Chain) -> Alignment:
    own_hits, their_hits = [False] * len(own.text), [False] * len(theirs.text)
    for first, second, size in LCSseq.editops(own.text, theirs.text).as_matching_blocks():
        own_hits[first : first + size] = their_hits[second : second + size] = [True] * size
    own_shares = _shares(own, own_hits, theirs)
    their_shares = _shares(theirs, their_hits, own)
    features = {
        f"{side} {name}": value
        for side, chain, shares, hits in (
            ("own", own, own_shares, own_hits),
            ("their", theirs, their_shares, their_hits),
        )
        for name, value in _coverage(chain, shares, hits)
    }
    for part in ("unmatched", "unmatched in first unit", "unmatched in touched units"):
        features[f"both {part}"] = min(features[f"own {part}"], features[f"their {part}"])
    features.update(_units(own, theirs, own_shares, their_shares))
    features.update(_places(own, theirs))
    features["ordinal agrees"] = bool(own.ordinals & theirs.ordinals)
    features["ordinal conflicts"] = bool(
        own.ordinals and theirs.ordinals and own.ordinals.isdisjoint(theirs.ordinals)
    )
    return Alignment(features, _left(own, own_shares), _left(theirs, their_shares))


def _shares(chain: Chain, hits: list[bool], other: Chain) -> list[float]:
    """Return how much of each word the other chain has, in whatever order."""
    return [
        1.0
        if len(text) > 1 and text in other.text
        else sum(hits[start : start + len(text)]) / len(text)
        for text, start, *_ in chain.words
    ]


def _left(chain: Chain, shares: list[float]) -> tuple[Word, ...]:
    return tuple(word for word, share in zip(chain.words, shares, strict=True) if share < 1)


def _coverage(chain: Chain, shares: list[float], hits: list[bool]) -> Named:
    every = list(zip(chain.words, shares, strict=True))
    words = [(word, share) for word, share in every if not word.is_place]
    missed = [word for word, share in words if not share]
    whole = [word.weight for word, share in words if share == 1]
    partly = [word for word, share in words if 0 < share < 1]
    touched = {word.unit for word, share in every if share}
    first = next((word.unit for word, _ in words), 0)
    total = sum(word.weight for word, _ in words)
    yield "weight", total
    yield "units", min(len(chain.units), 4)
    yield "has place", bool(chain.place)
    yield "unmatched", sum(word.weight for word in missed)
    yield "rarest unmatched", max((word.weight for word in missed), default=0)
    yield "unmatched in first unit", sum(word.weight for word in missed if word.unit == first)
    yield "unmatched in touched units", sum(word.weight for word in missed if word.unit in touched)
    yield "untouched units", len({word.unit for word in missed} - touched)
    yield "matched", sum(whole)
    yield "rarest matched", max(whole, default=0)
    yield "share matched", sum(word.weight * share for word, share in words) / (total + 0.05)
    yield "abbreviated", sum(word.weight for word in partly if hits[word.start])
    yield "partly matched", sum(word.weight for word in partly if not hits[word.start])
    yield "first word", words[0][1] if words else 0
    yield "first word's weight", words[0][0].weight if words else 0
    yield "last word", words[-1][1] if words else 0
    yield "place touched", min((share for word, share in every if word.is_place), default=0) > 0
    yield "share of characters", sum(hits) / len(hits)
    yield "in the dictionary", rjieba.has_word(chain.units[0])
    yield "size of first unit", min(len(chain.units[0]), 12) / 4


def _units(own: Chain, theirs: Chain, own_shares: list[float], their_shares: list[float]) -> Named:
    pairs = [
        (at, other, LCSseq.similarity(a, b) / min(len(a), len(b)), a, b)
        for at, a in enumerate(own.units)
        for other, b in enumerate(theirs.units)
    ]
    own_missed, their_missed = (
        {word.unit for word, share in zip(chain.words, shares, strict=True) if share < 0.5}
        for chain, shares in ((own, own_shares), (theirs, their_shares))
    )
    _, _, first_share, first, their_first = pairs[0]
    shorter, longer = sorted((first, their_first), key=len)
    yield "equal", own.text == theirs.text
    yield (
        "one opens the other",
        own.text.startswith(theirs.text) or theirs.text.startswith(own.text),
    )
    yield "one is in the other", own.text in theirs.text or theirs.text in own.text
    yield "first units equal", first == their_first
    yield "first units' share", first_share
    yield "first units open alike", first[0] == their_first[0]
    yield "first units end alike", first[-1] == their_first[-1]
    yield "a first unit abbreviates", first_share == 1 and shorter not in longer
    yield "a first unit is short", len(shorter) <= 4
    yield "last units' share", pairs[-1][2]
    yield "best units' share", max(share for _, _, share, _, _ in pairs)
    yield "units within units", sum(share == 1 for _, _, share, _, _ in pairs)
    # 社会局 and 民政局: of one kind, and each with a word that the other lacks.
    siblings = [
        at + other
        for at, other, _, a, b in pairs
        if a[-1] == b[-1] and at in own_missed and other in their_missed
    ]
    yield "first units are siblings", 0 in siblings
    yield "later units are siblings", any(siblings)
    kinds = own.kinds[0], theirs.kinds[0]
    yield (
        "kinds differ",
        all(kinds) and {k[-1:] for k in own.kinds}.isdisjoint(k[-1:] for k in theirs.kinds),
    )
    yield "a kind is missing", not all(kinds)
    yield (
        "one is a branch",
        any(k[:1] in ("分", "支") for k in own.kinds)
        != any(k[:1] in ("分", "支") for k in theirs.kinds),
    )


def _places(own: Chain, theirs: Chain) -> Named:
    known = bool(own.place and theirs.place)
    levels, part = kinship(own.place, theirs.place) if known else (0, False)
    yield "places nest", known and not part
    yield "places are equal", known and not set(own.place).isdisjoint(theirs.place)
    yield "places part", part
    yield "levels shared", levels
    leading = all(chain.words and chain.words[0].is_place for chain in (own, theirs))
    yield "leading places part", part and leading


def in_context(
    alignment: Alignment, own: Chain, theirs: Chain, own_text: str, their_text: str
) -> Named:
    """What the chains leave open, the rest of the document or of the entry may settle."""
    yield "has context", bool(own_text)
    for side, left, text in (
        ("own", alignment.own_left, their_text),
        ("their", alignment.their_left, own_text),
    ):
        found = [word for word in left if len(word.text) > 1 and word.text in text]
        missing = [word for word in left if word not in found]
        yield f"{side} words found elsewhere", sum(w.weight for w in found if not w.is_place)
        yield f"{side} words found nowhere", sum(w.weight for w in missing if not w.is_place)
        yield f"{side} place found elsewhere", any(word.is_place for word in found)
    near, apart = place_in(theirs.place, own_text) if not own.place else (0, 0)
    yield "their place is the document's", near
    yield "the document is of another place", apart
    opening = places_in_text(own_text)[:1] if theirs.place and not own.place else []
    yield (
        "the document opens with another place",
        any(kinship(each, theirs.place)[1] for each in opening),
    )


def place_in(place: tuple[str, ...], text: str) -> tuple[float, float]:
    """Return how closely a text names the place, and how much it names only others, from 0 to 1."""
    named = places_in_text(text) if place else ()
    if not named:
        return 0, 0
    kin = [kinship(codes, place) for codes in named]
    depth = max(len(place[0]) // 2, 1)
    near = max((min(levels / depth, 1) for levels, part in kin if not part), default=0)
    parting = sum(part for _, part in kin)
    return near * (0.5 if kin[0][1] else 1), parting / (len(kin) + 0.5)


@lru_cache(maxsize=1024)
def places_in_text(text: str) -> list[tuple[str, ...]]:
    named = place_names(text)
    return [
        codes for codes, start, end in named if codes and (end - start > 2 or len(codes[0]) < 6)
    ]
