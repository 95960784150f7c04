"""Fit the model of whether two posts are at one employer. It needs the post tagger.

python -m training.facts.employers DATA
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

from mingshi import Entry
from mingshi.facts.antecedents import with_employers
from mingshi.facts.employers import FILENAME, Nicknames, PostPair, features
from mingshi.facts.entries import record_of
from mingshi.facts.mentions import surroundings
from mingshi.facts.posts import posts_of
from mingshi.facts.record import Post
from mingshi.facts.units import parse
from mingshi.networks.choices import Choices
from mingshi.networks.mlp import MLP
from mingshi.text.readable import Text
from mingshi.text.terms import commonness_of
from training import manifest, mlp, people
from training.facts import labels
from training.settings import parse_settings

_NETWORKS, _NEIGHBOURS, _RIVALS = 3, 12, 3
_RAISING = (
    "matched",
    "rarest matched",
    "share matched",
    "equal",
    "places are equal",
    "places nest",
)
_RAISING += ("words found elsewhere", "place found elsewhere", "their place is the document's")
_LOWERING = ("unmatched", "words found nowhere", "ordinal conflicts", "places part")
_RAISING += ("short form",)
_LOWERING += ("leading places part", "the document opens with another place")
_LOWERING += ("first units are siblings", "later units are siblings")


class Lesson(NamedTuple):
    source: str
    key: str
    pair: PostPair
    same: bool


class Holder(NamedTuple):
    """A row's post, and each text's posts that name an employer, with that text."""

    key: str
    listed: Post
    shown: list[tuple[list[Post], str]]


def nicknames() -> Nicknames:
    """Return the short names that the news uses, with the names that each may stand for."""
    found = defaultdict(set)
    for employer in labels.employers():
        name = employer.units[0]
        for short, *_ in employer.same:
            is_own = (
                short not in name
                and short[0] not in "省市县区该"
                and not (short[2:] and name.startswith(short[:-1]))
            )
            if 2 <= len(short) <= 5 and is_own and (commonness_of(short) or len(short) < 4):
                found[short].add(name)
    return {short: sorted(names) for short, names in sorted(found.items())}


def _holders(data: Path) -> Iterator[Holder]:
    for person in labels.in_the_news(data):
        row = record_of(Entry("-", person.name, columns=tuple(person.columns.items())))
        shown = []
        for mention in person.mentions:
            if mention.label == "shown" and mention.parts:
                text = Text.of(mention.text)
                posts = list(posts_of(mention.parts, text.folded, text.written))
                posts = [p for p in with_employers(posts, text) if p.units]
                shown += [(posts, surroundings(text.folded, [mention.span]))] * bool(posts)
        if row.posts and row.posts[0].units and shown:
            yield Holder(person.key, row.posts[0], shown)


def _may_be_one(first: Post, second: Post) -> bool:
    """Two people's rows may name one employer, or one a part of the other's."""
    a, b = (parse(post.units).text for post in (first, second))
    return a in b or b in a


def _shows(post: Post, listed: Post) -> bool:
    """The label says that the text shows the row's post, which may be none of those marked."""
    own, theirs = parse(post.units, post.title), parse(listed.units, listed.title)
    shared = len(own.letters & set(theirs.text))
    return shared >= max(len(own.letters) / 2, 1) or own.text in theirs.text or shared > 2


