"""A stand-in for a KB's user dictionary, so that the CRF is trained as it is used.

The corpora have few people who are called by a common word. So some clauses are repeated with
such a word for the name, which leaves only the context to tell a name from a word.
"""

import random
from collections import Counter
from collections.abc import Iterator

from mingshi.template.crf import clauses
from mingshi.template.segment import segment
from mingshi.text.fold import fold
from training.corpus import surnames
from training.peoples_daily import Example

SURNAMES = 200
# More frequent words would swamp the names that they stand in for.
WORD_COUNTS = range(2, 60)
SHARE_OF_NAMES = 0.3


def name_like_words(examples: list[Example], reserved: frozenset[str]) -> list[str]:
    """Return common words of two characters that begin with a surname."""
    initials = set(surnames(SURNAMES))
    names = set(_names(examples, "PER"))
    words = Counter(word for text, _ in examples for word, _ in segment(fold(text)))
    return [
        word
        for word, count in words.items()
        if len(word) == 2 and word[0] in initials and count in WORD_COUNTS
        if word not in reserved and word not in names
    ]


def some_names(examples: list[Example], reserved: frozenset[str]) -> list[str]:
    names = sorted({n for kind in ("PER", "LOC", "ORG") for n in _names(examples, kind)} - reserved)
    short = [name for name in names if 2 <= len(name) <= 4]
    return random.Random(0).sample(short, int(SHARE_OF_NAMES * len(short)))


def renamed(examples: list[Example], words: list[str]) -> Iterator[Example]:
    """Yield each clause that names a person, with one of the words for that name."""
    chance = random.Random(0)
    for text, spans in examples:
        for first, last in clauses(fold(text)):
            inside = [
                (s - first, e - first, kind) for s, e, kind in spans if first <= s < e <= last
            ]
            persons = [(s, e) for s, e, kind in inside if kind == "PER" and e - s in (2, 3)]
            if persons:
                start, end = chance.choice(persons)
                yield _replaced(Example(text[first:last], inside), start, end, chance.choice(words))


def _replaced(example: Example, start: int, end: int, word: str) -> Example:
    def moved(offset: int) -> int:
        return offset if offset < end else offset + len(word) - (end - start)

    spans = [(moved(first), moved(last), kind) for first, last, kind in example.spans]
    return Example(example.text[:start] + word + example.text[end:], spans)


def _names(examples: list[Example], wanted: str) -> list[str]:
    found = {text[s:e] for text, spans in examples for s, e, kind in spans if kind == wanted}
    return sorted(map(fold, found))
