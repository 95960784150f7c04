"""Find the characters that a proper name in letters romanises, or only sounds like."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Indel

from mingshi.names.latin.sounds import PINYIN, SYSTEMS, characters, splits, syllables_by_character

_LONGEST_NAME, _LONGEST_BRAND, _MOST_SPLITS = 6, 5, 4
_BY_INITIALS = 0.7
_SOFT = re.compile("[zcs]h|c(?=[eiy])")
_SILENT = re.compile("[aeiouy]|(?<=n)g|(?<=[aeiou])[wh](?![aeiou])")
# Consonants that stand in for each other when a name crosses languages.
_ALIKE = str.maketrans("bdgcqjzxrv", "ptkksssslw")


def is_pinyin(letters: str) -> bool:
    return bool(splits(letters, PINYIN, _LONGEST_NAME))


@lru_cache(maxsize=1 << 10)
def sound_pattern(letters: str) -> re.Pattern[str] | None:
    """What can be pinyin is taken for pinyin."""
    readings = sorted(
        (len(syllables), "".join(f"[{characters(system)[each]}]" for each in syllables))
        for system in (SYSTEMS[:1] if is_pinyin(letters) else SYSTEMS[1:])
        for syllables in splits(letters, system, _LONGEST_NAME)
    )
    patterns = [pattern for _, pattern in reversed(readings[:_MOST_SPLITS])]
    return re.compile("|".join(patterns)) if patterns else None


def sounding_like(brand: str, text: str) -> Iterator[tuple[int, int, float]]:
    """Yield each string that opens with the brand's first sound, and their likeness from 0 to 1.

    A brand often keeps the sounds or the initials of its Chinese name: Weimob, GF Fund.
    """
    consonants, opening = _consonants(brand), _opening(brand)
    for start, char in enumerate(text):
        if not (first := _syllable(char)) or (_opening(first) != opening and first[0] != brand[0]):
            continue
        syllables, best = [first], (0.0, 0)
        for end in range(start + 2, min(start + _LONGEST_BRAND, len(text)) + 1):
            if not (syllable := _syllable(text[end - 1])):
                break
            syllables.append(syllable)
            if brand == "".join(each[0] for each in syllables):
                best = max(best, (_BY_INITIALS, end))
            elif len(brand) > 3:
                sounds = "".join(map(_consonants, syllables))
                in_letters = Indel.normalized_similarity(brand, "".join(syllables))
                in_sounds = Indel.normalized_similarity(consonants, sounds)
                best = max(best, ((in_letters + in_sounds) / 2, end))
        yield start, best[1], best[0]


def _syllable(char: str) -> str:
    return syllables_by_character(PINYIN).get(char, ("",))[0]


@lru_cache(maxsize=1 << 11)
def _consonants(letters: str) -> str:
    return _SILENT.sub("", _SOFT.sub("s", letters.replace("ph", "f"))).translate(_ALIKE)


@lru_cache(maxsize=1 << 11)
def _opening(letters: str) -> str:
    return "a" if letters[0] in "aeiouy" else _consonants(letters)[:1]
