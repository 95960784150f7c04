"""Group documents by bearer: by their likeness, along careers, and then by the name's rarity."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mingshi.default.clues import Clues
from mingshi.default.features.posts import matches, other_employer, same_post
from mingshi.default.linking.collective import Collective
from mingshi.facts.careers import names_employer
from mingshi.facts.record import Post, Record
from mingshi.facts.summary import is_held_by_many, lifetime
from mingshi.facts.units import parse
from mingshi.names.recurrence import RARE
from mingshi.networks.mlp import Floats, sigmoid
from mingshi.text.places import kinship

Groups = list[list[int]]
Marks = NDArray[np.bool_]

# Documents on a common name need this probability to be joined, and those on a rare name none.
_SAME_FROM, _COMMON = 0.4, 500
_WELL_KNOWN_FROM, _MOST_HOMES = 6, 10
_SAME_POST_FROM, _ONE_CAREER_FROM = 0.8, 0.2
# Two headteachers in two provinces read alike, and are seldom one person. This is in log-odds.
_ELSEWHERE, _OF_ANOTHER_TIME = 1.0, 4.0
# Colleagues of one field read alike too, and to join two people is worse than to split one.
_OTHER_EMPLOYER = 1.0
# Regrouping is too sure of itself, so the pair's own words keep this share of the say.
_OWN_SHARE = 0.5
# Both hold for a name with this many bearers. With fewer, a change of post is likelier.
_WARY_BETWEEN = 1000, 3000
_NAMED_FROM, _TELLING_WORD, _MOST_EMPLOYERS = 0.75, 0.6, 20
_NEVER = 1e9


class Pairs(NamedTuple):
    """Some documents' records and, for each two, the log-odds of one bearer and what facts say."""

    records: Sequence[Record]
    logits: Floats
    apart: Marks
    hold_one_post: Marks

    @staticmethod
    def among(collective: Collective, chosen: Sequence[int], bearers: float) -> "Pairs":
        pairing, cells = collective.comparison.document_pairs, np.ix_(chosen, chosen)
        found = pairing.once(matches)
        is_a_seat = (found.logits > 0) & found.by_post(is_held_by_many)[found.own]
        shared = same_post(pairing) * ~is_a_seat
        shared, logits = shared[cells], collective.pair_among(chosen)
        if not collective.alone:
            differ = other_employer(pairing)[cells]
            doubt = _OWN_SHARE * (logits - collective.own_pair[cells])
            doubt += _OTHER_EMPLOYER * np.minimum(differ, differ.T)
            logits = logits - _between(bearers, *_WARY_BETWEEN) * doubt
        clues = [collective.documents.clues[at] for at in chosen]
        one_post = (np.minimum(shared, shared.T) > _SAME_POST_FROM) | _tell_of_one_post(clues)
        records = [each.record for each in clues]
        return Pairs(
            records, logits, collective.kept_apart(chosen), one_post & (not collective.alone)
        )


def _tell_of_one_post(clues: Sequence[Clues]) -> Marks:
    """One gives a post in full, and the other its title, with the employer further off."""
    holders: dict[str, dict[tuple[str, ...], tuple[Post, list[int]]]] = defaultdict(dict)
    for at, each in enumerate(clues):
        for post in each.record.posts:
            if (
                post.units
                and len(post.title) > 1
                and not post.implied
                and not is_held_by_many(post)
            ):
                holders[post.title].setdefault(post.units, (post, []))[1].append(at)
    marks = np.zeros((len(clues),) * 2, dtype=bool)
    for at, each in enumerate(clues):
        for title in {post.title for post in each.record.posts} & holders.keys():
            for post, others in islice(holders[title].values(), _MOST_EMPLOYERS):
                share, rarest = names_employer(post, each.surroundings)
                if share > _NAMED_FROM and rarest > _TELLING_WORD:
                    marks[at, others] = marks[others, at] = True
    return marks


def clusters(pairs: Pairs, keys: Mapping[int, str], bearers: float) -> Groups:
    """Equal `keys` end up together, and different ones never.

    Nor do documents that a fact keeps apart, through any others.
    """
    records, logits, kept_apart, holds_one_post = pairs
    places = list(map(_places_of_work, records))
    born, seen = np.array([lifetime([record]) for record in records]).T
    doubts = _ELSEWHERE * (_elsewhere(places) & ~holds_one_post)
    doubts += _OF_ANOTHER_TIME * ((seen[:, None] < born) | (born[:, None] > seen))
    chances = sigmoid(logits - doubts).round(4)

    distances = 1.001 - chances.astype(np.float64)
    distances[kept_apart] = _NEVER / 1e3
    ruled, written = list(keys), np.array(list(keys.values()))
    distances[np.ix_(ruled, ruled)] = _NEVER * (written[:, None] != written)
    groups = _average_link(distances)
    if len(groups) == 1:
        return groups
    apart = distances > 2
    groups = _along_careers(groups, holds_one_post, chances, apart, places)
    return _by_rarity(groups, chances, apart, records, bearers)


