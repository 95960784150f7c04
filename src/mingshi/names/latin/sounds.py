"""Which characters a syllable in Latin letters may stand for, in each system of romanisation."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

import orjson

from mingshi.weights import WEIGHTS

FILENAME = "sounds.json"
# Taiwanese is Wade-Giles and its rivals there. Only surnames have customary spellings, as Goh.
PINYIN, TAIWANESE, CANTONESE, CUSTOMARY = "pinyin", "taiwanese", "cantonese", "customary"
SYSTEMS = (PINYIN, TAIWANESE, CANTONESE)
_LONGEST_SYLLABLE = 7
_ACCENTS = re.compile("[\u0300-\u036f]")


@cache
def _tables() -> dict[str, dict[str, dict[str, str]]]:
    tables: dict[str, dict[str, dict[str, str]]] = orjson.loads((WEIGHTS / FILENAME).read_bytes())
    return tables


def characters(system: str) -> dict[str, str]:
    """Return the folded characters that each syllable stands for."""
    return _tables()["characters"][system]


@cache
def surnames(system: str) -> dict[str, list[str]]:
    """Return the surnames that each spelling stands for: zeng for 曾, but not ceng."""
    return {spelling: names.split() for spelling, names in _tables()["surnames"][system].items()}


@cache
def syllables_by_character(system: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for syllable, chars in characters(system).items():
        for char in chars:
            found[char] = (*found.get(char, ()), syllable)
    return found


@cache
def surnames_spelled(spelling: str) -> frozenset[str]:
    """Return the surnames that a spelling stands for in any system."""
    systems = (*SYSTEMS, CUSTOMARY)
    return frozenset(name for system in systems for name in surnames(system).get(spelling, ()))


@lru_cache(maxsize=1 << 12)
def spellings_of(chinese: str) -> set[str]:
    """Return each way to spell a few characters as one word, in any system."""
    return {
        "".join(syllables)
        for system in SYSTEMS
        for syllables in product(*(syllables_by_character(system).get(c, ()) for c in chinese))
    }


def in_pinyin(chinese: str) -> str:
    """Return one reading of each character, with ? for an unknown one."""
    syllables = syllables_by_character(PINYIN)
    return "".join([syllables.get(char, "?")[0] for char in chinese])


def unaccented(text: str) -> str:
    """Drop tone marks, and the dots of ü."""
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


@lru_cache(maxsize=1 << 12)
def splits(letters: str, system: str, most: int) -> tuple[tuple[str, ...], ...]:
    """Return each way to read lower-case letters as up to `most` syllables: xian, and xi an."""
    return tuple(_splits(letters, characters(system), most))


def _splits(letters: str, known: dict[str, str], most: int) -> Iterator[tuple[str, ...]]:
    if letters in known:
        yield (letters,)
    if most > 1 and len(letters) <= most * _LONGEST_SYLLABLE:
        for size in range(1, min(len(letters), _LONGEST_SYLLABLE + 1)):
            if letters[:size] in known:
                for rest in _splits(letters[size:], known, most - 1):
                    yield (letters[:size], *rest)