def _from_the_news(data: Path) -> Iterator[Lesson]:
    """Each post is set against its holder's row, rows that look like it, and rows of the
    employers that its text names.
    """
    rng, holders = random.Random(0), list(_holders(data))
    written = ["".join(each.listed.units) + each.listed.title for each in holders]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(1, 2)).fit_transform(written)
    nearest = np.argsort(-(vectors @ vectors.T).toarray())[:, : 20 * _NEIGHBOURS]
    by_employer = defaultdict(list)
    for holder in holders:
        by_employer[parse(holder.listed.units).units[0]].append(holder)
    for holder, near in zip(holders, nearest, strict=True):
        others = [holders[at] for at in near if not _may_be_one(holder.listed, holders[at].listed)]
        for posts, text in holder.shown:
            fitting = [post for post in posts if _shows(post, holder.listed)]
            context = text * (rng.random() < 0.8)
            named = [rng.choice(each) for name, each in by_employer.items() if name in context]
            rivals = rng.sample(others[:_NEIGHBOURS], min(len(others), _RIVALS))
            pairs = [(PostPair(post, holder.listed, context), True) for post in fitting[:1]]
            for rival in (*rivals, *named[:2], rng.choice(holders)):
                # 南开大学教授 may be of any of its schools.
                if not any(_may_be_one(each, rival.listed) for each in (holder.listed, *posts)):
                    pairs.append((PostPair(rng.choice(posts), rival.listed, context), False))
            for other, same in ((holder, True), *((rival, False) for rival in rivals[:1])):
                theirs = [p for p in rng.choice(other.shown)[0] if _shows(p, other.listed)]
                if (
                    fitting
                    and theirs
                    and fitting[0] is not theirs[0]
                    and (same or not _may_be_one(fitting[0], theirs[0]))
                ):
                    pairs.append((PostPair(fitting[0], theirs[0]), same))
            yield from (Lesson("news", holder.key, *each) for each in pairs)


def _written() -> Iterator[Lesson]:
    """A department that both sides have says nothing, so one is often added."""
    rng, employers = random.Random(0), list(labels.employers())
    departments = [each.units[-1] for each in employers if len(each.units) > 1]
    departments = [each for each in departments if not parse((each,)).place]
    for employer, added in product(employers, (False, True)):
        for chains, same in ((employer.same, True), (employer.different, False)):
            for units in chains:
                shared = (rng.choice(departments),) * added
                if added and len(units) != len(employer.units):
                    continue
                posts = [
                    Post((*each, *shared), employer.title, "") for each in (units, employer.units)
                ]
                posts = posts[::-1] if rng.random() < 0.2 else posts
                context = "".join(posts[0].units) * (rng.random() < 0.6)
                yield Lesson("written", employer.units[0], PostPair(*posts, context), same)


def _choices(lessons: Sequence[Lesson], known: Nicknames) -> tuple[list[str], Choices]:
    rng = random.Random(0)
    # The nicknames come from the written pairs, which would be too easy with them.
    described = [
        (features(each.pair, known if each.source == "news" or rng.random() < 0.3 else {}), each)
        for each in lessons
    ]
    rows = [(row, each.same) for row, each in described if row]
    columns = np.array([[*row.values(), 1] for row, _ in rows], dtype=np.float32).T
    truth = np.array([same for _, same in rows], dtype=np.float32)
    weights = np.where(truth, 1.6, 1).astype(np.float32)
    return list(rows[0][0]), Choices(columns, truth, np.ones(len(rows), np.int64), weights)


def _sign(name: str) -> int:
    names = {name, name.removeprefix("own ").removeprefix("their ").removeprefix("both ")}
    return bool(names & {*_RAISING}) - bool(names & {*_LOWERING})


if __name__ == "__main__":
    settings = parse_settings(FILENAME, __doc__, steps=1500)
    held, known = people.Split(settings.data).for_combination, nicknames()
    lessons = [*_from_the_news(settings.data), *_written()]
    names, taught = _choices([each for each in lessons if not held(each.key)], known)
    signs = {name: _sign(name) for name in names}
    model = MLP.mean([mlp.fit(signs, taught, settings.steps, seed) for seed in range(_NETWORKS)])
    for source in ("news", "written"):
        _, tested = _choices([e for e in lessons if held(e.key) and e.source == source], known)
        logits = model.of_columns(tested.columns)
        print(
            f"{source}: AUC {roc_auc_score(tested.truth, logits):.3f}, accuracy "
            f"{np.mean((logits > 0) == tested.truth):.1%} on {len(logits):,} held out"
        )
    listed = np.array([(short, name) for short, names in known.items() for name in names])
    np.savez_compressed(settings.output, nicknames=listed, **model.arrays("same"))
    manifest.record(settings.output, {"same": model.names})
