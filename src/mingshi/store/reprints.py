"""Recognise one article under another heading, source line or script."""

import re
from sqlite3 import Connection

from mingshi.records import Document, content_id
from mingshi.store.codec import load_document
from mingshi.text.fold import fold, name_key

_SENTENCE_END = re.compile(r"[。!?\n]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SHORT_TEXT = 60
_SHINGLE = 5
_MIN_SHARED = 0.8
_WORDING_LENGTH = 20
# Bounds the work where many different articles share a by-line.
_MAX_COMPARED = 10


def find_story(db: Connection, key: int, document: Document, name: str) -> tuple[int, str]:
    """Return the key of the article's first printing, and the wording to find this one by."""
    name = name_key(name)
    sentences = _sentences(document)
    said = _said_of(name, sentences)
    wording = content_id(said[0][said[0].find(name) :][:_WORDING_LENGTH] if said else "")
    stories = db.execute(
        "SELECT DISTINCT story FROM profiles WHERE name_key = ? AND wording = ?"
        " ORDER BY story DESC LIMIT ?",
        (name, wording, _MAX_COMPARED),
    ).fetchall()
    for (story,) in stories:
        row = db.execute("SELECT id, data FROM documents WHERE key = ?", (story,)).fetchone()
        same = _same_article(name, sentences, _sentences(load_document(*row)))
        if same and not _has_other_version(db, key, name, story):
            return story, wording
    return key, wording


def _sentences(document: Document) -> list[str]:
    """Reprints get new titles, but beside a short text the title may be what tells the person."""
    text = document.text if len(document.text) > _SHORT_TEXT else document.body
    return [_NOT_A_LETTER.sub("", each) for each in _SENTENCE_END.split(fold(text))]


def _said_of(name: str, sentences: list[str]) -> list[str]:
    """Return the sentences that spell the name, or all where only an alias or the title does."""
    return [each for each in sentences if name in each] or list(filter(None, sentences))


def _same_article(name: str, first: list[str], second: list[str]) -> bool:
    """Most of the text is shared, and the longer says of the name all that the shorter does."""
    shorter, longer = sorted((first, second), key=lambda sentences: sum(map(len, sentences)))
    short_text, long_text = "".join(shorter), "".join(longer)
    if short_text == long_text:
        return True
    if short_text.count(name) != long_text.count(name):
        return False
    if not all(sentence in long_text for sentence in _said_of(name, shorter)):
        return False
    shingles = _shingles(long_text)
    return len(shingles & _shingles(short_text)) > _MIN_SHARED * len(shingles)


def _shingles(text: str) -> set[str]:
    return {text[start : start + _SHINGLE] for start in range(len(text) - _SHINGLE + 1)}


def _has_other_version(db: Connection, key: int, name: str, story: int) -> bool:
    """A corrected article is no reprint: the correction may be what tells the person."""
    row = db.execute(
        "SELECT 1 FROM documents CROSS JOIN profiles ON doc = documents.key"
        " WHERE name_key = ? AND story = ?"
        " AND given_id = (SELECT given_id FROM documents WHERE key = ?)",
        (name, story, key),
    ).fetchone()
    return row is not None
