"""The collection as evidence: which of the strings that the tagger marked are people's names."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import rjieba

from mingshi.names.finding.hits import AFTER_A_NAME
from mingshi.names.placeholders import is_placeholder
from mingshi.names.shapes import given_name, surname
from mingshi.people.survey import STYLE, Survey
from mingshi.people.tagged import Tagged
from mingshi.recognize.finder import Finder
from mingshi.records import Span
from mingshi.text.fold import fold
from mingshi.text.lexicon import lexicon, surname_rarity

_LIKELY, _PROBABLE, _CONFIDENT, _CERTAIN = 0.5, 0.7, 0.9, 0.98
# In the news the tagger hesitates over one name in fifteen, and in old prose over one in three.
_UNFAMILIAR_FROM, _FEW_NAMES = 0.2, 4
# The least share of a string's occurrences that are tagged, if it is a name and no word.
_NEARLY_ALWAYS, _MOSTLY_A_NAME, _SELDOM_A_NAME, _HARDLY_A_NAME = 0.7, 0.4, 0.3, 0.2
_RECURS = 3
_RARE_CHARACTER, _USUAL_SURNAME = 10.5, 7.5
_SHAPE_BAR, _LEAST_TEXT = 1.5, 20_000


class Marked(NamedTuple):
    """A text and what was tagged in it."""

    text: str
    spans: list[Span]
    unfamiliar: bool


class Usage(NamedTuple):
    """How often each candidate, and each character of unfamiliar prose, stands outside a name."""

    strings: Counter[str]
    characters: Counter[str]


class Census(NamedTuple):
    """A document that introduces one of the `words` by a post may still mean a person.

    `sure` names are looked for in every document, and `finder` finds all of the `names`.
    """

    names: frozenset[str]
    sure: frozenset[str]
    words: frozenset[str]
    finder: Finder

    def admits(self, key: str, tagged: Tagged) -> bool:
        if key in self.words:
            recurs = (
                len(tagged.spans) > 1 and tagged.probability >= _CERTAIN and not _is_a_word(key)
            )
            return recurs or (bool(tagged.record.posts) and tagged.probability >= _CONFIDENT)
        return key in self.names


@dataclass(slots=True)
class _Tally:
    """`trusted` is the highest probability in prose that is familiar to the tagger."""

    name: str
    tagged: int = 0
    probability: float = 0
    trusted: float = 0
    stated: bool = False
    beside_its_core: bool = True


@dataclass
class Tallies:
    """Counts what was tagged, and then how else the same strings are used."""

    _tallies: dict[str, _Tally] = field(default_factory=dict)
    _implied: set[str] = field(default_factory=set)
    _usage: Usage = field(default_factory=lambda: Usage(Counter(), Counter()))

    def add(self, survey: Survey) -> None:
        familiar = not is_unfamiliar(survey)
        self._implied.update(survey.implied)
        for key, tagged in survey.tagged.items():
            if key == surname(key):
                continue
            tally = self._tallies.setdefault(key, _Tally(tagged.name))
            tally.name = min(tally.name, tagged.name)
            tally.tagged += len(tagged.spans)
            tally.probability = max(tally.probability, tagged.probability)
            introduced = _LIKELY if tagged.record.posts else 0
            tally.trusted = max(tally.trusted, familiar * max(tagged.probability, introduced))
            tally.stated |= tagged.stated
            tally.beside_its_core &= key[:-1] in survey.tagged

    def finder(self) -> Finder:
        return Finder({key: tally.name for key, tally in self._tallies.items()})

    def add_usage(self, usage: Usage) -> None:
        self._usage.strings.update(usage.strings)
        self._usage.characters.update(usage.characters)

    def census(self) -> Census:
        characters = max(self._usage.characters.total(), _LEAST_TEXT)
        names, sure, words = {}, set(), set()
        for key, tally in self._tallies.items():
            share = tally.tagged / (tally.tagged + self._usage.strings[key])
            if is_placeholder(key) and (tally.trusted or tally.tagged >= _RECURS):
                listed = not _is_a_word(key) and (
                    key[0] != "小" or _has_usual_surname(key[1:]) or tally.probability >= _PROBABLE
                )
            elif tally.stated or key in self._implied:
                listed = True
            elif tally.trusted < _LIKELY:
                listed = self._is_vouched_for(key, tally, share, characters)
            elif self._is_used_as_a_word(key, tally, share):
                words.add(key)
                continue
            else:
                listed = not self._ends_astray(key, tally) and not _is_a_slip(key, tally)
            if listed:
                names[key] = tally.name
                attested = tally.stated or tally.probability >= _CONFIDENT
                if attested and share >= _SELDOM_A_NAME and not is_placeholder(key):
                    sure.add(key)
        return Census(frozenset(names), frozenset(sure), frozenset(words), Finder(names))

    def _is_used_as_a_word(self, key: str, tally: _Tally, share: float) -> bool:
        certain = tally.trusted >= _CERTAIN
        if _is_a_word(key):
            return share <= _LIKELY or not certain
        if self._usage.strings[key] < _RECURS:
            return False
        return share < (_HARDLY_A_NAME * (len(key) == 2) if certain else _SELDOM_A_NAME)

    def _ends_astray(self, key: str, tally: _Tally) -> bool:
        """沈岚强调 may be tagged as 沈岚强, but 沈岚丽 can well stand beside 沈岚."""
        core = self._tallies.get(key[:-1])
        if not core or not tally.beside_its_core or tally.tagged > core.tagged or key.isascii():
            return False
        is_odd = key[-1] in AFTER_A_NAME or (
            tally.tagged == 1 and key[-1] not in lexicon()["given"]
        )
        return tally.trusted < _CERTAIN or is_odd

    def _is_vouched_for(self, key: str, tally: _Tally, share: float, characters: int) -> bool:
        """Where the tagger is lost, a name must recur, or be made of what names are made of."""
        recurs = tally.tagged >= _RECURS
        if tally.probability < _PROBABLE or share < _MOSTLY_A_NAME:
            return False
        if _is_a_word(key) and not (recurs and share > _NEARLY_ALWAYS):
            return False
        if recurs and STYLE.fullmatch(key, 1):
            return True
        for core in self._cores(key, tally):
            # 沈子瑜 is a surname and a courtesy name, and 今子瑜 a slip.
            if recurs and core == given_name(key) and _has_usual_surname(key):
                return True
            if not recurs or self._tallies[core].tagged > 3 * tally.tagged:
                return False
        repeats = 4 * math.log(tally.tagged) * (share - 0.5)
        doubt = (tally.probability < _CERTAIN) + 2 * (tally.probability < _CONFIDENT)
        doubt += 2 * (len(given_name(key)) - 1)
        return self._shape(key, characters) + repeats - doubt >= _SHAPE_BAR

    def _cores(self, key: str, tally: _Tally) -> Iterator[str]:
        """Yield the names that the string begins or ends with, and that are no rarer than it."""
        for size in range(2, len(key)):
            for core in (key[-size:], key[:size]):
                other = self._tallies.get(core)
                is_name = other and core != surname(key) and other.probability >= _CONFIDENT
                if other and is_name and other.tagged >= tally.tagged:
                    yield core

    def _shape(self, key: str, characters: int) -> float:
        """Return the log-odds that the characters were drawn from names and not from this prose."""
        family = surname(key)
        slots = [("surnames", family)] * (len(family) == 1) + [
            ("given", c) for c in given_name(key)
        ]
        total = 3.0 * (len(family) > 1)
        for table, char in slots:
            in_prose = math.log(characters / (self._usage.characters[char] + 1))
            total += min(max(in_prose - lexicon()[table].get(char, _RARE_CHARACTER), -5), 3)
        return total


def is_unfamiliar(survey: Survey) -> bool:
    """Whether the tagger hesitates so often in this document that it is not to be trusted."""
    names = [
        each for key, each in survey.tagged.items() if len(key) > 1 and not is_placeholder(key)
    ]
    hesitant = sum(each.probability < _CONFIDENT for each in names if not each.name.isascii())
    return hesitant > _UNFAMILIAR_FROM * (len(names) + _FEW_NAMES)


def marked(survey: Survey) -> Marked:
    spans = [span for key, each in survey.tagged.items() if len(key) > 1 for span in each.spans]
    return Marked(survey.document.body, spans, is_unfamiliar(survey))


def usage(finder: Finder, texts: Iterable[Marked]) -> Usage:
    """An occurrence inside a longer name counts neither way."""
    found = Usage(Counter(), Counter())
    for text, spans, unfamiliar in texts if finder else ():
        named = covered(len(text), spans)
        found.strings.update(
            k for k, (a, b) in finder.find(text) if not named[a] or not named[b - 1]
        )
        if unfamiliar:
            found.characters.update(
                char for char, n in zip(fold(text), named, strict=True) if not n
            )
    return found


def census_of(surveys: Sequence[Survey]) -> Census:
    tallies = Tallies()
    for survey in surveys:
        tallies.add(survey)
    tallies.add_usage(usage(tallies.finder(), map(marked, surveys)))
    return tallies.census()


def covered(size: int, spans: Iterable[Span]) -> bytearray:
    mask = bytearray(size)
    for start, end in spans:
        mask[start:end] = b"\1" * (end - start)
    return mask


def _is_a_slip(key: str, tally: _Tally) -> bool:
    """One hesitant mark of a string that is made like no name, Chinese or foreign."""
    if tally.tagged > 1 or tally.trusted >= _CONFIDENT or len(key) > 3 or key.isascii():
        return False
    if _has_usual_surname(key):
        return not all(char in lexicon()["given"] for char in given_name(key))
    return len(key) == 2 and tally.trusted < 0.8


def _has_usual_surname(key: str) -> bool:
    family = surname(key)
    return len(family) > 1 or surname_rarity(family) <= _USUAL_SURNAME


@lru_cache(maxsize=1 << 16)
def _is_a_word(key: str) -> bool:
    """The dictionary has famous people too."""
    return rjieba.has_word(key) and not rjieba.tag(key)[0][1].startswith(("nr", "nz"))
