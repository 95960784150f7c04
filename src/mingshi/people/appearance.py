"""One person in one document: the row, and what the text says of them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from mingshi.default.clues import Clues
from mingshi.default.table import TYPES
from mingshi.engine import Profile
from mingshi.facts.record import PERSON, Record
from mingshi.people.tagged import NO_RECORD
from mingshi.records import Document, Link
from mingshi.text.fold import fold
from mingshi.text.likeness import Wording, pooled, wording

_REACH, _MENTIONS_READ, _DOCUMENTS_READ = 120, 3, 30


class Appearance(NamedTuple):
    link: Link
    record: Record
    is_person: bool
    document: Document


def said_of(profile: Profile[Any], link: Link) -> tuple[Record, bool]:
    """Return the record of the row's bearer, and whether that is a person."""
    clues = profile.clues
    if not isinstance(clues, Clues):
        return NO_RECORD, link.kind != "other"
    if link.mentions and link.mentions != profile.mentions:
        clues = next((r.clues for r in clues.rivals if r.mentions[0] in link.mentions), clues)
    types = {kind: clues.signals.get(kind, 0) for kind in TYPES}
    return clues.record, link.kind != "other" and max(types, key=types.__getitem__) == PERSON


def wording_of(appearances: Sequence[Appearance]) -> Wording:
    """Return the words around the name, in a sample of the documents."""
    step = -(-len(appearances) // _DOCUMENTS_READ)
    return pooled(wording(_around(each)) for each in appearances[::step])


def _around(appearance: Appearance) -> str:
    body, mentions = appearance.document.body, appearance.link.mentions[:_MENTIONS_READ]
    pieces = (f"{body[max(a - _REACH, 0) : a]} {body[b : b + _REACH]}" for a, b in mentions)
    return fold(" ".join(pieces).replace(body[slice(*mentions[0])], " ")) if mentions else ""


def by_document(appearances: Iterable[Appearance]) -> dict[str, list[int]]:
    """Return the positions of each document's people."""
    found: dict[str, list[int]] = {}
    for at, each in enumerate(appearances):
        if each.is_person:
            found.setdefault(each.link.doc, []).append(at)
    return found
