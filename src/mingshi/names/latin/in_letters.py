"""Find listed names that a text writes in Latin letters: Haoran Tang for 唐浩然 or TANG, Haoran."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import takewhile

from mingshi.names.finding.hits import Hit
from mingshi.names.guesses import Kind
from mingshi.names.latin.readings import (
    bearers,
    is_romanised,
    is_surname_spelling,
    orders,
    readings,
)
from mingshi.names.latin.sounds import PINYIN, characters
from mingshi.records import Span
from mingshi.text.fold import name_key

_LETTER = "a-zà-öø-ɏÀ-ÖØ-Þ"
# A pattern that opens with one character, and not a repeat, scans twice as fast.
_WORD = re.compile(rf"[{_LETTER}][{_LETTER}]*(?:['’-]\n?[{_LETTER}]+)*")
_RUN = re.compile(rf"{_WORD.pattern}(?:(?:,[ \n]?|[ \n]{{1,2}}){_WORD.pattern})*")
_IN_A_CODE = re.compile(r"[\d@/_=]|\.[a-z]{2}")
_MOST_WORDS, _SHORTEST, _SHORTEST_UNSPACED, _LONGEST_CHINESE = 4, 4, 8, 4
_NOT_PEOPLE = frozenset(
    ("hongkong", "hangseng", "kungfu", "fengshui", "taichi", "pingpong", "pingan")
)


class LetterSpotter:
    def __init__(self, listed: Mapping[str, str]) -> None:
        self._listed = listed

    def __reduce__(self) -> tuple[type["LetterSpotter"], tuple[Mapping[str, str]]]:
        return LetterSpotter, (self._listed,)

    @cached_property
    def _by_surname(self) -> dict[str, list[str]]:
        """Built only once a text has such a name, since most have none."""
        index: dict[str, list[str]] = {}
        for key in self._listed:
            if len(key) <= _LONGEST_CHINESE and not key.isascii():
                index.setdefault(key[0], []).append(key)
        return index

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for key, name in self._listed.items():
            for letters in _letters(name) if key[0] < "\u0250" else ():
                index.setdefault(letters, []).append(key)
        return index

    def find(self, text: str, folded: str, hits: list[Hit]) -> list[Hit]:
        found = [
            Hit.guessed(Kind.ROMANISED, key, span, count)
            for name, span in names_in_letters(text, folded)
            for key, count in self._meant_by(name).items()
        ]
        if not found:
            return hits
        # These know how many bear the name, which a match letter for letter does not.
        replaced = {(hit.listed, hit.span) for hit in found}
        return [*(hit for hit in hits if (hit.listed, hit.span) not in replaced), *found]

    def _meant_by(self, name: str) -> dict[str, float]:
        keys = [key for letters in _letters(name) for key in self._by_letters.get(letters, ())]
        meant = dict.fromkeys(keys, bearers(name))
        for reading in readings(name):
            last = set(characters(reading.system)[reading.given[-1]])
            for opening in reading.openings():
                for key in self._by_surname.get(opening, ()):
                    if key[-1] in last and reading.fit(key):
                        meant[key] = bearers(name, key)
        # An unlikely reading has no bearers.
        return {key: count for key, count in meant.items() if count}


def _letters(name: str) -> list[str]:
    return [f"{surname} {''.join(words)}" for surname, words, _, _ in orders(name)]


def names_in_letters(text: str, folded: str) -> Iterator[tuple[str, Span]]:
    """Yield each stretch of words that reads as a Chinese name, the longest first."""
    for run in _RUN.finditer(folded):
        start, end = run.span()
        shortest = _SHORTEST_UNSPACED if run[0].isalpha() else _SHORTEST
        if end - start < shortest or _IN_A_CODE.match(folded, end):
            continue
        if start and _IN_A_CODE.match(folded[start - 1]):
            continue
        for name, (first, last) in _names_in_run(text[start:end], run[0]):
            yield name, (start + first, start + last)


@lru_cache(maxsize=1 << 12)
def _names_in_run(text: str, folded: str) -> list[tuple[str, Span]]:
    found = []
    words = [word.span() for word in _WORD.finditer(folded)]
    # Most runs are English, and reading all their words as names would take long.
    plain = (folded[start:end] for start, end in words)
    has_surname = any(is_surname_spelling(w) or not (w.isascii() and w.isalpha()) for w in plain)
    at = 0
    while at < len(words):
        following = words[at : at + _MOST_WORDS * has_surname]
        romanised = takewhile(lambda word: not _is_foreign(folded[slice(*word)]), following)
        for size in range(max(len(list(romanised)), 1), 0, -1):
            if name := _name_at(text, folded, words[at : at + size]):
                found.append((name, (words[at][0], words[at + size - 1][1])))
                at += size - 1
                break
        at += 1
    return found


def _name_at(text: str, folded: str, words: list[Span]) -> str | None:
    start, end = words[0][0], words[-1][1]
    if "," in folded[words[min(len(words) - 1, 1)][0] : end]:
        return None
    is_capitalised = len(words) > 1 and all(text[first].isupper() for first, _ in words)
    if not is_capitalised and (len(words) > 2 or end - start < _SHORTEST_UNSPACED):
        return None
    name = " ".join(text[start:end].replace("-\n", "-").split())
    found = readings(name)
    if not is_capitalised:  # Only a longer name in pinyin is unlikely to be English.
        found = tuple(each for each in found if each.system == PINYIN and len(each.given) == 2)
    letters = sum(map(str.isalpha, name))
    is_whole = any(
        len(each.married + each.surname + "".join(each.given)) == letters for each in found
    )
    return name if is_whole and name_key(name) not in _NOT_PEOPLE else None


def _is_foreign(word: str) -> bool:
    return word.isascii() and word.isalpha() and not is_romanised(word)
