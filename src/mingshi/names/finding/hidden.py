"""The people whom the list itself masks, as published lists of debtors do: 龚*声, 龚某某."""

import re
from collections.abc import Sequence

from mingshi.names.finding.pointers import Crowd, Person, Surroundings, gist
from mingshi.names.shapes import HAN
from mingshi.records import Entry
from mingshi.text.fold import fold, name_key

_SIGNS = "某*＊×○〇"
_MASKED = re.compile(rf"[{HAN}](?:[{_SIGNS}][{HAN}{_SIGNS}]?|[{HAN}][{_SIGNS}])")


def masked_entries(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if _MASKED.fullmatch(entry.name)]


class MaskedRoll:
    def __init__(self, entries: Sequence[Entry]) -> None:
        people: dict[str, list[Person]] = {}
        for entry in entries:
            person = Person(name_key(entry.name), fold(gist(entry)))
            people.setdefault(person.key[0], []).append(person)
        self.by_surname = {surname: Crowd(each) for surname, each in people.items()}

    def pointed_to(self, surname: str, given: str, around: Surroundings) -> list[str]:
        def fits(key: str) -> bool:
            """One sign alone may hide a given name of either size."""
            shown = key[1:]
            if len(shown) != len(given):
                return len(shown) == 1
            return all(a == b or a in _SIGNS for a, b in zip(shown, given, strict=True))

        return self.by_surname[surname].pointed_to(around, fits)
