"""The words of the text, weighted by their rarity in the news and their nearness to the name."""

from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.default.clues import MEANING, TOPIC
from mingshi.default.encoder import topics
from mingshi.default.features.draft import MENTIONS_READ, Draft
from mingshi.default.features.kind import Feature, Kind, raises
from mingshi.default.features.overlap import amounts, term_features, trace_terms
from mingshi.default.features.pairing import Pairing
from mingshi.default.terms import Channel, Offered, strongest
from mingshi.text.batch import TextBatch, past_nearest, slices
from mingshi.text.terms import COMMONEST, commonness, span_keys

_OF_A_DOCUMENT, _OF_AN_ENTRY = 150, 3000
_HALF_WEIGHT_DISTANCE = 300


def _extract_all(drafts: Sequence[Draft]) -> None:
    batch = TextBatch([draft.wide.codes for draft in drafts])
    starts, ends = batch.words()
    named = np.concatenate([draft.named for draft in drafts])
    has_letters = (batch.codes[starts] >= ord("a")) | (ends - starts >= 6)
    kept = (ends - starts > 1) & has_letters & ~named[starts] & ~named[ends - 1]
    starts, ends = starts[kept], ends[kept]
    keys, owners = span_keys(batch.codes, starts, ends), batch.owners[starts]
    offsets = np.concatenate([draft.wide.offsets for draft in drafts])[starts]
    mentions = [
        (owner, start)
        for owner, draft in enumerate(drafts)
        for start, _ in draft.mentions[:MENTIONS_READ]
    ]
    distance = np.abs(past_nearest(owners, offsets, *np.array(mentions).T))
    nearness = 0.5 + 0.5 / (1 + distance / _HALF_WEIGHT_DISTANCE)
    rarity = 1 - np.maximum(commonness(keys), 6) / COMMONEST
    weights = 2 * rarity**2 * nearness
    offered = Offered(owners, Channel.KEYWORD, keys, weights, offsets, offsets + ends - starts)
    limits = [_OF_AN_ENTRY if draft.is_entry else _OF_A_DOCUMENT for draft in drafts]
    vectors = topics(keys, rarity * nearness, slices(owners, len(drafts)))
    for draft, terms, vector in zip(drafts, strongest(offered, limits), vectors, strict=True):
        draft.terms.append(terms)
        draft.clues.vectors[TOPIC] = vector


def _compare(pairing: Pairing) -> Iterator[Feature]:
    own, theirs = pairing.left.vectors[TOPIC], pairing.right.vectors
    yield raises("topic match", own @ theirs[TOPIC].T)
    yield raises("topic of theirs match", own @ theirs[MEANING].T)
    yield from term_features(pairing, Channel.KEYWORD, can_conflict=False)
    yield from amounts(pairing, Channel.KEYWORD)


KIND = Kind("keywords", _compare, explain=trace_terms, extract_all=_extract_all)
