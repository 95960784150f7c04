"""Find the short names that a description states: 字子瑜, 绰号老鬼. Most are everyday words too."""

from collections.abc import Iterable
from functools import cached_property

from mingshi.names.finding.hits import Hit
from mingshi.names.finding.pointers import Person, Surroundings, gist, shared_nouns
from mingshi.names.guesses import Kind
from mingshi.names.stated import names_of
from mingshi.recognize.finder import Finder
from mingshi.records import Entry, Span
from mingshi.text.fold import fold, name_key

_BEARERS = 1e4
# A noun in the name's own clause counts twice.
_NOUNS = 3
_PLACES_WEIGHED, _PEOPLE_WEIGHED = 3, 50


class NicknameSpotter:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.bearers: dict[str, list[Person]] = {}
        for entry in entries:
            for name in names_of(entry.name, entry.description, weak=True):
                if not name.isascii():
                    person = Person(
                        name_key(entry.name), fold(gist(entry)).replace(fold(name), " ")
                    )
                    self.bearers.setdefault(name_key(name), []).append(person)

    @cached_property
    def _finder(self) -> Finder:
        return Finder({key: key for key in self.bearers})

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        """One counts if the text has the entry's name too, or some nouns of its description."""
        spelled = list(self._finder.find(text))
        if not spelled:
            return hits
        places: dict[str, list[Span]] = {}
        ends = {hit.span[1] for hit in hits}  # Those of 沈子瑜 are found already.
        for key, span in spelled:
            if span[1] not in ends:
                places.setdefault(key, []).append(span)
        named = {hit.listed for hit in hits if not hit.doubtful}
        found = list(hits)
        for key, spans in places.items():
            people = self.bearers[key]
            listed = {person.key for person in people} & named or _described(people, folded, spans)
            found += (
                Hit.guessed(Kind.PART, name, span, _BEARERS)
                for name in sorted(listed)
                for span in spans
            )
        return found


def _described(people: list[Person], folded: str, spans: list[Span]) -> set[str]:
    surroundings = [Surroundings.of(folded, span) for span in spans[:_PLACES_WEIGHED]]
    return {
        person.key
        for person in people[:_PEOPLE_WEIGHED]
        if any(shared_nouns(person.description, around) >= _NOUNS for around in surroundings)
    }
