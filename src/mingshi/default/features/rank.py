"""How high a public post is. People rise, but a village head is seldom a minister."""

import re
from collections.abc import Iterator

import numpy as np

from mingshi.default.features.draft import Draft
from mingshi.default.features.kind import Credit, Feature, Kind, Weighted, lowers
from mingshi.default.features.pairing import Pairing

_RANKS = (
    "村[支委民主党]|社区|[乡镇][长党]|科长",
    "县[长委政]|区[长委政]|处长",
    "市[长委政人]|州[长委]|[厅司]长",
    "省[长委政人]|自治区|[^支]部长|部党组",
    "总理|总统|首相|国务委员|政治局|委员长|国家副?主席|全国政协副?主席",
)
_RANK = re.compile("|".join(f"({posts})" for posts in _RANKS))


def _rank(text: str) -> int:
    """Return the highest public post named: 1 in a village, up to 5 at the top of a state."""
    return max((found.lastindex or 0 for found in _RANK.finditer(text)), default=0)


def _extract(draft: Draft) -> None:
    posts = draft.clues.record.posts
    draft.signal("rank", _rank(" ".join("".join(post.units) + post.title for post in posts)))
    if not draft.is_entry:
        titles = (draft.text.folded[a:b] for a, b, kind in draft.nearby if kind == "TITLE")
        draft.signal("rank around", _rank(" ".join(titles)))


def _compare(pairing: Pairing) -> Iterator[Feature]:
    own, theirs = pairing.left["rank"][:, None], pairing.right["rank"]
    higher = (own > 0) * (theirs > 0) * (own - theirs)
    yield lowers("rank higher conflict", np.maximum(higher, 0))
    yield lowers("rank lower conflict", np.maximum(-higher, 0))
    yield Feature("rank around", pairing.left["rank around"][:, None])
    yield Feature("rank held", own > 0)
    yield Feature("rank of theirs", theirs)


def _explain(credit: Credit) -> Iterator[Weighted]:
    if role := credit.own.role:
        yield *role, sum(credit.shares.values())


KIND = Kind("rank", _compare, _extract, _explain)
