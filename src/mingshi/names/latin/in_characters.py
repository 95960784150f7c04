"""Find the Chinese names that a list in Latin letters may mean: 王建平 for WANG, Jianping."""

import math
import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mingshi.names.finding.hits import Hit
from mingshi.names.guesses import Kind
from mingshi.names.latin.readings import bearers, orders, readings
from mingshi.names.latin.screen import log_odds, strings_at
from mingshi.names.latin.sounds import spellings_of, surnames_spelled
from mingshi.recognize import network
from mingshi.recognize.scheme import Use
from mingshi.records import Entry, Span
from mingshi.support.batching import batched
from mingshi.text.excerpt import Excerpt
from mingshi.text.fold import CHINESE, Codes, name_key, to_codes

# The log-odds below which a string is passed over, by its size. Fewer long ones fit by accident.
_LEAST_ODDS = np.array([0, 0, -4.0, -5.0])
# Below these log-odds, by the size of the given name, the network looks too.
_SURE_ODDS = {1: 9.0, 2: 3.0}
_LEAST_JOINT_ODDS, _REACH, _PLACES_READ = 0.04, 12, 3
_LONGEST_NAME, _SPANS_AT_ONCE = 4, 32
_NO_PERSON = re.compile(
    r"(?i)org|compan|corp|firm|legal|body|vessel|ship|air|place|公司|企业|机构|组织"
)


def names_to_sound_out(entry: Entry) -> list[str]:
    """Return the entry's names in letters, except those whose characters it gives too."""
    names = (entry.name, *entry.aliases)
    in_letters = [name for name in names if not CHINESE.search(name)]
    if not in_letters or _NO_PERSON.search(entry.type):
        return []
    chinese = [name_key(name) for name in names if name not in in_letters]
    if chinese and min(map(len, chinese)) > _LONGEST_NAME:
        return []
    return [name for name in in_letters if not any(bearers(name, each) for each in chinese)]


class CharacterSpotter:
    """Reads each string after a listed surname aloud, and looks its spellings up."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def __reduce__(self) -> tuple[type["CharacterSpotter"], tuple[list[str]]]:
        return CharacterSpotter, (self._names,)

    @cached_property
    def _by_given_name(self) -> dict[str, dict[str, list[str]]]:
        index: dict[str, dict[str, list[str]]] = {}
        for name in self._names:
            for surname, words, _, _ in orders(name):
                index.setdefault("".join(words), {}).setdefault(surname, []).append(name)
        return index

    @cached_property
    def _surnames(self) -> dict[str, list[str]]:
        """Return the listed spellings of each surname."""
        listed = {spelling for each in self._by_given_name.values() for spelling in each}
        found: dict[str, list[str]] = {}
        for spelling in sorted(listed):
            for name in surnames_spelled(spelling):
                found.setdefault(name, []).append(spelling)
        return found

    @cached_property
    def _is_surname(self) -> NDArray[np.bool_]:
        table = np.zeros(0x10000, dtype=bool)
        table[[ord(name) for name in self._surnames if len(name) == 1 and ord(name) < 0xFFFF]] = (
            True
        )
        return table

    @cached_property
    def _compound_surnames(self) -> re.Pattern[str]:
        listed = "|".join(name for name in self._surnames if len(name) > 1)
        return re.compile(f"({listed})(?=(..?))" if listed else r"\A(?!)")

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        codes = to_codes(folded)
        places: dict[tuple[str, str], list[tuple[float, int]]] = {}
        for surname, given, odds, start in self._likely_names(folded, codes):
            places.setdefault((surname, given), []).append((odds, start))
        meant = {s + g: names for s, g in places if (names := self._meant_by(s, g))}
        doubts = {
            (start, start + len(surname + given)): odds
            for (surname, given), found in places.items()
            if surname + given in meant and max(found)[0] < _SURE_ODDS[len(given)]
            for odds, start in sorted(found)[-_PLACES_READ:]
        }
        for string in _not_names(folded, codes, doubts):
            del meant[string]
        return [*hits, *(hit for each in meant for hit in _hits(each, meant[each], folded))]

    def _meant_by(self, surname: str, given: str) -> dict[str, float]:
        """Return the listed names that may spell this one, with their bearers."""
        names = {
            name
            for letters in spellings_of(given)
            if (listed := self._by_given_name.get(letters))
            for spelling in self._surnames[surname]
            for name in listed.get(spelling, ())
        }
        return {name: count for name in sorted(names) if (count := bearers(name, surname + given))}

    def _likely_names(self, folded: str, codes: Codes) -> Iterator[tuple[str, str, float, int]]:
        """Yield the surname, the given name, the log-odds and the start of each."""
        starts = np.flatnonzero(self._is_surname.take(codes[:-1], mode="clip"))
        starts, sizes = strings_at(codes, starts)
        if len(starts):
            odds = log_odds(codes, starts, sizes)
            likely = odds > _LEAST_ODDS[sizes]
            columns = (each[likely].tolist() for each in (starts, sizes, odds))
            for start, size, own in zip(*columns, strict=True):
                yield folded[start], folded[start + 1 : start + size], own, start
        for found in self._compound_surnames.finditer(folded):
            for given in {found[2], found[2][0]}:
                yield found[1], given, 0.0, found.start()


def _not_names(folded: str, codes: Codes, odds: dict[Span, float]) -> set[str]:
    """Return the strings that are surely no person's name in any of their places."""
    ruled_out: set[str] = set()
    kept: set[str] = set()
    for batch in batched(sorted(odds), _SPANS_AT_ONCE):
        excerpt = Excerpt.around(codes, [(start - _REACH, end + _REACH) for start, end in batch])
        chances = network.read(excerpt.codes, excerpt.locate(batch)).uses[:, Use.PERSON]
        for (start, end), chance in zip(batch, chances.tolist(), strict=True):
            together = chance / (1.001 - chance) * math.exp(min(odds[start, end], 0))
            (ruled_out if together < _LEAST_JOINT_ODDS else kept).add(folded[start:end])
    return ruled_out - kept


def _hits(chinese: str, names: dict[str, float], folded: str) -> Iterator[Hit]:
    """A string that is a name in one place counts wherever the text has it."""
    for name, count in names.items():
        key, is_married = name_key(name), any(reading.married for reading in readings(name))
        for found in re.finditer(chinese, folded):
            start, end = found.span()
            start -= bool(is_married and start and bearers(name, folded[start - 1 : end]))
            yield Hit.guessed(Kind.SOUNDED, key, (start, end), count)
