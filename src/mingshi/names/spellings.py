"""The ways in which a document may write an entry's name."""

from functools import lru_cache
from typing import NamedTuple

from mingshi.names.bearers import expected_bearers
from mingshi.names.firms import full_name_in
from mingshi.names.guesses import SURE_BEARERS, Kind, guess_in
from mingshi.names.registered import has_legal_form, parse_firm
from mingshi.names.stated import names_of
from mingshi.records import Entry
from mingshi.text.fold import name_keys


class Spelling(NamedTuple):
    """What writing a name in one way says of who is meant.

    A `weak` spelling gives a row only when something else points to the entry. A link through a
    `masked` one is always reviewed, and so is one through an `unsure` short form, which another
    firm may well have. One that `is_name` cannot be a word or a piece of a name.
    """

    bearers: float
    weak: bool = False
    masked: bool = False
    is_name: bool = False
    unsure: bool = False

    @property
    def needs_review(self) -> bool:
        return self.masked or self.unsure


_GUESSED = {
    Kind.SHORT: Spelling(0, is_name=True),
    Kind.DOUBTFUL: Spelling(0),
    Kind.MASK: Spelling(0, weak=True, masked=True, is_name=True),
    Kind.SPLIT: Spelling(0, is_name=True),
    Kind.PARTS: Spelling(0, is_name=True),
    Kind.PART: Spelling(0, weak=True),
    Kind.SOUNDED: Spelling(0),
    Kind.ROMANISED: Spelling(0, is_name=True),
}
# A firm's listed short name is seldom another firm's too, unless it is very short.
_SHORT_NAME_BEARERS = {2: 2.0, 3: 1.5}


def spellings(entry: Entry) -> tuple[str, ...]:
    """Return the names that the entry lists or states. The finders infer further ones."""
    stated = names_of(entry.name, entry.description)
    return (entry.name, *entry.aliases, *stated, *full_name_in(entry.name, entry.text))


def spelling_of(entry: Entry, key: str) -> Spelling | None:
    """Return how the text behind a sighting's key spells the entry's name, if it does."""
    name, *_ = keys = _keys(entry)
    if guess := guess_in(key):
        unsure = guess.kind in (Kind.SHORT, Kind.DOUBTFUL) and guess.bearers > SURE_BEARERS
        spelling = _GUESSED[guess.kind]._replace(bearers=guess.bearers, unsure=unsure)
        return spelling if guess.listed in keys else None
    if key not in keys:
        return None
    if has_legal_form(key) and parse_firm(key):
        return Spelling(1.0, is_name=True)
    if key != name and parse_firm(name):
        return Spelling(_SHORT_NAME_BEARERS.get(len(key), 1.0))
    return Spelling(expected_bearers(key))


@lru_cache(maxsize=4096)
def _keys(entry: Entry) -> list[str]:
    return name_keys(spellings(entry))
