import pytest

from mingshi import Document, Entry, KnowledgeBase
from mingshi.names.spellings import spelling_of
from mingshi.search import Search


def sight(text, entries, **options):
    rows = [each if isinstance(each, dict) else {"name": each} for each in entries]
    kb = KnowledgeBase(Entry(str(at), **row) for at, row in enumerate(rows))
    return kb, Search(kb).sightings(kb, Document(text, **options))


@pytest.fixture
def found():
    """Return a function that gives, for each name sighted in a text, what the text has there."""

    def search(text, *entries, **options):
        _, sightings = sight(text, entries, **options)
        return {each.name: [text[start:end] for start, end in each.spans] for each in sightings}

    return search


@pytest.fixture
def spelled():
    """Return a function that gives the most telling spelling of one entry in a text."""

    def search(text, entry):
        kb, (sighting,) = sight(text, [entry])
        return min(spelling_of(kb.entries[0], key) for key in sighting.keys)

    return search
