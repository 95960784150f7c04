"""Section 2, Algorithm 1: give entries keywords until they cover 75% of the documents."""

from collections import Counter
from collections.abc import Sequence

from mingshi.template.model import KEY, UNFIT, Model

COVERAGE = 0.75
MOST_KEYWORDS = 3


def extract_keywords(entries: Sequence[Model], documents: Sequence[Model]) -> list[list[str]]:
    """Return each entry's keywords, in the order chosen."""
    if not entries:
        return []
    goal = COVERAGE * len(documents)
    options = _options(entries, documents)
    keywords: list[list[str]] = [[] for _ in entries]
    covered: list[set[int]] = [set() for _ in entries]

    def choose_one(entry: int) -> None:
        """Take the highest priority, then the word that brings it nearest to an even share."""
        gains = {word: found | covered[entry] for word, found in options[entry].items()}
        word = min(
            gains,
            key=lambda word: (
                entries[entry][word].priority,
                abs(len(gains[word]) - goal / len(entries)),
                entries[entry][word].start,
                word,
            ),
        )
        keywords[entry].append(word)
        covered[entry] = gains[word]
        options[entry] = {
            word: found for word, found in options[entry].items() if not found <= covered[entry]
        }

    def unfinished() -> list[int]:
        return [e for e in range(len(entries)) if options[e] and len(keywords[e]) < MOST_KEYWORDS]

    for entry in unfinished():
        choose_one(entry)
    while sum(map(len, covered)) < goal and (waiting := unfinished()):
        choose_one(min(waiting, key=lambda entry: len(covered[entry])))
    return keywords


def with_keywords(entries: Sequence[Model], documents: Sequence[Model]) -> list[Model]:
    """Return the entries' models with their keywords raised to level K."""
    return [
        model | {word: model[word]._replace(level=KEY) for word in keywords}
        for model, keywords in zip(entries, extract_keywords(entries, documents), strict=True)
    ]


def _options(entries: Sequence[Model], documents: Sequence[Model]) -> list[dict[str, set[int]]]:
    """Return the words that each entry alone has, with the documents in which they occur."""
    owners = Counter(word for entry in entries for word in entry)
    found: dict[str, set[int]] = {}
    for number, document in enumerate(documents):
        for word in document.keys() & owners.keys():
            found.setdefault(word, set()).add(number)
    return [
        {
            word: found[word]
            for word, term in entry.items()
            if term.priority != UNFIT and owners[word] == 1 and word in found
        }
        for entry in entries
    ]
