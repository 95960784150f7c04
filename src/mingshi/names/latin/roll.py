"""The people who are listed only in letters, by surname, and what in a text points to them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from mingshi.facts.english import translated
from mingshi.names.finding.pointers import Person, Surroundings, gist, most_pointed_to
from mingshi.names.finding.titles import TITLE
from mingshi.names.finding.usage import trade_words
from mingshi.names.latin.partial import PartialName, partial_name
from mingshi.names.latin.readings import orders, readings
from mingshi.names.latin.sounds import (
    characters,
    in_pinyin,
    spellings_of,
    surnames_spelled,
)
from mingshi.names.registered import opening_place
from mingshi.records import Entry
from mingshi.text.fold import fold, name_key

_WORD, _LETTERS = re.compile(r"[a-z]{4,}|\d{4}"), re.compile("[a-z]{4,}")
_CHINESE_RUN = re.compile("[\u3400-\u9fff]{2,}")
_FIRM_WORDS = ("公司", "集团", "股份", "控股", "有限")
# Translating a description is slow, so of more bearers than this only the likeliest are read.
_TRANSLATED = 6


class Bearer(NamedTuple):
    name: str
    entry: Entry
    partial: PartialName | None

    def fits(self, surname: str, given: str) -> bool:
        """`given` has a dot for each hidden character, or is empty if their number is hidden."""
        if not given:
            return True
        if self.partial:
            return self.partial.fits(given)
        return any(
            surname in each.surnames()
            and len(given) == len(each.given)
            and all(
                c in f".{characters(each.system)[s]}"
                for c, s in zip(given, each.given, strict=True)
            )
            for each in readings(self.name)
        )


class LatinRoll:
    def __init__(self, names: Sequence[tuple[str, Entry]]) -> None:
        self._names = names
        self._words: dict[str, dict[str, list[int]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Most names of a worldwide list have no Chinese surname, and are not sent."""
        bearers = {id(each): each for crowd in self.by_surname.values() for each in crowd}
        return LatinRoll, ([each[:2] for each in bearers.values()],)

    @cached_property
    def by_surname(self) -> dict[str, list[Bearer]]:
        found: dict[str, list[Bearer]] = {}
        for name, entry in self._names:
            bearer = Bearer(name, entry, partial_name(name))
            spellings = [bearer.partial[0]] if bearer.partial else (o[0] for o in orders(name))
            for surname in {each for spelling in spellings for each in surnames_spelled(spelling)}:
                found.setdefault(surname, []).append(bearer)
        return found

    def pointed_to(self, surname: str, given: str, around: Surroundings) -> list[str]:
        """Return the keys of those who fit the name and to whom the most points."""
        people = []
        for bearer in self._likeliest(surname, around):
            if bearer.fits(surname, given):
                description = _in_characters(_gist(bearer.entry), around)
                people.append(Person(name_key(bearer.name), description))
                if len(people) == _TRANSLATED:
                    break
        return most_pointed_to(people, around)

    def _likeliest(self, surname: str, around: Surroundings) -> Sequence[Bearer]:
        """In a crowd, a description must have a place, a brand or a year of the clause."""
        crowd = self.by_surname.get(surname, [])
        if len(crowd) <= _TRANSLATED:
            return crowd
        if surname not in self._words:
            index = self._words[surname] = {}
            for at, bearer in enumerate(crowd):
                for word in set(_WORD.findall(gist(bearer.entry).lower())):
                    index.setdefault(word, []).append(at)
        years = [number[6:10] for number in around.numbers] + list((around.born or ())[:1])
        scores: dict[int, float] = {}
        for word in sorted({*map(in_pinyin, _pieces(around.beside)), *map(str, years)}):
            for at in (having := self._words[surname].get(word, ())):
                scores[at] = scores.get(at, 0) + 1 / len(having)
        return [crowd[at] for at in sorted(scores, key=lambda at: (-scores[at], at))]


@lru_cache(maxsize=1 << 12)
def _gist(entry: Entry) -> str:
    return fold(gist(translated(entry)))


def _in_characters(description: str, around: Surroundings) -> str:
    """A brand stays in letters when it is translated. Give it the characters of the text."""
    if not _LETTERS.search(description):
        return description
    written = _by_sound(f"{around.earlier}\n{around.beside}")
    return _LETTERS.sub(lambda found: written.get(found[0], found[0]), description)


@lru_cache(maxsize=16)
def _by_sound(text: str) -> dict[str, str]:
    """Return by their spellings the likely brands: after a place, or before 科技 or a title."""
    ends = [at for at in range(2, len(text) - 1) if _follows_a_brand(text, at)]
    brands = [text[end - size : end] for end in ends for size in (2, 3) if size <= end]
    starts = [end for at in range(len(text)) if (end := opening_place(text, at)[1]) > at]
    brands += (text[start : start + size] for start in starts for size in (2, 3))
    return {spelling: brand for brand in brands for spelling in spellings_of(brand)}


def _follows_a_brand(text: str, at: int) -> bool:
    word = text[at : at + 2]
    return word in trade_words() or word in _FIRM_WORDS or bool(TITLE.match(text, at))


def _pieces(text: str) -> Iterator[str]:
    for run in _CHINESE_RUN.findall(text):
        yield from (run[at : at + size] for size in (2, 3) for at in range(len(run) - size + 1))
