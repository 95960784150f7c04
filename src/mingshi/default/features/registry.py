"""Every kind of evidence. To add one, write its file, list it here and refit the combination."""

from collections.abc import Iterable, Sequence

from mingshi.default.features import (
    amount,
    associates,
    business,
    keywords,
    meaning,
    name,
    particulars,
    posts,
    rank,
    role,
    types,
)
from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Feature
from mingshi.default.features.pairing import Pairing
from mingshi.default.terms import joined, string_terms, written

# Terms stay in order of channel, so meaning comes first and keywords second.
KINDS = (
    meaning.KIND,
    keywords.KIND,
    associates.KIND,
    role.KIND,
    posts.KIND,
    particulars.KIND,
    rank.KIND,
    types.KIND,
    business.KIND,
    name.KIND,
    amount.KIND,
)

Features = dict[str, Feature]


def by_name(features: Iterable[Feature]) -> Features:
    return {feature.name: feature for feature in features}


def extract(drafts: Sequence[Draft]) -> None:
    """Each kind runs over all the drafts, so that its weights stay in the processor's cache."""
    if not drafts:
        return
    for kind in KINDS:
        if kind.extract_all:
            kind.extract_all(drafts)
        elif kind.extract:
            for draft in drafts:
                kind.extract(draft)
    for draft, strings in zip(drafts, string_terms([d.strings for d in drafts]), strict=True):
        draft.clues.terms = joined([*draft.terms, strings])
        draft.clues.terms_written = written(draft.text.written, draft.clues.terms)


def compare(pairing: Pairing) -> Features:
    return {
        label: Feature(label, value, sign, part, kind.name)
        for kind in KINDS
        for label, value, sign, part, _ in kind.compare(pairing)
    }