def _places_of_work(record: Record) -> frozenset[str]:
    posts = (post for post in record.posts if post.units and not post.implied)
    return frozenset(code for post in posts for code in parse(post.units).place)


def _are_far(own: frozenset[str], theirs: frozenset[str]) -> bool:
    levels, part = kinship(tuple(own), tuple(theirs)) if own and theirs else (0, False)
    return part and levels < 2


def _elsewhere(places: Sequence[frozenset[str]]) -> Marks:
    numbers = {each: number for number, each in enumerate(dict.fromkeys(places))}
    table = np.array([[_are_far(own, theirs) for theirs in numbers] for own in numbers])
    rows = [numbers[each] for each in places]
    return table[np.ix_(rows, rows)]


def _average_link(distances: NDArray[np.float64]) -> Groups:
    """Join the closest two until none are close. SciPy's takes longer to import than this runs."""
    between, members = distances.copy(), [[at] for at in range(len(distances))]
    np.fill_diagonal(between, np.inf)
    while True:
        first, second = sorted(divmod(int(between.argmin()), len(between)))
        if between[first, second] > 1 - _SAME_FROM:
            return [sorted(group) for group in members if group]
        own, theirs = len(members[first]), len(members[second])
        mean = (own * between[first] + theirs * between[second]) / (own + theirs)
        between[first] = between[:, first] = mean
        between[second] = between[:, second] = np.inf
        members[first], members[second] = members[first] + members[second], []


def _along_careers(
    groups: Groups,
    holds_one_post: Marks,
    chances: Floats,
    apart: Marks,
    places: Sequence[frozenset[str]],
) -> Groups:
    """Join clusters that share a post. A document with the old and the new one joins both."""
    home = np.empty(len(chances), dtype=np.int64)
    for number, group in enumerate(groups):
        home[group] = number
    cells = np.argwhere(holds_one_post & (home[:, None] < home)).tolist()
    refused = set()
    for first, second in sorted(cells, key=lambda cell: -chances[*cell]):
        if (pair := (home[first], home[second])) in refused or home[first] == home[second]:
            continue
        sides = [np.flatnonzero(home == number).tolist() for number in pair]
        own, theirs = (frozenset[str]().union(*(places[at] for at in side)) for side in sides)
        # Every city has a 市教育局.
        is_vague = not (places[first] and places[second])
        # One misread post must not join two people who each have several documents.
        bar = _ONE_CAREER_FROM * (1 - 0.8 / min(map(len, sides)))
        is_unlike = chances[np.ix_(*sides)].mean() < bar
        if is_unlike or apart[np.ix_(*sides)].any() or (is_vague and _are_far(own, theirs)):
            refused.add(pair)
        else:
            home[sides[1]] = home[first]
    return [np.flatnonzero(home == number).tolist() for number in dict.fromkeys(home.tolist())]


def _by_rarity(
    groups: Groups, chances: Floats, apart: Marks, records: Sequence[Record], bearers: float
) -> Groups:
    """Each cluster may join a larger one, so that one odd document splits nobody in two.

    That takes less likeness the rarer the name is. For a cluster with no post of its own it takes
    less the larger the other is, too: a bare name mostly means its best-known bearer.
    """
    kept: Groups = []
    for group in sorted(groups, key=len, reverse=True):
        likeness, barred = chances[group].mean(0), np.asarray(apart[group].any(0))
        born, seen = lifetime([records[at] for at in group])
        is_bare = not any(records[at].posts for at in group)
        open_ = (
            home
            for home in kept[:_MOST_HOMES]
            if likeness[home].mean()
            >= _bar(bearers / max(is_bare * len(home) / _WELL_KNOWN_FROM, 1) ** 2)
            and not barred[home].any()
        )
        for home in sorted(open_, key=lambda each: -likeness[each].sum()):
            their_birth, they_were_seen = lifetime([records[at] for at in home])
            if seen >= their_birth and they_were_seen >= born:
                home += group
                break
        else:
            kept.append(list(group))
    return list(map(sorted, kept))


def _bar(bearers: float) -> float:
    return _SAME_FROM * _between(bearers, RARE, _COMMON)


def _between(bearers: float, few: float, many: float) -> float:
    """Return 0 up to `few`, and 1 from `many` on."""
    return min(max(math.log(bearers / few) / math.log(many / few), 0), 1)
