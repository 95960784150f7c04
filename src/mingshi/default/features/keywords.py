"""The words of the text, weighted by their rarity in the news and their nearness to the name."""

from collections.abc import Iterator

import numpy as np

from mingshi.default.clues import MEANING, TOPIC
from mingshi.default.encoder import topic
from mingshi.default.features.draft import MENTIONS_MASKED, MENTIONS_READ, Draft
from mingshi.default.features.kind import Feature, Kind, raises
from mingshi.default.features.overlap import amounts, term_features, trace_terms
from mingshi.default.features.pairing import Pairing
from mingshi.default.terms import Channel, strongest
from mingshi.text.fold import from_codes
from mingshi.text.terms import COMMONEST, commonness, span_keys
from mingshi.text.words import word_bounds

_OF_A_DOCUMENT, _OF_AN_ENTRY = 150, 3000
_HALF_WEIGHT_DISTANCE = 300


def _extract(draft: Draft) -> None:
    wide, mentions = draft.wide, draft.mentions
    starts, ends = word_bounds(from_codes(wide.codes))
    named = wide.within(mentions[:MENTIONS_MASKED])
    has_letters = (wide.codes[starts] >= ord("a")) | (ends - starts >= 6)
    kept = (ends - starts > 1) & has_letters & ~named[starts] & ~named[ends - 1]
    starts, ends = starts[kept], ends[kept]
    keys, offsets = span_keys(wide.codes, starts, ends), wide.offsets[starts]
    distance = np.abs(offsets[:, None] - [start for start, _ in mentions[:MENTIONS_READ]]).min(1)
    nearness = 0.5 + 0.5 / (1 + distance / _HALF_WEIGHT_DISTANCE)
    rarity = 1 - np.maximum(commonness(keys), 6) / COMMONEST
    weights, limit = 2 * rarity**2 * nearness, _OF_AN_ENTRY if draft.is_entry else _OF_A_DOCUMENT
    draft.terms.append(
        strongest(Channel.KEYWORD, keys, weights, offsets, offsets + ends - starts, limit)
    )
    draft.clues.vectors[TOPIC] = topic(keys, rarity * nearness)


def _compare(pairing: Pairing) -> Iterator[Feature]:
    own, theirs = pairing.left.vectors[TOPIC], pairing.right.vectors
    yield raises("topic match", own @ theirs[TOPIC].T)
    yield raises("topic of theirs match", own @ theirs[MEANING].T)
    yield from term_features(pairing, Channel.KEYWORD, can_conflict=False)
    yield from amounts(pairing, Channel.KEYWORD)


KIND = Kind("keywords", _compare, _extract, trace_terms)
