"""Compare the posts of two bearers, and find an employer in a text that gives no post."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, product
from typing import Any, NamedTuple

import numpy as np

from mingshi.facts.employers import UNRELATED, PostPair, letters_of, same_employer
from mingshi.facts.english import as_written_in
from mingshi.facts.record import Post
from mingshi.facts.units import parse
from mingshi.names.firms import short_forms
from mingshi.networks.mlp import Floats
from mingshi.text.batch import Indexes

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


class PostMatches:
    """A `PostMatch` for each two careers, in tables. Where there is none, each table has 0.

    `own` and `theirs` number the `posts`.
    """

    def __init__(self, shape: tuple[int, int]) -> None:
        self.posts = [Post((), "", "")]
        self.own, self.theirs = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        self.logits, self.least = np.zeros(shape), np.zeros(shape)

    def get(self, cell: tuple[int, int]) -> PostMatch | None:
        if not self.own[cell]:
            return None
        own, theirs = self.posts[self.own[cell]], self.posts[self.theirs[cell]]
        return PostMatch(own, theirs, self.logits.item(cell), self.least.item(cell))

    def put(self, cell: tuple[int, int], match: PostMatch) -> None:
        self.own[cell], self.theirs[cell] = len(self.posts), len(self.posts) + 1
        self.posts += match.own, match.theirs
        self.logits[cell], self.least[cell] = match.logit, match.least

    def by_post(self, measure: Callable[[Post], Any]) -> Floats:
        """Return a measure of each post, to be indexed by `own` or `theirs`."""
        return np.array(list(map(measure, self.posts)))

    def titles_alike(self) -> Floats:
        titles: dict[str, int] = {}
        numbers = self.by_post(lambda post: titles.setdefault(post.title, len(titles)))
        pairs, written = numbers[self.own] * len(titles) + numbers[self.theirs], list(titles)
        distinct = sorted(set(pairs.ravel().tolist()))
        each = (divmod(pair, len(titles)) for pair in distinct)
        alike = np.array([title_likeness(written[a], written[b]) for a, b in each])
        return np.asarray(alike.take(np.searchsorted(distinct, pairs)))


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


def match_careers(left: Sequence[Career], right: Sequence[Career]) -> PostMatches:
    """Return the likest posts of each two careers that both name an employer."""
    own_posts, their_posts = _distinct(left), _distinct(right)
    matches = PostMatches((len(left), len(right)))
    if own_posts and their_posts:
        logits = _employer_logits(own_posts, their_posts)
        _choose_posts(matches, _Jobs(own_posts), _Jobs(their_posts), logits)
    return matches


def _employer_logits(own_posts: Sequence[_Employer], their_posts: Sequence[_Employer]) -> Floats:
    their_letters = [letters_of(post) for post, _, _ in their_posts]
    logits = np.full((len(own_posts), len(their_posts)), UNRELATED)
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
            logits[row, column] = UNRELATED + 10 * share**2
        if text and len(their_posts) <= 3:  # 化学学院 shares nothing with the headline's 南开大学.
            columns = list(range(len(their_posts)))
        cells += [row * len(their_posts) + column for column in columns]
        pairs += [PostPair(post, their_posts[at][0], text, their_posts[at][1]) for at in columns]
    if cells:
        logits.put(cells, same_employer(pairs))
    return logits


class _Jobs:
    """Each career's posts at each of its employers, in order of career."""

    def __init__(self, employers: Sequence[_Employer]) -> None:
        jobs = sorted(
            (career, at, posts)
            for at, employer in enumerate(employers)
            for career, posts in employer.held.items()
        )
        careers, employer, self.posts = zip(*jobs, strict=True)
        self.employer, self.sizes = np.array(employer), np.array(list(map(len, self.posts)))
        starts = {career: at for at, career in reversed([*enumerate(careers)])}
        self.careers, self.starts = np.array(sorted(starts.items())).T

    def best(self, table: Floats) -> tuple[Floats, Indexes]:
        """Given a row for each job, return each career's greatest, and the first job with it."""
        # Complex numbers are ordered by their real part first.
        best = np.maximum.reduceat(table - 1j * np.arange(len(table))[:, None], self.starts)
        return best.real, -best.imag.astype(np.int64)


def _choose_posts(matches: PostMatches, own: _Jobs, theirs: _Jobs, logits: Floats) -> None:
    """Fill in each two careers' likest employers and, of the posts there, the likest titles."""
    closest, their_jobs = (each.T[own.employer] for each in theirs.best(logits.T[theirs.employer]))
    is_seat, is_implied = np.array([[is_membership(p), p.implied] for p, *_ in own.posts]).T
    is_left_out = is_seat[:, None] & (closest < 0)
    best, own_jobs = own.best(np.where(is_left_out, -np.inf, closest))
    counted = np.where(is_left_out | is_implied[:, None], -UNRELATED, closest)
    least = np.minimum.reduceat(np.minimum(counted, -UNRELATED), own.starts)
    found = rows, columns = np.isfinite(best).nonzero()
    jobs, other_jobs = own_jobs[found], their_jobs[own_jobs[found], columns]

    held = [*own.posts, *theirs.posts]
    firsts = np.array([*accumulate(map(len, held), initial=len(matches.posts))])
    matches.posts += (post for posts in held for post in posts)
    chosen = np.array([firsts[jobs], firsts[len(own.posts) + other_jobs]])
    several = (own.sizes[jobs] * theirs.sizes[other_jobs] > 1).nonzero()[0]
    if len(several):
        each = zip(jobs[several].tolist(), other_jobs[several].tolist(), strict=True)
        chosen[:, several] += np.transpose(
            [_likest(own.posts[a], theirs.posts[b]) for a, b in each]
        )
    cells = own.careers[rows], theirs.careers[columns]
    matches.own[cells], matches.theirs[cells] = chosen
    matches.logits[cells], matches.least[cells] = best[found], least[found]


@lru_cache(maxsize=4096)
def is_membership(post: Post) -> bool:
    """A delegate's or an academician's seat is held beside any job, and so rules none out."""
    return bool(_SEAT.search("".join(post.units[-1:]) + post.title))


def _likest(own: Sequence[Post], theirs: Sequence[Post]) -> tuple[int, int]:
    alike = [title_likeness(a.title, b.title) for a, b in product(own, theirs)]
    return divmod(alike.index(max(alike)), len(theirs))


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
