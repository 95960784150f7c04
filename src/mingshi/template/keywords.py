"""Section 2, Algorithm 1: give entries keywords until they cover 75% of the documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import fsum, hypot, log

from mingshi.template.model import KEY, UNFIT, Model

COVERAGE = 0.75
MOST_KEYWORDS = 3
# In judging which entry a document resembles, a word this far from the name counts half.
_HALF_DISTANCE = 50


@dataclass
class _Search:
    """One entry's search for keywords. Documents are known by their numbers."""

    model: Model
    alike: set[int]  # The documents that resemble this entry more than any other.
    options: dict[str, set[int]]  # The words left to choose, and the documents that have them.
    keywords: list[str] = field(default_factory=list)
    covered: set[int] = field(default_factory=set)

    def can_choose(self) -> bool:
        return bool(self.options) and len(self.keywords) < MOST_KEYWORDS

    def choose_one(self) -> None:
        """Take the highest priority, then the word that adds most alike documents over others."""

        def rank(word: str) -> tuple[int, int, str]:
            added = self.options[word] - self.covered
            return (
                self.model[word].priority,
                len(added - self.alike) - len(added & self.alike),
                word,
            )

        self.keywords.append(min(self.options, key=rank))
        self.covered |= self.options[self.keywords[-1]]
        self.options = {word: found for word, found in self.options.items() if found - self.covered}


def extract_keywords(entries: Sequence[Model], documents: Sequence[Model]) -> list[list[str]]:
    """Return each entry's keywords, in the order chosen."""
    searches = _searches(entries, documents)
    for search in filter(_Search.can_choose, searches):
        search.choose_one()
    while sum(len(search.covered) for search in searches) < COVERAGE * len(documents):
        waiting = list(filter(_Search.can_choose, searches))
        if not waiting:
            break
        min(waiting, key=lambda search: len(search.covered)).choose_one()
    return [search.keywords for search in searches]


def with_keywords(entries: Sequence[Model], documents: Sequence[Model]) -> list[Model]:
    """Return the entries' models with their keywords raised to level K."""
    return [
        model | {word: model[word]._replace(level=KEY) for word in keywords}
        for model, keywords in zip(entries, extract_keywords(entries, documents), strict=True)
    ]


def _searches(entries: Sequence[Model], documents: Sequence[Model]) -> list[_Search]:
    """A word discriminates if one entry alone has it, and most documents with it are alike."""
    if not entries:
        return []
    owners = Counter(word for entry in entries for word in entry)
    found: dict[str, set[int]] = {word: set() for word in owners}
    for number, document in enumerate(documents):
        for word in document.keys() & found.keys():
            found[word].add(number)
    texts = len(entries) + len(documents) + 1
    rarity = {word: log(texts / (owners[word] + len(found[word]))) for word in owners}
    searches = []
    for entry, alike in zip(entries, _alike(entries, documents, rarity), strict=True):
        options = {
            word: found[word]
            for word, term in entry.items()
            if term.priority != UNFIT and owners[word] == 1
            if 2 * len(found[word] & alike) > len(found[word])
        }
        searches.append(_Search(entry, alike, options))
    return searches


def _alike(
    entries: Sequence[Model], documents: Sequence[Model], rarity: dict[str, float]
) -> list[set[int]]:
    """Deal each document to the entry with which it shares the most rare words near the name."""
    norms = [hypot(*(rarity[word] for word in entry)) or 1.0 for entry in entries]
    alike: list[set[int]] = [set() for _ in entries]
    for number, document in enumerate(documents):
        shares = [
            fsum(
                rarity[word] ** 2 / (_HALF_DISTANCE + document[word].distance)
                for word in document.keys() & entry.keys()
            )
            / norm
            for entry, norm in zip(entries, norms, strict=True)
        ]
        alike[shares.index(max(shares))].add(number)
    return alike
