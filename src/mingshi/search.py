"""Find where a document spells the names that it is asked about."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import rjieba

from mingshi.engine import Sighting
from mingshi.errors import MingshiError
from mingshi.kb import KnowledgeBase
from mingshi.names.finding.hits import AFTER_A_NAME, Hit
from mingshi.names.finding.spotters import spotters
from mingshi.recognize.finder import Finder
from mingshi.records import Document, Span
from mingshi.text.fold import fold, name_key

_LIST_MARKS = frozenset("、,，;；")
_LONGEST_PERSONAL_NAME = 3


class Search:
    """Looks for `names`, or with none for all the names of the KB."""

    def __init__(self, kb: KnowledgeBase, names: Sequence[str] = ()) -> None:
        self._listed = Finder(kb.spellings())
        self._spotters = spotters(kb.spellings(), kb.entries)
        self._groups = _groups(kb, names) if names else None
        self._unlisted = Finder(self._unlisted_spellings(kb, names))

    def sightings(self, kb: KnowledgeBase, document: Document) -> list[Sighting]:
        """A document's `about` takes the place of the usual names."""
        found: dict[str, list[Hit]] = {}
        groups, unlisted = self._groups, self._unlisted
        if document.about is not None:
            names = [document.about]
            found[kb.group_name(document.about)] = []
            groups = _groups(kb, names)
            unlisted = _shared_finder(tuple(self._unlisted_spellings(kb, names).items()))
        for hit in self._hits(document.body, unlisted):
            name = kb.group_name((unlisted if hit.listed in unlisted else self._listed)[hit.listed])
            if groups is None or name_key(name) in groups:
                found.setdefault(name, []).append(hit)
        return [_sighting(document, name, hits) for name, hits in found.items()]

    def _hits(self, text: str, unlisted: Finder) -> Iterable[Hit]:
        """Every listed name is found, asked about or not, for it may hold a shorter one."""
        finders = filter(None, (self._listed, unlisted))
        hits = [Hit(key, span, key) for finder in finders for key, span in finder.find(text)]
        folded = fold(text) if hits or self._spotters else ""
        for spotter in self._spotters:
            hits = list(spotter.find(text, folded, hits))
        return hits and _outermost(hits, folded)

    def _unlisted_spellings(self, kb: KnowledgeBase, names: Iterable[str]) -> dict[str, str]:
        known = kb.spellings()
        return {
            key: known.get(key, name)
            for name in names
            for key in kb.group_keys(name)
            if key not in self._listed
        }


def _groups(kb: KnowledgeBase, names: Iterable[str]) -> set[str]:
    groups = set()
    for name in names:
        if not (key := name_key(name)):
            raise MingshiError(f"{name!r} is not a name")
        if key not in kb.spellings() and _LIST_MARKS.intersection(name):
            raise MingshiError(f"{name!r} looks like several names: give each by itself")
        groups.add(kb.group_keys(name)[0])
    return groups


@lru_cache(maxsize=256)
def _shared_finder(spellings: tuple[tuple[str, str], ...]) -> Finder:
    return Finder(dict(spellings))


def _outermost(hits: list[Hit], folded: str) -> Iterator[Hit]:
    """Leave out a name that lies inside a longer one, as 南京 does in 南京银行."""
    around: list[Span] = []
    for hit in sorted(hits, key=lambda hit: (hit.span[0], -hit.span[1])):
        around = [span for span in around if span[1] > hit.span[0]]
        if not any(_hides(span, hit.span, folded) for span in around):
            yield hit
        if not hit.doubtful:
            around.append(hit.span)


def _hides(outer: Span, inner: Span, folded: str) -> bool:
    """A long list may have 王刚强 as well as 王刚, and 王刚强调 must not lose the second."""
    start, end = outer
    if outer == inner or inner[1] > end:
        return False
    if end - start > _LONGEST_PERSONAL_NAME:
        return True
    if inner[0] > start:
        return not (start and rjieba.has_word(folded[start - 1 : start + 1]))
    next_word = folded[end - 1 : end + 1]
    return not (next_word[0] in AFTER_A_NAME or (next_word[1:] and rjieba.has_word(next_word)))


def _sighting(document: Document, name: str, hits: list[Hit]) -> Sighting:
    """Of hits that overlap, keep the one that starts first."""
    spans: list[Span] = []
    keys = []
    for hit in hits:
        if not spans or hit.span[0] >= spans[-1][1]:
            spans.append(hit.span)
            keys.append(hit.key)
    return Sighting(document, name, tuple(spans), tuple(keys))
