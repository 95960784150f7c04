"""Cut a translation back into its words, each with whatever else its English may stand for."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from mingshi.facts.english.employers import UNITS_IN_CONTEXT
from mingshi.facts.english.glossary import (
    BODY,
    COUNTY,
    KINDS,
    PLACE,
    RANK,
    TITLE,
    UNIT,
    WORD,
    glossary,
)
from mingshi.facts.english.proper_names import is_pinyin, sound_pattern

_RUNS = re.compile(r"[a-z\d&]+|[^a-z\d&-]+")
_LONGEST_WORD, _NEAR_FIRST = 16, 2
_DIGITS = str.maketrans("0123456789", "零一二三四五六七八九")
AND = "和"


class Piece(NamedTuple):
    """`words` are the likeliest first. `letters` are English that may be a name, read by sound.

    A piece `is_guess` if only a dictionary stands behind it, or if it is a brand left in English.
    """

    text: str
    words: tuple[str, ...] = ()
    letters: str = ""
    parts: tuple["Piece", ...] = ()
    is_unit: bool = False
    is_guess: bool = False


@lru_cache(maxsize=1 << 12)
def pieces_of(derived: str) -> tuple[Piece, ...]:
    return tuple(
        piece
        for run in _RUNS.findall(derived)
        for piece in ([_in_letters(run)] if run.isascii() else map(_piece, _words(run)))
    )


def is_guesswork(english_derived: str) -> bool:
    """Whether a translated unit has a word that its Chinese name may well lack, such as a brand."""
    return any(piece.is_guess for piece in pieces_of(english_derived))


def _in_letters(run: str) -> Piece:
    if run.isdecimal():
        digits = run.translate(_DIGITS)
        return Piece(run, (run, digits, "十".join(digits).strip("零").removeprefix("一")))
    return Piece(run, (run,), run, is_guess=not is_pinyin(run))


@cache
def _origins() -> dict[str, list[tuple[int, str, str]]]:
    """Return the rank, phrase and kind of each entry that a Chinese word may have come from."""
    origins: dict[str, list[tuple[int, str, str]]] = {}
    for kind in KINDS:
        # The words beside a title or a place choose among all of its translations.
        most = None if kind in (TITLE, RANK, PLACE, COUNTY) else 1
        for phrase, words in glossary().tables[kind].items():
            for rank, word in enumerate(words.split()[:most]):
                origins.setdefault(word, []).append((rank, phrase, kind))
    for phrase, choices in UNITS_IN_CONTEXT.items():
        for _, word in choices:
            origins.setdefault(word, []).append((0, phrase, UNIT))
    return origins


def _words(run: str) -> list[str]:
    """Find again the fewest words that the translation was put together from."""
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(run) + 1):
        options = []
        for start in range(max(end - _LONGEST_WORD, 0), end):
            word, (cost, words) = run[start:end], best[start]
            if word in _origins() or len(word) == 1:
                options.append((cost + _cost(word), [*words, word]))
        best.append(min(options))
    return best[-1][1]


def _cost(word: str) -> float:
    if word == AND or _is_written(word):
        return 0.8
    return 1.3 if len(word) > 1 else 2


def _is_written(word: str) -> bool:
    written = glossary().written
    return any(p in written or kind not in (WORD, BODY) for _, p, kind in _origins().get(word, ()))


@lru_cache(maxsize=1 << 12)
def _piece(word: str) -> Piece:
    if word == AND:
        return Piece(word)
    origins = sorted(_origins().get(word, ()))
    origins = [each for each in origins if each[0] <= origins[0][0] + _NEAR_FIRST]
    ranked = sorted(
        (rank, each)
        for _, phrase, kind in origins
        for rank, each in enumerate(glossary().chinese(phrase, kind))
    )
    kinds = {kind for _, _, kind in origins}
    is_guess = kinds <= {WORD} and not _is_written(word)
    phrases = [phrase for _, phrase, _ in origins if phrase.isalpha()]
    letters = next((p for p in phrases if is_guess or _reads_as(p, word)), "")
    # The text may word a longer term otherwise: 环境学院 for 环境科学学院.
    cuts = [(word[:at], word[at:]) for at in range(len(word) - 1, 0, -1) if len(word) > 2]
    is_simple = bool(kinds & {PLACE, UNIT})
    halves = next((cut for cut in cuts if not is_simple and all(map(_is_term, cut))), ())
    words = tuple(dict.fromkeys((word, *(each for _, each in ranked))))
    return Piece(word, words, letters, tuple(map(_piece, halves)), UNIT in kinds, is_guess)


def _is_term(word: str) -> bool:
    return word in _origins() and (len(word) > 1 or _is_written(word))


def _reads_as(letters: str, word: str) -> bool:
    """Shaanxi is spelled so to keep it from Shanxi."""
    pattern = sound_pattern(letters) if len(word) > 1 and letters != "shanxi" else None
    return bool(pattern and pattern.fullmatch(word))
