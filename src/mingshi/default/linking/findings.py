"""Set a document's facts beside an entry's, for a person to read."""

from collections.abc import Iterator
from itertools import product

from mingshi.default.clues import Clues
from mingshi.default.features.pairing import Pairing
from mingshi.default.features.posts import matches
from mingshi.default.table import TYPES
from mingshi.facts.careers import PostMatch, title_likeness
from mingshi.facts.compare import compare
from mingshi.facts.record import IDENTITY, POST, TYPE, Post
from mingshi.records import Fact, Level

_SAME_FROM, _OTHER_BELOW, _SURE_TYPE = 1.0, -1.5, 0.9


def findings(pairing: Pairing, row: int, column: int) -> tuple[Fact, ...]:
    own, theirs = pairing.left.clues[row], pairing.right.clues[column]
    # Two identity numbers also give a sex and a birth, which are no further proof.
    facts: dict[tuple[str, str], Fact] = {}
    for field, level, _, said, listed in compare(own.record, theirs.record):
        if field == IDENTITY or (listed.text, said.text) not in facts:
            facts[listed.text, said.text] = Fact(field, level, listed.text, said.text, said.span)
    posts = _posts(own, theirs, pairing.once(matches).get((row, column)))
    return (*_type(own, theirs), *facts.values(), *posts)


def _type(own: Clues, theirs: Clues) -> Iterator[Fact]:
    """Only a conflict is worth a reader's time."""
    likeliest = max(TYPES, key=lambda kind: own.signals.get(kind, 0))
    for claim in theirs.record.of(TYPE):
        differs = claim.value != likeliest and "person" in (claim.value, likeliest)
        if differs and claim.sure and own.setting and own.signals[likeliest] > _SURE_TYPE:
            start, text = own.setting
            yield Fact(TYPE, "conflicts", claim.text, text, (start, start + len(text)))


def _posts(own: Clues, theirs: Clues, match: PostMatch | None) -> Iterator[Fact]:
    if match and match.logit > _OTHER_BELOW:
        titled = match.own.title and match.theirs.title
        same_title = not titled or title_likeness(match.own.title, match.theirs.title) > 0.5
        yield _fact(
            "agrees" if match.logit > _SAME_FROM and same_title else "compatible", *match[:2]
        )
    elif match:
        # A long career may well have left this post out.
        if theirs.signals.get("few posts"):
            yield _fact("conflicts", match.own, match.theirs)
    elif pairs := [
        (a, b) for a, b in product(own.record.posts, theirs.record.posts) if a.title and b.title
    ]:
        likest = max(pairs, key=lambda pair: title_likeness(pair[0].title, pair[1].title))
        if title_likeness(likest[0].title, likest[1].title) > 0.5:
            yield _fact("compatible", *likest)


def _fact(level: Level, own: Post, theirs: Post) -> Fact:
    return Fact(POST, level, theirs.text, own.text, own.span)
