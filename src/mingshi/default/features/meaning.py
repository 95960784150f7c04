"""What the encoder makes of the words around the name: a vector, and the phrases that identify."""

from collections.abc import Iterator, Sequence

import numpy as np

from mingshi.default.clues import MEANING, TELLING
from mingshi.default.encoder import encode_views
from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Credit, Feature, Kind, Weighted, raises
from mingshi.default.features.overlap import amounts, term_features, trace_terms
from mingshi.default.features.pairing import Pairing
from mingshi.default.terms import Channel


def _extract_all(drafts: Sequence[Draft]) -> None:
    views, are_entries = [each.view for each in drafts], [each.is_entry for each in drafts]
    for draft, encoding in zip(drafts, encode_views(views, are_entries), strict=True):
        clues = draft.clues
        clues.vectors = np.concatenate([clues.vectors, encoding.meaning[1:]], dtype=np.float16)
        clues.vectors[MEANING] = encoding.meaning[0]
        clues.telling_words = [draft.text.quote(*word) for word in encoding.words]
        draft.terms.append(encoding.phrases)


def _compare(pairing: Pairing) -> Iterator[Feature]:
    left, right = pairing.left, pairing.right
    yield raises("meaning match", left.vectors[MEANING] @ right.vectors[MEANING].T, "vector")
    yield Feature("meaning crowded", left.crowding[:, None])
    yield Feature("meaning of theirs crowded", right.crowding)
    yield from term_features(pairing, Channel.PHRASE, can_conflict=False)
    yield from amounts(pairing, Channel.PHRASE)


def _explain(credit: Credit) -> Iterator[Weighted]:
    yield from trace_terms(credit)
    own, theirs = credit.own, credit.theirs.vectors[MEANING].astype(np.float32)
    products = (own.vectors.astype(np.float32) @ theirs).tolist()
    whole, parts = products[MEANING], products[TELLING:]
    scale = credit.shares.get("vector", 0) / max(whole, sum(map(abs, parts)), 1e-3)
    for (start, text), part in zip(own.telling_words, parts, strict=True):
        yield start, text, part * scale * (whole > 0)


KIND = Kind("meaning", _compare, explain=_explain, extract_all=_extract_all)
