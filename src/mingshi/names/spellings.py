"""The ways in which a document may write an entry's name."""

from typing import NamedTuple

from mingshi.names.bearers import expected_bearers
from mingshi.names.firms import other_firm_names
from mingshi.names.stated import names_of
from mingshi.records import Entry
from mingshi.text.fold import name_key


class Spelling(NamedTuple):
    """What writing a name in one way says of who is meant.

    A `weak` spelling gives a row only when something else points to the entry. A link through a
    `masked` one is always reviewed. One that `is_name` cannot be a word or a piece of a name.
    """

    bearers: float
    weak: bool = False
    masked: bool = False
    is_name: bool = False


def spellings(entry: Entry) -> tuple[str, ...]:
    """Return every name that a document may call the entry by."""
    stated = names_of(entry.name, entry.description)
    return (entry.name, *entry.aliases, *stated, *other_firm_names(entry.name, entry.text))


def spelling_of(entry: Entry, key: str) -> Spelling | None:
    """Return how the text of this key spells the entry's name, if it does."""
    return Spelling(expected_bearers(key)) if key in map(name_key, spellings(entry)) else None
