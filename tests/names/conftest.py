import pytest

from mingshi import Document, Entry, KnowledgeBase
from mingshi.search import Search


@pytest.fixture
def found():
    """Return a function that gives, for each name sighted in a text, what the text has there."""

    def search(text, *entries, **options):
        rows = [each if isinstance(each, dict) else {"name": each} for each in entries]
        kb = KnowledgeBase(Entry(str(at), **row) for at, row in enumerate(rows))
        sightings = Search(kb).sightings(kb, Document(text, **options))
        return {each.name: [text[start:end] for start, end in each.spans] for each in sightings}

    return search
