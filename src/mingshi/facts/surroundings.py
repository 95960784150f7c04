"""What the text around a mention has of each entry's posts, whether or not they are the bearer's.

A name may have hundreds of entries, so each text is scanned once for all their words.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import Any, Generic, TypeVar

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation
from numpy.typing import NDArray

from mingshi.facts.alignment import place_in, places_in_text
from mingshi.facts.careers import Career, employer_words, names_employer, title_likeness
from mingshi.facts.record import Post
from mingshi.facts.units import parse
from mingshi.networks.mlp import Floats
from mingshi.text.lexicon import surname_rarity

T = TypeVar("T", bound=Hashable)
MEASURES = ("share", "rarest word", "place", "other places", "title", "held by another")
_LAST_EMPLOYERS, _LAST_PLACES, _LAST_TITLES = 6, 2, 4
_COMMON_SURNAME_BELOW = 7.0
_NOWHERE = ("--",)


class _Groups(Generic[T]):
    """Lists of items, which may recur. A table has a row for each of the `distinct` ones."""

    def __init__(self, groups: Iterable[Iterable[T]]) -> None:
        self.distinct: dict[T, int] = {}
        # Each group ends with the row -1, so that none is empty.
        rows = [
            [*(self.distinct.setdefault(item, len(self.distinct)) for item in group), -1]
            for group in groups
        ]
        self._rows = [row for group in rows for row in group]
        self._starts = np.fromiter(accumulate(map(len, rows), initial=0), np.intp)[:-1]

    def table(self, columns: int, dtype: Any = float) -> NDArray[Any]:
        """Its last row is to stay 0."""
        return np.zeros((len(self.distinct) + 1, columns), dtype)

    def greatest(self, table: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(table.take(self._rows, 0), self._starts)


def in_surroundings(documents: Sequence[Career], entries: Sequence[Sequence[Post]]) -> Floats:
    """Return each of the `MEASURES`, by document and entry.

    A pair of measures is held as a complex number: the greatest is that of the first, and then
    of the second.
    """
    texts = [document.text for document in documents]
    last = [
        [*{p.units: p for p in posts if p.units}.values()][-_LAST_EMPLOYERS:] for posts in entries
    ]
    named, placed = _employers_named(last, texts), _places_named(last, texts)
    alike = _titles_alike(entries, documents)
    taken = _titles_taken(entries, texts) * (alike < 0.5)
    measures = [named.real, named.imag, placed.real, placed.imag, alike, taken]
    return np.array(measures, dtype=np.float32).transpose(0, 2, 1)


def _found(strings: _Groups[str], texts: Sequence[str]) -> NDArray[np.bool_]:
    automaton = AhoCorasick(strings.distinct, implementation=Implementation.NoncontiguousNFA)
    found = strings.table(len(texts), bool)
    for column, text in enumerate(texts):
        for row, _, _ in automaton.find_matches_as_indexes(text, overlapping=True):
            found[row, column] = True
    return found


def _employers_named(entries: Iterable[list[Post]], texts: Sequence[str]) -> Floats:
    employers = _Groups(entries)
    posts, named = list(employers.distinct), employers.table(len(texts), complex)
    written = (employer_words(post.units) for post in posts)
    strings = _Groups([*(word for word, _ in words), *forms] for words, forms in written)
    for row, column in np.argwhere(strings.greatest(_found(strings, texts))).tolist():
        named[row, column] = complex(*names_employer(posts[row], texts[column]))
    return employers.greatest(named)


def _places_named(entries: Iterable[list[Post]], texts: Sequence[str]) -> Floats:
    """Return how closely a text names a place of work, and how much it names only others."""
    places = _Groups(
        [place for post in employers if (place := parse(post.units).place)][-_LAST_PLACES:]
        for employers in entries
    )
    by_province: dict[str, set[tuple[str, ...]]] = {}
    for place in places.distinct:
        for code in place:
            by_province.setdefault(code[:2], set()).add(place)
    named = places.table(len(texts), complex)
    for column, text in enumerate(texts if places.distinct else ()):
        # All the places in provinces that the text leaves out fare alike.
        named[:-1, column] = complex(*place_in(_NOWHERE, text))
        provinces = {code[:2] for codes in places_in_text(text) for code in codes}
        for place in set().union(*(by_province.get(each, ()) for each in provinces)):
            named[places.distinct[place], column] = complex(*place_in(place, text))
    return places.greatest(named)


def _titles_alike(entries: Iterable[Sequence[Post]], documents: Iterable[Career]) -> Floats:
    theirs = _Groups([post.title for post in posts if post.title] for posts in entries)
    own = _Groups([post.title for post in posts if post.title] for posts, _ in documents)
    alike = own.table(len(theirs.distinct) + 1)
    endings = [(title, title[-2:], column) for title, column in theirs.distinct.items()]
    for title, row in own.distinct.items():
        ending = title[-2:]
        for other, its_ending, column in endings:
            if ending in other or its_ending in title:
                alike[row, column] = title_likeness(title, other)
    return theirs.greatest(own.greatest(alike).T)


def _titles_taken(entries: Iterable[Sequence[Post]], texts: Sequence[str]) -> Floats:
    titles = _Groups(
        [post.title.removeprefix("副") for post in posts[-_LAST_TITLES:] if len(post.title) > 1]
        for posts in entries
    )
    written, taken = list(titles.distinct), titles.table(len(texts))
    for row, column in np.argwhere(_found(titles, texts)).tolist():
        taken[row, column] = _held_by_another(written[row], texts[column])
    return titles.greatest(taken)


def _held_by_another(title: str, text: str) -> float:
    """Return 1 where the text has the title before a surname, and less where it merely has it."""
    after = (piece.lstrip("是为:")[:1] for piece in text.split(title)[1:])
    named = (surname_rarity(char) < _COMMON_SURNAME_BELOW for char in after)
    return max((1 if each else 0.6 for each in named), default=0)
