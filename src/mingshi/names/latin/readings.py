"""The Chinese names that a name in Latin letters can stand for, without listing them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from mingshi.names.bearers import bearers_of, expected_bearers, given_share, surname_share
from mingshi.names.latin.sounds import (
    CANTONESE,
    CUSTOMARY,
    PINYIN,
    SYSTEMS,
    TAIWANESE,
    characters,
    splits,
    surnames,
    unaccented,
)

_LONGEST_NAME, _MOST_WORDS = 60, 5
_LETTERS = re.compile(r"[A-Za-z][A-Za-z ,.'-]*")
_ASIDE = re.compile(r"\([^()]*\)|\"[^\"]*\"|“[^“”]*”|^(?i:mrs?|ms|miss|dr|prof|sir|hon)\b\.?")
_MARKS = str.maketrans("’‘ʻʼ`‐‑–，_\xa0\u3000", "'''''---,   ")
_UMLAUT = re.compile("(?<=[LlNn])(?:[üǖǘǚǜ]|u:)")
_CAPITAL_WITHIN = re.compile("(?<=[a-z])(?=[A-Z])")
_OF_A_THING = re.compile(
    r"(?i)co|company|corp\w*|group|ltd|limited|inc|llc|bank|holdings?|\w+(?:ing|tion|ity|ics|gy|al|ies)"
)
# How often each system writes a given name of two syllables as one word, or apart, or one of one.
_JOINED = {PINYIN: 1.0, TAIWANESE: 0.03, CANTONESE: 0.02}
_APART = {PINYIN: 1.0, TAIWANESE: 1.0, CANTONESE: 0.7}
_SURNAME_LAST, _UNUSUAL, _LEAST_SHARE = 0.5, 0.1, 0.02


# A surname, the words of a given name, a weight, and a husband's surname.
Order = tuple[str, tuple[str, ...], float, str]


class Reading(NamedTuple):
    """A surname and a given name's syllables, as spelled, and how usual that is, up to 1.

    `married` is a husband's surname that stands first, as in Lam Cheng Yuet-ngor.
    """

    surname: str
    given: tuple[str, ...]
    system: str
    weight: float
    married: str = ""

    def surnames(self) -> dict[str, float]:
        return _surnames(self.surname, self.system)

    def openings(self) -> set[str]:
        """Return the characters that the name may begin with."""
        married = _surnames(self.married, self.system) if self.married else {}
        return {name[0] for name in (*self.surnames(), *married)}

    def fit(self, name: str) -> float:
        """Return how usual a spelling of the folded Chinese name this is: 0 if it is none."""
        surname, given = name[: -len(self.given)], name[-len(self.given) :]
        if self.married and surname[1:] and surname[0] in _surnames(self.married, self.system):
            surname = surname[1:]
        weight, known = self.surnames().get(surname, 0.0), characters(self.system)
        is_read = weight and all(c in known[s] for c, s in zip(given, self.given, strict=True))
        return self.weight * weight if is_read else 0.0


@lru_cache(maxsize=4096)
def readings(name: str) -> tuple[Reading, ...]:
    """Return each way to read the name as a Chinese one: none for John Smith."""
    return tuple(
        Reading(surname, given, system, weight * _usualness(words, given, system), married)
        for surname, words, weight, married in orders(name)
        for system in SYSTEMS
        for given in _syllables(words, system)
    )


def _usualness(words: tuple[str, ...], given: tuple[str, ...], system: str) -> float:
    if len(words) > 1:
        return _APART[system]
    # A passport drops the apostrophe of Xi'an, but Xian is mostly one syllable.
    is_rare = len(given) > 1 and words[0] in characters(system)
    return _JOINED[system] * (_UNUSUAL if is_rare else 1)


def bearers(name: str, chinese: str | None = None) -> float:
    """Return how many bear any name that is spelled so, or 0 if `chinese` is not one of them.

    They count for more where `chinese` is seldom spelled so, as 王兵 is seldom Wang Ping.
    """
    found = readings(name)
    fit = sum(each.fit(chinese) for each in found) if chinese else sum(r.weight for r in found)
    if not fit:
        return 0.0
    count = sum(bearers_of(size, share / fit) for size, share in _shares(name))
    # Huang Chi could be Cantonese for 黄征, but it is all but surely pinyin for some other name.
    if chinese and fit <= _UNUSUAL * max(each.weight for each in found):
        return count * (expected_bearers(chinese) > _LEAST_SHARE * count)
    return count


@lru_cache(maxsize=4096)
def _shares(name: str) -> list[tuple[int, float]]:
    shares = {2: 0.0, 3: 0.0}
    for reading in readings(name):
        share = sum(surname_share(each) * weight for each, weight in reading.surnames().items())
        for syllable in reading.given:
            share *= _syllable_share(syllable, reading.system)
        shares[1 + len(reading.given)] += reading.weight * share
    return [(size, share) for size, share in shares.items() if share]


@cache
def _syllable_share(syllable: str, system: str) -> float:
    return sum(map(given_share, characters(system)[syllable]))


@cache
def _surnames(spelling: str, system: str) -> dict[str, float]:
    """A family may spell its surname in one way, and its children's names in another."""
    own = surnames(system).get(spelling, [])
    others = [CUSTOMARY] if own else [*SYSTEMS, CUSTOMARY]
    borrowed = [name for other in others for name in surnames(other).get(spelling, ())]
    is_unusual = own and system == PINYIN
    return dict.fromkeys(borrowed, _UNUSUAL if is_unusual else 1.0) | dict.fromkeys(own, 1.0)


