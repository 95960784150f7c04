"""Documents in all their versions, and the profiles that the linker made of them."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from sqlite3 import Connection
from typing import NamedTuple

from mingshi.errors import MingshiWarning
from mingshi.facts.dates import read_date
from mingshi.linker import Linker
from mingshi.parallel.pieces import stream
from mingshi.parallel.workers import Workers
from mingshi.people.identity import ties
from mingshi.recognize.finder import Finder
from mingshi.records import Document, Span, content_id
from mingshi.store.codec import as_spans, dump, dump_record, load_document
from mingshi.store.reprints import find_story
from mingshi.text.fold import name_key

_SUFFIX_LENGTH = 8


class Intake(NamedTuple):
    """Keys of documents: all that were given, the new or altered, and those that lost their id."""

    given: set[int]
    fresh: set[int]
    renamed: set[int]


def put_documents(db: Connection, documents: Iterable[Document]) -> Intake:
    intake = Intake(set(), set(), set())
    for document in documents:
        version = content_id(document.id, document.body)
        data = dump_record(document, columns=dict(document.columns))
        # With no id it may be another site's copy, and the record must cite what was decided.
        unnamed = document.id == content_id(document.body)
        intake.renamed.update(
            key
            for (key,) in db.execute(
                "UPDATE documents SET id = id || '@' || substr(version, 1, ?)"
                " WHERE id = ? AND version != ? RETURNING key",
                (_SUFFIX_LENGTH, document.id, version),
            )
        )
        written = db.execute(
            "INSERT INTO documents (id, given_id, version, data) VALUES (:id, :id, :version, :data)"
            " ON CONFLICT (version) DO UPDATE SET id = :id, data = :data"
            " WHERE id != :id OR data != :data"
            " AND NOT (:unnamed AND EXISTS (SELECT 1 FROM decisions WHERE doc = documents.key))",
            {"id": document.id, "version": version, "data": data, "unnamed": unnamed},
        ).rowcount
        (key,) = db.execute("SELECT key FROM documents WHERE version = ?", (version,)).fetchone()
        intake.given.add(key)
        if written:
            intake.fresh.add(key)
    if intake.renamed:
        warnings.warn(
            f"document ids that came again with other text: {len(intake.renamed)}; the old "
            f"versions are kept under ids such as {get_document(db, min(intake.renamed)).id!r}",
            MingshiWarning,
            stacklevel=2,
        )
    return intake


def get_document(db: Connection, key: int) -> Document:
    row = db.execute("SELECT id, data FROM documents WHERE key = ?", (key,)).fetchone()
    return load_document(*row)


def mentions_in(db: Connection, doc: int, key: str) -> tuple[Span, ...]:
    query = "SELECT data FROM profiles WHERE doc = ? AND name_key = ?"
    return next((as_spans(json.loads(data)[1]) for (data,) in db.execute(query, (doc, key))), ())


def spelled(document: Document, mentions: Iterable[Span]) -> set[str]:
    """Return the keys of what the mentions spell."""
    return {name_key(document.body[start:end]) for start, end in mentions}


def sortable_day(date: object) -> str:
    """Return 2024年5月1日 or 1 May 2024 as 20240501, and nothing for what is no date."""
    days = read_date(str(date))
    return f"{days[0]:08d}" if days else ""


def documents_spelling(db: Connection, spellings: Mapping[str, str]) -> Iterator[int]:
    """Yield the keys of the documents that hold any of these spellings, given by their keys."""
    if spellings:
        finder = Finder(spellings)
        yield from documents_where(db, lambda document: any(finder.find(document.body)))


def documents_where(db: Connection, holds: Callable[[Document], bool]) -> Iterator[int]:
    for key, doc_id, data in db.execute("SELECT key, id, data FROM documents"):
        if holds(load_document(doc_id, data)):
            yield key


def names_in(db: Connection, keys: Iterable[int]) -> set[str]:
    query = "SELECT name_key FROM profiles WHERE doc = ?"
    return {name for key in keys for (name,) in db.execute(query, (key,))}


def describe(db: Connection, linker: Linker, keys: set[int], workers: Workers) -> set[str]:
    """Replace the documents' profiles, and return the keys of the names that they had or have."""
    touched = names_in(db, keys)
    db.executemany("DELETE FROM profiles WHERE doc = ?", ((key,) for key in keys))
    documents = (get_document(db, key) for key in sorted(keys))
    profiles = stream(linker.without_entries().describe, documents, workers)
    for doc_id, its_profiles in groupby(profiles, lambda profile: profile.doc):
        (key,) = db.execute("SELECT key FROM documents WHERE id = ?", (doc_id,)).fetchone()
        document = get_document(db, key)
        own = list(its_profiles)
        if linker.discovers:
            tied = ties(document, {profile.name: profile.mentions for profile in own})
            db.executemany("INSERT OR IGNORE INTO ties VALUES (?, ?)", tied)
        for profile in own:
            name = name_key(profile.name)
            spellings = sorted(spelled(document, profile.mentions))
            story, wording, printing = find_story(db, key, document, name, spellings)
            data = [profile.name, profile.mentions, profile.context, profile.columns, spellings]
            clues = linker.engine.encode(profile.clues)
            db.execute(
                "INSERT INTO profiles VALUES (?, ?, ?, ?, ?, ?, ?)",
                (key, name, story, wording, dump(data), clues, printing),
            )
            touched.add(name)
    return touched
