"""Compare the posts of two bearers, and find an employer in a text that gives no post."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from mingshi.facts.employers import UNRELATED, PostPair, letters_of, same_employer
from mingshi.facts.english import as_written_in
from mingshi.facts.record import Post
from mingshi.facts.units import parse
from mingshi.names.firms import short_forms

# Of all the posts on the other side, this many of the likest are compared in full.
_COMPARED_IN_FULL = 16
_SEAT = re.compile("(?:政协(?:委员|常委)|人大代表|党代表|院士|会员|校友|[^立]团成员)$")
_GRADE = re.compile(
    "^(?:常务|执行|高级|代理?|名誉|荣誉|联席|第一|助理|副|党[委组]|首任|新任|特聘|资深)+(?=..)"
)


class Career(NamedTuple):
    """`text` is folded, and empty where the posts alone are to be compared."""

    posts: Sequence[Post]
    text: str


class PostMatch(NamedTuple):
    """`least` is the log-odds of the document's employer that fits least."""

    own: Post
    theirs: Post
    logit: float
    least: float


class _Employer(NamedTuple):
    """One way of writing an employer, in one text, and the posts at it by career."""

    post: Post
    text: str
    held: dict[int, list[Post]]


@lru_cache(maxsize=1024)
def as_written_by(posts: tuple[Post, ...], own: tuple[Post, ...], text: str) -> tuple[Post, ...]:
    """Put translated posts into a document's own words, as far as the English allows."""
    text = "\n".join([*("".join(post.units) + post.title for post in own), text])
    return tuple(
        post._replace(
            units=tuple(as_written_in(unit, text) for unit in post.units),
            title=post.title and as_written_in(post.title, text),
        )
        for post in posts
    )


def match_careers(
    left: Sequence[Career], right: Sequence[Career]
) -> dict[tuple[int, int], PostMatch]:
    """Return the likest posts of each two careers that both name an employer."""
    own_posts, their_posts = _distinct(left), _distinct(right)
    their_letters = [letters_of(post) for post, _, _ in their_posts]
    logits = [[UNRELATED] * len(their_posts) for _ in own_posts]
    cells, pairs = [], []
    for row, (post, text, _) in enumerate(own_posts):
        letters = letters_of(post)
        shared = [
            (len(common) / min(len(letters), len(theirs)), len(common) - len(theirs) / 100, column)
            for column, theirs in enumerate(their_letters)
            if (common := letters & theirs)
        ]
        shared = sorted((each for each in shared if each[1] > 1 or each[0] >= 0.5), reverse=True)
        columns = [column for *_, column in shared[:_COMPARED_IN_FULL]]
        for share, _, column in shared[_COMPARED_IN_FULL:]:
            logits[row][column] = UNRELATED + 10 * share**2
        if text and len(their_posts) <= 3:  # 化学学院 shares nothing with the headline's 南开大学.
            columns = list(range(len(their_posts)))
        cells += [(row, column) for column in columns]
        pairs += [PostPair(post, their_posts[at][0], text, their_posts[at][1]) for at in columns]
    for (row, column), logit in zip(cells, same_employer(pairs).tolist(), strict=True):
        logits[row][column] = logit

    return _by_career(own_posts, their_posts, logits)


def _by_career(
    own_posts: Sequence[_Employer], their_posts: Sequence[_Employer], logits: list[list[float]]
) -> dict[tuple[int, int], PostMatch]:
    best: dict[tuple[int, int], PostMatch] = {}
    for (_, _, owners), row in zip(own_posts, logits, strict=True):
        closest: dict[int, tuple[float, list[Post]]] = {}
        for (_, _, others), logit in zip(their_posts, row, strict=True):
            for other, posts in others.items():
                if other not in closest or logit > closest[other][0]:
                    closest[other] = logit, posts
        for at, held in owners.items():
            for other, (logit, posts) in closest.items():
                if logit < 0 and is_membership(held[0]):
                    continue
                known = best.get((at, other))
                least = min(
                    -UNRELATED if held[0].implied else logit, known.least if known else -UNRELATED
                )
                if known and known.logit >= logit:
                    best[at, other] = PostMatch(known.own, known.theirs, known.logit, least)
                elif len(held) == len(posts) == 1:
                    best[at, other] = PostMatch(held[0], posts[0], logit, least)
                else:
                    own, theirs = max(product(held, posts), key=_titles_alike)
                    best[at, other] = PostMatch(own, theirs, logit, least)
    return best


@lru_cache(maxsize=4096)
def is_membership(post: Post) -> bool:
    """A delegate's or an academician's seat is held beside any job, and so rules none out."""
    return bool(_SEAT.search("".join(post.units[-1:]) + post.title))


def _titles_alike(pair: tuple[Post, Post]) -> float:
    return title_likeness(pair[0].title, pair[1].title)


def _distinct(careers: Sequence[Career]) -> list[_Employer]:
    found: dict[tuple[str, bool, str], _Employer] = {}
    for at, (posts, text) in enumerate(careers):
        for post in posts:
            if post.units:
                key = parse(post.units, post.title).text, post.implied, text
                found.setdefault(key, _Employer(post, text, {})).held.setdefault(at, []).append(
                    post
                )
    return list(found.values())


@lru_cache(maxsize=1 << 14)
def title_likeness(first: str, second: str) -> float:
    """Return 1 for one title, less for a deputy or a narrower one, and 0 for another or none."""
    if not first or not second or first == second:
        return float(bool(first) and first == second)
    a, b = sorted((_GRADE.sub("", first), _GRADE.sub("", second)), key=len)
    return 0.8 if a == b else 0.6 if a in b else 0.4 if a[-2:] == b[-2:] else 0.0


def names_employer(post: Post, text: str) -> tuple[float, float]:
    """Return the share of the employer's own name that a text has, and the rarest word of it."""
    words, forms = employer_words(post.units)
    found = [weight for word, weight in words if word in text]
    if any(form in text for form in forms):
        return 1.0, max([0.8, *found])
    return sum(found) / (sum(weight for _, weight in words) + 0.01), max(found, default=0.0)


@lru_cache(maxsize=4096)
def employer_words(units: tuple[str, ...]) -> tuple[list[tuple[str, float]], list[str]]:
    chain = parse(units)
    first = next((word.unit for word in chain.words if not word.is_place), 0)
    words = [word for word in chain.words if word.unit <= first and len(word.text) > 1]
    # A firm's place of registration is seldom written.
    weighted = [(word.text, word.weight * (0.4 if word.is_place else 1)) for word in words]
    forms = [
        form for form, chance in short_forms(units[0]).items() if chance > 0.005 and len(form) > 2
    ]
    return weighted, [*forms, *[chain.units[0]] * (len(chain.units[0]) > 3)]