@cache
def _surname_spellings() -> frozenset[str]:
    return frozenset(each for system in (*SYSTEMS, CUSTOMARY) for each in surnames(system))


def is_surname_spelling(letters: str) -> bool:
    return letters in _surname_spellings()


def _syllables(words: tuple[str, ...], system: str) -> tuple[tuple[str, ...], ...]:
    if len(words) == 1:
        return splits(words[0], system, 2)
    return (words,) if all(word in characters(system) for word in words) else ()


@lru_cache(maxsize=1 << 15)
def orders(name: str) -> tuple[Order, ...]:
    """Return each way to part the name into a surname and a given name."""
    return tuple(_orders(name))


def _orders(name: str) -> Iterator[Order]:
    plain = unaccented(_UMLAUT.sub("v", name[: _LONGEST_NAME + 1])).translate(_MARKS)
    plain = _ASIDE.sub(" ", plain).strip()
    if len(name) > _LONGEST_NAME or not _LETTERS.fullmatch(plain):
        return
    words = plain.replace(",", " ").replace(".", " ").split()
    if len(words) == 1:
        words = _CAPITAL_WITHIN.sub(" ", words[0]).replace("-", " ").split()
    if len(words) == 1:
        yield from _unspaced(words[0].lower())
    elif len(words) <= _MOST_WORDS:
        marked = plain.partition(",")[0].split() if "," in plain else []
        marked = marked if 0 < len(marked) < 3 else [word for word in words if word.isupper()]
        yield from _spaced(words, marked if len(marked) < len(words) else [])


def _unspaced(letters: str) -> Iterator[Order]:
    for at in range(1, len(letters)):
        for surname, given, weight in (
            (letters[:at], letters[at:], 1.0),
            (letters[at:], letters[:at], _SURNAME_LAST),
        ):
            ways = splits(given, PINYIN, 2) if surname in surnames(PINYIN) else ()
            if ways and given[0] not in "aeo" and (weight == 1 or len(ways[0]) == 2):
                yield surname, (given,), weight, ""


def _spaced(words: list[str], marked: list[str]) -> Iterator[Order]:
    """`marked` words come before a comma or are alone in capitals, and so hold the surname."""
    kept = [word for word in words if is_romanised(word.lower())]
    dropped = [word for word in words if word not in kept]
    # One word may be a Western given name, as in Peter Chan Ka-fai.
    if len(dropped) > 1 or any(map(_OF_A_THING.fullmatch, dropped)):
        return
    found = list(_surname_and_given(kept, marked)) or list(_surname_and_given(kept, []))
    if not found and not dropped:  # Tony and Tina read as syllables too.
        found = [*_surname_and_given(kept[1:], marked)] or [*_surname_and_given(kept[:-1], marked)]
    yield from found


def _surname_and_given(words: list[str], marked: list[str]) -> Iterator[Order]:
    for size, is_first in product((1, 2), (True, False)):
        own, rest = (words[:size], words[size:]) if is_first else (words[-size:], words[:-size])
        given = tuple(part for word in rest for part in _parts(word.lower()))
        if not 0 < len(given) < 3 or (marked and own[0] not in marked):
            continue
        if not any(_syllables(given, system) for system in SYSTEMS):
            continue
        parts = [part for word in own for part in _parts(word.lower())]
        weight = 1.0 if is_first or marked or len(given) > len(rest) else _SURNAME_LAST
        if _is_surname(parts):
            yield "".join(parts), given, weight, ""
        elif len(parts) == len(given) == 2 and _surname_spellings().issuperset(parts):
            yield parts[1], given, weight, parts[0]


def _is_surname(parts: list[str]) -> bool:
    """Ou Yang is one surname, but Li An is not Lian."""
    spelling = "".join(parts)
    if len(parts) == 1:
        return spelling in _surname_spellings()
    return spelling in _surname_spellings() and max(map(len, _surnames(spelling, CUSTOMARY))) > 1


@lru_cache(maxsize=1 << 13)
def _parts(word: str) -> tuple[str, ...]:
    """An apostrophe parts Xi'an, but in Ch'en it is Wade-Giles's breath."""
    return tuple(
        filter(None, re.sub("(?<=[ptk])'|(?<=ch|t[sz])'", "", word).replace("'", "-").split("-"))
    )


@lru_cache(maxsize=1 << 13)
def is_romanised(word: str) -> bool:
    return all(
        part in _surname_spellings() or any(splits(part, system, 2) for system in SYSTEMS)
        for part in _parts(word)
    )
